//! Sets of selectors, under handles. A call that gives an id or a count may be refused.

use crate::crossing::Answer;
use crate::frame::take_inbox;
use crate::global::Global;
use crate::handles::Handles;
use crate::listing::{with_listed, with_loader};
use crate::memory::{Intake, Upkeep, or_refusal};
use crate::output::give_words;
use crate::plan::column_changes;
use message_selector::internals::collections::Id;
use message_selector::internals::index::{BodyNeed, Filing, MemberId, Search, Set};
use message_selector::internals::message::Loaded;
use message_selector::internals::room::Fits;
use wasm_bindgen::prelude::wasm_bindgen;

/// In place of a count: the headers were not enough.
pub const NEEDS_BODY: u32 = u32::MAX - 3;

/// Likewise, and they never will be until the set changes.
pub const ALWAYS_NEEDS_BODY: u32 = u32::MAX - 4;

static SETS: Global<Handles<Set>> = Global::new(Handles::new());

/// The host keeps its notes short, so this needs no leave to grow.
static NOTE: Global<Vec<u32>> = Global::new(Vec::new());

static SEARCH: Global<Option<Search>> = Global::new(None);

#[inline(always)]
fn with_set<R>(handle: u32, action: impl FnOnce(&mut Set, &mut Search) -> R) -> R {
    SETS.with(|sets| SEARCH.with(|search| action(sets.get(handle), search.get_or_insert_default())))
}

/// Makes an empty set.
#[wasm_bindgen]
pub fn set_new() -> u32 {
    or_refusal(SETS.with(|sets| sets.open(&mut Intake(0))))
}

/// Drops a set.
#[wasm_bindgen]
pub fn set_free(set: u32) {
    SETS.with(|sets| sets.close(set));
}

/// Adds the selector in the inbox, in the place of member `replacing` unless that is none. Gives its id. The inbox
/// ends with a note of `note_words`.
#[wasm_bindgen]
pub fn set_add(set: u32, replacing: u32, note_words: usize) -> u32 {
    let (words, replacing) = (take_inbox(), MemberId::from_raw(replacing).some());
    let (filing, note) = words.split_at(words.len() - note_words);
    or_refusal(with_set(set, |set, search| {
        let room = &mut Intake(set.index.count());
        let id = set.add(Filing::read(filing).noting(note), replacing, room)?;
        // A set that has been refused a selector must still be able to match.
        let prepared =
            set.prepare(search, room).and_then(|()| with_loader(|loader| loader.prepare(&set.columns, room)));
        prepared.inspect_err(|_| set.remove(id))?;
        if let Some(old) = replacing {
            set.remove(old);
        }
        Ok(id.raw())
    }))
}

/// Removes a member.
#[wasm_bindgen]
pub fn set_remove(set: u32, member: u32) {
    with_set(set, |set, _| set.remove(MemberId::from_raw(member)));
}

/// Outputs the note that a member was added with.
#[wasm_bindgen]
pub fn set_note(set: u32, member: u32) -> u32 {
    NOTE.with(|note| {
        note.clear();
        with_set(set, |set, _| note.extend(set.index.note(MemberId::from_raw(member))));
        give_words(note)
    })
}

/// What has changed in the columns that the set reads.
#[wasm_bindgen]
pub fn set_column_changes(set: u32) -> Answer {
    with_set(set, |set, _| column_changes(&mut set.columns))
}

/// The memory that it holds.
#[wasm_bindgen]
pub fn set_bytes(set: u32) -> u32 {
    with_set(set, |set, _| set.bytes() as u32)
}

/// How many of its members run on every message that has their inputs.
#[wasm_bindgen]
pub fn set_broad_count(set: u32) -> u32 {
    with_set(set, |set, _| set.index.broad_count() as u32)
}

#[inline(always)]
fn find(set: &Set, values: &Loaded, search: &mut Search, only_earliest: bool) -> Fits<u32> {
    let found =
        if only_earliest { set.first(values, search, &mut Upkeep) } else { set.search(values, search, &mut Upkeep) };
    found.map(give_words)
}

/// Outputs the members that match the message in `count` cells from `first`, and gives how many.
#[wasm_bindgen]
pub fn set_search(set: u32, first: u32, count: u32, only_earliest: bool) -> u32 {
    with_set(set, |set, search| {
        with_listed(set, |set| &set.columns, (first, count), |set, values| find(set, values, search, only_earliest))
    })
}

/// As [`set_search`] for a message's headers alone, if those are enough.
#[wasm_bindgen]
pub fn set_search_headers(set: u32, first: u32, count: u32, only_earliest: bool) -> u32 {
    with_set(set, |set, search| {
        with_listed(
            set,
            |set| &set.columns,
            (first, count),
            |set, headers| match set.index.body_need(headers, &set.columns, search, &mut Upkeep)? {
                BodyNeed::No => find(set, headers, search, only_earliest),
                BodyNeed::Yes => Ok(NEEDS_BODY),
                BodyNeed::Always => Ok(ALWAYS_NEEDS_BODY),
            },
        )
    })
}
