//! Selectors in the order they were added: what `SelectorSet` and `Topic` stand on.

use super::crowds::{Crowd, Crowds};
use super::record::NEGATION;
use super::{Filing, Index, MemberId, Search, Spare};
use crate::bytecode::wide;
use crate::collections::Id;
use crate::message::{Columns, Loaded};
use crate::room::{Fits, Room};
use std::collections::BinaryHeap;

/// Members under ids.
#[derive(Default)]
pub struct Set {
    /// What the members read.
    pub columns: Columns,
    /// The members, each tagged with its place in the order.
    pub index: Index,
    crowds: Crowds,
    added: u64,
}

/// Out of line, so that it is compiled as one tight loop: it is all that a crowd of thousands costs.
#[inline(never)]
fn append_ids(members: &[(u64, MemberId)], ids: &mut Vec<MemberId>) {
    ids.extend(members.iter().map(|&(_, id)| id));
}

impl Set {
    /// Adds a member and gives its id. It comes last, or in the place of one that the caller is about to remove.
    pub fn add(&mut self, filing: Filing, replacing: Option<MemberId>, room: &mut dyn Room) -> Fits<MemberId> {
        self.added += 1;
        let order = replacing.map_or(self.added, |old| self.index.tag(old));
        let (id, _) = self.index.add(filing.by_exceptions(), order, &mut self.columns, room)?;
        if let Some(likeness) = self.index.likeness(id) {
            self.crowds.add(likeness, (order, id), room).inspect_err(|_| self.index.remove(id, &mut self.columns))?;
        }
        Ok(id)
    }

    /// Removes a member.
    pub fn remove(&mut self, id: MemberId) {
        if let Some(likeness) = self.index.likeness(id) {
            self.crowds.remove(likeness, (self.index.tag(id), id));
        }
        self.index.remove(id, &mut self.columns);
    }

    /// The memory that its members take, with what they have left free.
    pub fn bytes(&self) -> usize {
        self.index.bytes() + self.crowds.bytes()
    }

    /// Makes `search` so large that only a message with very many matches needs more memory.
    pub fn prepare(&self, search: &mut Search, room: &mut dyn Room) -> Fits {
        const MANY_MATCHES: usize = 4096;
        search.sorter.make_room(self.index.count().min(MANY_MATCHES), room)?;
        if self.crowds.members() > 0 {
            room.reserve(&mut search.merged, self.index.count())?;
            self.crowds.prepare(&mut search.crowds, room)?;
        }
        self.index.prepare(search, room)
    }

    /// The members that match a message, earliest first.
    pub fn search<'s>(&self, message: &Loaded, search: &'s mut Search, room: &mut dyn Room) -> Fits<&'s [MemberId]> {
        let count = self.index.search(message, search, room)?.len();
        if count > 1 {
            search.sorter.make_room(count, room)?;
            search.sorter.sort(&mut search.found, |id| self.index.tag(id));
        }
        if self.crowds.members() > 0 {
            let Search { found, merged, crowds, spare, .. } = search;
            room.reserve(merged, self.index.count())?;
            self.crowds.prepare(crowds, room)?;
            for crowd in self.crowds.nominate(message, crowds) {
                self.merge(crowd, message, found, merged, spare);
                std::mem::swap(found, merged);
            }
        }
        Ok(&search.found)
    }

    /// Merges a crowd's matches into a sorted list. A member that is in the list already is an exception, and leaves it.
    fn merge(
        &self,
        crowd: &Crowd,
        message: &Loaded,
        mut found: &[MemberId],
        merged: &mut Vec<MemberId>,
        spare: &mut Spare,
    ) {
        let is_usual = crowd.is_usual(message);
        let mut keep = |members: &[(u64, MemberId)], merged: &mut Vec<MemberId>| {
            if is_usual {
                append_ids(members, merged);
            } else {
                merged.extend(
                    members.iter().map(|&(_, id)| id).filter(|&id| self.index.matches(id, &message.row, spare)),
                );
            }
        };
        merged.clear();
        for run in crowd.members.runs() {
            let mut rest = run.as_slice();
            while let (Some((&next, later)), Some(&(last, _))) = (found.split_first(), rest.last()) {
                let order = self.index.tag(next);
                if order > last {
                    break;
                }
                let (before, after) = rest.split_at(rest.partition_point(|&(own, _)| own < order));
                keep(before, merged);
                (found, rest) = (later, after);
                match after.split_first() {
                    Some((&(_, id), others)) if id == next => rest = others,
                    _ => merged.push(next),
                }
            }
            keep(rest, merged);
        }
        merged.extend_from_slice(found);
    }

    /// The earliest member that matches. None that comes after it is run.
    pub fn first<'s>(&self, message: &Loaded, search: &'s mut Search, room: &mut dyn Room) -> Fits<&'s [MemberId]> {
        let index = &self.index;
        index.prepare(search, room)?;
        let nominees = index.tree.nominate(message, &mut search.nominees);
        let candidates = search.sorter.emptied(nominees.len(), room)?;
        for &entry in nominees.iter().filter(|&&entry| !index.entries.record(entry).has(NEGATION)) {
            let members = index.members.iter(index.entries.slab[entry].members);
            // The heap gives the greatest first.
            candidates.extend(members.map(|(id, member)| (!wide(member.tag), id.index())).max());
        }
        let mut heap = BinaryHeap::from(std::mem::take(candidates));
        let mut in_order = std::iter::from_fn(|| heap.pop()).map(|(rank, id)| (!rank, MemberId::from_raw(id as u32)));
        let mut matches = |&(_, id): &(u64, MemberId)| index.matches(id, &message.row, &mut search.spare);
        let mut best = in_order.find(&mut matches);
        *candidates = heap.into_vec();

        if self.crowds.members() > 0 {
            self.crowds.prepare(&mut search.crowds, room)?;
            for crowd in self.crowds.nominate(message, &mut search.crowds) {
                let members = crowd.members.runs().iter().flatten().copied();
                best = members.take_while(|member| best.is_none_or(|best| *member < best)).find(&mut matches).or(best);
            }
        }
        search.found.extend(best.map(|(_, id)| id));
        Ok(&search.found)
    }
}
