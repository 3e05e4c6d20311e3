//! Takers, and whose turn it is: of those with a free slot and something to take, the one served longest ago.

use super::views::View;
use super::{ENTRY_BYTES, LEAF_BYTES, Machine, MessageId, State, TakerId, ViewId, tally};
use crate::collections::Id;
use crate::room::{Fits, Room};

#[derive(Clone, Copy, Default)]
pub struct Taker {
    view: ViewId,
    /// When it was last served, or opened.
    turn: u64,
    free_slots: u32,
    paused: bool,
    /// False for a pending receive, which does not make a message count as matched.
    consumer: bool,
    deadline: f64,
}

impl Machine {
    /// How many consumers and pending receives it has.
    pub fn taker_count(&self) -> usize {
        self.takers.count()
    }

    /// Adds a consumer with this many slots, or with `None` a receive that waits until `deadline`.
    pub fn open_taker(
        &mut self,
        view: ViewId,
        slots: Option<u32>,
        deadline: f64,
        room: &mut dyn Room,
    ) -> Fits<TakerId> {
        self.takers.make_room(room)?;
        room.take(3 * ENTRY_BYTES + LEAF_BYTES)?;
        let (turn, free_slots, consumer) = (self.tick(), slots.unwrap_or(1), slots.is_some());
        let id = self.takers.insert(Taker { view, turn, free_slots, paused: false, consumer, deadline });
        self.enrol(id, true);
        Ok(id)
    }

    /// Removes a taker.
    pub fn close_taker(&mut self, id: TakerId) {
        self.enrol(id, false);
        self.takers.remove(id);
    }

    /// Stops or resumes a consumer.
    pub fn pause(&mut self, id: TakerId, paused: bool) {
        self.alter_taker(id, &|taker| taker.paused = paused);
    }

    /// Gives a consumer back the slot that a handler had.
    pub fn free_slot(&mut self, id: TakerId) {
        self.alter_taker(id, &|taker| taker.free_slots += 1);
    }

    /// The taker to serve next, if any can be.
    pub fn next_taker(&self) -> Option<TakerId> {
        let (_, view) = self.runnable.first()?;
        Some(self.views[view].free.first()?.1)
    }

    /// Gives a taker the first message of its view.
    pub fn serve(&mut self, taker: TakerId, deadline: f64) -> Option<MessageId> {
        let (_, id) = self.views[self.takers[taker].view].ready.first()?;
        let turn = self.tick();
        self.alter_taker(taker, &|taker| (taker.turn, taker.free_slots) = (turn, taker.free_slots - 1));
        self.start_lane(id);
        self.begin(id, deadline);
        Some(id)
    }

    /// Whether the end of some retry delay will start a handler.
    /// It is asked after every change, so it starts from its last answer and not from those that nobody will take.
    pub fn awaits_retry(&mut self) -> bool {
        let will_run = |id| self.leads_lane(id) && self.is_selected(id, |view| view.unpaused_consumers > 0);
        let (time, last) = self.awaited;
        if last != MessageId::NONE && self.messages[last].state == State::Retrying && will_run(last) {
            return true;
        }
        let retrying = self.timers.retrying();
        let earlier = retrying.from(0).take_while(|&(other, _)| other < time);
        let found = retrying.from(time).chain(earlier).find(|&(_, id)| will_run(id));
        self.awaited = found.unwrap_or_default();
        found.is_some()
    }

    /// Keeps a view in `runnable` exactly while it has both a message and a free taker.
    #[inline(never)]
    pub(super) fn schedule(&mut self, id: ViewId) {
        let view = &mut self.views[id];
        let turn = if view.ready.count() > 0 && !view.is_held { view.free.first().map(|(turn, _)| turn) } else { None };
        if turn != view.turn {
            for (turn, present) in [(std::mem::replace(&mut view.turn, turn), false), (turn, true)] {
                if let Some(turn) = turn {
                    self.runnable.put(turn, id, present);
                }
            }
        }
    }

    fn enrol(&mut self, id: TakerId, present: bool) {
        let Taker { view, consumer, deadline, .. } = self.takers[id];
        self.timers.list_taker(id, deadline, present);
        self.list_taker(id, present);
        self.schedule(view);
        if consumer {
            let View { consumers, sequential, .. } = &mut self.views[view];
            tally(consumers, 1, present);
            if *consumers == usize::from(present) && !*sequential {
                self.recount_unmatched(view);
            }
        }
    }

    #[inline(never)]
    fn alter_taker(&mut self, id: TakerId, alter: &dyn Fn(&mut Taker)) {
        self.list_taker(id, false);
        alter(&mut self.takers[id]);
        self.list_taker(id, true);
        self.schedule(self.takers[id].view);
    }

    fn list_taker(&mut self, id: TakerId, present: bool) {
        let Taker { view, turn, free_slots, paused, consumer, .. } = self.takers[id];
        let view = &mut self.views[view];
        if !paused && free_slots > 0 {
            view.free.put(turn, id, present);
        }
        if !paused && consumer {
            tally(&mut view.unpaused_consumers, 1, present);
        }
    }
}
