//! Walks the buckets whose guards a message passes.

use super::words::Words;
use super::{Branch, BranchId, BucketId, PostingId, ROOT, Tree, branch_key};
use crate::cidr;
use crate::collections::table::{EMPTY, Key, fold, hash_units};
use crate::collections::{Id, Marks};
use crate::index::EntryId;
use crate::index::guard::{LONGEST_TEXT, Shape, block_key, equality_key, mix_affix, window_hashes};
use crate::message::{Column, Loaded};
use crate::number::ordered_bits;
use crate::room::{Fits, Room};
use crate::row::{Scalar, tag};

/// How many lists of postings are walked side by side.
const ABREAST: usize = 16;

/// What one walk has found.
#[derive(Default)]
pub struct Nominees {
    buckets: Marks<BucketId>,
    selectors: Marks<EntryId>,
    words: Words,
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
    pub fn prepare(&self, selectors: usize, nominees: &mut Nominees, room: &mut dyn Room) -> Fits {
        nominees.buckets.reset(self.buckets.count(), self.buckets.places(), room)?;
        nominees.selectors.reset(selectors, self.filed.places(), room)
    }

    /// Every selector that could match, once each. `nominees` must have been prepared.
    pub fn nominate<'n>(&self, message: &Loaded, nominees: &'n mut Nominees) -> &'n [EntryId] {
        let Nominees { buckets, selectors, words } = nominees;
        words.forget();
        if self.buckets.count() > 0 {
            buckets.add(ROOT);
        }
        let mut visited = 0;
        while let Some(&id) = buckets.list().get(visited) {
            visited += 1;
            let bucket = &self.buckets[id];
            // By whichever is fewer: a set may name thousands of headers, of which a message has a few.
            if bucket.branch_count as usize <= 4 * message.present.len() {
                self.branches
                    .iter(bucket.branches)
                    .for_each(|(branch, _)| self.follow(branch, message, words, buckets));
            } else {
                let branches = message.present.iter().filter_map(|&column| self.table.get(branch_key(id, column)));
                branches.for_each(|branch| self.follow(branch, message, words, buckets));
            }
        }
        buckets.list().chunks(ABREAST).for_each(|some| self.gather(some, selectors));
        selectors.list()
    }

    /// Whether the last walk met a branch on one of these columns, and if so whether every walk must.
    pub fn has_met(&self, nominees: &Nominees, is_one: &dyn Fn(Column) -> bool) -> Option<bool> {
        const MOST_BRANCHES: u32 = 32;
        let is_split = |id: &&BucketId| {
            let bucket = &self.buckets[**id];
            bucket.branch_count > MOST_BRANCHES
                || self.branches.iter(bucket.branches).any(|(_, branch)| is_one(branch.column))
        };
        nominees.buckets.list().iter().find(is_split).map(|&id| id == ROOT)
    }

    /// Takes a posting from each bucket in turn, so that their cache misses overlap.
    fn gather(&self, buckets: &[BucketId], found: &mut Marks<EntryId>) {
        let mut places = [PostingId::NONE; ABREAST];
        let (places, _) = places.split_at_mut(buckets.len());
        places.iter_mut().zip(buckets).for_each(|(place, &id)| *place = self.buckets[id].postings);
        let mut has_more = true;
        while std::mem::take(&mut has_more) {
            for place in places.iter_mut().filter(|place| **place != PostingId::NONE) {
                found.add(self.postings[*place].selector);
                *place = self.postings.after(*place);
                has_more = true;
            }
        }
    }

    /// Adds the buckets of one branch that the message passes.
    #[inline(never)]
    fn follow(&self, id: BranchId, Loaded { row, .. }: &Loaded, words: &mut Words, found: &mut Marks<BucketId>) {
        let Branch { column, present, .. } = self.branches[id];
        // An empty list has no values, and is there all the same.
        if present != BucketId::NONE && row.cell(column.raw()).tag != tag::ABSENT {
            found.add(present);
        }
        for &value in row.values(column.raw()) {
            self.probe(id, row.decode(value), words, found);
        }
    }

    #[inline(never)]
    fn probe(&self, id: BranchId, value: Scalar, words: &mut Words, found: &mut Marks<BucketId>) {
        let branch = &self.branches[id];
        if let Scalar::Number(number) = value {
            self.intervals.stab(branch.ranges, ordered_bits(number.to_double()), &mut |bucket| found.add(bucket));
        }
        let text = if let Scalar::Text(text) = value { text } else { &[] };
        // Lengths come in order, so each hash goes on from the one before.
        let (mut hashed_shape, mut hashed, mut hash) = (Shape::Equal as u32, 0, EMPTY);
        let mut address = None;
        for &(kind, _) in &branch.kinds {
            let (shape, length) = (kind >> 16, kind as u16 as usize);
            let mut look_up = |key| {
                if let Some(bucket) = self.table.get(Key { owner: id.raw(), kind, value: fold(key) }) {
                    found.add(bucket);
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
