//! Items in order, to be read from end to end as quickly as an array.

use crate::room::{Fits, Room};

/// A change moves no more items than this.
const LONGEST_RUN: usize = 256;

/// A set in sorted runs, none of them empty. Removing never allocates.
pub struct Ordered<T> {
    runs: Vec<Vec<T>>,
    count: usize,
}

impl<T> Default for Ordered<T> {
    fn default() -> Self {
        Self { runs: Vec::new(), count: 0 }
    }
}

impl<T: Copy + Ord> Ordered<T> {
    /// Adds an item unless it is there. A refusal leaves the same items.
    pub fn insert(&mut self, item: T, room: &mut dyn Room) -> Fits {
        let (at, runs) = (self.run_of(item), self.runs.len());
        let Some(run) = self.runs.get_mut(at) else { return self.append(item, room) };
        let Err(place) = run.binary_search(&item) else { return Ok(()) };
        if run.len() < LONGEST_RUN {
            room.reserve(run, run.len() + 1)?;
            run.insert(place, item);
            self.count += 1;
            Ok(())
        } else if at + 1 == runs && place == run.len() {
            // Items that come in order leave full runs behind.
            self.append(item, room)
        } else {
            self.halve(at, room)?;
            self.insert(item, room)
        }
    }

    fn append(&mut self, item: T, room: &mut dyn Room) -> Fits {
        let mut run = Vec::new();
        room.reserve(&mut run, 2)?;
        run.push(item);
        room.push(&mut self.runs, run)?;
        self.count += 1;
        Ok(())
    }

    fn halve(&mut self, at: usize, room: &mut dyn Room) -> Fits {
        let (runs, mut later) = (self.runs.len(), Vec::new());
        room.reserve(&mut self.runs, runs + 1)?;
        let run = self.runs.get_mut(at).expect("it is full");
        room.extend(&mut later, run.split_at(LONGEST_RUN / 2).1)?;
        run.truncate(LONGEST_RUN / 2);
        self.runs.insert(at + 1, later);
        Ok(())
    }

    /// Removes an item if it is there.
    pub fn remove(&mut self, item: T) {
        let at = self.run_of(item);
        let Some(run) = self.runs.get_mut(at) else { return };
        let Ok(place) = run.binary_search(&item) else { return };
        run.remove(place);
        self.count -= 1;
        if run.is_empty() {
            self.runs.remove(at);
        }
    }

    /// All of it, a run at a time.
    pub fn runs(&self) -> &[Vec<T>] {
        &self.runs
    }

    /// The item that has `before` others before it. For small numbers.
    pub fn nth(&self, before: usize) -> Option<T> {
        self.runs.iter().flatten().nth(before).copied()
    }

    /// How many items it has.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The last run that starts at or before an item, or else the first.
    fn run_of(&self, item: T) -> usize {
        self.runs.partition_point(|run| run.first().is_some_and(|&first| first <= item)).saturating_sub(1)
    }
}
