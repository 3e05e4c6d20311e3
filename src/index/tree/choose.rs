//! Picks among a selector's routes by how crowded the tree is along each.

use super::{BucketId, Place, ROOT, Tree};
use crate::index::guard::{Ends, Guard};
use crate::index::plan::{routes, stages};
use std::ops::Range;

impl Tree {
    /// Of each choice of routes, keeps the one along which the fewest selectors wait.
    pub fn choose(&self, guards: &mut Vec<Guard>) {
        let (mut read, mut written) = (0, 0);
        while read < guards.len() {
            let (choices, best) = self.lightest(guards.split_at(read).1);
            guards.copy_within(read + best.start..read + best.end, written);
            (read, written) = (read + choices, written + best.len());
            guards.get_mut(written - 1).expect("a route has a guard").ends = Ends::Route;
        }
        guards.truncate(written);
    }

    /// How many guards the first choice of routes has, and where the best of them is.
    fn lightest(&self, guards: &[Guard]) -> (usize, Range<usize>) {
        let choices = routes(guards).next().expect("there are guards");
        let (mut least, mut best, mut start) = (u64::MAX, 0..choices.len(), 0);
        for route in
            choices.split_inclusive(|guard| guard.ends == Ends::Choice).filter(|route| route.len() < choices.len())
        {
            let load = self.load_along(route, <[Guard]>::first) + self.load_along(route, <[Guard]>::last);
            if load < least {
                (least, best) = (load, start..start + route.len());
            }
            start += route.len();
        }
        (choices.len(), best)
    }

    /// How many postings lie on the way down by one guard of each stage.
    fn load_along(&self, route: &[Guard], pick: fn(&[Guard]) -> Option<&Guard>) -> u64 {
        let step = |bucket: &mut Option<BucketId>, guard: &Guard| match self.branches.get(bucket.take()?, guard)? {
            Place::Lone(_) => Some(1),
            Place::Bucket(child) => Some(self.buckets[*bucket.insert(child)].postings.count() as u64),
        };
        stages(route).filter_map(pick).scan(Some(ROOT), step).sum()
    }
}
