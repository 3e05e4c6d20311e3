//! Walks the buckets whose guards a message passes.

use super::branches::{Branch, BranchId};
use super::words::Words;
use super::{BucketId, Place, ROOT, Tree};
use crate::cidr;
use crate::collections::table::{EMPTY, Key, fold, hash_units};
use crate::collections::{Id, Marks};
use crate::index::entries::{Entries, EntryId};
use crate::index::guard::{LONGEST_TEXT, NO_NUMBER, Shape, block_key, equality_key, mix_affix, window_hashes};
use crate::index::intervals::NodeId;
use crate::message::{Column, Loaded};
use crate::number::ordered_bits;
use crate::room::{Fits, Room};
use crate::row::{Scalar, tag};

/// What one walk has found.
#[derive(Default)]
pub struct Nominees {
    found: Found,
    words: Words,
}

#[derive(Default)]
struct Found {
    buckets: Marks<BucketId>,
    selectors: Marks<EntryId>,
}

impl Found {
    #[inline(never)]
    fn add(&mut self, place: Place) {
        match place {
            Place::Lone(posting) => self.selectors.add(posting.selector),
            Place::Bucket(bucket) => self.buckets.add(bucket),
        }
    }
}

/// Gives `look_up` each key of this shape and length that the text passes. `address` keeps what the text is as one.
#[inline(never)]
fn rare_keys(
    text: &[u16],
    shape: Shape,
    length: usize,
    address: &mut Option<Option<(u32, u128)>>,
    look_up: &mut dyn FnMut(u64),
) {
    match shape {
        Shape::Infix => window_hashes(text, length, look_up),
        Shape::LongText if text.len() > LONGEST_TEXT => look_up(hash_units(text)),
        Shape::Block => match *address.get_or_insert_with(|| cidr::address(text)) {
            Some((family, bits)) if family as usize == length >> 8 => look_up(block_key(bits, length as u32 & 0xff)),
            _ => {}
        },
        _ => {}
    }
}

impl Tree {
    /// Empties `nominees`, and makes it large enough for any walk.
    pub fn prepare(&self, entries: &Entries, nominees: &mut Nominees, room: &mut dyn Room) -> Fits {
        nominees.found.buckets.reset(self.buckets.count(), self.buckets.places(), room)?;
        nominees.found.selectors.reset(entries.slab.count(), entries.slab.places(), room)
    }

    /// Every selector that could match, once each. `nominees` must have been prepared.
    pub fn nominate<'n>(&self, message: &Loaded, nominees: &'n mut Nominees) -> &'n [EntryId] {
        let Nominees { found, words } = nominees;
        words.forget();
        if self.buckets.count() > 0 {
            found.buckets.add(ROOT);
        }
        let mut visited = 0;
        while let Some(&id) = found.buckets.list().get(visited) {
            visited += 1;
            let fan = self.buckets[id].fan;
            // By whichever is fewer: a set may name thousands of headers, of which a message has a few.
            if fan.count as usize <= 4 * message.present.len() {
                self.branches.lists.iter(fan.first).for_each(|(branch, _)| self.follow(branch, message, words, found));
            } else {
                let branches = message.present.iter().filter_map(|&column| self.branches.on_column(id, column));
                branches.for_each(|branch| self.follow(branch, message, words, found));
            }
        }
        for &id in found.buckets.list() {
            for run in self.buckets[id].postings.runs() {
                run.iter().for_each(|posting| found.selectors.add(posting.selector));
            }
        }
        found.selectors.list()
    }

    /// Whether the last walk met a branch on one of these columns, and if so whether every walk must.
    pub fn has_met(&self, nominees: &Nominees, is_one: &dyn Fn(Column) -> bool) -> Option<bool> {
        const MOST_BRANCHES: u32 = 32;
        let is_split = |id: &&BucketId| {
            let fan = self.buckets[**id].fan;
            fan.count > MOST_BRANCHES || self.branches.lists.iter(fan.first).any(|(_, branch)| is_one(branch.column))
        };
        nominees.found.buckets.list().iter().find(is_split).map(|&id| id == ROOT)
    }

    /// Adds the places of one branch that the message passes.
    #[inline(never)]
    fn follow(&self, id: BranchId, Loaded { row, .. }: &Loaded, words: &mut Words, found: &mut Found) {
        let Branch { column, present, ranges, .. } = self.branches.lists[id];
        let cell = row.cell(column.raw());
        // An empty list has no values, and is there all the same.
        if cell.tag == tag::ABSENT {
            return;
        }
        if let Some(place) = present {
            found.add(place);
        }
        if ranges != NodeId::NONE && !matches!(row.decode(cell), Scalar::Number(number) if !number.to_double().is_nan())
        {
            self.branches.intervals.stab(ranges, NO_NUMBER, &mut |place| found.add(place));
        }
        for &value in row.values(column.raw()) {
            self.probe(id, row.decode(value), words, found);
        }
    }

    #[inline(never)]
    fn probe(&self, id: BranchId, value: Scalar, words: &mut Words, found: &mut Found) {
        let branch = &self.branches.lists[id];
        if let Scalar::Number(number) = value {
            self.branches
                .intervals
                .stab(branch.ranges, ordered_bits(number.to_double()), &mut |place| found.add(place));
        }
        let text = if let Scalar::Text(text) = value { text } else { &[] };
        // Lengths come in order, so each hash goes on from the one before.
        let (mut hashed_shape, mut hashed, mut hash) = (Shape::Equal as u32, 0, EMPTY);
        let mut address = None;
        for &(kind, _) in &branch.kinds {
            let (shape, length) = (kind >> 16, kind as u16 as usize);
            let mut look_up = |key| {
                if let Some(place) = self.branches.hashed.get(Key { owner: id.raw(), kind, value: fold(key) }) {
                    found.add(place);
                }
            };
            if shape >= Shape::Word as u32 {
                words.keys(text, Shape::from_number(shape), length as u16, &mut look_up);
                continue;
            } else if shape > Shape::Present as u32 {
                rare_keys(text, Shape::from_number(shape), length, &mut address, &mut look_up);
                continue;
            } else if shape != hashed_shape {
                (hashed_shape, hashed, hash) = (shape, 0, EMPTY);
            }
            let key = if shape == Shape::Equal as u32 {
                equality_key(value)
            } else if length <= text.len() {
                for at in hashed..length {
                    let at = if shape == Shape::Prefix as u32 { at } else { text.len() - 1 - at };
                    hash = mix_affix(hash, *text.get(at).expect("the text is long enough"));
                }
                hashed = length;
                Some(hash)
            } else {
                None
            };
            if let Some(key) = key {
                look_up(key);
            }
        }
    }
}
