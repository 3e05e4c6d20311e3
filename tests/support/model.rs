//! The rules of the syntaxes as a plain walk over the IR. It uses none of the crate's logic.

use message_selector::Protocol;
use message_selector::internals::cidr::Block;
use message_selector::internals::collections::Id;
use message_selector::internals::ir::{Clause, Constant, Expr, Kind, Relation, Test};
use message_selector::internals::number::{Arithmetic, Number};
use message_selector::internals::pattern::{ONE, RUN, cased};
use message_selector::internals::topic::TopicPattern;
use std::net::IpAddr;

const FLAT: &str = "this model has no items; pkg-tests/events has one that does";

/// What an input is, once its path has been followed and its cast applied.
#[derive(Clone, Debug)]
pub enum Header {
    Absent,
    Null,
    Other,
    Is(Constant),
    /// The values of an input that may have several.
    List(Vec<Header>),
    /// A path in a body that is not JSON.
    NoBody,
}

/// The truth of `clause`, given each input's value. `None` is UNKNOWN.
pub fn truth(clause: &Clause, inputs: &[Header]) -> Option<bool> {
    let junction = |parts: &[Clause], decisive: bool| {
        let truths: Vec<_> = parts.iter().map(|part| truth(part, inputs)).collect();
        if truths.contains(&Some(decisive)) { Some(decisive) } else { (!truths.contains(&None)).then_some(!decisive) }
    };
    match &clause.kind {
        Kind::Constant(value) => Some(*value),
        Kind::All(parts) => junction(parts, false),
        Kind::Any(parts) => junction(parts, true),
        Kind::Not(part) => truth(part, inputs).map(|value| !value),
        Kind::Test(input, test) => apply(test, &inputs[input.index()]),
        Kind::TestOf(operand, test) => apply(test, &value(operand, inputs)),
        Kind::Quantified(_) => panic!("{FLAT}"),
        Kind::Together(together) => truth(&together.body, inputs),
        Kind::Compare(relation, sides) => compare(*relation, &value(&sides[0], inputs), &value(&sides[1], inputs)),
        Kind::Converting(relation, sides) => {
            let (left, right) = (value(&sides[0], inputs), value(&sides[1], inputs));
            compare(*relation, &convert(&left, &right), &convert(&right, &left))
        }
        Kind::Some(input, inner) => match &inputs[input.index()] {
            Header::NoBody => None,
            Header::Absent => Some(false),
            Header::List(values) => Some(values.iter().any(|value| passes(inner, value))),
            value => Some(passes(inner, value)),
        },
    }
}

/// Inside `Kind::Some` every test is of the one value, and UNKNOWN is FALSE.
fn passes(clause: &Clause, value: &Header) -> bool {
    match &clause.kind {
        Kind::Constant(constant) => *constant,
        Kind::All(parts) => parts.iter().all(|part| passes(part, value)),
        Kind::Any(parts) => parts.iter().any(|part| passes(part, value)),
        Kind::Not(part) => !passes(part, value),
        Kind::Test(_, test) => apply(test, value) == Some(true),
        other => panic!("a test of one value holds {other:?}"),
    }
}

fn convert(value: &Header, other: &Header) -> Header {
    let (Header::Is(Constant::Text(text)), Header::Is(other)) = (value, other) else { return value.clone() };
    let text = String::from_utf16_lossy(text);
    let is_decimal = text.chars().all(|c| "0123456789 +-.eE".contains(c));
    let converted = match other {
        Constant::Boolean(_) => Some(Header::Is(Constant::Boolean(text.eq_ignore_ascii_case("true")))),
        Constant::Number(Number::Long(_)) => text.parse().ok().map(Number::Long).map(number),
        Constant::Number(_) if is_decimal => text.trim().parse().ok().map(Number::Double).map(number),
        _ => None,
    };
    converted.unwrap_or_else(|| value.clone())
}

fn in_block(Block([family, fixed, words @ ..]): &Block, text: &[u16]) -> bool {
    let octets = match String::from_utf16_lossy(text).parse() {
        Ok(IpAddr::V4(address)) => address.octets().to_vec(),
        Ok(IpAddr::V6(address)) => address.octets().to_vec(),
        Err(_) => return false,
    };
    let same = |bit: usize| u32::from(octets[bit / 8] >> (7 - bit % 8) & 1) == words[bit / 32] >> (31 - bit % 32) & 1;
    octets.len() * 8 == *family as usize && (0..*fixed as usize).all(same)
}

fn is_topic(TopicPattern { protocol, text: pattern }: &TopicPattern, topic: &[u16]) -> bool {
    let [separator, one, many] = match protocol {
        Protocol::Amqp => *b".*#",
        Protocol::Mqtt => *b"/+#",
        _ => *b".*>",
    }
    .map(u16::from);
    let words: Vec<&[u16]> = topic.split(|&unit| unit == separator).filter(|_| !topic.is_empty()).collect();
    let is_hidden = topic.first() == Some(&0x24) && [one, many].contains(&pattern[0]);
    let is_nats = *protocol == Protocol::Nats;
    if *protocol == Protocol::Mqtt && (topic.is_empty() || is_hidden) || is_nats && words.contains(&&[][..]) {
        return false;
    }
    // Whether the pattern so far takes just this many words.
    let mut takes: Vec<bool> = (0..=words.len()).map(|count| count == 0).collect();
    for wanted in pattern.split(|&unit| unit == separator) {
        let next = |count: usize| match wanted == [many] {
            true => takes[..count + usize::from(!is_nats)].contains(&true),
            false => count > 0 && takes[count - 1] && (wanted == [one] || wanted == words[count - 1]),
        };
        takes = (0..=words.len()).map(next).collect();
    }
    takes[words.len()]
}

