//! Queues, under handles. Each function passes a call on to [`Machine`], which describes it.
//!
//! A message's values are `count` cells from `first`. A list goes to the output, and the function gives its length.
//! Whatever asks for room may be refused.
#![allow(missing_docs, reason = "see above")]

use crate::crossing::Answer;
use crate::frame::take_inbox;
use crate::global::Global;
use crate::handles::Handles;
use crate::listing::with_listed;
use crate::memory::{self, Claim, Intake, Upkeep, or_refusal};
use crate::output::{give_numbers, give_words};
use crate::plan::column_changes;
use message_selector::Counts;
use message_selector::internals::collections::Id;
use message_selector::internals::index::Filing;
use message_selector::internals::message::Loaded;
use message_selector::internals::queue::machine::{Due, Held, Machine, MessageId, Outcome, Sequence, ViewId};
use message_selector::internals::room::{Fits, Room};
use wasm_bindgen::prelude::wasm_bindgen;

/// The kinds of [`Due`].
pub const EXPIRED: u32 = 0;
pub const TIMED_OUT: u32 = 1;
const WAITED: u32 = 2;

#[derive(Default)]
struct Queue {
    machine: Machine,
    claim: Claim,
}

static QUEUES: Global<Handles<Queue>> = Global::new(Handles::new());

#[inline(always)]
fn reading<R>(handle: u32, action: impl FnOnce(&mut Machine) -> R) -> R {
    QUEUES.with(|queues| action(&mut queues.get(handle).machine))
}

#[inline(always)]
fn changing<R>(handle: u32, action: impl FnOnce(&mut Machine) -> R) -> R {
    QUEUES.with(|queues| {
        let queue = queues.get(handle);
        let result = action(&mut queue.machine);
        renew_claim(queue);
        result
    })
}

#[inline(never)]
fn renew_claim(Queue { machine, claim }: &mut Queue) {
    let now = Claim { messages: machine.size(), owed: machine.owed() };
    memory::update(std::mem::replace(claim, now), now);
}

#[inline(never)]
fn with_values(handle: u32, first: u32, count: u32, action: &mut dyn FnMut(&mut Machine, &Loaded) -> Fits<u32>) -> u32 {
    changing(handle, |queue| with_listed(queue, |queue| &queue.columns, (first, count), action))
}

fn id<I: Id>(number: u32) -> I {
    I::from_raw(number)
}

fn number<I: Id>(id: Option<I>) -> u32 {
    id.unwrap_or(I::NONE).raw()
}

/// Exports methods whose arguments and results need no more than a cast.
macro_rules! export {
    ($access:ident: $($name:ident($queue:ident $(, $argument:ident: $type:ty)*) $(-> $result:ty)? = $call:expr;)*) => {$(
        #[wasm_bindgen]
        pub fn $name(handle: u32 $(, $argument: $type)*) $(-> $result)? {
            $access(handle, |$queue| $call)
        }
    )*};
}

export! {
    reading:
    queue_column_changes(queue) -> Answer = column_changes(&mut queue.columns);
    queue_candidates(queue, view: u32) -> u32 = give_words(queue.candidates(id(view)));
    queue_held(queue) -> u32 = give_words(queue.held());
    queue_waiting(queue, most: usize) -> u32 = give_words(queue.waiting(most, &mut Intake(usize::MAX)));
    queue_unmatched(queue, most: usize) -> u32 = give_words(queue.unmatched(most));
    queue_view_depth(queue, view: u32) -> usize = queue.view_depth(id(view));
    queue_awaits_retry(queue) -> u32 = queue.awaits_retry().into();
    queue_oldest_unmatched(queue) -> u32 = number(queue.oldest_unmatched());
    // These change nothing that a claim depends on.
    queue_wants_refiling(queue, view: u32) -> u32 = queue.wants_refiling(id(view), &mut Intake(usize::MAX)).into();
    queue_refiled(queue, complete: u32) = queue.refiled(complete != 0);
    queue_hold_view(queue, view: u32, is_held: u32) = queue.hold_view(id(view), is_held != 0);
    queue_pause(queue, taker: u32, paused: u32) = queue.pause(id(taker), paused != 0);
    queue_free_slot(queue, taker: u32) = queue.free_slot(id(taker));
    queue_extend(queue, message: u32, deadline: f64) = queue.extend(id(message), deadline);
    queue_restore_counts(queue, acked: f64, dead: f64, removed: f64) = queue.restore_counts([acked as u64, dead as u64, removed as u64]);
}

