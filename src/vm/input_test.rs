//! The instructions that test one input against constants.

use crate::bytecode::{Instruction, Op, number_lists, text, wide, words};
use crate::cidr;
use crate::ir::Relation;
use crate::number::{Number, ordered_bits};
use crate::pattern;
use crate::row::{Cell, Row, Scalar, Truth, tag};
use crate::text::is_same;
use crate::topic::Protocol;

/// The result of any test on `cell`.
#[inline(always)]
pub fn apply(program: &[u32], test: Instruction, row: &Row, cell: Cell) -> Truth {
    Some(if test.is(Op::Number) && cell.tag == tag::DOUBLE {
        compare(f64::from_bits(cell.bits), test)
    } else if test.is(Op::Like) && cell.tag == tag::TEXT {
        pattern::steps::matches(words(program, test.a, test.b), row.text_of(cell))
    } else if test.is(Op::Text) && cell.tag == tag::TEXT {
        by_relation(test, is_same(row.text_of(cell), text(program, test.b)))
    } else if test.is(Op::Text) && cell.tag == tag::SYMBOL {
        by_relation(test, cell.bits as u32 == test.a)
    } else if test.is(Op::IsNull) && cell.tag == tag::NO_BODY {
        return None;
    } else {
        return apply_to_value(program, test, row, row.decode(cell));
    })
}

/// As [`apply`], for callers that should not each carry a copy of it.
#[inline(never)]
pub fn apply_anywhere(program: &[u32], test: Instruction, row: &Row, cell: Cell) -> Truth {
    apply(program, test, row, cell)
}

#[inline(always)]
fn by_relation(test: Instruction, equal: bool) -> bool {
    equal == (test.outcomes() == Relation::Equal as u32)
}

/// The cases that [`apply`] finds rare, which are all that a value on the stack needs.
#[inline(never)]
pub fn apply_to_value(program: &[u32], test: Instruction, row: &Row, value: Scalar) -> Truth {
    match (test.op(), value) {
        (Op::Always, _) => Some(test.a == 1),
        (Op::IsNull, _) => (row.unreadable & test.sources() == 0).then_some(value.is_null()),
        (Op::Like, Scalar::Text(value)) => Some(pattern::steps::matches(words(program, test.a, test.b), value)),
        (Op::Number, Scalar::Number(number)) => Some(compare(number.to_double(), test)),
        (Op::Boolean, Scalar::Boolean(value)) => Some(by_relation(test, u32::from(value) == test.a)),
        (Op::InTexts, Scalar::Symbol(symbol)) => Some(words(program, test.a, test.b).binary_search(&symbol).is_ok()),
        (Op::InTexts, Scalar::Text(value)) => {
            let offsets = words(program, test.a + test.b, test.b);
            Some(offsets.binary_search_by(|&at| text(program, at).cmp(value)).is_ok())
        }
        (Op::Cidr, Scalar::Text(address)) => Some(cidr::contains(words(program, test.a, test.b), address)),
        (Op::InNumbers, Scalar::Number(number)) => Some(has_number(program, test, number)),
        (Op::Topic, Scalar::Text(topic)) => Some(Protocol::from_number(test.a).matches(text(program, test.b), topic)),
        (Op::InTexts | Op::InNumbers | Op::Topic, _) | (_, Scalar::Absent | Scalar::Null) => None,
        _ => Some(false),
    }
}

/// Without branches: the outcome picks a bit of the relation.
#[inline(always)]
fn compare(value: f64, test: Instruction) -> bool {
    let constant = f64::from_bits(test.bits());
    let ordered = u32::from(value < constant) | u32::from(value == constant) << 1 | u32::from(value > constant) << 2;
    (ordered | u32::from(ordered == 0) << 3) & test.outcomes() != 0
}

fn has_number(program: &[u32], test: Instruction, number: Number) -> bool {
    let (doubles, longs) = number_lists(program, test);
    let key = ordered_bits(number.to_double());
    let to_number =
        |&bits: &[u32; 2]| Number::Long(wide(bits) as i64).compare(number).unwrap_or(std::cmp::Ordering::Less);
    doubles.binary_search_by_key(&key, |&bits| wide(bits)).is_ok() || longs.binary_search_by(to_number).is_ok()
}
