//! Views: the waiting matches of one selector.

use super::{ENTRY_BYTES, LEAF_BYTES, LaneId, Machine, MessageId, OTHER_LISTS, State, TakerId, ViewId};
use crate::collections::{Few, Id, Ranked};
use crate::index::guard::Guard;
use crate::index::{Filing, MemberId};
use crate::message::{Column, Loaded};
use crate::room::{Fits, Room};
use crate::text::Text;
use std::collections::BTreeMap;

/// What makes a view a sequential consumer's.
#[derive(Clone, Copy)]
pub struct Sequence {
    /// Whether the last input of its filing names a lane. Otherwise there is one lane.
    pub has_key: bool,
    /// Whether a message that runs out of attempts halts its lane.
    pub halts: bool,
}

/// A view as it was when a message joined it. Closing a view visits only its waiting messages, so the others
/// may refer to one that is gone.
#[derive(Clone, Copy)]
pub struct ViewRef {
    id: ViewId,
    opened: u64,
}

#[derive(Default)]
pub struct View {
    /// Its selector in the index; none once it is closed and only waits for its lanes to empty.
    pub selector: Option<MemberId>,
    /// Its routes, for a look-up in the backlog.
    pub guards: Vec<Guard>,
    pub opened: u64,
    /// What may be taken, in delivery order.
    pub ready: Ranked<MessageId>,
    /// The takers that could take now, by turn.
    pub free: Ranked<TakerId>,
    /// Its key in `Machine::runnable`, if it is there.
    pub turn: Option<u64>,
    /// It gives out nothing, since the host has not yet offered it all the backlog.
    pub is_held: bool,
    pub consumers: usize,
    pub unpaused_consumers: usize,
    pub sequential: bool,
    pub halts: bool,
    /// The column of the lane key, if any.
    pub key_column: Option<Column>,
    /// The numbers of its lanes, by key.
    pub lanes: BTreeMap<Text, u32>,
    pub waiting_in_lanes: usize,
}

/// Where the message that is coming in belongs.
#[derive(Default)]
pub struct Homes {
    /// The oldest sequential view that selects it, which takes it from all others.
    owner: Option<ViewId>,
    views: Vec<ViewRef>,
}

/// What a message in this many views costs in all its lists. Its own list of views grows by doubling.
fn bytes_to_list(views: usize) -> usize {
    (views + OTHER_LISTS) * ENTRY_BYTES + views * 2 * size_of::<ViewRef>()
}

impl Machine {
    /// Opens a view, which sees messages sent from now on. The host then offers it its [`Self::candidates`].
    pub fn open_view(&mut self, filing: Filing, sequence: Option<Sequence>, room: &mut dyn Room) -> Fits<ViewId> {
        self.views.make_room(room)?;
        room.take(2 * LEAF_BYTES)?;
        let id = self.views.claim();
        let added = self.index.add(filing, id.raw().into(), &mut self.columns, room);
        let (selector, guards) = added.inspect_err(|_| self.views.release(id))?;
        let mut view = View { selector: Some(selector), guards, opened: self.tick(), ..View::default() };
        if let Some(Sequence { has_key, halts }) = sequence {
            (view.sequential, view.halts) = (true, halts);
            view.key_column = self.index.last_column(selector).filter(|_| has_key);
        }
        self.views[id] = view;
        Ok(id)
    }

    /// Stops a view from giving out messages, or lets it.
    pub fn hold_view(&mut self, id: ViewId, is_held: bool) {
        self.views[id].is_held = is_held;
        self.schedule(id);
    }

    /// Closes a view that has no takers. Gives the messages of its lanes, which the host must [`Self::rematch`].
    pub fn close_view(&mut self, id: ViewId) -> &[MessageId] {
        let selector = self.views[id].selector.take().expect("a view is closed once");
        self.index.remove(selector, &mut self.columns);
        if self.views[id].lanes.is_empty() {
            self.views.remove(id);
            return &[];
        }
        self.messages_in_lanes(id)
    }

    /// Frees what its messages still keep for views that have closed, for a host that is short of memory.
    pub fn forget_closed_views(&mut self) {
        for id in self.messages.ids() {
            let message = &mut self.messages[id];
            let before = message.views.len();
            message.views.prune(|view| self.views[view.id].opened == view.opened);
            if !message.waits() {
                self.unlisted -= before - message.views.len();
            }
        }
    }

