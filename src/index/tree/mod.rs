//! The tree of buckets. Under a bucket is a *branch* for each column that it is split on, and under a branch a
//! bucket for each guard on that column.

mod search;
mod words;

pub use search::Nominees;

use super::EntryId;
use super::guard::{Ends, Guard, Shape};
use super::intervals::{Intervals, NodeId};
use super::plan::{routes, stages};
use crate::collections::table::{Key, Table, fold};
use crate::collections::{Chains, Id, Slab, id_type};
use crate::message::Column;
use crate::room::{Fits, Room};
use std::ops::Range;

id_type!(BucketId);
id_type!(BranchId);
id_type!(PostingId);
id_type!(LinkId);

/// A bucket splits when more selectors than this could move on from it.
const CROWDED: u32 = 12;

const ROOT: BucketId = BucketId(0);

/// In place of a position among a selector's guards: its route ends here.
const NO_STAGE: u32 = u32::MAX;

/// What one more kind adds to a branch's list of them, on average.
const KIND_BYTES: usize = 48;

#[derive(Default)]
struct Bucket {
    /// The guard that leads here.
    guard: Guard,
    /// The branch that it hangs from.
    branch: BranchId,
    postings: PostingId,
    branches: BranchId,
    branch_count: u32,
    /// How many postings it has, and how many of them have a further stage.
    load: u32,
    movable: u32,
}

#[derive(Default)]
struct Branch {
    bucket: BucketId,
    column: Column,
    /// The root of its interval tree.
    ranges: NodeId,
    /// The bucket of [`Shape::Present`], which needs no look-up.
    present: BucketId,
    /// Each [`Guard::kind`] of its other buckets, in order, with how many are of it.
    kinds: Vec<(u32, u32)>,
}

/// One selector's place in one bucket.
#[derive(Default)]
struct Posting {
    selector: EntryId,
    bucket: BucketId,
    /// Where its next stage starts among the selector's guards, or [`NO_STAGE`].
    next_stage: u32,
    /// Its link in the selector's own list.
    link: LinkId,
}

#[derive(Default)]
struct Filed {
    /// Empty if no route has a second stage, which is all that they are kept for.
    guards: Box<[Guard]>,
    /// Its postings.
    links: LinkId,
}

#[derive(Default)]
pub(super) struct Tree {
    /// Empty until the first selector comes, and then the root stays.
    buckets: Slab<BucketId, Bucket>,
    branches: Chains<BranchId, Branch>,
    postings: Chains<PostingId, Posting>,
    links: Chains<LinkId, PostingId>,
    /// Branches by bucket and column, and buckets by branch and guard.
    table: Table,
    intervals: Intervals<BucketId>,
    /// Only its places are used, under the ids of the index's entries.
    filed: Slab<EntryId, Filed>,
    /// How many guards those hold.
    guards: usize,
}

fn branch_key(bucket: BucketId, column: Column) -> Key {
    Key { owner: bucket.raw(), kind: u32::MAX, value: column.raw() }
}

fn bucket_key(branch: BranchId, guard: &Guard) -> Key {
    Key { owner: branch.raw(), kind: guard.kind(), value: fold(guard.low) }
}

impl Tree {
    /// Files a selector, or on a refusal leaves no trace of it.
    pub fn insert(&mut self, selector: EntryId, guards: &[Guard], room: &mut dyn Room) -> Fits {
        if self.buckets.count() == 0 {
            self.buckets.make_room(room)?;
            self.buckets.claim();
        }
        while self.filed.places() <= selector.index() {
            self.filed.add_place(room)?;
        }
        room.take(size_of_val(guards))?;
        self.keep_guards(selector, guards);
        self.post_routes(selector, guards, room).inspect_err(|_| self.remove(selector))?;
        if guards.iter().all(|guard| guard.ends != Ends::Stage) {
            self.keep_guards(selector, &[]);
        }
        Ok(())
    }

