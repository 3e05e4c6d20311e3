//! What is run, and what is read, to explain one selector.

use crate::bytecode::{emit_each, needs, write_inputs};
use crate::collections::Id;
use crate::input::{Code, Field, InputId, Step};
use crate::ir::{Clause, Condition, Kind};
use crate::message::{Column, Solo, WHOLE};
use crate::outline;
use crate::room::unlimited;

/// A clause as its writer sees it.
pub struct Part<'a> {
    pub clause: &'a Clause,
    /// Which of the plan's starts is its own, if it is a leaf or a quantifier.
    run: usize,
    pub parts: Vec<Part<'a>>,
}

/// The same condition always gives the same plan.
pub struct Plan<'a> {
    /// Its columns have whole strings, and every value on the way to an input as it is.
    pub solo: Solo,
    pub(super) root: Part<'a>,
    starts: Vec<u32>,
    /// How many quantifiers share the steps for finding their closest items. At least 1.
    pub(super) multiplying: u32,
    /// For each input: the column of its field, with no cast.
    fields: Vec<Column>,
}

impl<'a> Part<'a> {
    fn new(clause: &'a Clause, to_run: &mut Vec<&'a Clause>) -> Self {
        let mut part = Self { clause, run: to_run.len(), parts: Vec::new() };
        let inner = outline::parts(clause);
        if inner.is_empty() || matches!(clause.kind, Kind::Quantified(_) | Kind::Together(_)) {
            to_run.push(clause);
        }
        for clause in inner {
            part.parts.push(Self::new(clause, to_run));
        }
        part
    }
}

impl<'a> Plan<'a> {
    /// Compiles each leaf and each quantifier to run alone.
    pub fn new(Condition { root, inputs, .. }: &'a Condition) -> Self {
        let (mut to_run, mut words) = (Vec::new(), Vec::new());
        let whole = Part::new(root, &mut to_run);
        let (program, starts) = emit_each(root, &to_run, &needs(root, inputs));
        write_inputs(inputs.iter().map(|input| (input, WHOLE)), &mut words);
        let mut solo = unlimited(|room| Solo::new(&program, &words, room));
        let fields = inputs.iter().map(|input| hold_with_parents(&mut solo, &input.field)).collect();
        let multiplies = |clause: &&&Clause| matches!(&clause.kind, Kind::Quantified(inner) if inner.multiplies);
        let multiplying = to_run.iter().filter(multiplies).count().max(1) as u32;
        Self { solo, root: whole, starts, multiplying, fields }
    }

    pub(super) fn start_of(&self, part: &Part) -> u32 {
        *self.starts.get(part.run).expect("it was compiled")
    }

    /// The column of an input, casts and all.
    pub(super) fn column(&self, input: InputId) -> u32 {
        input.of(&self.solo.inputs).raw()
    }

    /// The column of an input's field without its last `dropped` steps.
    pub(super) fn field_column(&self, input: InputId, dropped: usize) -> u32 {
        let columns = &self.solo.columns;
        let parent = |column, _| columns.get(column).expect("it is held").parent.raw();
        (0..dropped).fold(input.of(&self.fields).raw(), parent)
    }
}

fn hold_with_parents(Solo { columns, .. }: &mut Solo, field: &Field) -> Column {
    let own = unlimited(|room| columns.hold(Code(&field.clone().cast(None).encode()), WHOLE, room));
    let mut above = columns[own].parent;
    while !field.source.is_loose() && above != Column::NONE && !matches!(columns[above].step, Step::Root(_)) {
        unlimited(|room| columns.share(above, WHOLE, room));
        above = columns[above].parent;
    }
    own
}
