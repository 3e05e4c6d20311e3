//! Hash tables, and the hash of text.

use crate::collections::{Id, Slab, id_type};
use crate::room::{Fits, NoRoom, Room};
use hashbrown::HashTable;

/// The hash of no text.
pub const EMPTY: u64 = 0x243f_6a88_85a3_08d3;

/// Extends a hash by one piece, so that the hashes of all a text's prefixes come from one pass.
#[inline(always)]
pub fn mix(hash: u64, piece: u64) -> u64 {
    let mixed = (hash ^ piece).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 32
}

pub fn hash_units(units: &[u16]) -> u64 {
    units.iter().fold(EMPTY, |hash, &unit| mix(hash, unit.into()))
}

#[inline(always)]
pub fn hash_bytes(mut bytes: &[u8]) -> u64 {
    let mut hash = EMPTY;
    while let Some((&piece, rest)) = bytes.split_first_chunk() {
        (hash, bytes) = (mix(hash, u64::from_le_bytes(piece)), rest);
    }
    let mut last = 1;
    while let [byte, rest @ ..] = bytes {
        (last, bytes) = (last << 8 | u64::from(*byte), rest);
    }
    mix(hash, last)
}

pub fn hash_words(words: &[u32]) -> u64 {
    words.iter().fold(EMPTY, |hash, &word| mix(hash, word.into()))
}

/// A value, and the thing and the kind of test that it belongs to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Key {
    pub owner: u32,
    pub kind: u32,
    pub value: u32,
}

/// Half a hash is enough for a key, since a collision only makes two buckets one.
pub fn fold(hash: u64) -> u32 {
    mix(EMPTY, hash) as u32
}

impl Key {
    #[inline(always)]
    fn hash(self) -> u64 {
        mix(mix(EMPTY, u64::from(self.owner) << 32 | u64::from(self.kind)), self.value.into())
    }
}

/// Ids, found by the hash of what they name. Up to half of a table's slots are empty, so a slot holds nothing more.
#[derive(Default)]
pub struct IdTable(HashTable<u32>);

/// A slot has a byte beside it. An eighth of them stay empty, and a table that grows doubles.
const SLOT_BYTES: usize = size_of::<u32>() + 1;
const BYTES_FOR_GROWING: usize = 3 * SLOT_BYTES;

impl IdTable {
    /// Makes sure that the next `insert` allocates nothing.
    pub fn make_room(&mut self, hash_of: &dyn Fn(u32) -> u64, room: &mut dyn Room) -> Fits {
        if self.0.len() < self.0.capacity() {
            return Ok(());
        }
        room.take(BYTES_FOR_GROWING * (self.0.len() + 4))?;
        self.0.try_reserve(1, |&id| hash_of(id)).map_err(|_| NoRoom)
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, is_it: impl Fn(u32) -> bool) -> Option<u32> {
        self.0.find(hash, |&id| is_it(id)).copied()
    }

    pub fn insert(&mut self, hash: u64, id: u32) {
        self.0.insert_unique(hash, id, |_| unreachable!("room was made"));
    }

    pub fn remove(&mut self, hash: u64, id: u32) {
        self.0.find_entry(hash, |&other| other == id).expect("it is there").remove();
    }

    pub fn bytes(&self) -> usize {
        self.0.allocation_size()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

id_type!(RowId);

/// From keys to small values.
#[derive(Default)]
pub struct Table<V> {
    ids: IdTable,
    rows: Slab<RowId, (Key, V)>,
}

impl<V: Copy + Default> Table<V> {
    /// Makes sure that the next `insert` allocates nothing.
    pub fn make_room(&mut self, room: &mut dyn Room) -> Fits {
        self.rows.make_room(room)?;
        self.ids.make_room(&|id| self.rows[RowId(id)].0.hash(), room)
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<V> {
        self.row_of(key).map(|row| self.rows[row].1)
    }

    #[inline(never)]
    fn row_of(&self, key: Key) -> Option<RowId> {
        self.ids.find(key.hash(), |id| self.rows[RowId(id)].0 == key).map(RowId)
    }

    /// Adds a key, or changes its value, which allocates nothing.
    pub fn insert(&mut self, key: Key, value: V) {
        match self.row_of(key) {
            Some(row) => self.rows[row].1 = value,
            None => self.ids.insert(key.hash(), self.rows.insert((key, value)).raw()),
        }
    }

    /// Removes a key that is there.
    pub fn remove(&mut self, key: Key) {
        let row = self.row_of(key).expect("the key is there");
        self.ids.remove(key.hash(), row.raw());
        self.rows.release(row);
    }

    pub fn bytes(&self) -> usize {
        self.ids.bytes() + self.rows.bytes()
    }

    pub fn count(&self) -> usize {
        self.ids.count()
    }
}
