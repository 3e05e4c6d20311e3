//! Bytecode as text for people to read.

use super::{ACCEPT, Instruction, Op, PUSH, REJECT, WIDTH, entry, number_lists, text, wide, words};
use crate::input::Input;
use crate::number::{Arithmetic, Number, from_ordered_bits};
use crate::pattern;
use crate::text::excerpt;

/// A line for each instruction: its number, what it does, and where each result leads.
pub fn disassemble(program: &[u32], inputs: &[Input]) -> String {
    let start = entry(program);
    let target = |at| match at {
        ACCEPT => "accept".into(),
        REJECT => "reject".into(),
        _ => format!("{}", (at - start) / WIDTH),
    };
    let mut listing = String::new();
    let (mut at, mut per_value_until) = (start, 0);
    while let Some(instruction) = Instruction::fetch(program, at) {
        let name = match at < per_value_until {
            true => "  its value".into(),
            false if instruction.pops() => "the top".into(),
            false => inputs.get(instruction.input as usize).map(Input::describe).unwrap_or_default(),
        };
        if instruction.is(Op::Some) {
            per_value_until = at + (instruction.a + 1) * WIDTH;
        }
        let mut line =
            format!("{:>3}  {:<12} {}", target(at), instruction.op().mnemonic(), operands(program, instruction, &name));
        if instruction.on_true != PUSH {
            line = format!("{line:<52} ? {} : {}", target(instruction.on_true), target(instruction.on_false));
        }
        listing += &line;
        listing += "\n";
        at += WIDTH;
    }
    listing
}

fn operands(program: &[u32], instruction: Instruction, name: &str) -> String {
    let Instruction { a, b, .. } = instruction;
    let relation =
        if instruction.outcomes() == 0 || instruction.is_quantifier() { "" } else { instruction.relation().symbol() };
    let string = |at| format!("'{}'", excerpt(text(program, at)));
    let boolean = if a == 1 { "TRUE" } else { "FALSE" };
    let double = || Number::Double(f64::from_bits(instruction.bits())).to_string();
    match instruction.op() {
        Op::Number => format!("{name} {relation} {}", double()),
        Op::Text => format!("{name} {relation} {}", string(b)),
        Op::Boolean => format!("{name} {relation} {boolean}"),
        Op::InTexts => list(name, b as usize, &mut words(program, a + b, b).iter().map(|&at| string(at))),
        Op::InNumbers => {
            let (doubles, longs) = number_lists(program, instruction);
            let mut shown = (doubles.iter().map(|&bits| Number::Double(from_ordered_bits(wide(bits))).to_string()))
                .chain(longs.iter().map(|&bits| format!("{}", wide(bits) as i64)));
            list(name, doubles.len() + longs.len(), &mut shown)
        }
        Op::Like => format!("{name}{}", pattern::steps::describe(words(program, a, b))),
        Op::IsNull | Op::PushInput | Op::Cidr | Op::PushCount => name.into(),
        Op::PushNull => "NULL".into(),
        Op::Topic => format!("{name} fits {}", string(b)),
        Op::Some | Op::AnyItem | Op::EveryItem | Op::Together => format!("{name} passes the next {a}"),
        Op::Always => boolean.into(),
        Op::PushDouble => double(),
        Op::PushLong => format!("{}", instruction.bits() as i64),
        Op::PushText => string(b),
        Op::Sign => if a == 1 { "-" } else { "+" }.into(),
        Op::Arithmetic => Arithmetic::from_number(a).symbol().into(),
        Op::Compare | Op::Converting => relation.into(),
        Op::ArithmeticInput => format!("{} {name}", Arithmetic::from_number(a).symbol()),
        Op::All | Op::Any | Op::Swap => "of 2".into(),
        Op::Not | Op::Copy => "of 1".into(),
    }
}

fn list(name: &str, count: usize, items: &mut dyn Iterator<Item = String>) -> String {
    const SHOWN: usize = 8;
    let mut list = format!("{name} (");
    for (at, item) in items.take(SHOWN).enumerate() {
        list += &format!("{}{item}", if at > 0 { ", " } else { "" });
    }
    if count > SHOWN { format!("{list} and {} more)", count - SHOWN) } else { list + ")" }
}
