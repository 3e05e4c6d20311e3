// The inside of a queue: takes messages in, acts on deadlines, and hands messages to takers.
//
// Each operation changes the state in one go and then calls `changed` or `react`, which is where users'
// callbacks run. So a callback finds the queue whole, and may call any method.
import { DEAD_LETTERED } from '../../generated/constants.js';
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
  readonly view: number;
  /** `lane` is NONE for a message in no lane. */
  take(attempt: Attempt<T>, lane: number): void;
  /** Its view has run out of memory, and it must let go of that. */
  fail(error: unknown): void;
  /** Stops waiting: its time is up, or the queue is closing. */
  giveUp?(timedOut: boolean): void;
}

export class Broker<T> {
  readonly store = new Store<T>((view, error) => this.#viewFailed(view, error));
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
    const { attempts } = this.store.state.progress(message.ticket);
    const letter = { id, body, headers, timestamp, priority, expiresAt, sequence, cause, reason, attempts };
    this.store.end(message, DEAD_LETTERED);
    this.letters.add(letter);
    this.later.add(() => this.letters.offer(letter));
  }

  ownerOf(message: Held<T>): LaneOwner<T> | undefined {
    return this.laneOwners.get(this.store.state.progress(message.ticket).owner);
  }

  ackDeadline(): number {
    const { ackTimeoutMs, now } = this.settings;
    return ackTimeoutMs === Infinity ? Infinity : now() + ackTimeoutMs;
  }

  /** Starts an attempt at a view's first message. The caller must then call `changed`. */
  poll(view: number): Attempt<T> | undefined {
    this.store.rehome();
    if (this.store.catchUp.holdsAll) return undefined;
    const taken = this.store.state.poll(view, this.ackDeadline());
    return taken && new Attempt(this, this.store.at(taken.ticket), taken.attempts);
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

  /** As `changed`, after a send. A running pump will find the message, so often there is nothing to ask. */
  sent({ ttlMs = this.settings.ttlMs, delayMs }: Sending): void {
    if (ttlMs === Infinity && !delayMs) this.progressed();
    else this.changed();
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
      const { nextDeadline, keepsAlive, canServe } = this.store.state.outlook();
      if (nextDeadline !== Infinity || this.#nextDeadline !== Infinity) this.#alarm?.set(nextDeadline, keepsAlive);
      this.#nextDeadline = nextDeadline;
      if (canServe || this.store.catchUp.isBusy) this.#pump.wake();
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
    this.store.catchUp.stop();
    this.store.state.free();
    this.#checkIdle();
  }

  #serveNext(): boolean {
    this.advance();
    if (this.#stopped) return false;
    const { store } = this;
    store.rehome();
    const hasWalked = store.catchUp.step();
    const taken = store.catchUp.holdsAll ? undefined : store.state.serve(this.ackDeadline());
    if (!taken) return hasWalked;
    this.takers[taken.taker]?.take(new Attempt(this, store.at(taken.ticket), taken.attempts), taken.lane);
    return true;
  }

  #viewFailed(view: number, error: unknown): void {
    for (const taker of this.takers.filter((taker) => taker?.view === view)) taker?.fail(asChannelError(error));
    this.views.discard(view);
  }

  #checkIdle(): void {
    if (this.#idleWaiters.length === 0 || this.running > 0 || this.#pump.busy) return;
    if (!this.#stopped && this.settings.timers && this.store.state.awaitsRetry()) return;
    for (const resolve of this.#idleWaiters.splice(0)) resolve();
  }
}
