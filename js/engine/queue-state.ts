// A queue's state machine in the runner. `src/queue/machine` describes each call.
//
// It knows a message by its *ticket*, and views, takers and lanes by numbers too. A call that throws `OutOfMemory` has
// changed nothing.
import { DUE_EXPIRED, DUE_TIMED_OUT, NONE } from '../generated/constants.js';
import type { Source } from '../headers.js';
import { top } from './frame.js';
import { own } from './handle.js';
import { granted, runner, wasm } from './instances.js';
import { list } from './listing.js';
import { givenNumbers, putInbox, readWords } from './lists.js';
import { Places } from './places.js';

/** What decides a message's place. */
export interface Placing {
  readonly sequence: number;
  readonly priority: number;
  readonly expiresAt: number;
}

export interface Progress {
  /** One of the generated states. */
  state: number;
  attempts: number;
  tried: boolean;
  deadline: number;
  /** Its lane, and the view that has that; or NONE. */
  lane: number;
  owner: number;
}

/** An attempt that has just begun. */
export interface Taken {
  ticket: number;
  attempts: number;
  /** NONE for a poll, and for a message in no lane. */
  taker: number;
  lane: number;
}

/** What the host must see to next. */
export interface Outlook {
  nextDeadline: number;
  /** Whether some deadline is more than an expiry. */
  keepsAlive: boolean;
  canServe: boolean;
}

/** What makes a view a sequential consumer's. */
export interface Lanes {
  orderBy: string | undefined;
  onExhausted: 'halt' | 'dead-letter';
}

/** A deadline that has come: of a message, of an attempt at one, or of a taker's wait. */
export interface Due {
  kind: 'expired' | 'timed-out' | 'waited';
  id: number;
}

/** A message's values, written for the call that comes next. */
export type Listed = number & { readonly cells: unique symbol };

/** One of the numbers that the last call gave. */
const given = (at: number) => givenNumbers()[at] as number;

/** Likewise an id, in the form that NONE has. */
const givenId = (at: number) => given(at) | 0;

function taken(ticket: number): Taken | undefined {
  return ticket === NONE ? undefined : { ticket, attempts: given(0), taker: givenId(1), lane: givenId(2) };
}