export! {
    changing:
    queue_close_view(queue, view: u32) -> u32 = give_words(queue.close_view(id(view)));
    queue_forget_closed_views(queue) = queue.forget_closed_views();
    queue_close_taker(queue, taker: u32) = queue.close_taker(id(taker));
    queue_finish_lane(queue, lane: u32) = queue.finish_lane(id(lane));
    queue_fail(queue, message: u32, max_attempts: f64) -> u32 = queue.fail(id(message), max_attempts) as u32;
    queue_retry(queue, message: u32, due: f64) = queue.retry(id(message), due);
    queue_release(queue, message: u32) = queue.release(id(message));
    queue_revive(queue, message: u32) = queue.revive(id(message));
}

#[wasm_bindgen]
pub fn queue_new() -> u32 {
    or_refusal(QUEUES.with(|queues| queues.open(&mut Intake(0))))
}

#[wasm_bindgen]
pub fn queue_free(handle: u32) {
    memory::update(QUEUES.with(|queues| queues.close(handle)).claim, Claim::default());
}

/// Whether intake would be granted, and so one more view of every message would fit.
#[wasm_bindgen]
pub fn queue_has_room() -> bool {
    Intake(usize::MAX).take(0).is_ok()
}

/// Begins an attempt at a view's first message, or with no view for the taker whose turn it is. Gives the message, and
/// outputs the attempt's number, the taker and the lane.
#[wasm_bindgen]
pub fn queue_take(handle: u32, view: u32, deadline: f64) -> u32 {
    number(changing(handle, |queue| {
        let (taker, message) = match id::<ViewId>(view).some() {
            Some(view) => (None, queue.poll(view, deadline)?),
            None => queue.next_taker().and_then(|taker| Some((Some(taker), queue.serve(taker, deadline)?)))?,
        };
        let attempts = queue.message(message).attempts;
        give_numbers([attempts.into(), number(taker).into(), number(queue.lane_of(message)).into()]);
        Some(message)
    }))
}

/// Whether some taker can be served. Outputs the next deadline, and the next that is no expiry.
#[wasm_bindgen]
pub fn queue_outlook(handle: u32) -> bool {
    reading(handle, |queue| {
        give_numbers([queue.next_deadline(true), queue.next_deadline(false)]);
        queue.next_taker().is_some()
    })
}

#[wasm_bindgen]
pub fn queue_end(handle: u32, message: u32, outcome: usize) {
    let outcome = [Outcome::Acked, Outcome::DeadLettered, Outcome::Removed].get(outcome).copied();
    changing(handle, |queue| queue.end(id(message), outcome.expect("the host names an outcome")));
}

/// A queue's first few takers may use what is kept back for draining it. More count as intake, or else one queue's
/// consumers could leave no room for another's messages.
fn opening<I: Id>(handle: u32, open: &dyn Fn(&mut Machine, &mut dyn Room) -> Fits<I>) -> u32 {
    const FEW_TAKERS: usize = 64;
    let opened = changing(handle, |queue| match queue.taker_count() {
        ..FEW_TAKERS => open(queue, &mut Upkeep),
        count => open(queue, &mut Intake(count)),
    });
    or_refusal(opened.map(Id::raw))
}

/// Opens a view for the selector in the inbox.
#[wasm_bindgen]
pub fn queue_open_view(handle: u32, sequential: u32, has_key: u32, halts: u32) -> u32 {
    let sequence = (sequential != 0).then_some(Sequence { has_key: has_key != 0, halts: halts != 0 });
    opening(handle, &|queue, room| queue.open_view(Filing::read(&take_inbox()), sequence, room))
}

