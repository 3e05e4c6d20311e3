//! Runs bytecode against one message.
//!
//! Jumps have two ways and tests have three results. Sending every UNKNOWN the way that counts against a match
//! finds whether the condition is TRUE, which is all that `matches` asks. Sending each the other way finds
//! whether it is anything but FALSE. The two runs together give the exact truth.

mod convert;
mod input_test;
mod quantifier;
pub mod sprint;
mod stack;
mod together;

use crate::bytecode::{ACCEPT, Instruction, PUSH, entry};
use crate::row::{Row, Truth};

/// Whether the condition is TRUE.
pub fn matches(program: &[u32], row: &Row) -> bool {
    resume(program, row, entry(program), false)
}

/// The condition's truth.
pub fn evaluate(program: &[u32], row: &Row) -> Truth {
    evaluate_at(program, row, entry(program))
}

/// The truth of the code that starts at `at`.
pub fn evaluate_at(program: &[u32], row: &Row, at: u32) -> Truth {
    match resume(program, row, at, false) {
        false if resume(program, row, at, true) => None,
        matched => Some(matched),
    }
}

/// Runs from `at` to the end, taking each UNKNOWN for or against a match.
#[inline(never)]
pub fn resume(program: &[u32], row: &Row, mut at: u32, unknown_helps: bool) -> bool {
    while let Some(mut instruction) = Instruction::fetch(program, at) {
        let truth = if instruction.on_true == PUSH {
            let (truth, end) = stack::run(program, row, at);
            instruction = Instruction::fetch(program, end).expect("it has just run");
            truth
        } else if instruction.is_quantified() && instruction.is_quantifier() {
            Some(quantifier::holds(program, row, instruction, at, instruction.is_negated() != unknown_helps))
        } else {
            let cell = if instruction.is_quantified() {
                quantifier::operand(row, instruction)
            } else {
                row.cell(instruction.input)
            };
            input_test::apply(program, instruction, row, cell)
        };
        let taken = truth.unwrap_or_else(|| instruction.is_negated() != unknown_helps);
        at = if taken { instruction.on_true } else { instruction.on_false };
    }
    at == ACCEPT
}
