//! A selective queue as a state machine. It holds no bodies or headers, calls nothing and has no clock.
//!
//! ```text
//! Delayed ──due──▶ Waiting ──take──▶ InFlight ──▶ acked or dead-lettered
//!                   ▲  ▲               │  │
//!                   │  └── Retrying ◀──┘  └──▶ Halted (in a lane, out of attempts)
//!                   └──────────────────────────────┘
//! ```
//!
//! A message is matched once, when it is sent. Each distinct selector in use has a *view*, which lists its
//! waiting matches in delivery order, so taking one never scans. A *taker* (a consumer, or a pending receive)
//! draws from one view. A sequential consumer has a view of its own, whose messages go into *lanes* and into no
//! other view; that view lists only the head of each lane that may move.
//!
//! Which lists hold a message follows from its state alone. So every change takes it off all its lists, alters
//! it and puts it back ([`Machine::change`]), and no transition has bookkeeping of its own to get wrong.
//!
//! Whatever brings something new in asks for room first, and can be refused. A message's later changes cannot, so
//! [`Machine::owed`] tells the host how much memory to keep free for them.

mod backlog;
mod held;
mod lanes;
mod settle;
mod takers;
mod timers;
mod views;
mod waiting;

pub use held::{DEFAULT_PRIORITY, Held, State};
pub use settle::{Failure, Outcome};
pub use timers::Due;
pub use views::Sequence;

use crate::collections::{Id, Ranked, Slab, id_type};
use crate::index::{Index, Search};
use crate::message::{Columns, Loaded};
use crate::room::{Fits, Room};
use crate::sort::Sorter;
use backlog::Backlog;
use lanes::Lane;
use takers::Taker;
use timers::Timers;
use views::{Homes, View};
use waiting::Waiting;

id_type!(
    /// A message that the queue holds.
    pub MessageId
);
id_type!(
    /// A selector in use.
    pub ViewId
);
id_type!(
    /// A consumer, or a pending receive.
    pub TakerId
);
id_type!(
    /// A lane of a sequential view.
    pub LaneId
);

/// The most that one more entry in a B-tree costs, over many, and what its first one does.
const ENTRY_BYTES: usize = 48;
const LEAF_BYTES: usize = 208;

/// The lists that a message may join as it starts to wait, beside its views: expiry, unmatched, and browsing.
const OTHER_LISTS: usize = 3;

/// The queue's own lists: those, its other timers, and its runnable views.
const OWN_LISTS: usize = 8;

/// The state of one queue.
#[derive(Default)]
pub struct Machine {
    /// What its selectors read.
    pub columns: Columns,
    sent: u64,
    /// How many have left, by [`Outcome`].
    ended: [u64; 3],
    messages: Slab<MessageId, Held>,
    waiting: Waiting,
    /// The waiting messages that no consumer selects, in delivery order.
    unmatched: Ranked<MessageId>,
    in_flight: usize,
    /// The entries that the messages which are not waiting will need when they are.
    unlisted: usize,
    /// A selector's tag is its view.
    index: Index,
    search: Search,
    homes: Homes,
    views: Slab<ViewId, View>,
    takers: Slab<TakerId, Taker>,
    lanes: Slab<LaneId, Lane>,
    /// The views that have both a message and a free taker, by that taker's turn.
    runnable: Ranked<ViewId>,
    timers: Timers,
    /// The retry that was last found to be awaited, with the key of its time.
    awaited: (u64, MessageId),
    backlog: Backlog,
    /// The last list of messages that was asked for. There is always room for all of them.
    listing: Vec<MessageId>,
    sorter: Sorter,
    /// Counts up, to order turns and to tell a view from an earlier one of the same id.
    ticks: u64,
}

/// Where a queue's messages are. Each that was sent is waiting, delayed, in flight, acked or dead-lettered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Ever taken in.
    pub sent: u64,
    /// Ready to be received, or behind others in a lane.
    pub waiting: u64,
    /// In a first delay, or awaiting a retry.
    pub delayed: u64,
    /// Received and not settled.
    pub in_flight: u64,
    /// Done.
    pub acked: u64,
    /// Expired, rejected, or out of attempts.
    pub dead_lettered: u64,
    /// Deleted unreceived, which only the npm package can do.
    #[doc(hidden)]
    pub removed: u64,
    /// Of the waiting, those that no consumer selects.
    pub unmatched: u64,
}

