//! Finds the selectors that match a message without running all of them.
//!
//! A *guard* is a cheap test on one input: it has a value, equals one, lies in a range or a block of addresses, starts with,
//! ends with or holds some text, or is a topic with some word.
//!
//! A *stage* is a set of guards of which one holds whenever the selector is TRUE, and a *route* is a list of
//! stages, most selective first. An AND gives one route, and an OR a route for each of its parts:
//!
//! ```text
//! tenant = 7 AND kind IN ('a', 'b') OR total > 900
//!
//! route 1:  { tenant = 7 }  then  { kind = 'a', kind = 'b' }
//! route 2:  { total in 900..∞ }
//! ```
//!
//! The selector is filed in the *bucket* of each guard of a route's first stage. When a bucket gets crowded, its
//! selectors move on to their next stage, in buckets below it. A message visits only the buckets whose guards it
//! passes, and the VM runs what it finds there.
//!
//! Guards only nominate, so a spare one, or two that share a hash, costs time and never gives a wrong answer.
//! At worst a selector has no guard but that its input is there (arithmetic, two inputs compared), and runs on every message
//! that has it. A set files a [negation] the other way round, under its exceptions.

mod crowds;
mod filing;
pub mod guard;
mod intervals;
mod negation;
pub mod plan;
mod set;
mod stages;
mod tree;

pub use filing::{Filing, write_filing};
pub use set::Set;

use crate::collections::table::{self, Key, Table};
use crate::collections::{Chains, Id, Marks, Slab, id_type};
use crate::message::{Column, Columns, Loaded};
use crate::room::{Fits, Room};
use crate::row::Row;
use crate::sort::Sorter;
use crate::{bytecode, vm};
use crowds::{CrowdId, Likeness};
use guard::Guard;
use negation::Usual;
use tree::{Nominees, Tree};

id_type!(
    /// One addition of a selector.
    pub MemberId
);
id_type!(EntryId);

/// One distinct selector.
#[derive(Default)]
struct Entry {
    /// Its bytecode, then the columns of its inputs, then how many those are, with the flags below.
    program: Box<[u32]>,
    /// The first of its members.
    members: MemberId,
}

/// It runs on every message that has its inputs.
const BROAD: u32 = 1 << 31;
/// It is a negation that is filed under its exceptions; one of numbers; and one that needs a value.
const NEGATION: u32 = 1 << 30;
const OF_NUMBERS: u32 = 1 << 29;
const NEEDS_VALUE: u32 = 1 << 28;

/// What the allocator adds to a block, on average.
const BLOCK_OVERHEAD: usize = 8;

impl Entry {
    #[inline(always)]
    fn has(&self, flag: u32) -> bool {
        self.program.last().is_some_and(|last| last & flag != 0)
    }

    #[inline(always)]
    fn is_negation(&self) -> bool {
        self.has(NEGATION)
    }
}

#[derive(Default)]
struct Member {
    entry: EntryId,
    /// Whatever the caller wants to know of it when it matches.
    tag: u64,
}

/// Selectors under ids. Those that compile to the same bytecode are filed, and run, once.
#[derive(Default)]
pub struct Index {
    entries: Slab<EntryId, Entry>,
    members: Chains<MemberId, Member>,
    by_program: Table,
    tree: Tree,
    program_words: usize,
    broad_members: usize,
}

/// Memory that is kept from one search to the next. Any number of indexes can share it.
#[derive(Default)]
pub struct Search {
    nominees: Nominees,
    found: Vec<MemberId>,
    crowds: Marks<CrowdId>,
    merged: Vec<MemberId>,
    sorter: Sorter,
}

/// Whether a search needs a message's body. It does not if the headers rule out every selector that reads one.
#[derive(Clone, Copy, PartialEq)]
pub enum BodyNeed {
    /// The headers are enough.
    No,
    /// This message needs it.
    Yes,
    /// Every message does, until the selectors change.
    Always,
}

