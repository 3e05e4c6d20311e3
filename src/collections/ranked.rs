//! Ids in the order of a 64-bit key.

use super::Id;
use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};
use std::marker::PhantomData;

/// A key and an id as one number, which is quick to compare. Every kind of id then shares one copy of the B-tree's code.
type Pair = u128;

/// A change in the middle of a line moves no more pairs than half of this.
const LONGEST_LINE: usize = 1024;
/// An empty list keeps the memory for so many.
const LONGEST_IDLE_LINE: usize = 16;

/// A set of keys with ids.
#[derive(Default)]
pub struct Ranked<I> {
    pairs: Pairs,
    kind: PhantomData<I>,
}

/// In three parts, each before the next.
#[derive(Default)]
struct Pairs {
    /// Most lists of a busy queue hold one pair or none, and lose their least.
    least: Option<Pair>,
    /// Most others are short, and first in, first out.
    line: VecDeque<Pair>,
    /// Backwards, since a node is searched from its start, and most new keys are the greatest yet.
    rest: BTreeSet<Reverse<Pair>>,
}

fn unpack<I: Id>(pair: Pair) -> (u64, I) {
    ((pair >> 64) as u64, I::from_raw(pair as u32))
}

impl<I: Id> Ranked<I> {
    /// Adds the pair if `present`, and removes it if not.
    #[inline(always)]
    pub fn put(&mut self, key: u64, id: I, present: bool) {
        self.pairs.put(Pair::from(key) << 64 | Pair::from(id.raw()), present);
    }

    /// The pair with the least key.
    #[inline(always)]
    pub fn first(&self) -> Option<(u64, I)> {
        self.pairs.least.map(unpack)
    }

    /// The pairs from `key` on.
    pub fn from(&self, key: u64) -> impl Iterator<Item = (u64, I)> {
        let (start, Pairs { least, line, rest }) = (Pair::from(key) << 64, &self.pairs);
        let in_line = line.range(line.partition_point(|&pair| pair < start)..).copied();
        let rest = rest.range(..=Reverse(start)).rev().map(|&Reverse(pair)| pair);
        least.filter(|&least| least >= start).into_iter().chain(in_line).chain(rest).map(unpack)
    }

    /// All the ids, in order.
    pub fn ids(&self) -> impl Iterator<Item = I> {
        self.from(0).map(|(_, id)| id)
    }

    /// How many pairs there are.
    pub fn count(&self) -> usize {
        usize::from(self.pairs.least.is_some()) + self.pairs.line.len() + self.pairs.rest.len()
    }
}

impl Pairs {
    fn put(&mut self, pair: Pair, present: bool) {
        match (self.least, present) {
            (None, _) => self.least = present.then_some(pair),
            (Some(first), true) if first == pair => {}
            (Some(first), true) => {
                self.insert(first.max(pair));
                self.least = Some(first.min(pair));
            }
            (Some(first), false) if first == pair => {
                self.least = self.line.pop_front().or_else(|| self.rest.pop_last().map(|Reverse(pair)| pair));
            }
            (Some(_), false) if self.is_past_line(pair) => _ = self.rest.remove(&Reverse(pair)),
            (Some(_), false) => _ = self.line.binary_search(&pair).map(|at| self.line.remove(at)),
        }
        if self.least.is_none() && self.line.capacity() > LONGEST_IDLE_LINE {
            self.line = VecDeque::new();
        }
    }

    #[inline(always)]
    fn is_past_line(&self, pair: Pair) -> bool {
        self.line.back().is_none_or(|&last| last < pair)
    }

    /// A queue is promised only small blocks, as a tree takes, so the line may fail to grow.
    #[inline(always)]
    fn has_room_in_line(&mut self) -> bool {
        self.line.len() < self.line.capacity() || (self.line.len() < LONGEST_LINE && self.line.try_reserve(1).is_ok())
    }

    fn insert(&mut self, pair: Pair) {
        if self.is_past_line(pair) {
            if self.rest.is_empty() && self.has_room_in_line() {
                self.line.push_back(pair);
            } else {
                self.rest.insert(Reverse(pair));
            }
        } else if let Err(at) = self.line.binary_search(&pair) {
            if !self.has_room_in_line() {
                self.rest.extend(self.line.pop_back().map(Reverse));
            }
            self.line.insert(at, pair);
        }
    }
}