/// A consumer has some slots, and a pending receive none.
#[wasm_bindgen]
pub fn queue_open_taker(handle: u32, view: u32, slots: u32, deadline: f64) -> u32 {
    let slots = Some(slots).filter(|&slots| slots > 0);
    opening(handle, &|queue, room| queue.open_taker(id(view), slots, deadline, room))
}

#[wasm_bindgen]
pub fn queue_send(handle: u32, first: u32, count: u32, sequence: f64, priority: u8, expires_at: f64, due: f64) -> u32 {
    with_values(handle, first, count, &mut |queue, values| {
        let message = Held::new(sequence as u64, priority, expires_at, due);
        queue.send(message, values, &mut Intake(queue.size())).map(Id::raw)
    })
}

/// Takes in a message from a snapshot. The queue has no views yet, so it needs no values.
#[wasm_bindgen]
pub fn queue_restore(
    handle: u32,
    sequence: f64,
    priority: u8,
    expires_at: f64,
    due: f64,
    attempts: u32,
    tried: u32,
) -> u32 {
    let message = Held::new(sequence as u64, priority, expires_at, due).restored(attempts, tried != 0);
    // With no share of its own, so that what a full queue has saved fits again.
    or_refusal(changing(handle, |queue| queue.send(message, &Loaded::default(), &mut Intake(0))).map(Id::raw))
}

#[wasm_bindgen]
pub fn queue_offer(handle: u32, first: u32, count: u32, message: u32, view: u32) -> u32 {
    with_values(handle, first, count, &mut |queue, values| {
        queue.offer(id(view), id(message), values, &mut Upkeep).map(|()| 0)
    })
}

#[wasm_bindgen]
pub fn queue_rematch(handle: u32, first: u32, count: u32, message: u32) -> u32 {
    with_values(handle, first, count, &mut |queue, values| queue.rematch(id(message), values, &mut Upkeep).map(|()| 0))
}

/// Filing only saves time, so it is the first thing to be refused.
#[wasm_bindgen]
pub fn queue_refile(handle: u32, first: u32, count: u32, message: u32) -> u32 {
    with_values(handle, first, count, &mut |queue, values| {
        queue.refile(id(message), &values.row, &mut Intake(usize::MAX)).map(|()| 0)
    })
}

#[wasm_bindgen]
pub fn queue_find_lane(handle: u32, first: u32, count: u32, view: u32) -> u32 {
    with_values(handle, first, count, &mut |queue, values| Ok(number(queue.find_lane(id(view), &values.row))))
}

/// Outputs the kind and the id of the next deadline to act on, if one has come.
#[wasm_bindgen]
pub fn queue_advance(handle: u32, now: f64) -> bool {
    let (kind, id) = match changing(handle, |queue| queue.advance(now)) {
        None => return false,
        Some(Due::Expired(message)) => (EXPIRED, message.raw()),
        Some(Due::TimedOut(message)) => (TIMED_OUT, message.raw()),
        Some(Due::Waited(taker)) => (WAITED, taker.raw()),
    };
    give_numbers([kind.into(), id.into()]);
    true
}

/// Outputs a message's state, attempts, whether it has been tried, its deadline, its lane, and the view that has that.
#[wasm_bindgen]
pub fn queue_describe(handle: u32, message: u32) {
    reading(handle, |queue| {
        let message: MessageId = id(message);
        let &Held { state, attempts, tried, deadline, .. } = queue.message(message);
        let (lane, owner) = (number(queue.lane_of(message)), number(queue.owner_of(message)));
        give_numbers([f64::from(state as u8), attempts.into(), tried.into(), deadline, lane.into(), owner.into()]);
    });
}

/// Outputs the counts, in the order of [`Counts`].
#[wasm_bindgen]
pub fn queue_counts(handle: u32) {
    let Counts { sent, waiting, delayed, in_flight, acked, dead_lettered, removed, unmatched, .. } =
        reading(handle, |queue| queue.counts());
    give_numbers(
        [sent, waiting, delayed, in_flight, acked, dead_lettered, removed, unmatched].map(|count| count as f64),
    );
}