export class QueueState {
  readonly #handle = granted(runner().queue_new());
  readonly #places = new Places();
  readonly free = own(this, this.#handle, wasm.queue_free);

  /** It may run a body's getters, and so any method of the queue. */
  list(source: Source): Listed {
    return list(this.#places, source) as Listed;
  }

  #updateColumns(): void {
    this.#places.update(runner().queue_column_changes(this.#handle));
  }

  // Messages.

  send(values: Listed, { sequence, priority, expiresAt }: Placing, due: number): number {
    return granted(wasm.queue_send(this.#handle, top.cell, values, sequence, priority, expiresAt, due));
  }

  restore({ sequence, priority, expiresAt }: Placing, due: number, attempts: number, tried: boolean): number {
    return granted(wasm.queue_restore(this.#handle, sequence, priority, expiresAt, due, attempts, Number(tried)));
  }

  restoreCounts(acked: number, deadLettered: number, removed: number): void {
    wasm.queue_restore_counts(this.#handle, acked, deadLettered, removed);
  }

  end(ticket: number, outcome: number): void {
    wasm.queue_end(this.#handle, ticket, outcome);
  }

  // Views.

  openView(filing: Uint32Array, lanes: Lanes | undefined): number {
    const [hasKey, halts] = [lanes?.orderBy !== undefined, lanes?.onExhausted === 'halt'];
    putInbox(filing);
    const view = wasm.queue_open_view(this.#handle, Number(lanes !== undefined), Number(hasKey), Number(halts));
    this.#updateColumns();
    return granted(view);
  }

  /** A view that is held gives out nothing. */
  holdView(view: number, isHeld: boolean): void {
    wasm.queue_hold_view(this.#handle, view, Number(isHeld));
  }

  /** Whether there is memory to list every message once more. */
  hasRoom(): boolean {
    return wasm.queue_has_room() !== 0;
  }

  /** If it is true, every message must be refiled. */
  wantsRefiling(view: number): boolean {
    const wants = wasm.queue_wants_refiling(this.#handle, view);
    this.#updateColumns();
    return wants !== 0;
  }

  refile(values: Listed, ticket: number): void {
    granted(wasm.queue_refile(this.#handle, top.cell, values, ticket));
  }

  refiled(isComplete: boolean): void {
    wasm.queue_refiled(this.#handle, Number(isComplete));
    this.#updateColumns();
  }

  candidates(view: number): Int32Array {
    return readWords(wasm.queue_candidates(this.#handle, view));
  }

  offer(values: Listed, ticket: number, view: number): void {
    granted(wasm.queue_offer(this.#handle, top.cell, values, ticket, view));
  }

  /** Gives the messages of its lanes, which must be rematched. */
  closeView(view: number): Int32Array {
    const homeless = readWords(wasm.queue_close_view(this.#handle, view));
    this.#updateColumns();
    return homeless;
  }

  forgetClosedViews(): void {
    wasm.queue_forget_closed_views(this.#handle);
  }

  rematch(values: Listed, ticket: number): void {
    granted(wasm.queue_rematch(this.#handle, top.cell, values, ticket));
  }

  viewDepth(view: number): number {
    return wasm.queue_view_depth(this.#handle, view);
  }

  // Takers.

  openConsumer(view: number, slots: number): number {
    return granted(wasm.queue_open_taker(this.#handle, view, slots, Infinity));
  }

  openReceiver(view: number, deadline: number): number {
    return granted(wasm.queue_open_taker(this.#handle, view, 0, deadline));
  }

  closeTaker(taker: number): void {
    wasm.queue_close_taker(this.#handle, taker);
  }

  pause(taker: number, isPaused: boolean): void {
    wasm.queue_pause(this.#handle, taker, Number(isPaused));
  }

  freeSlot(taker: number): void {
    wasm.queue_free_slot(this.#handle, taker);
  }

  // Attempts.

  /** Gives a message to the taker whose turn it is. */
  serve(deadline: number): Taken | undefined {
    return taken(wasm.queue_take(this.#handle, NONE, deadline));
  }

  poll(view: number, deadline: number): Taken | undefined {
    return taken(wasm.queue_take(this.#handle, view, deadline));
  }

  extend(ticket: number, deadline: number): void {
    wasm.queue_extend(this.#handle, ticket, deadline);
  }

  /** Gives one of the generated failures. */
  fail(ticket: number, maxAttempts: number): number {
    return wasm.queue_fail(this.#handle, ticket, maxAttempts);
  }

  retry(ticket: number, due: number): void {
    wasm.queue_retry(this.#handle, ticket, due);
  }

  release(ticket: number): void {
    wasm.queue_release(this.#handle, ticket);
  }

  revive(ticket: number): void {
    wasm.queue_revive(this.#handle, ticket);
  }

  // Lanes.

  findLane(values: Listed, view: number): number {
    return granted(wasm.queue_find_lane(this.#handle, top.cell, values, view));
  }

  finishLane(lane: number): void {
    wasm.queue_finish_lane(this.#handle, lane);
  }

  // Time.

  advance(now: number): Due | undefined {
    if (wasm.queue_advance(this.#handle, now) === 0) return undefined;
    const [kind, id] = [given(0), givenId(1)];
    return { kind: kind === DUE_EXPIRED ? 'expired' : kind === DUE_TIMED_OUT ? 'timed-out' : 'waited', id };
  }

  outlook(): Outlook {
    const canServe = wasm.queue_outlook(this.#handle) !== 0;
    return { nextDeadline: given(0), keepsAlive: given(1) !== Infinity, canServe };
  }

  awaitsRetry(): boolean {
    return wasm.queue_awaits_retry(this.#handle) !== 0;
  }

  // Reading.

  held(): Int32Array {
    return readWords(wasm.queue_held(this.#handle));
  }

  waiting(most: number): Int32Array {
    return readWords(wasm.queue_waiting(this.#handle, most));
  }

  unmatched(most: number): Int32Array {
    return readWords(wasm.queue_unmatched(this.#handle, most));
  }

  oldestUnmatched(): number {
    return wasm.queue_oldest_unmatched(this.#handle);
  }

  progress(ticket: number): Progress {
    wasm.queue_describe(this.#handle, ticket);
    const [state, attempts, deadline] = [given(0), given(1), given(3)];
    return { state, attempts, tried: given(2) === 1, deadline, lane: givenId(4), owner: givenId(5) };
  }

  counts() {
    wasm.queue_counts(this.#handle);
    const [sent, waiting, delayed, inFlight] = [given(0), given(1), given(2), given(3)];
    const [acked, deadLettered, removed, unmatched] = [given(4), given(5), given(6), given(7)];
    return { sent, waiting, delayed, inFlight, acked, deadLettered, removed, unmatched };
  }
}
