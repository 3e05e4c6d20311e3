//! The tree of buckets. Under a bucket is a *branch* for each column that it is split on, and under a branch a *place* for
//! each guard on that column. A place has one posting, or a bucket.
//!
//! Nothing points back from a selector to its postings: removing it goes down by its guards again.

mod branches;
mod choose;
mod search;
mod words;

pub use search::Nominees;

use super::entries::{Entries, EntryId};
use super::guard::{Ends, Guard};
use super::record::Record;
use crate::collections::{Ordered, Slab, id_type};
use crate::room::{Fits, Room};
use branches::{Branches, Fan};
use std::num::NonZeroU32;
use std::ops::Range;

id_type!(BucketId);

/// A bucket splits when more selectors than this could move on from it.
const CROWDED: usize = 12;

const ROOT: BucketId = BucketId(0);

/// In place of a position among a selector's guards: its route ends here.
const NO_STAGE: NonZeroU32 = NonZeroU32::MAX;

/// For a bucket's lists, beyond its postings.
const LIST_BYTES: usize = 32;

/// One selector in one place. Those that could move on sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Posting {
    /// Where its next stage starts among the selector's guards, or [`NO_STAGE`].
    next_stage: NonZeroU32,
    selector: EntryId,
}

/// What is filed under one guard.
#[derive(Clone, Copy)]
enum Place {
    /// Most guards of a large set have one selector, which then costs no bucket.
    Lone(Posting),
    Bucket(BucketId),
}

impl Default for Place {
    fn default() -> Self {
        Self::Bucket(BucketId::default())
    }
}

#[derive(Default)]
struct Bucket {
    postings: Ordered<Posting>,
    fan: Fan,
}

#[derive(Default)]
pub(super) struct Tree {
    /// Empty until the first selector comes, and then the root stays.
    buckets: Slab<BucketId, Bucket>,
    branches: Branches,
    /// How many postings the buckets hold.
    postings: usize,
}

/// The guards of the stage that starts at `start`, and what is posted under each.
fn stage_of(record: &Record, selector: EntryId, start: usize) -> (Range<usize>, Posting) {
    let stage = record.guards_to(start, Ends::Stage).expect("a stage starts here");
    let goes_on = record.guard(stage.end - 1).ends == Ends::Stage;
    let next_stage = NonZeroU32::new(stage.end as u32).filter(|_| goes_on).unwrap_or(NO_STAGE);
    (stage, Posting { next_stage, selector })
}

/// Where each route starts among a selector's guards.
fn route_starts(record: Record<'_>) -> impl Iterator<Item = usize> {
    let after = move |route: &Range<usize>| record.guards_to(route.end, Ends::Route);
    std::iter::successors(after(&(0..0)), after).map(|route| route.start)
}

impl Posting {
    fn next_stage(self) -> Option<usize> {
        (self.next_stage != NO_STAGE).then_some(self.next_stage.get() as usize)
    }
}

impl Tree {
    /// Files a selector, or on a refusal leaves no trace of it.
    pub fn insert(&mut self, selector: EntryId, entries: &Entries, room: &mut dyn Room) -> Fits {
        if self.buckets.count() == 0 {
            self.buckets.make_room(room)?;
            self.buckets.claim();
        }
        let record = entries.record(selector);
        if !record.has_guards() {
            return self.post(ROOT, Posting { next_stage: NO_STAGE, selector }, room);
        }
        let posted = route_starts(record).try_for_each(|start| self.descend(selector, ROOT, start, entries, room));
        posted.inspect_err(|_| self.remove(selector, record))
    }

    /// Takes out whatever postings a selector has. It allocates nothing.
    pub fn remove(&mut self, selector: EntryId, record: Record) {
        if !record.has_guards() {
            self.unpost(ROOT, Posting { next_stage: NO_STAGE, selector });
        }
        route_starts(record).for_each(|start| self.withdraw(selector, ROOT, start, &record));
    }

    pub fn parts(&self) -> usize {
        self.buckets.count().saturating_sub(1) + self.postings + self.branches.parts()
    }

    pub fn bytes(&self) -> usize {
        let lists = self.buckets.count() * LIST_BYTES + self.postings * size_of::<Posting>();
        self.buckets.bytes() + lists + self.branches.bytes()
    }

