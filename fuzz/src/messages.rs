//! Values for a condition's inputs, made from its own constants so that tests pass, fail and only just fail.

use crate::dice::Dice;
use crate::model::Header;
use message_selector::internals::input::{Input, Segment};
use message_selector::internals::ir::{Condition, Constant, Test};
use message_selector::internals::number::Number;
use message_selector::internals::pattern::{ONE, RUN, cased};
use message_selector::internals::text::{Text, from_code_points, utf16};

const UNITS: &[u16] = &[0x61, 0x62, 0x31, 0, 0xd83d, 0xde00, 0xffff];
const DOUBLES: &[f64] = &[0.0, -0.0, 1.0, 2.5, -1.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

pub fn message(condition: &Condition, dice: &mut Dice) -> Vec<Header> {
    let mut tests = vec![Vec::new(); condition.inputs.len()];
    condition.root.for_each_use(&mut |input, test, _| input.of_mut(&mut tests).extend(test));
    let header = |(Input { field, .. }, tests): (&Input, Vec<&Test>)| {
        let (in_body, has_items) = (field.source.is_loose(), field.opens_arrays());
        match dice.below(10) {
            _ if field.path == [Segment::Brackets] => Header::Absent,
            0 => Header::Absent,
            1 if in_body => Header::NoBody,
            2 | 3 if has_items => Header::List(dice.several(4, |dice| value(&tests, dice))),
            4 if !has_items => Header::Other,
            _ => value(&tests, dice),
        }
    };
    condition.inputs.iter().zip(tests).map(header).collect()
}

fn value(tests: &[&Test], dice: &mut Dice) -> Header {
    let test = (!tests.is_empty() && dice.below(4) > 0).then(|| dice.pick(tests));
    let constant = match test {
        Some(Test::Compare(_, constant)) => constant.clone(),
        Some(Test::InTexts(texts)) => Constant::Text(dice.pick(texts)),
        Some(Test::InNumbers(numbers)) => Constant::Number(dice.pick(numbers)),
        Some(Test::Like(pattern)) => Constant::Text(filled(&pattern.0, dice)),
        Some(Test::Cidr(block)) => Constant::Text(utf16(&dice.pick(&<[_; 2]>::from(block.ends())).to_string())),
        Some(Test::SameArray(array)) => Constant::Text(array.key.clone()),
        Some(Test::Topic(pattern)) => Constant::Text(pattern.text.clone()),
        Some(Test::IsNull) => return Header::Null,
        None => match dice.below(4) {
            0 => Constant::Boolean(dice.flip()),
            1 => Constant::Number(Number::Long(dice.pick(&[0, 1, 2, -1, (1 << 53) + 1, i64::MAX, i64::MIN]))),
            2 => Constant::Number(Number::Double(dice.pick(DOUBLES))),
            _ => Constant::Text(utf16(dice.pick(&["", "a", "1", "+2", " 2.5", "1e2", "TRUE", "::1"]))),
        },
    };
    Header::Is(if dice.flip() { nudged(constant, dice) } else { constant })
}

/// A string that the pattern matches, often after a false start.
fn filled(pattern: &[u32], dice: &mut Dice) -> Text {
    let mut text = Text::new();
    for (at, &piece) in pattern.iter().enumerate() {
        match piece {
            ONE => text.push(dice.pick(UNITS)),
            RUN => {
                let ahead = pattern[at + 1..].iter().take(dice.below(40)).take_while(|&&piece| piece < ONE);
                text.extend(from_code_points(&ahead.copied().collect::<Vec<_>>()));
            }
            _ => text.extend(
                cased::letter(piece)
                    .map_or_else(|| from_code_points(&[piece]), |letter| dice.pick(&cased::forms(letter))),
            ),
        }
    }
    text
}

fn nudged(constant: Constant, dice: &mut Dice) -> Constant {
    match constant {
        Constant::Boolean(value) => Constant::Boolean(!value),
        Constant::Number(number) => {
            let double = number.to_double();
            let long = if let Number::Long(long) = number { long } else { double as i64 };
            let longs = [long, long.wrapping_add(1), long.wrapping_sub(1)].map(Number::Long);
            let doubles = [double, -double, double.next_up(), double.next_down()].map(Number::Double);
            Constant::Number(dice.pick(&[&longs[..], &doubles].concat()))
        }
        Constant::Text(mut text) => {
            let at = text.len() - dice.below(text.len() + 1);
            let removed = at..text.len().min(at + dice.below(2));
            text.splice(removed, dice.flip().then(|| dice.pick(UNITS)));
            Constant::Text(text)
        }
    }
}
