//! An index of the held messages by a few of their headers, built on demand.
//!
//! A new view must be shown the messages that are already held. For a selector used once, such as
//! `corr = 'z9'`, a walk of a deep backlog would cost far more than the receive. So the first such selector has
//! the backlog filed by the headers that it tests for equality, and later ones look their values up.

use super::{ENTRY_BYTES, Machine, MessageId, ViewId};
use crate::collections::table::fold;
use crate::collections::{Id, Ranked};
use crate::index::guard::{Guard, LONGEST_TEXT, Shape, equality_key};
use crate::index::plan::{routes, stages};
use crate::message::{Column, Columns};
use crate::room::{Fits, Room};
use crate::row::Row;

/// A backlog no deeper than this is simply walked.
const SHALLOW: usize = 32;
/// The most headers filed at once: each costs time at every send.
const MOST_COLUMNS: usize = 4;
/// A header keeps its place until this many views have opened without it, so that many headers do not thrash.
const PATIENCE: u64 = 16;

#[derive(Default)]
pub struct Backlog {
    /// Each filed column, with the number of the last request that used it.
    columns: Vec<(Column, u64)>,
    entries: Ranked<MessageId>,
    requests: u64,
    /// Set while the host is filing the messages, when a look-up could miss some.
    building: bool,
}

fn entry_key(column: Column, key: u32) -> u64 {
    u64::from(column.raw()) << 32 | u64::from(key)
}

fn is_equality(stage: &[Guard]) -> bool {
    stage.iter().all(|guard| guard.shape == Shape::Equal)
}

impl Backlog {
    /// What [`Self::file`] will take. A message's list of keys grows by doubling.
    pub fn bytes_to_file(&self, row: &Row) -> usize {
        let keys: usize = self.columns.iter().map(|(column, _)| row.values(column.raw()).len()).sum();
        keys.saturating_mul(ENTRY_BYTES + 4 * size_of::<u64>())
    }

    pub fn file(&mut self, id: MessageId, keys: &mut Vec<u64>, row: &Row) {
        keys.clear();
        for &(column, _) in &self.columns {
            for key in row.values(column.raw()).iter().filter_map(|&value| equality_key(row.decode(value))) {
                keys.push(entry_key(column, fold(key)));
            }
        }
        keys.iter().for_each(|&key| self.entries.put(key, id, true));
    }

    pub fn unfile(&mut self, id: MessageId, keys: &[u64]) {
        keys.iter().for_each(|&key| self.entries.put(key, id, false));
    }

    /// Stops filing, once the queue is empty or there is no room to go on.
    pub fn stop(&mut self, columns: &mut Columns) {
        self.columns.drain(..).for_each(|(column, _)| columns.release(column));
        (self.entries, self.building) = (Ranked::default(), false);
    }

    /// Makes sure of a place for `column` if it can, and tells whether that is a new one.
    fn want(&mut self, column: Column, columns: &mut Columns, room: &mut dyn Room) -> bool {
        if let Some((_, used)) = self.columns.iter_mut().find(|(filed, _)| *filed == column) {
            *used = self.requests;
            return false;
        }
        if self.columns.len() == MOST_COLUMNS {
            let Some(stale) = self.columns.iter().position(|&(_, used)| used + PATIENCE < self.requests) else {
                return false;
            };
            columns.release(self.columns.swap_remove(stale).0);
        }
        let is_held = columns.share(column, LONGEST_TEXT as u32, room).is_ok();
        self.columns.extend(is_held.then_some((column, self.requests)));
        is_held
    }

    fn covers(&self, stage: &[Guard]) -> bool {
        is_equality(stage) && stage.iter().all(|guard| self.columns.iter().any(|&(column, _)| column == guard.column))
    }

    /// Appends the messages that pass a stage, unless there are more than `most`.
    fn look_up(&self, stage: &[Guard], most: usize, found: &mut Vec<MessageId>) -> bool {
        let start = found.len();
        let with_key = |key| self.entries.from(key).take_while(move |&(other, _)| other == key);
        for (_, id) in stage.iter().flat_map(|guard| with_key(entry_key(guard.column, guard.low as u32))) {
            if found.len() - start == most {
                found.truncate(start);
                return false;
            }
            found.push(id);
        }
        true
    }

    /// Lists the messages that pass the narrowest filed stage of each route, unless those are more than are `held`.
    /// No stage is read much past the narrowest.
    fn narrow(&self, guards: &[Guard], held: usize, found: &mut Vec<MessageId>) -> bool {
        let narrow_route = |route| {
            (1..8).any(|power| {
                let most = (held - found.len()).min(1 << (4 * power));
                stages(route).filter(|stage| self.covers(stage)).any(|stage| self.look_up(stage, most, found))
            })
        };
        !guards.is_empty() && !self.building && routes(guards).all(narrow_route)
    }
}

impl Machine {
    /// Whether the host must [`Self::refile`] every message, and then call [`Self::refiled`], to serve this view.
    pub fn wants_refiling(&mut self, view: ViewId, room: &mut dyn Room) -> bool {
        let guards = &self.views[view].guards;
        let narrowable = routes(guards).all(|route| stages(route).any(is_equality));
        if self.messages.count() <= SHALLOW || self.backlog.building || !narrowable {
            return false;
        }
        self.backlog.requests += 1;
        for guard in routes(guards).flat_map(stages).filter(|stage| is_equality(stage)).flatten() {
            self.backlog.building |= self.backlog.want(guard.column, &mut self.columns, room);
        }
        if self.backlog.building {
            self.backlog.entries = Ranked::default();
        }
        self.backlog.building
    }

    /// Files a message by its values.
    pub fn refile(&mut self, id: MessageId, row: &Row, room: &mut dyn Room) -> Fits {
        room.take(self.backlog.bytes_to_file(row))?;
        self.backlog.file(id, &mut self.messages[id].keys, row);
        Ok(())
    }

    /// Ends a refiling. Unless it was `complete`, the backlog is simply walked from now on.
    pub fn refiled(&mut self, complete: bool) {
        self.backlog.building = false;
        if !complete {
            self.backlog.stop(&mut self.columns);
            self.messages.ids().for_each(|id| self.messages[id].keys = Vec::new());
        }
    }

    /// The held messages that a new view could select.
    pub fn candidates(&mut self, view: ViewId) -> &[MessageId] {
        let held = self.messages.count();
        self.listing.clear();
        if held > 0 && !self.backlog.narrow(&self.views[view].guards, held, &mut self.listing) {
            return self.held();
        }
        self.sort_listing(|message| message.sequence);
        self.listing.dedup();
        &self.listing
    }
}
