//! Sorting by way of the standard library's heap, which allocates nothing and takes O(n log n) on any input.
//!
//! Each type that a slice is sorted by adds several kilobytes to the WebAssembly module. A heap adds a few hundred bytes.

use crate::collections::Id;
use crate::room::{Fits, Room};
use std::collections::BinaryHeap;

/// Sorts in place.
pub fn sort<T: Ord>(items: &mut Vec<T>) {
    if !items.is_sorted() {
        *items = BinaryHeap::from(std::mem::take(items)).into_sorted_vec();
    }
}

/// Sorts, and drops repeats.
pub fn sort_distinct<T: Ord>(items: &mut Vec<T>) {
    sort(items);
    items.dedup();
}

/// Sorts by keys that are worked out once each. Items with equal keys keep their order.
pub fn sort_by_key<T>(items: &mut Vec<T>, key: &dyn Fn(&T) -> u64) {
    if items.len() > 1 {
        let mut order: Vec<(u64, usize)> = items.iter().map(key).zip(0..).collect();
        if !order.is_sorted() {
            sort(&mut order);
            *items = picked(std::mem::take(items), order.into_iter().map(|(_, at)| at));
        }
    }
}

/// The items at some distinct positions, in the order of those.
pub fn picked<T>(items: Vec<T>, positions: impl Iterator<Item = usize>) -> Vec<T> {
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    positions.map(|at| items.get_mut(at).and_then(Option::take).expect("each position comes once")).collect()
}

/// Memory in which to sort ids, kept from one list to the next.
#[derive(Default)]
pub struct Sorter(Vec<(u64, usize)>);

impl Sorter {
    /// Makes sure that sorting up to `count` ids allocates nothing.
    #[inline(always)]
    pub fn make_room(&mut self, count: usize, room: &mut dyn Room) -> Fits {
        room.reserve(&mut self.0, count)
    }

    /// Its list, with room for `count` keys and ids, for a caller that wants only the first few in order.
    pub fn emptied(&mut self, count: usize, room: &mut dyn Room) -> Fits<&mut Vec<(u64, usize)>> {
        self.0.clear();
        self.make_room(count, room)?;
        Ok(&mut self.0)
    }

    /// Sorts by keys that are worked out once each.
    #[inline(always)]
    pub fn sort<I: Id>(&mut self, ids: &mut [I], key: impl Fn(I) -> u64) {
        if ids.len() > 1 {
            self.0.clear();
            self.0.extend(ids.iter().map(|&id| (key(id), id.index())));
            sort(&mut self.0);
            ids.iter_mut().zip(&self.0).for_each(|(id, &(_, index))| *id = I::from_raw(index as u32));
        }
    }
}
