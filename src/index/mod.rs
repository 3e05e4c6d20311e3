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
mod entries;
mod filing;
pub mod guard;
mod intervals;
mod negation;
pub mod plan;
mod record;
mod set;
mod stages;
mod tree;

pub use filing::{Filing, write_filing};
pub use record::Spare;
pub use set::Set;

use crate::bytecode::{halves, wide};
use crate::collections::{Chains, Id, Marks, id_type};
use crate::message::{Column, Columns, Loaded};
use crate::room::{Fits, Room};
use crate::row::Row;
use crate::sort::Sorter;
use crowds::{CrowdId, Likeness};
use entries::{Entries, EntryId};
use guard::Guard;
use negation::Usual;
use record::{BROAD, Draft, NEEDS_VALUE, NEGATION, OF_NUMBERS, Record};
use tree::{Nominees, Tree};

id_type!(
    /// One addition of a selector.
    pub MemberId
);

#[derive(Default)]
struct Member {
    entry: EntryId,
    /// Whatever the caller wants to know of it when it matches. In halves, which need no padding.
    tag: [u32; 2],
}

/// Selectors under ids.
#[derive(Default)]
pub struct Index {
    entries: Entries,
    members: Chains<MemberId, Member>,
    tree: Tree,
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
    /// For [`Index::matches`].
    pub spare: Spare,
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
        let mut guards = Vec::new();
        room.reserve(&mut guards, filing.guards.len())?;
        guards.extend(filing.guards.iter().map(|&words| Guard::from_words(words).filed(held)));
        self.tree.choose(&mut guards);
        let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
        let flags = filing.negation.map_or(flag(plan::is_broad(&guards), BROAD), |(usual, needs_value)| {
            NEGATION | flag(usual == Usual::Number, OF_NUMBERS) | flag(needs_value, NEEDS_VALUE)
        });

        self.members.make_room(room)?;
        let draft = Draft { flags, program: filing.program, columns: held, guards: &guards, note: filing.note };
        let entry = self.entries.find_or_add(&draft, room)?;
        if self.entries.slab[entry].members == MemberId::NONE {
            self.tree.insert(entry, &self.entries, room).inspect_err(|_| self.entries.remove(entry))?;
        }
        self.broad_members += usize::from(flags & BROAD != 0);
        Ok((self.members.push(&mut self.entries.slab[entry].members, Member { entry, tag: halves(tag) }), guards))
    }

    /// Removes a selector. It allocates nothing.
    pub fn remove(&mut self, id: MemberId, columns: &mut Columns) {
        let entry = self.members[id].entry;
        self.members.remove(&mut self.entries.slab[entry].members, id);
        let record = self.entries.record(entry);
        self.broad_members -= usize::from(record.has(BROAD));
        record.columns().for_each(|column| columns.release(column));
        if self.entries.slab[entry].members == MemberId::NONE {
            self.tree.remove(entry, record);
            self.entries.remove(entry);
        }
    }

    /// The tag that a selector was added with.
    pub fn tag(&self, id: MemberId) -> u64 {
        wide(self.members[id].tag)
    }

    /// The [note](Filing::noting) that a selector was added with.
    pub fn note(&self, id: MemberId) -> impl ExactSizeIterator<Item = u32> {
        self.record(id).note()
    }

    /// The column of a selector's last input.
    pub fn last_column(&self, id: MemberId) -> Option<Column> {
        self.record(id).columns().next_back()
    }

    fn record(&self, id: MemberId) -> Record<'_> {
        self.entries.record(self.members[id].entry)
    }

    /// The crowd that a negation belongs in.
    fn likeness(&self, id: MemberId) -> Option<Likeness> {
        let record = Some(self.record(id)).filter(|record| record.has(NEGATION))?;
        let usual = if record.has(OF_NUMBERS) { Usual::Number } else { Usual::Text };
        Some(Likeness { column: self.last_column(id)?, usual, needs_value: record.has(NEEDS_VALUE) })
    }

    /// Makes `search` large enough for any message, so that searching needs no more memory.
    pub fn prepare(&self, search: &mut Search, room: &mut dyn Room) -> Fits {
        search.found.clear();
        room.reserve(&mut search.found, self.members.count())?;
        self.tree.prepare(&self.entries, &mut search.nominees, room)
    }

    /// The selectors that match a message, in no order. Of negations that a set has filed, instead some that do not.
    pub fn search<'s>(&self, message: &Loaded, search: &'s mut Search, room: &mut dyn Room) -> Fits<&'s [MemberId]> {
        self.prepare(search, room)?;
        let nominees = self.tree.nominate(message, &mut search.nominees);
        if nominees.len() > 1 {
            self.entries.touch(nominees);
        }
        for &id in nominees {
            let record = self.entries.record(id);
            if record.matches(&message.row, &mut search.spare) != record.has(NEGATION) {
                self.members.iter(self.entries.slab[id].members).for_each(|(member, _)| search.found.push(member));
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
        let is_read = nominees.iter().any(|&id| self.entries.record(id).columns().any(is_in_body));
        Ok(match self.tree.has_met(&search.nominees, &is_in_body) {
            Some(true) => BodyNeed::Always,
            None if !is_read => BodyNeed::No,
            _ => BodyNeed::Yes,
        })
    }

    /// Whether one selector matches.
    pub fn matches(&self, id: MemberId, row: &Row, spare: &mut Spare) -> bool {
        self.record(id).matches(row, spare)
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
        self.entries.bytes() + self.members.bytes() + self.tree.bytes()
    }

    /// How many parts it is made of. Removing every selector must bring this back to 0.
    pub fn parts(&self) -> usize {
        self.entries.parts() + self.members.count() + self.tree.parts()
    }
}
