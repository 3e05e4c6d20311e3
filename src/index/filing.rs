//! All that the index needs of a selector, as words. It can be made in one place and filed in another, so the
//! WebAssembly instance that holds sets and queues never runs a parser.
//!
//! ```text
//! [ words of program | guards | exceptions | usual type | the program | six words a guard or exception | the inputs ]
//! ```

use super::guard::Guard;
use super::negation::{Usual, exceptions};
use super::plan::plan;
use crate::bytecode::{emit, needs, read_inputs, write_inputs};
use crate::input::{Cast, Code, Field};
use crate::ir::Condition;
use crate::message::WHOLE;
use crate::text::Text;

/// Enough for a header with a short name.
const USUAL_INPUT_WORDS: usize = 12;

/// The words of a condition. For a sequential consumer with `order_by`, the lane's key is one more input, the last.
pub fn write_filing(condition: &Condition, order_by: Option<Text>) -> Vec<u32> {
    let needs = needs(&condition.root, &condition.inputs);
    let (program, guards) = (emit(&condition.root, &needs), plan(condition));
    let (usual, exceptions) = exceptions(condition).filter(|_| order_by.is_none()).unwrap_or_default();
    let sizes = [program.len() as u32, guards.len() as u32, exceptions.len() as u32, usual as u32];
    let usual_inputs = USUAL_INPUT_WORDS * (needs.len() + 1);
    let guard_words = Guard::WORDS * (guards.len() + exceptions.len());
    let mut words = Vec::with_capacity(sizes.len() + program.len() + guard_words + usual_inputs);
    words.extend_from_slice(&sizes);
    words.extend_from_slice(&program);
    guards.iter().chain(&exceptions).for_each(|guard| words.extend_from_slice(&guard.to_words()));
    let lane_key = order_by.map(|name| Field::header(name).cast(Some(Cast::LaneKey)));
    let mut inputs: Vec<_> = condition.inputs.iter().zip(needs.iter().map(|need| need.reach)).collect();
    inputs.extend(lane_key.iter().map(|key| (key, WHOLE)));
    write_inputs(inputs.into_iter(), &mut words);
    words
}

/// What [`write_filing`] wrote, read in place. Its program and guards name inputs, and not yet columns.
#[derive(Clone, Copy)]
pub struct Filing<'a> {
    pub(super) program: &'a [u32],
    pub(super) guards: &'a [[u32; Guard::WORDS]],
    /// If the guards are a negation's exceptions: its type, and whether it needs a value.
    pub(super) negation: Option<(Usual, bool)>,
    exceptions: &'a [[u32; Guard::WORDS]],
    usual: Usual,
    inputs: &'a [u32],
    pub(super) note: &'a [u32],
}

impl<'a> Filing<'a> {
    /// Finds its parts.
    pub fn read(words: &'a [u32]) -> Self {
        let (&[program_words, guard_count, exception_count, usual], rest) =
            words.split_first_chunk().expect("a filing starts with its sizes");
        let (program, rest) = rest.split_at(program_words as usize);
        let (guards, inputs) = rest.split_at((guard_count + exception_count) as usize * Guard::WORDS);
        let (guards, exceptions) = guards.as_chunks().0.split_at(guard_count as usize);
        let usual = if usual == Usual::Text as u32 { Usual::Text } else { Usual::Number };
        Self { program, guards, negation: None, exceptions, usual, inputs, note: &[] }
    }

    /// With words of its holder's, which [`Index::note`](super::Index::note) gives back. They cost little where they are
    /// like those of other selectors of its form.
    pub fn noting(self, note: &'a [u32]) -> Self {
        Self { note, ..self }
    }

    /// A negation to be filed under what it does not take; anything else as it is.
    pub(super) fn by_exceptions(self) -> Self {
        if self.exceptions.is_empty() {
            return self;
        }
        // It has one input, and every guard needs a value.
        Self { guards: self.exceptions, negation: Some((self.usual, !self.guards.is_empty())), ..self }
    }

    /// Each input, with its reach.
    pub fn inputs(self) -> impl ExactSizeIterator<Item = (Code<'a>, u32)> {
        read_inputs(self.inputs)
    }
}