/// Adds `amount` to a count if `present`, and takes it off if not.
fn tally(count: &mut usize, amount: usize, present: bool) {
    *count = if present { *count + amount } else { *count - amount };
}

impl Machine {
    /// Takes in a message with these values, and gives its id.
    #[inline(always)]
    pub fn send(&mut self, message: Held, values: &Loaded, room: &mut dyn Room) -> Fits<MessageId> {
        self.make_room(values, room)?;
        let id = self.messages.claim();
        self.messages[id] = message;
        self.admit(id, values);
        Ok(id)
    }

    #[inline(never)]
    fn make_room(&mut self, values: &Loaded, room: &mut dyn Room) -> Fits {
        self.messages.make_room(room)?;
        room.reserve(&mut self.listing, self.messages.places())?;
        self.sorter.make_room(self.messages.places(), room)?;
        let first = if self.messages.count() == 0 { OWN_LISTS * LEAF_BYTES } else { 0 };
        let homes = self.find_homes(values, room)?;
        room.take(first + homes + self.backlog.bytes_to_file(&values.row))
    }

    #[inline(never)]
    fn admit(&mut self, id: MessageId, values: &Loaded) {
        self.sent += 1;
        self.backlog.file(id, &mut self.messages[id].keys, &values.row);
        self.move_in(id, values);
        self.list(id, true);
    }

    /// The bytes that its messages may yet need, in changes that cannot be refused.
    pub fn owed(&self) -> usize {
        if self.messages.count() == 0 {
            return 0;
        }
        // One that a consumer selects may come to need a timer, or a place among the unmatched.
        let entries = self.waiting.count() - self.unmatched.count() + self.unlisted + 2 * self.takers.count();
        let lists = OWN_LISTS + 2 * self.views.count() + self.lanes.count();
        ENTRY_BYTES * entries + LEAF_BYTES * lists
    }

    /// A message, for reading.
    pub fn message(&self, id: MessageId) -> &Held {
        &self.messages[id]
    }

    /// How many messages it holds.
    pub fn size(&self) -> usize {
        self.messages.count()
    }

    /// All the messages held, in no order.
    pub fn held(&mut self) -> &[MessageId] {
        self.listing.clear();
        self.listing.extend(self.messages.live_ids());
        &self.listing
    }

    /// Its counts.
    pub fn counts(&self) -> Counts {
        let [acked, dead_lettered, removed] = self.ended;
        Counts {
            sent: self.sent,
            waiting: self.waiting.count() as u64,
            delayed: self.timers.delayed() as u64,
            in_flight: self.in_flight as u64,
            acked,
            dead_lettered,
            removed,
            unmatched: self.unmatched.count() as u64,
        }
    }

    /// Counts the messages that had left before a snapshot, by [`Outcome`].
    pub fn restore_counts(&mut self, ended: [u64; 3]) {
        self.ended = ended;
        self.sent += ended.iter().sum::<u64>();
    }

    /// The unmatched message that was sent first.
    pub fn oldest_unmatched(&self) -> Option<MessageId> {
        let first_of_priority = |priority| self.unmatched.from(held::rank(priority, 0)).next();
        (0..10).filter_map(first_of_priority).map(|(_, id)| id).min_by_key(|&id| self.messages[id].sequence)
    }

    fn tick(&mut self) -> u64 {
        self.ticks += 1;
        self.ticks
    }

    fn change(&mut self, id: MessageId, alter: &mut dyn FnMut(&mut Held)) {
        self.list(id, false);
        alter(&mut self.messages[id]);
        self.list(id, true);
    }

    /// Puts a message on every list that its state calls for, or takes it off them.
    #[inline(never)]
    fn list(&mut self, id: MessageId, present: bool) {
        let message = &self.messages[id];
        let (rank, lane, waits) = (message.rank(), message.lane, message.waits());
        self.timers.list(id, message, present);
        if message.state == State::InFlight {
            tally(&mut self.in_flight, 1, present);
        }
        if waits {
            self.waiting.put(rank, id, present);
        } else {
            tally(&mut self.unlisted, message.views.len() + OTHER_LISTS, present);
        }
        if lane != LaneId::NONE {
            self.list_in_lane(id, present);
        } else if waits {
            self.list_in_views(id, present);
        }
    }
}
