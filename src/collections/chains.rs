//! Many doubly linked lists in one slab: a list costs its owner one word, and removal takes constant time.

use super::{Id, Slab};
use crate::room::{Fits, Room};
use std::ops::{Index, IndexMut};

#[derive(Default)]
struct Link<I, T> {
    item: T,
    previous: I,
    next: I,
}

/// The items of all the lists. A list is known by the id of its first item, or `NONE`.
pub struct Chains<I, T>(Slab<I, Link<I, T>>);

impl<I: Id + Default, T: Default> Chains<I, T> {
    /// Makes sure that the next `push` allocates nothing.
    pub fn make_room(&mut self, room: &mut dyn Room) -> Fits {
        self.0.make_room(room)
    }

    /// Puts `item` at the front of a list, and gives its id.
    pub fn push(&mut self, first: &mut I, item: T) -> I {
        let id = self.0.insert(Link { item, previous: I::NONE, next: *first });
        if *first != I::NONE {
            self.0[*first].previous = id;
        }
        *first = id;
        id
    }

    /// Takes an item out of the list that holds it.
    pub fn remove(&mut self, first: &mut I, id: I) -> T {
        let Link { item, previous, next } = self.0.remove(id);
        *(if previous == I::NONE { first } else { &mut self.0[previous].next }) = next;
        if next != I::NONE {
            self.0[next].previous = previous;
        }
        item
    }

    /// The ids and items of a list.
    pub fn iter(&self, first: I) -> impl Iterator<Item = (I, &T)> {
        std::iter::successors(first.some(), |&id| self.0[id].next.some()).map(|id| (id, &self.0[id].item))
    }

    /// The id that follows `id` in its list, or `NONE`.
    #[inline(always)]
    pub fn after(&self, id: I) -> I {
        self.0[id].next
    }

    /// One more than the highest id.
    #[inline(always)]
    pub fn places(&self) -> usize {
        self.0.places()
    }

    /// As [`Slab::bytes`].
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// How many items all the lists hold.
    pub fn count(&self) -> usize {
        self.0.count()
    }
}

impl<I: Id + Default, T: Default> Default for Chains<I, T> {
    fn default() -> Self {
        Self(Slab::new())
    }
}

impl<I: Id, T> Index<I> for Chains<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.0[id].item
    }
}

impl<I: Id, T> IndexMut<I> for Chains<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id].item
    }
}
