//! The distinct selectors of an index. Those with the same record are filed, and run, once.

use super::MemberId;
use super::record::{Draft, Record};
use crate::collections::table::{IdTable, hash_words};
use crate::collections::{Id, Kept, Patches, Slab, id_type};
use crate::room::{Fits, Room};

id_type!(pub EntryId);

/// So many stay in the cache, where a whole program is quicker than a patch.
const KEPT_WHOLE: usize = 4096;

#[derive(Default)]
pub struct Entry {
    record: Kept,
    /// The first of its members.
    pub members: MemberId,
}

#[derive(Default)]
pub struct Entries {
    pub slab: Slab<EntryId, Entry>,
    by_record: IdTable,
    patches: Patches,
}

impl Entries {
    /// The entry with this record. It is new if it has no members.
    pub fn find_or_add(&mut self, draft: &Draft, room: &mut dyn Room) -> Fits<EntryId> {
        self.slab.make_room(room)?;
        self.by_record.make_room(&|id| hash_words(self.slab[EntryId(id)].record.form()), room)?;
        let kind = if self.slab.count() < KEPT_WHOLE { None } else { draft.kind() };
        let record = self.patches.keep(&draft.write(room)?, kind, room)?;
        let hash = hash_words(record.form());
        if let Some(twin) = self.by_record.find(hash, |id| self.slab[EntryId(id)].record.form() == record.form()) {
            self.patches.release(record);
            return Ok(EntryId(twin));
        }
        let id = self.slab.insert(Entry { record, members: MemberId::NONE });
        self.by_record.insert(hash, id.raw());
        Ok(id)
    }

    pub fn remove(&mut self, id: EntryId) {
        let record = self.slab.remove(id).record;
        self.by_record.remove(hash_words(record.form()), id.raw());
        self.patches.release(record);
    }

    #[inline(always)]
    pub fn record(&self, id: EntryId) -> Record<'_> {
        Record(self.patches.read(&self.slab[id].record))
    }

    /// In a large index nearly every record misses the cache. Touching them all first lets those misses overlap.
    #[inline(always)]
    pub fn touch(&self, ids: &[EntryId]) {
        let ends = |words: &[u32]| words.first().zip(words.last()).map_or(0, |(first, last)| first ^ last);
        std::hint::black_box(ids.iter().fold(0, |touched, &id| touched ^ ends(self.slab[id].record.form())));
    }

    pub fn bytes(&self) -> usize {
        self.slab.bytes() + self.by_record.bytes() + self.patches.bytes()
    }

    pub fn parts(&self) -> usize {
        self.slab.count() + self.by_record.count() + self.patches.count()
    }
}
