//! The waiting and halted messages of all views together.
//!
//! Only browsing needs them in one order, and takers remove them from all over it. So the order is built when it
//! is asked for, and dropped once keeping it has cost as much as building it again would.

use super::{ENTRY_BYTES, Held, Machine, MessageId, tally};
use crate::collections::Ranked;
use crate::room::{Fits, Room};

const LEAST_UPKEEP: usize = 1024;

#[derive(Default)]
pub struct Waiting {
    count: usize,
    order: Ranked<MessageId>,
    /// For how many more changes the order is kept. At 0 there is none.
    upkeep: usize,
}

impl Waiting {
    pub fn put(&mut self, rank: u64, id: MessageId, present: bool) {
        tally(&mut self.count, 1, present);
        if self.upkeep > 0 {
            self.order.put(rank, id, present);
            self.upkeep -= 1;
            if self.upkeep == 0 {
                self.order = Ranked::default();
            }
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }
}

impl Machine {
    /// The first `most` waiting messages that no consumer selects, in delivery order.
    pub fn unmatched(&mut self, most: usize) -> &[MessageId] {
        self.listing.clear();
        self.listing.extend(self.unmatched.ids().take(most));
        &self.listing
    }

    /// The first `most` waiting messages, in delivery order. With no room to keep an order, it sorts them each time.
    pub fn waiting(&mut self, most: usize, room: &mut dyn Room) -> &[MessageId] {
        self.listing.clear();
        if self.waiting.upkeep > 0 {
            self.listing.extend(self.waiting.order.ids().take(most));
        } else {
            self.listing.extend(self.messages.live_ids().filter(|&id| self.messages[id].waits()));
            self.sort_listing(Held::rank);
            if self.listing.len() <= most || self.keep_order(room).is_err() {
                self.listing.truncate(most);
                return &self.listing;
            }
            self.listing.truncate(most);
        }
        self.waiting.upkeep = 2 * self.messages.count().max(LEAST_UPKEEP);
        &self.listing
    }

    /// As [`Self::waiting`], for a caller who has memory to spare and only reads the queue.
    pub fn all_waiting(&self) -> Vec<MessageId> {
        let mut ids: Vec<MessageId> = self.messages.live_ids().filter(|&id| self.messages[id].waits()).collect();
        ids.sort_by_cached_key(|&id| self.messages[id].rank());
        ids
    }

    fn keep_order(&mut self, room: &mut dyn Room) -> Fits {
        for &id in &self.listing {
            room.take(ENTRY_BYTES).inspect_err(|_| self.waiting.order = Ranked::default())?;
            self.waiting.order.put(self.messages[id].rank(), id, true);
        }
        Ok(())
    }

    pub(super) fn sort_listing(&mut self, key: fn(&Held) -> u64) {
        self.sorter.sort(&mut self.listing, |id| key(&self.messages[id]));
    }
}