fn apply(test: &Test, header: &Header) -> Option<bool> {
    match (test, header) {
        (Test::IsNull, _) => Some(matches!(header, Header::Absent | Header::Null)),
        (_, Header::Absent | Header::Null) => None,
        (Test::Compare(relation, constant), _) => compare(*relation, header, &Header::Is(constant.clone())),
        (Test::InTexts(items), Header::Is(Constant::Text(text))) => Some(items.contains(text)),
        (Test::InNumbers(items), Header::Is(Constant::Number(_))) => {
            Some(items.iter().any(|&item| compare(Relation::Equal, header, &number(item)) == Some(true)))
        }
        (Test::Topic(pattern), Header::Is(Constant::Text(text))) => Some(is_topic(pattern, text)),
        (Test::InTexts(_) | Test::InNumbers(_) | Test::Topic(_), _) => None,
        (Test::Like(pattern), Header::Is(Constant::Text(text))) => Some(like(&pattern.0, text)),
        (Test::Cidr(block), Header::Is(Constant::Text(text))) => Some(in_block(block, text)),
        (Test::SameArray(array), Header::Is(Constant::Text(key))) => Some(*key == array.key),
        (Test::Like(_) | Test::Cidr(_) | Test::SameArray(_), _) => Some(false),
    }
}

fn number(number: Number) -> Header {
    Header::Is(Constant::Number(number))
}

fn double(number: Number) -> f64 {
    match number {
        Number::Long(long) => long as f64,
        Number::Double(double) => double,
    }
}

fn value(expr: &Expr, inputs: &[Header]) -> Header {
    match expr {
        Expr::Input(input) => inputs[input.index()].clone(),
        Expr::Constant(constant) => Header::Is(constant.clone()),
        Expr::Signed { negative, operand } => {
            let factor = number(Number::Long(if *negative { -1 } else { 1 }));
            arithmetic(Arithmetic::Multiply, value(operand, inputs), factor)
        }
        Expr::Chain(first, steps) => steps
            .iter()
            .fold(value(first, inputs), |left, (operator, right)| arithmetic(*operator, left, value(right, inputs))),
        Expr::Null => Header::Null,
        Expr::Count(_) => panic!("{FLAT}"),
        Expr::Clause(clause) => truth(clause, inputs).map_or(Header::Null, |is| Header::Is(Constant::Boolean(is))),
    }
}

fn arithmetic(operator: Arithmetic, left: Header, right: Header) -> Header {
    let (Header::Is(Constant::Number(a)), Header::Is(Constant::Number(b))) = (left, right) else { return Header::Null };
    let longs = match (a, b) {
        (Number::Long(a), Number::Long(b)) => Some((i128::from(a), i128::from(b))),
        _ => None,
    };
    let (x, y) = (double(a), double(b));
    let (exact, rounded) = match operator {
        Arithmetic::Add => (longs.map(|(a, b)| a + b), x + y),
        Arithmetic::Subtract => (longs.map(|(a, b)| a - b), x - y),
        Arithmetic::Multiply => (longs.map(|(a, b)| a * b), x * y),
        Arithmetic::Divide => (None, x / y),
        Arithmetic::Remainder => (longs.and_then(|(a, b)| a.checked_rem(b)), x % y),
    };
    number(exact.map_or(Number::Double(rounded), |exact| Number::Long(exact as i64)))
}

fn compare(relation: Relation, left: &Header, right: &Header) -> Option<bool> {
    use Constant::{Boolean, Number as Num, Text};
    Some(match (left, right) {
        (Header::Absent | Header::Null, _) | (_, Header::Absent | Header::Null) => return None,
        (Header::Is(left), Header::Is(right)) => match (left, right) {
            (Num(Number::Long(a)), Num(Number::Long(b))) => holds(relation, a, b),
            (Num(a), Num(b)) => holds(relation, double(*a), double(*b)),
            (Text(a), Text(b)) => holds(relation, a, b),
            (Boolean(a), Boolean(b)) => {
                matches!(relation, Relation::Equal | Relation::NotEqual) && holds(relation, a, b)
            }
            _ => false,
        },
        _ => false,
    })
}

fn holds<T: PartialOrd>(relation: Relation, a: T, b: T) -> bool {
    match relation {
        Relation::Less => a < b,
        Relation::LessOrEqual => a <= b,
        Relation::Equal => a == b,
        Relation::NotEqual => a != b,
        Relation::GreaterOrEqual => a >= b,
        Relation::Greater => a > b,
    }
}

/// Matches by keeping every way open.
pub fn like(pattern: &[u32], text: &[u16]) -> bool {
    let decoded = char::decode_utf16(text.iter().copied());
    let points: Vec<u32> = decoded.map(|c| c.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from)).collect();
    // For each count of code points: whether the pieces so far can take exactly that many.
    let mut takes: Vec<bool> = (0..=points.len()).map(|count| count == 0).collect();
    for &piece in pattern {
        let least = takes.iter().position(|&can| can).unwrap_or(usize::MAX);
        let with_piece = |count: usize| match piece {
            RUN => count >= least,
            _ if piece > RUN => {
                let letter = cased::letter(piece).expect("nothing else is above a run");
                let forms: [Vec<u32>; 2] =
                    [letter.to_lowercase().map(u32::from).collect(), letter.to_uppercase().map(u32::from).collect()];
                forms.iter().any(|form| points[..count].ends_with(form) && takes[count - form.len()])
            }
            _ => count > 0 && takes[count - 1] && (piece == ONE || piece == points[count - 1]),
        };
        takes = (0..=points.len()).map(with_piece).collect();
    }
    takes[points.len()]
}
