//! Ids in the order of their ranks, to be read from end to end as quickly as an array.

use crate::room::{Fits, Room};

/// A change moves no more items than this.
const LONGEST_RUN: usize = 256;

/// Sorted runs, none of them empty. Removing never allocates.
#[derive(Default)]
pub struct Ordered<I>(Vec<Vec<(u64, I)>>);

impl<I: Copy + Ord> Ordered<I> {
    /// Adds an id, or on a refusal changes nothing.
    pub fn insert(&mut self, item: (u64, I), room: &mut dyn Room) -> Fits {
        let at = self.run_of(item);
        let runs = self.0.len();
        room.reserve(&mut self.0, runs + 1)?;
        let mut fresh = Vec::new();
        match self.0.get_mut(at) {
            Some(run) if run.len() < LONGEST_RUN => {
                room.reserve(run, run.len() + 1)?;
                run.insert(run.partition_point(|&other| other < item), item);
            }
            // A full run is cut at the new item, so that items which come in order leave full runs behind.
            Some(run) => {
                let cut = run.partition_point(|&other| other < item);
                room.reserve(&mut fresh, 1 + if cut == 0 { 0 } else { run.len() - cut })?;
                fresh.push(item);
                fresh.extend(run.drain(if cut == 0 { run.len() } else { cut }..));
                self.0.insert(at + usize::from(cut > 0), fresh);
            }
            None => {
                room.push(&mut fresh, item)?;
                self.0.push(fresh);
            }
        }
        Ok(())
    }

    /// Removes an id that is there.
    pub fn remove(&mut self, item: (u64, I)) {
        let at = self.run_of(item);
        let run = self.0.get_mut(at).expect("it is there");
        run.remove(run.binary_search(&item).expect("it is there"));
        if run.is_empty() {
            self.0.remove(at);
        }
    }

    /// All of it, a run at a time.
    pub fn runs(&self) -> &[Vec<(u64, I)>] {
        &self.0
    }

    /// The last run that starts at or before an item, or else the first.
    fn run_of(&self, item: (u64, I)) -> usize {
        self.0.partition_point(|run| run.first().is_some_and(|&first| first <= item)).saturating_sub(1)
    }
}
