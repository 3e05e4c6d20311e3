//! Items under small ids, which are used again once freed. Freeing never allocates.

use super::Id;
use crate::room::{Fits, Room, unlimited};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// Items are kept in pages. One growing array would leave its old copies behind as holes, and WebAssembly memory
/// is never given back.
const PAGE: usize = 1024;

/// A freed place holds `T::default()`, so a stale id reads as an empty item.
pub struct Slab<I, T> {
    pages: Vec<Vec<T>>,
    vacancies: Vacancies,
    ids: PhantomData<I>,
}

/// Which places are free.
struct Vacancies {
    places: usize,
    count: usize,
    /// A bit for each place.
    words: Vec<u32>,
    /// The words that have a bit set. There is always room for all of them.
    open_words: Vec<u32>,
    /// How many are free in each page.
    by_page: Vec<u16>,
}

impl Vacancies {
    fn make_room_for_place(&mut self, room: &mut dyn Room) -> Fits {
        let words = (self.places + 1).div_ceil(32);
        room.reserve(&mut self.open_words, words)?;
        room.lengthen(&mut self.by_page, self.places / PAGE + 1)?;
        room.lengthen(&mut self.words, words)
    }

    #[inline(always)]
    fn in_page_of(&mut self, place: u32) -> &mut u16 {
        self.by_page.get_mut(place as usize / PAGE).expect("every page has a count")
    }

    fn is_free(&self, place: usize) -> bool {
        self.words.get(place / 32).is_some_and(|word| word >> (place % 32) & 1 != 0)
    }

    #[inline]
    fn free(&mut self, place: u32) {
        let word = self.words.get_mut(place as usize / 32).expect("every place has a bit");
        debug_assert!(*word >> (place % 32) & 1 == 0, "freed twice");
        if *word == 0 {
            self.open_words.push(place / 32);
        }
        *word |= 1 << (place % 32);
        *self.in_page_of(place) += 1;
        self.count += 1;
    }

    #[inline]
    fn claim(&mut self) -> u32 {
        let at = *self.open_words.last().expect("room was made");
        let word = self.words.get_mut(at as usize).expect("an open word exists");
        let place = at * 32 + word.trailing_zeros();
        *word &= *word - 1;
        if *word == 0 {
            self.open_words.pop();
        }
        *self.in_page_of(place) -= 1;
        self.count -= 1;
        place
    }
}

impl<I: Id, T: Default> Slab<I, T> {
    /// An empty slab.
    pub const fn new() -> Self {
        let vacancies =
            Vacancies { places: 0, count: 0, words: Vec::new(), open_words: Vec::new(), by_page: Vec::new() };
        Self { pages: Vec::new(), vacancies, ids: PhantomData }
    }

    /// Makes sure that the next `insert` or `claim` allocates nothing.
    #[inline(always)]
    pub fn make_room(&mut self, room: &mut dyn Room) -> Fits {
        if self.vacancies.count > 0 { Ok(()) } else { self.add_place(room) }
    }

    /// Adds one free place.
    #[inline(never)]
    pub fn add_place(&mut self, room: &mut dyn Room) -> Fits {
        self.vacancies.make_room_for_place(room)?;
        if self.pages.last().is_none_or(|page| page.len() == PAGE) {
            room.push(&mut self.pages, Vec::new())?;
        }
        let page = self.pages.last_mut().expect("a page was just made");
        // The first page starts small, since most queues and sets stay so.
        room.reserve(page, (self.vacancies.places + 1).next_power_of_two().min(PAGE))?;
        page.push(T::default());
        self.vacancies.free(self.vacancies.places as u32);
        self.vacancies.places += 1;
        Ok(())
    }

    /// Stores `item` and gives its id.
    pub fn insert(&mut self, item: T) -> I {
        let id = self.claim();
        self[id] = item;
        id
    }

    /// Gives the id of an empty item, to be filled in place. Moving a large item is a call out of WebAssembly.
    pub fn claim(&mut self) -> I {
        unlimited(|room| self.make_room(room));
        I::from_raw(self.vacancies.claim())
    }

    /// Frees an item that has been emptied in place.
    pub fn release(&mut self, id: I) {
        self.vacancies.free(id.raw());
    }

    /// Takes out a live item.
    pub fn remove(&mut self, id: I) -> T {
        self.release(id);
        std::mem::take(&mut self[id])
    }

    /// How many items are live.
    pub fn count(&self) -> usize {
        self.vacancies.places - self.vacancies.count
    }

    /// How many places it has. Every id is below this.
    pub fn places(&self) -> usize {
        self.vacancies.places
    }

    /// The memory that it holds, apart from what its items own.
    pub fn bytes(&self) -> usize {
        self.pages.first().map_or(0, Vec::capacity) * self.pages.len() * size_of::<T>()
    }

    /// The ids of the live items, in order. Pages that have none cost next to nothing.
    pub fn live_ids(&self) -> impl Iterator<Item = I> {
        let pages = self.pages.iter().zip(&self.vacancies.by_page).enumerate();
        let used = pages.filter(|(_, (page, free))| page.len() > usize::from(**free));
        let places = used.flat_map(|(at, (page, _))| at * PAGE..at * PAGE + page.len());
        places.filter(|&place| !self.vacancies.is_free(place)).map(|place| I::from_raw(place as u32))
    }

    /// The id of every place, free ones too.
    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.places() as u32).map(I::from_raw)
    }
}

impl<I: Id, T: Default> Default for Slab<I, T> {
    fn default() -> Self {
        Self::new()
    }
}

#[allow(clippy::indexing_slicing, reason = "ids come from `insert`, and the pages never shrink")]
impl<I: Id, T> Index<I> for Slab<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.pages.as_slice()[id.index() / PAGE].as_slice()[id.index() % PAGE]
    }
}

#[allow(clippy::indexing_slicing, reason = "as for `Index`")]
impl<I: Id, T> IndexMut<I> for Slab<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.pages.as_mut_slice()[id.index() / PAGE].as_mut_slice()[id.index() % PAGE]
    }
}