fn program_key(program: &[u32]) -> Key {
    Key { owner: 0, kind: 0, value: table::fold(table::hash_words(program)) }
}

/// The columns at the end of an entry's program.
fn columns_in(program: &[u32]) -> impl DoubleEndedIterator<Item = Column> {
    let (&count, rest) = program.split_last().expect("an entry ends with a count");
    rest.split_at(rest.len() - (count % NEEDS_VALUE) as usize).1.iter().copied().map(Column::from_raw)
}

impl Index {
    /// Adds a selector. Gives its id, and its routes as [`plan::routes`] reads them.
    pub fn add(
        &mut self,
        filing: Filing,
        tag: u64,
        columns: &mut Columns,
        room: &mut dyn Room,
    ) -> Fits<(MemberId, Vec<Guard>)> {
        let mut held = Vec::new();
        room.reserve(&mut held, filing.inputs().len())?;
        let added = (filing.inputs())
            .try_for_each(|(code, reach)| columns.hold(code, reach, room).map(|column| held.push(column.raw())))
            .and_then(|()| self.add_held(filing, &held, tag, room));
        if added.is_err() {
            held.into_iter().for_each(|column| columns.release(Column::from_raw(column)));
        }
        added
    }

    fn add_held(
        &mut self,
        filing: Filing,
        held: &[u32],
        tag: u64,
        room: &mut dyn Room,
    ) -> Fits<(MemberId, Vec<Guard>)> {
        let column_of = |input: u32| *held.get(input as usize).expect("each input has a column");
        let (mut program, mut guards) = (Vec::new(), Vec::new());
        room.reserve(&mut program, filing.program.len() + held.len() + 1)?;
        program.extend_from_slice(filing.program);
        bytecode::relocate(&mut program, &column_of);
        program.extend_from_slice(held);

        room.reserve(&mut guards, filing.guards.len())?;
        guards.extend(filing.guards.iter().map(|&words| Guard::from_words(words, &column_of)));
        self.tree.choose(&mut guards);
        let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
        let flags = filing.negation.map_or(flag(plan::is_broad(&guards), BROAD), |(usual, needs_value)| {
            NEGATION | flag(usual == Usual::Number, OF_NUMBERS) | flag(needs_value, NEEDS_VALUE)
        });
        program.push(held.len() as u32 | flags);

        self.members.make_room(room)?;
        let entry = self.entry_for(program.into(), &guards, room)?;
        self.broad_members += usize::from(flags & BROAD != 0);
        Ok((self.members.push(&mut self.entries[entry].members, Member { entry, tag }), guards))
    }

    fn entry_for(&mut self, program: Box<[u32]>, guards: &[Guard], room: &mut dyn Room) -> Fits<EntryId> {
        let key = program_key(&program);
        let twin = self.by_program.get::<EntryId>(key);
        if let Some(twin) = twin.filter(|&id| self.entries[id].program == program) {
            return Ok(twin);
        }
        self.entries.make_room(room)?;
        self.by_program.make_room(1, room)?;
        let entry = self.entries.insert(Entry { program, members: MemberId::NONE });
        self.tree.insert(entry, guards, room).inspect_err(|_| drop(self.entries.remove(entry)))?;
        self.program_words += self.entries[entry].program.len();
        if twin.is_none() {
            self.by_program.insert(key, entry);
        }
        Ok(entry)
    }

    /// Removes a selector. It allocates nothing.
    pub fn remove(&mut self, id: MemberId, columns: &mut Columns) {
        self.broad_members -= usize::from(self.entries[self.members[id].entry].has(BROAD));
        let Entry { program, members } = &mut self.entries[self.members[id].entry];
        let entry = self.members.remove(members, id).entry;
        columns_in(program).for_each(|column| columns.release(column));
        if *members == MemberId::NONE {
            self.program_words -= program.len();
            let key = program_key(&self.entries.remove(entry).program);
            if self.by_program.get(key) == Some(entry) {
                self.by_program.remove(key);
            }
            self.tree.remove(entry);
        }
    }

