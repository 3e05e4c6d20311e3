//! Lists of words, each kept whole or as a *patch*: the words in which it differs from a *model*, the first list of its kind.
//!
//! ```text
//! whole:  [ NONE  | the words ]
//! patch:  [ model | a bit for each word, set where it differs | the words that differ ]
//! ```

use super::table::{Key, Table};
use super::{Id, Slab, id_type};
use crate::room::{Fits, Room};

id_type!(ModelId);

/// What the allocator adds to a block, on average.
const BLOCK_OVERHEAD: usize = 8;

#[derive(Default)]
struct Model {
    words: Box<[u32]>,
    key: Key,
    users: u32,
}

/// One list. It means something only to the [`Patches`] that made it, and must go back there.
#[derive(Default)]
pub struct Kept(Box<[u32]>);

impl Kept {
    /// Words that are the same for two lists only if the lists are.
    #[inline(always)]
    pub fn form(&self) -> &[u32] {
        &self.0
    }

    fn model(&self) -> Option<ModelId> {
        ModelId(*self.0.first().expect("a list starts with its model")).some()
    }
}

/// The models, and the account of all the lists.
#[derive(Default)]
pub struct Patches {
    models: Slab<ModelId, Model>,
    by_kind: Table<ModelId>,
    block_bytes: usize,
}

fn block_bytes(words: &[u32]) -> usize {
    size_of_val(words) + BLOCK_OVERHEAD
}

impl Patches {
    /// Keeps a list: whole if it has no `kind`. A kind is a hash, and lists that share one by chance only save less.
    pub fn keep(&mut self, words: &[u32], kind: Option<u32>, room: &mut dyn Room) -> Fits<Kept> {
        // Its model is made first, and must not be left with no user.
        room.take(block_bytes(words) + words.len().div_ceil(8) + 8)?;
        let kept = match kind {
            Some(kind) => {
                let id = self.model_for(words, kind, room)?;
                self.models[id].users += 1;
                patch(id, &self.models[id].words, words)
            }
            None => [&[ModelId::NONE.raw()], words].concat(),
        };
        self.block_bytes += block_bytes(&kept);
        Ok(Kept(kept.into()))
    }

    fn model_for(&mut self, words: &[u32], kind: u32, room: &mut dyn Room) -> Fits<ModelId> {
        let key = Key { owner: words.len() as u32, kind, value: 0 };
        if let Some(id) = self.by_kind.get(key) {
            return Ok(id);
        }
        self.models.make_room(room)?;
        self.by_kind.make_room(room)?;
        room.take(2 * block_bytes(words))?;
        let id = self.models.insert(Model { words: words.into(), key, users: 0 });
        self.by_kind.insert(key, id);
        self.block_bytes += block_bytes(words);
        Ok(id)
    }

    /// Frees a list, and its model if no other uses that.
    pub fn release(&mut self, kept: Kept) {
        self.block_bytes -= block_bytes(&kept.0);
        let Some(id) = kept.model() else { return };
        self.models[id].users -= 1;
        if self.models[id].users == 0 {
            let Model { words, key, .. } = self.models.remove(id);
            self.by_kind.remove(key);
            self.block_bytes -= block_bytes(&words);
        }
    }

    /// The words of a list.
    #[inline(always)]
    pub fn read<'a>(&'a self, kept: &'a Kept) -> Words<'a> {
        let (&model, rest) = kept.0.split_first().expect("a list starts with its model");
        let Some(id) = ModelId(model).some() else { return Words { model: rest, masks: &[], changes: &[] } };
        let model = &self.models[id].words;
        let (masks, changes) = rest.split_at(model.len().div_ceil(32));
        Words { model, masks, changes }
    }

    /// The memory of the lists and the models.
    pub fn bytes(&self) -> usize {
        self.block_bytes + self.models.bytes() + self.by_kind.bytes()
    }

    /// How many models it has.
    pub fn count(&self) -> usize {
        self.models.count()
    }
}

/// It is allocated at its exact size, or each would leave a sliver of memory behind.
fn patch(id: ModelId, model: &[u32], words: &[u32]) -> Vec<u32> {
    let changes = || model.iter().zip(words).enumerate().filter(|(_, (usual, own))| usual != own);
    let head = 1 + words.len().div_ceil(32);
    let mut patch = Vec::with_capacity(head + changes().count());
    patch.push(id.raw());
    patch.resize(head, 0);
    for (at, (_, &word)) in changes() {
        *patch.get_mut(1 + at / 32).expect("each word has a bit") |= 1 << (at % 32);
        patch.push(word);
    }
    patch
}

/// A list, read where it lies.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    model: &'a [u32],
    masks: &'a [u32],
    changes: &'a [u32],
}

impl<'a> Words<'a> {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.model.len()
    }

    /// One of them.
    #[inline(always)]
    pub fn get(&self, at: usize) -> u32 {
        let bit = 1 << (at % 32);
        let word = match self.masks.get(at / 32) {
            Some(mask) if mask & bit != 0 => self.changes.get(self.changes_before(at)),
            _ => self.model.get(at),
        };
        *word.expect("it is in the list")
    }

    #[inline(never)]
    fn changes_before(&self, at: usize) -> usize {
        let (earlier, rest) = self.masks.split_at(at / 32);
        let own = rest.first().map_or(0, |mask| mask & ((1 << (at % 32)) - 1));
        earlier.iter().fold(own.count_ones(), |count, mask| count + mask.count_ones()) as usize
    }

    /// The first `count` of them, in one piece. A patch is applied in `spare`, which must be large enough.
    #[inline(always)]
    pub fn start<'s>(&self, count: usize, spare: &'s mut [u32]) -> &'s [u32]
    where
        'a: 's,
    {
        let usual = self.model.split_at(count).0;
        if self.changes.is_empty() {
            return usual;
        }
        let words = spare.split_at_mut(count).0;
        words.copy_from_slice(usual);
        let (mut change, mut mask_at) = (0, 0);
        while let Some(&mask) = self.masks.get(mask_at) {
            let mut mask = mask;
            while mask != 0 {
                let Some(word) = words.get_mut(mask_at * 32 + mask.trailing_zeros() as usize) else { return words };
                *word = *self.changes.get(change).expect("each bit has its word");
                (mask, change) = (mask & (mask - 1), change + 1);
            }
            mask_at += 1;
        }
        words
    }
}