    fn keep_guards(&mut self, selector: EntryId, guards: &[Guard]) {
        self.guards = self.guards + guards.len() - self.filed[selector].guards.len();
        self.filed[selector].guards = guards.into();
    }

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
        let step = |bucket: &mut BucketId, guard: &Guard| {
            *bucket = self.bucket_under(self.table.get(branch_key(*bucket, guard.column))?, guard)?;
            Some(u64::from(self.buckets[*bucket].load))
        };
        stages(route).filter_map(pick).scan(ROOT, step).sum()
    }

    fn bucket_under(&self, branch: BranchId, guard: &Guard) -> Option<BucketId> {
        match guard.shape {
            Shape::Range => self.intervals.get(self.branches[branch].ranges, (guard.low, guard.high)),
            Shape::Present => self.branches[branch].present.some(),
            _ => self.table.get(bucket_key(branch, guard)),
        }
    }

    fn post_routes(&mut self, selector: EntryId, guards: &[Guard], room: &mut dyn Room) -> Fits {
        if guards.is_empty() {
            self.make_room(room)?;
            self.post(selector, ROOT, NO_STAGE, room);
        }
        let mut start = 0;
        for route in routes(guards) {
            self.descend(selector, ROOT, start, room)?;
            start += route.len();
        }
        Ok(())
    }

    pub fn remove(&mut self, selector: EntryId) {
        self.keep_guards(selector, &[]);
        while let Some(link) = self.filed[selector].links.some() {
            let bucket = self.unpost(self.links[link]).bucket;
            self.prune(bucket);
        }
    }

    pub fn parts(&self) -> usize {
        self.buckets.count().saturating_sub(1)
            + self.branches.count()
            + self.postings.count()
            + self.links.count()
            + self.table.count()
            + self.intervals.count()
    }

    pub fn bytes(&self) -> usize {
        let slabs = [
            self.buckets.bytes(),
            self.branches.bytes(),
            self.postings.bytes(),
            self.links.bytes(),
            self.filed.bytes(),
        ];
        slabs.iter().sum::<usize>() + self.intervals.bytes() + self.table.bytes() + self.guards * size_of::<Guard>()
    }

    /// For one more branch, bucket and posting.
    fn make_room(&mut self, room: &mut dyn Room) -> Fits {
        self.buckets.make_room(room)?;
        self.branches.make_room(room)?;
        self.postings.make_room(room)?;
        self.links.make_room(room)?;
        self.intervals.make_room(room)?;
        self.table.make_room(2, room)?;
        room.take(KIND_BYTES)
    }

    /// Files a selector below `bucket`, under each guard of the stage that starts at `stage`.
    fn descend(&mut self, selector: EntryId, bucket: BucketId, stage: usize, room: &mut dyn Room) -> Fits {
        let guards = stages(self.filed[selector].guards.split_at(stage).1).next().expect("a stage starts here");
        let end = stage + guards.len();
        let goes_on = guards.last().is_some_and(|last| last.ends == Ends::Stage);
        for at in stage..end {
            self.make_room(room)?;
            let child = self.child(bucket, *self.filed[selector].guards.get(at).expect("it lies in the stage"));
            if goes_on && self.buckets[child].branches != BranchId::NONE {
                self.descend(selector, child, end, room)?;
            } else {
                self.post(selector, child, if goes_on { end as u32 } else { NO_STAGE }, room);
            }
        }
        Ok(())
    }

    fn post(&mut self, selector: EntryId, bucket: BucketId, next_stage: u32, room: &mut dyn Room) {
        let link = self.links.push(&mut self.filed[selector].links, PostingId::NONE);
        self.links[link] =
            self.postings.push(&mut self.buckets[bucket].postings, Posting { selector, bucket, next_stage, link });
        self.buckets[bucket].load += 1;
        self.buckets[bucket].movable += u32::from(next_stage != NO_STAGE);
        if self.buckets[bucket].movable > CROWDED {
            self.split(bucket, room);
        }
    }

    /// A selector that there is no room to move stays where it is for good, which only costs time.
    fn split(&mut self, bucket: BucketId, room: &mut dyn Room) {
        let mut next = self.buckets[bucket].postings;
        while let Some(id) = next.some().filter(|_| self.buckets[bucket].movable > 0) {
            next = self.postings.after(id);
            let stage = std::mem::replace(&mut self.postings[id].next_stage, NO_STAGE);
            if stage != NO_STAGE {
                self.buckets[bucket].movable -= 1;
                if self.descend(self.postings[id].selector, bucket, stage as usize, room).is_ok() {
                    self.unpost(id);
                }
            }
        }
    }

    fn unpost(&mut self, id: PostingId) -> Posting {
        let bucket = &mut self.buckets[self.postings[id].bucket];
        let posting = self.postings.remove(&mut bucket.postings, id);
        bucket.load -= 1;
        bucket.movable -= u32::from(posting.next_stage != NO_STAGE);
        self.links.remove(&mut self.filed[posting.selector].links, posting.link);
        posting
    }

    /// The bucket for `guard` below `bucket`, made if need be.
    fn child(&mut self, bucket: BucketId, guard: Guard) -> BucketId {
        let branch = self.table.get(branch_key(bucket, guard.column)).unwrap_or_else(|| {
            let branch = Branch { bucket, column: guard.column, ..Branch::default() };
            let id = self.branches.push(&mut self.buckets[bucket].branches, branch);
            self.buckets[bucket].branch_count += 1;
            self.table.insert(branch_key(bucket, guard.column), id);
            id
        });
        let (ranges, range) = (self.branches[branch].ranges, (guard.low, guard.high));
        self.bucket_under(branch, &guard).unwrap_or_else(|| {
            let child = self.buckets.insert(Bucket { guard, branch, ..Bucket::default() });
            if guard.shape == Shape::Range {
                self.branches[branch].ranges = self.intervals.insert(ranges, range, child);
            } else if guard.shape == Shape::Present {
                self.branches[branch].present = child;
            } else {
                self.table.insert(bucket_key(branch, &guard), child);
                self.branches[branch].count_kind(guard.kind(), 1);
            }
            child
        })
    }

    /// Removes `bucket` if nothing is left in or below it, and so on upward.
    fn prune(&mut self, mut bucket: BucketId) {
        while bucket != ROOT
            && self.buckets[bucket].postings == PostingId::NONE
            && self.buckets[bucket].branches == BranchId::NONE
        {
            let Bucket { guard, branch: id, .. } = self.buckets.remove(bucket);
            let branch = &mut self.branches[id];
            if guard.shape == Shape::Range {
                branch.ranges = self.intervals.remove(branch.ranges, (guard.low, guard.high));
            } else if guard.shape == Shape::Present {
                branch.present = BucketId::NONE;
            } else {
                self.table.remove(bucket_key(id, &guard));
                branch.count_kind(guard.kind(), -1);
            }
            if branch.ranges != NodeId::NONE || branch.present != BucketId::NONE || !branch.kinds.is_empty() {
                return;
            }
            bucket = branch.bucket;
            self.branches.remove(&mut self.buckets[bucket].branches, id);
            self.buckets[bucket].branch_count -= 1;
            self.table.remove(branch_key(bucket, guard.column));
        }
    }
}

impl Branch {
    fn count_kind(&mut self, kind: u32, change: i32) {
        let at = self.kinds.partition_point(|&(other, _)| other < kind);
        match self.kinds.get_mut(at).filter(|(other, _)| *other == kind) {
            Some((_, 1)) if change < 0 => drop(self.kinds.remove(at)),
            Some((_, count)) => *count = count.wrapping_add_signed(change),
            None => self.kinds.insert(at, (kind, 1)),
        }
    }
}