    /// Files a selector below `bucket`, under each guard of the stage that starts at `start`.
    fn descend(
        &mut self,
        selector: EntryId,
        bucket: BucketId,
        start: usize,
        entries: &Entries,
        room: &mut dyn Room,
    ) -> Fits {
        let record = entries.record(selector);
        let (stage, posting) = stage_of(&record, selector, start);
        for guard in stage.map(|position| record.guard(position)) {
            let child = match self.branches.get(bucket, &guard) {
                Some(Place::Bucket(child)) => child,
                Some(Place::Lone(other)) if other == posting => continue,
                Some(Place::Lone(other)) => self.make_bucket(bucket, &guard, other, room)?,
                None => {
                    self.branches.make_room(&guard, room)?;
                    self.branches.add(bucket, &mut self.buckets[bucket].fan, &guard, Place::Lone(posting));
                    continue;
                }
            };
            match posting.next_stage().filter(|_| self.buckets[child].fan.count > 0) {
                Some(next) => self.descend(selector, child, next, entries, room)?,
                None => self.post(child, posting, room)?,
            }
            self.split_if_crowded(child, entries, room);
        }
        Ok(())
    }

    /// Puts a bucket round a lone posting.
    fn make_bucket(&mut self, parent: BucketId, guard: &Guard, lone: Posting, room: &mut dyn Room) -> Fits<BucketId> {
        self.buckets.make_room(room)?;
        let id = self.buckets.claim();
        self.post(id, lone, room).inspect_err(|_| self.buckets.release(id))?;
        self.branches.replace(parent, guard, Place::Bucket(id));
        Ok(id)
    }

    fn post(&mut self, bucket: BucketId, posting: Posting, room: &mut dyn Room) -> Fits {
        let postings = &mut self.buckets[bucket].postings;
        let before = postings.count();
        postings.insert(posting, room)?;
        self.postings += postings.count() - before;
        Ok(())
    }

    fn unpost(&mut self, bucket: BucketId, posting: Posting) {
        let postings = &mut self.buckets[bucket].postings;
        let before = postings.count();
        postings.remove(posting);
        self.postings -= before - postings.count();
    }

    /// Selectors that there is no room to move stay where they are, which only costs time.
    fn split_if_crowded(&mut self, bucket: BucketId, entries: &Entries, room: &mut dyn Room) {
        if self.buckets[bucket].postings.nth(CROWDED).and_then(Posting::next_stage).is_none() {
            return;
        }
        while let Some(posting) = self.buckets[bucket].postings.nth(0)
            && let Some(next) = posting.next_stage()
            && self.descend(posting.selector, bucket, next, entries, room).is_ok()
        {
            self.unpost(bucket, posting);
        }
    }

    /// The inverse of [`Self::descend`], wherever splits have taken the selector since.
    fn withdraw(&mut self, selector: EntryId, bucket: BucketId, start: usize, record: &Record) {
        let (stage, posting) = stage_of(record, selector, start);
        for guard in stage.map(|position| record.guard(position)) {
            match self.branches.get(bucket, &guard) {
                Some(Place::Lone(lone)) if lone == posting => {
                    self.branches.remove(bucket, &mut self.buckets[bucket].fan, &guard);
                }
                Some(Place::Bucket(child)) => {
                    self.unpost(child, posting);
                    if let Some(next) = posting.next_stage().filter(|_| self.buckets[child].fan.count > 0) {
                        self.withdraw(selector, child, next, record);
                    }
                    self.drop_if_spare(bucket, &guard, child);
                }
                _ => {}
            }
        }
    }

    fn drop_if_spare(&mut self, parent: BucketId, guard: &Guard, id: BucketId) {
        if self.buckets[id].fan.count > 0 || self.buckets[id].postings.count() > 1 {
            return;
        }
        let postings = self.buckets.remove(id).postings;
        self.postings -= postings.count();
        match postings.nth(0) {
            Some(lone) => self.branches.replace(parent, guard, Place::Lone(lone)),
            None => self.branches.remove(parent, &mut self.buckets[parent].fan, guard),
        }
    }
}
