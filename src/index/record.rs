//! All that an index keeps of one selector, as one list of words:
//!
//! ```text
//! [ flags | sizes of the next three | the program | the columns of its inputs | its guards | its holder's note ]
//! ```
//!
//! Tenants' selectors mostly differ in a few constants, so a large index keeps these as [patches](crate::collections::Patches).

use super::guard::{Ends, Guard};
use crate::bytecode::{self, Instruction, WIDTH};
use crate::collections::table::{fold, hash_words, mix};
use crate::collections::{Id, Words};
use crate::message::Column;
use crate::room::{Fits, Room};
use crate::row::Row;
use crate::vm;
use std::ops::Range;

/// It runs on every message that has its inputs.
pub const BROAD: u32 = 1;
/// It is a negation that is filed under its exceptions; one of numbers; and one that needs a value.
pub const NEGATION: u32 = 2;
pub const OF_NUMBERS: u32 = 4;
pub const NEEDS_VALUE: u32 = 8;

const HEAD: usize = 4;

/// A patch is applied before each run, which would cost a longer program more than the run.
const LONGEST_PATCHED_PROGRAM: usize = 124;
/// Finding one word of a patch takes time in proportion to its length.
const LONGEST_PATCHED: usize = 512;

/// Where a patched program is put together.
pub struct Spare([u32; HEAD + LONGEST_PATCHED_PROGRAM]);

impl Default for Spare {
    fn default() -> Self {
        Self([0; _])
    }
}

/// A record that is about to be written.
pub struct Draft<'a> {
    pub flags: u32,
    /// It names inputs, and not yet columns.
    pub program: &'a [u32],
    pub columns: &'a [u32],
    pub guards: &'a [Guard],
    pub note: &'a [u32],
}

impl Draft<'_> {
    fn length(&self) -> usize {
        HEAD + self.program.len() + self.columns.len() + self.guards.len() * Guard::WORDS + self.note.len()
    }

    fn head(&self) -> [u32; HEAD] {
        [self.flags, self.program.len() as u32, self.columns.len() as u32, self.guards.len() as u32]
    }

    pub fn write(&self, room: &mut dyn Room) -> Fits<Vec<u32>> {
        let mut words = Vec::new();
        room.reserve(&mut words, self.length())?;
        words.extend_from_slice(&self.head());
        words.extend_from_slice(self.program);
        let column_of = |input: u32| *self.columns.get(input as usize).expect("each input has a column");
        bytecode::relocate(words.split_at_mut(HEAD).1, &column_of);
        words.extend_from_slice(self.columns);
        self.guards.iter().for_each(|guard| words.extend_from_slice(&guard.to_words()));
        words.extend_from_slice(self.note);
        Ok(words)
    }

    /// What it shares with selectors that differ only in their constants, if it is worth keeping as a patch.
    pub fn kind(&self) -> Option<u32> {
        if self.flags & BROAD != 0 || self.program.len() > LONGEST_PATCHED_PROGRAM || self.length() > LONGEST_PATCHED {
            return None;
        }
        let (mut hash, mut at) =
            (mix(hash_words(&self.head()), hash_words(self.columns)), bytecode::entry(self.program));
        while let Some(instruction) = Instruction::fetch(self.program, at) {
            hash = mix(hash, (instruction.op() as u64) << 32 | u64::from(instruction.input));
            at += WIDTH;
        }
        Some(fold(hash))
    }
}

/// One that has been written.
#[derive(Clone, Copy)]
pub struct Record<'a>(pub Words<'a>);

impl Record<'_> {
    #[inline(always)]
    pub fn has(&self, flag: u32) -> bool {
        self.0.get(0) & flag != 0
    }

    /// Whether its selector matches.
    #[inline(always)]
    pub fn matches(&self, row: &Row, spare: &mut Spare) -> bool {
        vm::matches(self.0.start(self.program_end(), &mut spare.0).split_at(HEAD).1, row)
    }

    #[inline(always)]
    fn program_end(&self) -> usize {
        HEAD + self.0.get(1) as usize
    }

    fn columns_end(&self) -> usize {
        self.program_end() + self.0.get(2) as usize
    }

    pub fn columns(self) -> impl DoubleEndedIterator<Item = Column> {
        (self.program_end()..self.columns_end()).map(move |at| Column::from_raw(self.0.get(at)))
    }

    fn guard_count(&self) -> usize {
        self.0.get(3) as usize
    }

    pub fn has_guards(&self) -> bool {
        self.guard_count() > 0
    }

    pub fn guard(&self, position: usize) -> Guard {
        let start = self.columns_end() + position * Guard::WORDS;
        Guard::from_words(std::array::from_fn(|at| self.0.get(start + at)))
    }

    /// The positions of the guards from `start` to the end of their stage or route. None after the last.
    pub fn guards_to(&self, start: usize, end: Ends) -> Option<Range<usize>> {
        let last = (start..self.guard_count()).find(|&position| self.guard(position).ends >= end)?;
        Some(start..last + 1)
    }

    pub fn note(self) -> impl ExactSizeIterator<Item = u32> {
        (self.columns_end() + self.guard_count() * Guard::WORDS..self.0.count()).map(move |at| self.0.get(at))
    }
}
