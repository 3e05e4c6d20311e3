//! The branches of the tree: from a bucket, a column and a guard on it, to what is filed there.

use super::{BucketId, Place};
use crate::collections::table::{Key, Table};
use crate::collections::{Chains, Id, id_type};
use crate::index::guard::{Guard, Shape};
use crate::index::intervals::{Intervals, NodeId};
use crate::message::Column;
use crate::room::{Fits, Room};

id_type!(pub BranchId);

/// What one more kind adds to a branch's list of them, on average.
const KIND_BYTES: usize = 48;

#[derive(Default)]
pub struct Branch {
    pub column: Column,
    /// The root of its interval tree.
    pub ranges: NodeId,
    /// What is under [`Shape::Present`], which needs no look-up.
    pub present: Option<Place>,
    /// Each [`Guard::kind`] of its other places, in order, with how many are of it.
    pub kinds: Vec<(u32, u32)>,
}

/// The branches of one bucket.
#[derive(Clone, Copy, Default)]
pub struct Fan {
    pub first: BranchId,
    pub count: u32,
}

/// A branch exists for as long as something is filed under it.
#[derive(Default)]
pub struct Branches {
    pub lists: Chains<BranchId, Branch>,
    by_column: Table<BranchId>,
    pub hashed: Table<Place>,
    pub intervals: Intervals<Place>,
}

fn branch_key(bucket: BucketId, column: Column) -> Key {
    Key { owner: bucket.raw(), kind: 0, value: column.raw() }
}

fn place_key(branch: BranchId, guard: &Guard) -> Key {
    Key { owner: branch.raw(), kind: guard.kind(), value: guard.low as u32 }
}

impl Branches {
    /// For one more place under this guard.
    pub fn make_room(&mut self, guard: &Guard, room: &mut dyn Room) -> Fits {
        self.lists.make_room(room)?;
        self.by_column.make_room(room)?;
        if guard.shape == Shape::Range {
            return self.intervals.make_room(room);
        }
        self.hashed.make_room(room)?;
        room.take(KIND_BYTES)
    }

    pub fn on_column(&self, bucket: BucketId, column: Column) -> Option<BranchId> {
        self.by_column.get(branch_key(bucket, column))
    }

    /// What is filed under a guard, below a bucket.
    pub fn get(&self, bucket: BucketId, guard: &Guard) -> Option<Place> {
        let id = self.on_column(bucket, guard.column)?;
        match guard.shape {
            Shape::Range => self.intervals.get(self.lists[id].ranges, (guard.low, guard.high)),
            Shape::Present => self.lists[id].present,
            _ => self.hashed.get(place_key(id, guard)),
        }
    }

    /// Files something where nothing is.
    pub fn add(&mut self, bucket: BucketId, fan: &mut Fan, guard: &Guard, place: Place) {
        let id = self.on_column(bucket, guard.column).unwrap_or_else(|| {
            let id = self.lists.push(&mut fan.first, Branch { column: guard.column, ..Branch::default() });
            fan.count += 1;
            self.by_column.insert(branch_key(bucket, guard.column), id);
            id
        });
        if !matches!(guard.shape, Shape::Range | Shape::Present) {
            self.lists[id].count_kind(guard.kind(), 1);
        }
        self.put(id, guard, place);
    }

    /// Files something in the place of another. It allocates nothing.
    pub fn replace(&mut self, bucket: BucketId, guard: &Guard, place: Place) {
        self.put(self.on_column(bucket, guard.column).expect("something is filed there"), guard, place);
    }

    fn put(&mut self, id: BranchId, guard: &Guard, place: Place) {
        let branch = &mut self.lists[id];
        match guard.shape {
            Shape::Range => branch.ranges = self.intervals.insert(branch.ranges, (guard.low, guard.high), place),
            Shape::Present => branch.present = Some(place),
            _ => self.hashed.insert(place_key(id, guard), place),
        }
    }

    /// Takes out what is filed under a guard.
    pub fn remove(&mut self, bucket: BucketId, fan: &mut Fan, guard: &Guard) {
        let id = self.on_column(bucket, guard.column).expect("something is filed there");
        let branch = &mut self.lists[id];
        match guard.shape {
            Shape::Range => branch.ranges = self.intervals.remove(branch.ranges, (guard.low, guard.high)),
            Shape::Present => branch.present = None,
            _ => {
                self.hashed.remove(place_key(id, guard));
                branch.count_kind(guard.kind(), -1);
            }
        }
        if branch.ranges == NodeId::NONE && branch.present.is_none() && branch.kinds.is_empty() {
            self.lists.remove(&mut fan.first, id);
            fan.count -= 1;
            self.by_column.remove(branch_key(bucket, guard.column));
        }
    }

    pub fn parts(&self) -> usize {
        self.lists.count() + self.by_column.count() + self.hashed.count() + self.intervals.count()
    }

    pub fn bytes(&self) -> usize {
        self.lists.bytes() + self.by_column.bytes() + self.hashed.bytes() + self.intervals.bytes()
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