    /// The tag that a selector was added with.
    pub fn tag(&self, id: MemberId) -> u64 {
        self.members[id].tag
    }

    /// The column of a selector's last input.
    pub fn last_column(&self, id: MemberId) -> Option<Column> {
        columns_in(self.program(id)).next_back()
    }

    fn program(&self, id: MemberId) -> &[u32] {
        &self.entries[self.members[id].entry].program
    }

    /// The crowd that a negation belongs in.
    fn likeness(&self, id: MemberId) -> Option<Likeness> {
        let entry = Some(&self.entries[self.members[id].entry]).filter(|entry| entry.is_negation())?;
        let usual = if entry.has(OF_NUMBERS) { Usual::Number } else { Usual::Text };
        Some(Likeness { column: self.last_column(id)?, usual, needs_value: entry.has(NEEDS_VALUE) })
    }

    /// Makes `search` large enough for any message, so that searching needs no more memory.
    pub fn prepare(&self, search: &mut Search, room: &mut dyn Room) -> Fits {
        search.found.clear();
        room.reserve(&mut search.found, self.members.count())?;
        self.tree.prepare(self.entries.count(), &mut search.nominees, room)
    }

    /// The selectors that match a message, in no order. Of negations that a set has filed, instead some that do not.
    pub fn search<'s>(&self, message: &Loaded, search: &'s mut Search, room: &mut dyn Room) -> Fits<&'s [MemberId]> {
        self.prepare(search, room)?;
        let nominees = self.tree.nominate(message, &mut search.nominees);
        // In a large index nearly every program misses the cache. Touching them all first lets those misses overlap.
        let touch = |program: &[u32]| program.first().zip(program.last()).map_or(0, |(first, last)| first ^ last);
        if nominees.len() > 1 {
            std::hint::black_box(nominees.iter().fold(0, |touched, &id| touched ^ touch(&self.entries[id].program)));
        }
        for &id in nominees {
            let entry @ Entry { program, members } = &self.entries[id];
            if vm::matches(program, &message.row) != entry.is_negation() {
                self.members.iter(*members).for_each(|(member, _)| search.found.push(member));
            }
        }
        Ok(&search.found)
    }

    /// For a message of which only the headers have been read.
    pub fn body_need(
        &self,
        headers: &Loaded,
        columns: &Columns,
        search: &mut Search,
        room: &mut dyn Room,
    ) -> Fits<BodyNeed> {
        self.prepare(search, room)?;
        let is_in_body = |column: Column| columns.get(column.raw()).is_some_and(|node| node.source.is_in_body());
        let nominees = self.tree.nominate(headers, &mut search.nominees);
        let is_read = nominees.iter().any(|&id| columns_in(&self.entries[id].program).any(is_in_body));
        Ok(match self.tree.has_met(&search.nominees, &is_in_body) {
            Some(true) => BodyNeed::Always,
            None if !is_read => BodyNeed::No,
            _ => BodyNeed::Yes,
        })
    }

    /// Whether one selector matches.
    pub fn matches(&self, id: MemberId, row: &Row) -> bool {
        vm::matches(self.program(id), row)
    }

    /// How many selectors it has.
    pub fn count(&self) -> usize {
        self.members.count()
    }

    /// How many of them run on every message that has their inputs.
    pub fn broad_count(&self) -> usize {
        self.broad_members
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        let programs = self.program_words * size_of::<u32>() + self.entries.count() * BLOCK_OVERHEAD;
        programs + self.entries.bytes() + self.members.bytes() + self.by_program.bytes() + self.tree.bytes()
    }

    /// How many parts it is made of. Removing every selector must bring this back to 0.
    pub fn parts(&self) -> usize {
        self.entries.count() + self.members.count() + self.by_program.count() + self.tree.parts()
    }
}
