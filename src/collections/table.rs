//! The one kind of hash table, and the hash of text.

use crate::collections::Id;
use crate::room::{Fits, NoRoom, Room};
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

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
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub owner: u32,
    pub kind: u32,
    pub value: u32,
}

/// Half a hash is enough for a key, since a collision only makes two buckets one.
pub fn fold(hash: u64) -> u32 {
    mix(EMPTY, hash) as u32
}

impl Hash for Key {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(mix(mix(EMPTY, u64::from(self.owner) << 32 | u64::from(self.kind)), self.value.into()));
    }
}

/// Passes on what [`Key`] has already mixed.
#[derive(Default)]
struct Mixed(u64);

impl Hasher for Mixed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| mix(hash, byte.into()));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

/// From keys to ids.
#[derive(Default)]
pub struct Table(HashMap<Key, u32, BuildHasherDefault<Mixed>>);

/// A table that grows doubles, and has a byte and some slack beside each entry.
const BYTES_FOR_GROWING: usize = 40;

impl Table {
    /// Makes sure that the next `count` inserts allocate nothing.
    pub fn make_room(&mut self, count: usize, room: &mut dyn Room) -> Fits {
        if self.0.len() + count <= self.0.capacity() {
            return Ok(());
        }
        room.take(BYTES_FOR_GROWING * (self.0.len() + count))?;
        self.0.try_reserve(count).map_err(|_| NoRoom)
    }

    /// The id under a key. The key's `owner` and `kind` decide what kind of id that is.
    #[inline(always)]
    pub fn get<I: Id>(&self, key: Key) -> Option<I> {
        self.get_raw(key).map(I::from_raw)
    }

    #[inline(never)]
    fn get_raw(&self, key: Key) -> Option<u32> {
        self.0.get(&key).copied()
    }

    pub fn insert(&mut self, key: Key, id: impl Id) {
        self.0.insert(key, id.raw());
    }

    /// Changes the id under a key that is there. It allocates nothing.
    pub fn replace(&mut self, key: Key, id: impl Id) {
        *self.0.get_mut(&key).expect("the key is there") = id.raw();
    }

    #[inline(never)]
    pub fn remove(&mut self, key: Key) {
        self.0.remove(&key);
    }

    /// An eighth of its slots stay empty, and each has a byte beside it.
    pub fn bytes(&self) -> usize {
        self.0.capacity() / 7 * 8 * (size_of::<(Key, u32)>() + 1)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}