    /// Adds a held message to a new view, if the selector matches its values. It does no harm if the view has it.
    pub fn offer(&mut self, view: ViewId, id: MessageId, values: &Loaded, room: &mut dyn Room) -> Fits {
        let selector = self.views[view].selector.expect("only an open view is offered messages");
        // A message that is in a lane belongs to an older sequential consumer.
        if self.messages[id].lane != LaneId::NONE || !self.index.matches(selector, &values.row, &mut self.search.spare)
        {
            return Ok(());
        }
        if self.views[view].sequential {
            let bytes = self.make_room_in_lane(view, &values.row, room)?;
            room.take(bytes + ENTRY_BYTES)?;
            self.list(id, false);
            self.join_lane(id, view, &values.row);
            self.list(id, true);
            return Ok(());
        }
        room.take(ENTRY_BYTES + self.messages[id].views.bytes_to_push())?;
        let joined = ViewRef { id: view, opened: self.views[view].opened };
        let message = &mut self.messages[id];
        let before = message.views.len();
        message.views.push(joined, |view| self.views[view.id].opened == view.opened);
        if message.waits() {
            self.views[view].ready.put(message.rank(), id, true);
            if self.views[view].consumers > 0 {
                self.unmatched.put(message.rank(), id, false);
            }
            self.schedule(view);
        } else {
            self.unlisted = self.unlisted + message.views.len() - before;
        }
        Ok(())
    }

    /// Finds a new home for a message whose lane's consumer has closed. A halted one gets fresh attempts.
    pub fn rematch(&mut self, id: MessageId, values: &Loaded, room: &mut dyn Room) -> Fits {
        let bytes = self.find_homes(values, room)?;
        room.take(bytes)?;
        if self.messages[id].state == State::Halted {
            self.revive(id);
        }
        self.list(id, false);
        self.leave_lane(id);
        self.move_in(id, values);
        self.list(id, true);
        Ok(())
    }

    /// Takes the first message of a view, for a caller who is no taker.
    pub fn poll(&mut self, view: ViewId, deadline: f64) -> Option<MessageId> {
        let (_, id) = self.views[view].ready.first().filter(|_| !self.views[view].is_held)?;
        self.begin(id, deadline);
        Some(id)
    }

    /// How many waiting messages a view selects.
    pub fn view_depth(&self, view: ViewId) -> usize {
        let view = &self.views[view];
        if view.sequential { view.waiting_in_lanes } else { view.ready.count() }
    }

    /// Works out where a message with these values belongs, and gives the bytes that [`Self::move_in`] will take.
    pub(super) fn find_homes(&mut self, values: &Loaded, room: &mut dyn Room) -> Fits<usize> {
        let Homes { owner, views } = &mut self.homes;
        *owner = None;
        views.clear();
        for &member in self.index.search(values, &mut self.search, room)? {
            let id = ViewId::from_raw(self.index.tag(member) as u32);
            let View { opened, sequential, .. } = self.views[id];
            if !sequential {
                room.push(views, ViewRef { id, opened })?;
            } else if owner.is_none_or(|owner| opened < self.views[owner].opened) {
                *owner = Some(id);
            }
        }
        match *owner {
            Some(owner) => Ok(bytes_to_list(1) + self.make_room_in_lane(owner, &values.row, room)?),
            None => Ok(bytes_to_list(views.len())),
        }
    }

    /// Gives an unlisted message the views or the lane that were just found.
    pub(super) fn move_in(&mut self, id: MessageId, values: &Loaded) {
        match self.homes.owner {
            Some(owner) => self.join_lane(id, owner, &values.row),
            None => self.messages[id].views = Few::from(self.homes.views.as_slice()),
        }
    }

    pub(super) fn list_in_views(&mut self, id: MessageId, present: bool) {
        let (rank, views) = (self.messages[id].rank(), std::mem::take(&mut self.messages[id].views));
        let mut selected = false;
        for joined in views.iter() {
            let view = &mut self.views[joined.id];
            if view.opened == joined.opened {
                selected |= view.consumers > 0;
                view.ready.put(rank, id, present);
                self.schedule(joined.id);
            }
        }
        self.messages[id].views = views;
        if !selected {
            self.unmatched.put(rank, id, present);
        }
    }

    /// Brings `unmatched` up to date after a view has gained its first consumer or lost its last.
    pub(super) fn recount_unmatched(&mut self, view: ViewId) {
        let ready = std::mem::take(&mut self.views[view].ready);
        for (rank, id) in ready.from(0) {
            let selected = self.is_selected(id, |view| view.consumers > 0);
            self.unmatched.put(rank, id, !selected);
        }
        self.views[view].ready = ready;
    }

    /// Whether a message belongs to a view of which `test` holds.
    pub(super) fn is_selected(&self, id: MessageId, test: fn(&View) -> bool) -> bool {
        let message = &self.messages[id];
        if message.lane != LaneId::NONE {
            return test(&self.views[self.lanes[message.lane].view]);
        }
        message.views.iter().any(|view| self.views[view.id].opened == view.opened && test(&self.views[view.id]))
    }
}
