import { IN_FLIGHT, NONE, REMOVED } from '../../generated/constants.js';
import { checkOptions, required } from '../../options.js';
import { recipeOf, type Selector, type SelectorLike, toSelector } from '../../selector/selector.js';
import { claimName, signalOption } from '../callbacks.js';
import { privateHeaders } from '../copy-headers.js';
import { ASYNC_DISPOSE } from '../dispose.js';
import { asChannelError, ChannelError, inChannel } from '../error.js';
import { type Message, PublicMessage, selects } from '../message.js';
import { readSendOptions, type Sending, type SendOptions } from '../send-options.js';
import { closed, maybeSelector, readLimit, readReceiveOptions } from './arguments.js';
import { Broker } from './broker.js';
import { readConsumeOptions } from './consume-options.js';
import { publicLetter } from './dead-letters.js';
import { Held } from './held.js';
import { iterate } from './iterate.js';
import { finalReading, liveReading, type Reading } from './reading.js';
import { receiveLater, receiveNow } from './receive.js';
import { readSettings } from './settings.js';
import { decode, encode } from './snapshot.js';
import type { ConsumeOptions, Consumer, DeadLetter, Delivery, QueueOptions, QueueStats } from './types.js';
import { Worker } from './worker.js';

/**
 * Sends what a topic has already checked and copied. With `headers` undefined, the queue's own option applies.
 * @internal
 */
export let forward: <T>(queue: Queue<T>, body: T, sending: Sending, hasHeaders: boolean) => void;

/**
 * Point-to-point: one consumer gets each message, matching consumers take turns, and the unmatched wait.
 * It lives in memory and is lost with its process: `DurableQueue` is not.
 */
export class Queue<T = unknown> implements AsyncDisposable {
  readonly #broker: Broker<T>;
  #reading: Reading<T>;
  readonly #consumers = new Map<string, Worker<T>>();
  readonly #closingConsumers = new Set<Promise<void>>();
  #named = 0;
  #closing: Promise<void> | undefined;
  #state: 'open' | 'closing' | 'closed' = 'open';

  static {
    forward = (queue, body, sending, hasHeaders) => {
      const headers = hasHeaders
        ? privateHeaders(sending.headers)
        : readSendOptions('send', body, undefined, queue.#broker.settings.headers, privateHeaders).headers;
      queue.#send(body, { ...sending, headers });
    };
  }

  constructor(options?: QueueOptions<T>) {
    this.#broker = inChannel(() => new Broker(readSettings(options)));
    this.#reading = liveReading(this.#broker.store);
  }

  /**
   * A queue with what a snapshot holds, given as it was made or as JSON text. Messages that were in flight are back
   * in their place, that attempt spent; halted ones have fresh attempts. Kept dead letters go to `onDeadLetter`.
   */
  static restore<T>(snapshot: unknown, options?: QueueOptions<T>): Queue<T> {
    const { lastSequence, counts, messages, letters } = decode<T>(snapshot);
    const queue = new Queue<T>(options);
    const broker = queue.#broker;
    broker.lastSequence = lastSequence;
    broker.store.state.restoreCounts(counts.acked, counts.deadLettered, counts.removed);
    try {
      for (const { message, due, attempts, tried } of messages) {
        const { sequence, body, headers, timestamp, priority, expiresAt } = message;
        broker.store.restore(new Held(sequence, body, headers, timestamp, priority, expiresAt), due, attempts, tried);
      }
    } catch (error) {
      broker.stop();
      throw asChannelError(error);
    }
    for (const letter of letters) broker.letters.add(letter);
    broker.react();
    // Not at once: the callback may well use the queue, which the caller does not have yet.
    Promise.resolve().then(() => {
      for (const letter of letters) broker.letters.offer(letter);
    });
    return queue;
  }

  /** Returns the message's id. Runs no handler before it returns. */
  send(body: T, options?: SendOptions): string {
    return this.#send(body, readSendOptions('send', body, options, this.#broker.settings.headers, privateHeaders));
  }

  #send(body: T, sending: Sending): string {
    const broker = this.#open();
    const { maxMessages } = broker.settings;
    const letters = broker.letters.size;
    if (broker.store.size + letters >= maxMessages) {
      const among = letters > 0 ? `, ${letters} of them dead letters` : '';
      throw new ChannelError('full', `the queue is full: maxMessages is ${maxMessages}${among}`);
    }
    const id = broker.add(body, sending);
    broker.sent(sending);
    return id;
  }

