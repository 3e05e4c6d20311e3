// One attempt at a message, and the ways in which it can end.
import { ACKED, FAILURE_EXHAUSTED, FAILURE_HALTED } from '../../generated/constants.js';
import { checkOptions, durationOption, optional } from '../../options.js';
import type { Turns } from '../fifo.js';
import { PublicMessage } from '../message.js';
import type { Held } from './held.js';
import { retryDelay, type Settings } from './settings.js';
import type { Store } from './store.js';
import type { DeadLetter, Delivery } from './types.js';

/** A sequential consumer, as the messages in its lanes know it. */
export interface LaneOwner<T> {
  halt(message: Held<T>, error: unknown): void;
  forgetHalt(message: Held<T>): void;
}

/** What an attempt needs of its queue. `broker.ts` describes each. */
interface Broker<T> {
  readonly store: Store<T>;
  readonly settings: Settings<T>;
  readonly later: Turns;
  ackDeadline(): number;
  ownerOf(message: Held<T>): LaneOwner<T> | undefined;
  bury(message: Held<T>, cause: DeadLetter['cause'], reason?: string): void;
  advance(): void;
  changed(): void;
  progressed(): void;
  react(): void;
}

export type Ending = 'acked' | 'released' | 'failed' | 'timed-out';

/** Told once, when an attempt ends. */
export interface Watcher {
  attemptEnded(ending: Ending): void;
}

export class Attempt<T> {
  readonly delivery: Delivery<T>;
  watcher: Watcher | undefined = undefined;
  #controller: AbortController | undefined;
  #timeout: Error | undefined;

  constructor(
    readonly broker: Broker<T>,
    readonly message: Held<T>,
    readonly number: number,
  ) {
    this.delivery = new PublicDelivery(this);
    message.attempt = this;
  }

  get timedOut(): boolean {
    return this.#timeout !== undefined;
  }

  /** Made on first use: most attempts never need one, and Workers forbid it at global scope. */
  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      if (this.#timeout) this.#controller.abort(this.#timeout);
    }
    return this.#controller.signal;
  }

  ack(): boolean {
    return this.#settle('acked', countAsAcked);
  }

  release(): boolean {
    return this.#settle('released', () => this.broker.store.state.release(this.message.ticket));
  }

  reject(reason: string | undefined): boolean {
    return this.#settle('failed', () => this.broker.bury(this.message, 'rejected', reason));
  }

  fail(error: unknown, delayMs?: number): boolean {
    return this.#settle('failed', () => this.#spend(error, delayMs));
  }

  extend(): boolean {
    if (!this.#isOpen()) return false;
    this.broker.store.state.extend(this.message.ticket, this.broker.ackDeadline());
    this.broker.react();
    return true;
  }

  timeOut(): void {
    const error = timeoutError(this.broker.settings.ackTimeoutMs);
    this.#timeout = error;
    this.broker.later.add(() => this.#controller?.abort(error));
    this.#end('timed-out');
    this.#spend(error);
  }

  /** Its deadline counts even if no timer has rung yet. */
  #isOpen(): boolean {
    if (this.message.attempt === this) this.broker.advance();
    return this.message.attempt === this;
  }

  #settle(ending: Ending, apply: (attempt: Attempt<T>) => void): boolean {
    if (!this.#isOpen()) return false;
    this.#end(ending);
    apply(this);
    if (ending === 'acked') this.broker.progressed();
    else this.broker.changed();
    return true;
  }

  #end(ending: Ending): void {
    this.message.attempt = undefined;
    this.watcher?.attemptEnded(ending);
  }

  #spend(error: unknown, delayMs?: number): void {
    const { broker, message } = this;
    const failure = broker.store.state.fail(message.ticket, broker.settings.maxAttempts);
    if (failure === FAILURE_HALTED) {
      broker.ownerOf(message)?.halt(message, error);
    } else if (failure === FAILURE_EXHAUSTED) {
      broker.bury(message, 'max-attempts', reasonOf(error));
    } else {
      const delay = delayMs ?? this.#retryDelay();
      broker.store.state.retry(message.ticket, delay > 0 ? broker.settings.now() + delay : Infinity);
    }
  }

  #retryDelay(): number {
    const { settings, later } = this.broker;
    return retryDelay(settings, this.number, (error) => later.add(() => settings.report(error, this.delivery)));
  }
}

export function timeoutError(ackTimeoutMs: number): Error {
  return Object.assign(new Error(`the attempt was not settled within ${ackTimeoutMs} ms`), { name: 'TimeoutError' });
}

/** Lets each of a delivery's getters be replaced on one delivery, as a test's spy or a wrapper does with a method. */
export function makeReplaceable(prototype: object): void {
  for (const name of ['ack', 'retry', 'release', 'deadLetter', 'extend']) {
    Object.defineProperty(prototype, name, {
      set(value) {
        Object.defineProperty(this, name, { value, writable: true, configurable: true, enumerable: true });
      },
    });
  }
}

function countAsAcked<T>({ broker, message }: Attempt<T>): void {
  broker.store.end(message, ACKED);
}

/** A thrown value as text, which a snapshot can hold. */
export function reasonOf(error: unknown): string | undefined {
  try {
    const text = typeof error === 'object' && error !== null && 'message' in error ? error.message : error;
    return text === undefined ? undefined : String(text);
  } catch {
    return undefined;
  }
}

class PublicDelivery<T> extends PublicMessage<T> implements Delivery<T> {
  readonly attempts: number;
  readonly #attempt: Attempt<T>;

  constructor(attempt: Attempt<T>) {
    super(attempt.message, attempt.message.giveHeaders());
    this.attempts = attempt.number;
    this.#attempt = attempt;
  }

  get signal(): AbortSignal {
    return this.#attempt.signal;
  }

  // Getters, so that `const { ack } = delivery` works, and a delivery costs no closure that is not asked for.

  get ack(): Delivery['ack'] {
    return () => this.#attempt.ack();
  }

  get retry(): Delivery['retry'] {
    return (options) => {
      const { delayMs } = checkOptions(options, 'retry', ['delayMs']);
      return this.#attempt.fail(undefined, durationOption(delayMs, 'delayMs', 'finite'));
    };
  }

  get release(): Delivery['release'] {
    return () => this.#attempt.release();
  }

  get deadLetter(): Delivery['deadLetter'] {
    return (reason) => this.#attempt.reject(optional(reason, 'the reason', 'string'));
  }

  get extend(): Delivery['extend'] {
    return () => this.#attempt.extend();
  }

  static {
    makeReplaceable(PublicDelivery.prototype);
  }
}
