// The inside of a queue: takes messages in, acts on deadlines, and hands messages to takers.
//
// Each operation changes the state in one go and then calls `changed` or `react`, which is where users'
// callbacks run. So a callback finds the queue whole, and may call any method.
import { DEAD_LETTERED, NONE } from '../../generated/constants.js';
import { attempt, ignore } from '../callbacks.js';
import { asChannelError } from '../error.js';
import { Turns } from '../fifo.js';
import type { Sending } from '../send-options.js';
import { Alarm } from './alarm.js';
import { Attempt, type LaneOwner } from './attempt.js';
import { DeadLetters } from './dead-letters.js';
import { Held } from './held.js';
import { Pump } from './pump.js';
import type { Settings } from './settings.js';
import { Store } from './store.js';
import type { DeadLetter } from './types.js';
import { Views } from './views.js';

/** A consumer, or a pending receive. */
export interface Taker<T> {
  take(attempt: Attempt<T>): void;
  /** Stops waiting: its time is up, or the queue is closing. */
  giveUp?(timedOut: boolean): void;
}

export class Broker<T> {
  readonly store = new Store<T>();
  readonly views = new Views(this.store);
  readonly letters: DeadLetters<T>;
  /** By id. */
  readonly takers: (Taker<T> | undefined)[] = [];
  /** By view. */
  readonly laneOwners = new Map<number, LaneOwner<T>>();
  /** Users' callbacks, waiting for the current operation to end. */
  readonly later = new Turns();
  lastSequence = 0;
  /** The handlers that `idle` waits for. */
  running = 0;
  readonly #pump = new Pump(
    () => this.#serveNext(),
    () => this.#checkIdle(),
  );
  readonly #alarm: Alarm | undefined;
  #idleWaiters: (() => void)[] = [];
  #nextDeadline = Infinity;
  #changePending = false;
  #advancing = false;
  #stopped = false;

  constructor(readonly settings: Settings<T>) {
    this.letters = new DeadLetters(settings, () => this.changed());
    const ring = () => {
      this.advance();
      this.react();
    };
    this.#alarm = settings.timers ? new Alarm(settings.now, ring) : undefined;
  }

  /** Runs no callback, so that the caller can finish first. It must then call `changed`. */
  add(body: T, { headers, priority, ttlMs = this.settings.ttlMs, delayMs = 0 }: Sending): string {
    const timestamp = this.settings.now();
    const message = new Held(++this.lastSequence, body, headers, timestamp, priority, timestamp + ttlMs);
    try {
      this.store.add(message, delayMs > 0 ? timestamp + delayMs : Infinity);
    } catch (error) {
      if (this.lastSequence === message.sequence) this.lastSequence--;
      throw asChannelError(error);
    }
    this.views.sent();
    return message.id;
  }

  bury(message: Held<T>, cause: DeadLetter['cause'], reason?: string): void {
    const { id, body, headers, timestamp, priority, expiresAt, sequence } = message;
    const attempts = this.store.state.attempts(message.ticket);
    const letter = { id, body, headers, timestamp, priority, expiresAt, sequence, cause, reason, attempts };
    this.store.end(message, DEAD_LETTERED);
    this.letters.add(letter);
    this.later.add(() => this.letters.offer(letter));
  }

  ownerOf(message: Held<T>): LaneOwner<T> | undefined {
    return this.laneOwners.get(this.store.state.ownerOf(message.ticket));
  }

  ackDeadline(): number {
    const { ackTimeoutMs, now } = this.settings;
    return ackTimeoutMs === Infinity ? Infinity : now() + ackTimeoutMs;
  }

  /** Starts an attempt at a view's first message. The caller must then call `changed`. */
  poll(view: number): Attempt<T> | undefined {
    this.store.rehome();
    const ticket = this.store.state.poll(view, this.ackDeadline());
    return ticket === NONE ? undefined : new Attempt(this, this.store.at(ticket));
  }

  get nextDeadline(): number {
    return this.#nextDeadline;
  }

  /** Acts on every deadline that has come. */
  advance(): void {
    if (this.#nextDeadline === Infinity || this.#advancing) return;
    const now = this.settings.now();
    if (now < this.#nextDeadline) return;
    const { store } = this;
    this.#advancing = true;
    try {
      for (let due = store.state.advance(now); due; due = store.state.advance(now)) {
        const { kind, id } = due;
        if (kind === 'expired') this.bury(store.at(id), 'expired');
        else if (kind === 'timed-out') store.at(id).attempt?.timeOut();
        else this.takers[id]?.giveUp?.(true);
      }
    } finally {
      this.#advancing = false;
    }
    this.changed();
  }

  /** As `react`, after a change to what a snapshot holds. */
  changed(): void {
    this.#announce();
    this.react();
  }

  /** As `changed`, after the start or the ack of an attempt. Those set no deadline but an ack timeout. */
  progressed(): void {
    this.#announce();
    this.freed();
  }

  /** As `react`, after a slot has come free. A running pump will find the work, so often there is nothing to ask. */
  freed(): void {
    const isQuiet = this.#nextDeadline === Infinity && this.settings.ackTimeoutMs === Infinity && this.#pump.busy;
    if (!isQuiet) this.react();
    else if (!this.#advancing) this.later.run();
  }

  /** With no timers, whoever calls `tick` must hear of a deadline that no snapshot holds. */
  deadlineMoved(): void {
    if (!this.settings.timers) this.#announce();
  }

  #announce(): void {
    const { onChange } = this.settings;
    if (onChange && !this.#changePending) {
      this.#changePending = true;
      Promise.resolve().then(() => {
        this.#changePending = false;
        attempt(onChange, ignore, this.settings.report);
      });
    }
  }

  /** Sets in motion whatever the new state calls for. */
  react(): void {
    if (!this.#stopped) {
      if (!this.#advancing) this.store.rehome();
      const { state } = this.store;
      const next = state.nextDeadline(true);
      if (next !== Infinity || this.#nextDeadline !== Infinity) {
        this.#alarm?.set(next, state.nextDeadline(false) !== Infinity);
      }
      this.#nextDeadline = next;
      if (!this.#pump.busy && state.nextTaker() !== NONE) this.#pump.wake();
    }
    if (!this.#advancing) this.later.run();
    this.#checkIdle();
  }

  idle(): Promise<void> {
    return new Promise((resolve) => {
      this.#idleWaiters.push(resolve);
      this.#checkIdle();
    });
  }

  /** Frees the state in WebAssembly. Nothing may be in flight, and no taker left. */
  stop(): void {
    this.#stopped = true;
    this.#nextDeadline = Infinity;
    this.#alarm?.set(Infinity, false);
    this.store.state.free();
    this.#checkIdle();
  }

  #serveNext(): boolean {
    this.advance();
    if (this.#stopped) return false;
    this.store.rehome();
    const taker = this.store.state.nextTaker();
    if (taker === NONE) return false;
    const ticket = this.store.state.serve(taker, this.ackDeadline());
    this.takers[taker]?.take(new Attempt(this, this.store.at(ticket)));
    return true;
  }

  #checkIdle(): void {
    if (this.#idleWaiters.length === 0 || this.running > 0 || this.#pump.busy) return;
    if (!this.#stopped && this.settings.timers && this.store.state.awaitsRetry()) return;
    for (const resolve of this.#idleWaiters.splice(0)) resolve();
  }
}
