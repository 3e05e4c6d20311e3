//! The instructions that go through the values of an input, or the items of an array.

use super::{resume, together};
use crate::bytecode::{Instruction, Op, WIDTH};
use crate::row::{Cell, Row, Scope, Truth, tag};

/// Reading this many units of a string counts as one step.
const UNITS_FOR_A_STEP: usize = 8;

/// The result of the quantifier at `at`, with each UNKNOWN taken for or against it.
#[inline(never)]
pub fn holds(program: &[u32], row: &Row, quantifier: Instruction, at: u32, unknown_helps: bool) -> bool {
    if quantifier.is(Op::Some) {
        return some_value(program, row, quantifier, at + WIDTH).unwrap_or(unknown_helps);
    } else if quantifier.is(Op::Together) {
        return together::holds(program, row, quantifier, at, unknown_helps);
    }
    if row.cell_at(quantifier.b, quantifier.level()).tag != tag::ARRAY {
        return unknown_helps;
    }
    let own_steps = std::cell::Cell::new(1 << quantifier.outcomes());
    let steps = match row.scope {
        Some(Scope { steps: Some(steps), .. }) => Some(*steps),
        _ => (quantifier.outcomes() > 0).then_some(&own_steps),
    };
    let decisive = quantifier.is(Op::AnyItem);
    let mut items = row.items_at(quantifier.input, quantifier.level(), quantifier.own_level(), steps);
    // An item's result means nothing if the steps ran out on the way to it.
    let is_cut_short = || steps.is_some_and(|steps| steps.get() == 0);
    while let Some(scope) = items.next_scope() {
        if !scope.spend(quantifier.a as usize) {
            return unknown_helps;
        }
        if resume(program, &Row { scope: Some(&scope), ..*row }, at + WIDTH, unknown_helps) == decisive {
            return if is_cut_short() { unknown_helps } else { decisive };
        }
    }
    if is_cut_short() { unknown_helps } else { !decisive }
}

/// The exact truth of the quantifier at `at`.
pub fn truth(program: &[u32], row: &Row, quantifier: Instruction, at: u32) -> Truth {
    match holds(program, row, quantifier, at, false) {
        false if holds(program, row, quantifier, at, true) => None,
        held => Some(held),
    }
}

/// Whether the code at `at` accepts some value of the input.
fn some_value(program: &[u32], row: &Row, some: Instruction, at: u32) -> Truth {
    if row.cell(some.input).tag == tag::NO_BODY || row.unreadable & some.sources() != 0 {
        return (some.sources() == 0).then_some(false);
    }
    Some(accepts_one(program, row, at, row.values(some.input)))
}

/// Whether the code at `at` accepts one of these values.
pub fn accepts_one(program: &[u32], row: &Row, at: u32, values: &[Cell]) -> bool {
    values.iter().any(|value| resume(program, &Row { cells: std::slice::from_ref(value), ..*row }, at, false))
}

/// The value of an instruction's input, wherever the instruction stands.
#[inline(always)]
pub fn operand(row: &Row, instruction: Instruction) -> Cell {
    let cell = row.cell_at(instruction.input, instruction.level());
    if let Some(scope) = row.scope
        && cell.tag == tag::TEXT
    {
        scope.spend(cell.length() / UNITS_FOR_A_STEP);
    }
    cell
}