  /** Returning acks and throwing retries, unless the handler settled the delivery itself. '' selects all. */
  consume(
    selector: SelectorLike,
    handler: (delivery: Delivery<T>) => unknown,
    options?: ConsumeOptions<T>,
  ): Consumer<T> {
    const compiled = toSelector(selector);
    required(handler, 'the handler', 'function');
    const settings = readConsumeOptions(options);
    if (this.#state !== 'open') throw closed();
    const name = claimName(this.#consumers, settings.name, () => `consumer-${++this.#named}`);
    const retire = (closing: Promise<void>) => {
      this.#consumers.delete(name);
      this.#closingConsumers.add(closing);
      closing.then(() => this.#closingConsumers.delete(closing));
    };
    const worker = inChannel(() => new Worker(this.#broker, name, compiled, handler, settings, retire));
    this.#consumers.set(name, worker);
    if (settings.signal?.aborted) worker.close();
    this.#broker.react();
    return worker.facade();
  }

  /** The next matching message, if one is waiting. The caller settles it. */
  tryReceive(selector: SelectorLike = ''): Delivery<T> | undefined {
    return this.#state === 'open' ? receiveNow(this.#broker, selector) : undefined;
  }

  /** Waits for a matching message, which the caller settles. Undefined on timeout or close; rejects on abort. */
  async receive(
    selector: SelectorLike = '',
    options?: { timeoutMs?: number | undefined; signal?: AbortSignal | undefined },
  ): Promise<Delivery<T> | undefined> {
    const { timeoutMs, signal } = readReceiveOptions(options);
    return this.#state === 'open' ? receiveLater(this.#broker, selector, timeoutMs, signal).delivery : undefined;
  }

  /** Never fetches ahead. The caller settles each delivery; leaving the loop retries the last, if it is unsettled. */
  messages(
    selector: SelectorLike = '',
    options?: { signal?: AbortSignal | undefined },
  ): AsyncIterableIterator<Delivery<T>> {
    const compiled = toSelector(selector);
    const signal = signalOption(checkOptions(options, 'messages', ['signal']).signal);
    return iterate(
      () => (this.#state === 'open' ? receiveLater(this.#broker, compiled, Infinity, signal) : undefined),
      signal,
    );
  }

  /** Waiting messages, in delivery order, without taking them. */
  browse(selector?: SelectorLike, options?: { limit?: number | undefined }): Message<T>[] {
    const compiled = maybeSelector(selector);
    const limit = readLimit('browse', options);
    // Lanes change the order.
    this.#broker.store.catchUp.finishFor(undefined);
    const reading = this.#read();
    const found: Message<T>[] = [];
    // In growing steps, so that a small limit does not cost a list of the whole backlog.
    for (let seen = 0, most = limit; found.length < limit; seen = most, most *= 8) {
      const waiting = reading.waiting(false, most);
      for (let at = seen; at < waiting.length && found.length < limit; at++) {
        const message = waiting[at] as (typeof waiting)[number];
        if (!compiled || selects(compiled, message)) found.push(new PublicMessage(message));
      }
      if (waiting.length < most) break;
    }
    return found;
  }

  /** Waiting messages that no current consumer selects. */
  unmatched(options?: { limit?: number | undefined }): Message<T>[] {
    const limit = readLimit('unmatched', options);
    this.#broker.store.catchUp.finish();
    return this.#read()
      .waiting(true, limit)
      .map((message) => new PublicMessage(message));
  }

  /** Deletes waiting and delayed messages; returns how many. */
  remove(selector: SelectorLike): number {
    const compiled = toSelector(selector);
    const broker = this.#open();
    broker.advance();
    const { store } = broker;
    const matching = store.candidates(recipeOf(compiled)).filter((message) => selects(compiled, message));
    const doomed = matching.filter(
      (message) => message.ticket !== NONE && store.state.progress(message.ticket).state !== IN_FLIGHT,
    );
    for (const message of doomed) {
      broker.ownerOf(message)?.forgetHalt(message);
      store.end(message, REMOVED);
    }
    if (doomed.length > 0) broker.changed();
    return doomed.length;
  }

  /** The dead letters that it keeps, oldest first. */
  deadLetters(selector?: SelectorLike, options?: { limit?: number | undefined }): DeadLetter<T>[] {
    // As a callback of `map`, it is passed an index.
    const limit = readLimit('deadLetters', typeof options === 'number' ? undefined : options);
    this.#broker.advance();
    return this.#broker.letters.matching(maybeSelector(selector), limit).map(publicLetter);
  }

  /** Sends kept dead letters again, as new messages; returns how many. */
  redrive(selector?: SelectorLike): number {
    return this.#dropLetters(selector, true);
  }

  /** Forgets kept dead letters; returns how many. */
  clearDeadLetters(selector?: SelectorLike): number {
    return this.#dropLetters(selector, false);
  }

  #dropLetters(selector: SelectorLike | undefined, resend: boolean): number {
    const broker = this.#open();
    broker.advance();
    let count = 0;
    try {
      for (const letter of broker.letters.matching(maybeSelector(selector))) {
        if (!broker.letters.has(letter)) continue;
        if (resend) broker.add(letter.body, { headers: privateHeaders(letter.headers), priority: letter.priority });
        broker.letters.delete(letter);
        count++;
      }
    } finally {
      if (count > 0) broker.changed();
    }
    return count;
  }

  /** The current consumers' selectors by name, ready for `check`. */
  selectors(): Record<string, Selector> {
    return Object.fromEntries(Array.from(this.#consumers, ([name, { selector }]) => [name, selector]));
  }

  stats(): QueueStats {
    this.#broker.store.catchUp.finish();
    const reading = this.#read();
    const oldest = reading.oldestUnmatched();
    return {
      ...reading.counts(),
      oldestUnmatchedAgeMs: oldest && Math.max(this.#broker.settings.now() - oldest.timestamp, 0),
      consumers: Array.from(this.#consumers.values(), (worker) => worker.stats()),
    };
  }

  /**
   * Resolves when no handler is running and none is about to. It waits out retry delays, unless `timers` is false;
   * it does not wait for halted lanes, paused consumers, first delays or received deliveries.
   */
  idle(): Promise<void> {
    this.#broker.advance();
    return this.#broker.idle();
  }

  /** When `tick` next has something to do. It is rounded up, since an alarm drops fractions. */
  nextDeadline(): number | undefined {
    const { nextDeadline } = this.#broker;
    return nextDeadline === Infinity ? undefined : Math.ceil(nextDeadline);
  }

  /** Acts on the deadlines that have come. Needed only with `timers: false`. */
  tick(): void {
    this.#broker.advance();
  }

  /** Messages, dead letters and counts; no consumers. Survives JSON and structuredClone whenever the bodies do. */
  snapshot(): unknown {
    const reading = this.#read();
    const { lastSequence, letters } = this.#broker;
    return encode({ lastSequence, counts: reading.counts(), messages: reading.saved(), letters: letters.matching() });
  }

  /**
   * Closes the consumers and releases unsettled received deliveries. `send` works until it resolves, and the
   * methods that only read work afterwards too.
   */
  close(): Promise<void> {
    if (this.#state === 'open') {
      this.#state = 'closing';
      this.#closing = Promise.resolve()
        .then(() => Promise.all(this.#closingConsumers))
        .then(() => this.#finish());
      for (const taker of [...this.#broker.takers]) taker?.giveUp?.(false);
      // Youngest first, so that no lane is handed to a consumer that is about to close too.
      for (const worker of [...this.#consumers.values()].reverse()) worker.close();
    }
    return this.#closing as Promise<void>;
  }

  #finish(): void {
    for (const message of this.#broker.store.all()) message.attempt?.release();
    this.#broker.advance();
    this.#reading = finalReading(this.#reading);
    this.#state = 'closed';
    this.#broker.stop();
  }

  [ASYNC_DISPOSE](): Promise<void> {
    return this.close();
  }

  #open(): Broker<T> {
    if (this.#state === 'closed') throw closed();
    return this.#broker;
  }

  #read(): Reading<T> {
    this.#broker.advance();
    return this.#reading;
  }
}
