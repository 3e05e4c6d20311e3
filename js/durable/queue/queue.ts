import { signalOption } from '../../channels/callbacks.js';
import { ASYNC_DISPOSE } from '../../channels/dispose.js';
import { type Message, messageId } from '../../channels/message.js';
import { closed, maybeSelector, readLimit, readReceiveOptions } from '../../channels/queue/arguments.js';
import { readConsumeOptions } from '../../channels/queue/consume-options.js';
import { iterate } from '../../channels/queue/iterate.js';
import type { ConsumeOptions, DeadLetter, QueueStats } from '../../channels/queue/types.js';
import { checkOptions, required } from '../../options.js';
import { type Selector, type SelectorLike, toSelector } from '../../selector/selector.js';
import { describe, isRecord } from '../../values.js';
import { dismiss } from '../model/consumers.js';
import { letterOf, messageOf, type Parcel, pack } from '../model/contents.js';
import { findNextDue } from '../model/deadlines.js';
import { type Address, newQueueHead } from '../model/head.js';
import { send } from '../model/intake.js';
import { LIST } from '../model/standing.js';
import { statsOf } from '../model/stats.js';
import { channelName, storableName } from '../names.js';
import { openChannel } from '../open.js';
import type { DurableSendOptions } from '../send-options.js';
import { Hub, hubOf, type Store } from '../store.js';
import { Receiver } from './receiver.js';
import { Runner } from './runner.js';
import { browse, collect, dropLetters, remove } from './searches.js';
import { type QueueSettings, readQueueSettings } from './settings.js';
import type { DurableConsumer, DurableDelivery, DurableQueueOptions } from './types.js';
import { Worker } from './worker.js';

/** One transaction holds them all. */
const LARGEST_BATCH = 100_000;

function checkBatchSize(count: number): void {
  if (count > LARGEST_BATCH) throw new RangeError(`sendBatch takes at most ${LARGEST_BATCH} messages`);
}

/**
 * For a subscription, whose channel its topic has made.
 * @internal
 */
export let queueOn: <T>(
  hub: Hub,
  address: Address,
  settings: QueueSettings<T>,
  onClosed: () => void,
) => DurableQueue<T>;

/**
 * `Queue`'s model and guarantees, kept in a store that any number of processes or tabs may share. A promise resolves
 * only once its change is stored. Bodies are JSON values or bytes; in IndexedDB, whatever it can clone.
 */
export class DurableQueue<T = unknown> implements AsyncDisposable {
  readonly #hub: Hub;
  readonly #runner: Runner<T>;
  #closing: Promise<void> | undefined;
  #isClosed = false;
  #onClosed: (() => void) | undefined;

  static {
    queueOn = (hub, address, settings, onClosed) => {
      const queue = new DurableQueue(hub, address, settings);
      queue.#onClosed = onClosed;
      return queue;
    };
  }

  private constructor(hub: Hub, address: Address, settings: QueueSettings<T>) {
    if (!(hub instanceof Hub)) throw new TypeError('write `await DurableQueue.open(store, name)`');
    this.#hub = hub;
    this.#runner = new Runner(hub, address, settings);
    if (settings.onDeadLetter) this.#runner.request();
  }

  /** Makes the tables and the queue if they are missing. */
  static async open<T>(store: Store, name: string, options?: DurableQueueOptions<T>): Promise<DurableQueue<T>> {
    const [hub, settings] = [hubOf(store), readQueueSettings('DurableQueue', options)];
    const address = await openChannel(hub, channelName('queue', storableName(name, 'the name')), newQueueHead());
    return new DurableQueue(hub, address, settings);
  }

  /**
   * Gives the message's id. A send that rejects may yet have been stored, as when the connection drops: a `dedupeKey`
   * makes it safe to repeat.
   */
  async send(body: T, options?: DurableSendOptions): Promise<string> {
    return (
      await this.#send([pack('send', this.#hub.backend, body, options, this.#runner.settings.headers)])
    )[0] as string;
  }

  /** All or none. */
  async sendBatch(messages: Iterable<{ body: T } & DurableSendOptions>): Promise<string[]> {
    if (typeof messages !== 'object' || messages === null || !(Symbol.iterator in messages)) {
      throw new TypeError(`sendBatch takes a list of messages, not ${describe(messages)}`);
    }
    if (Array.isArray(messages)) checkBatchSize(messages.length);
    const parcels: Parcel[] = [];
    for (const message of messages) {
      if (!isRecord(message) || !('body' in message)) {
        throw new TypeError(`each message of sendBatch must be an object with a \`body\`, not ${describe(message)}`);
      }
      checkBatchSize(parcels.length + 1);
      const { body, ...options } = message;
      parcels.push(pack('sendBatch', this.#hub.backend, body as T, options, this.#runner.settings.headers));
    }
    return this.#send(parcels);
  }

  async #send(parcels: Parcel[]): Promise<string[]> {
    const { limits, dedupeMs } = this.#open().settings;
    const sequences = await this.#runner.submit({
      parcels,
      run: (queue) => send(queue, parcels, queue.head.limits ?? limits, dedupeMs),
    });
    return sequences.map(messageId);
  }

  /**
   * Workers that give one `name` are one consumer: they share its messages, lanes and halts, which outlive `close` until
   * `removeConsumer`. The latest call under a name sets its selector and ordering, and older workers follow.
   */
  async consume(
    selector: SelectorLike,
    handler: (delivery: DurableDelivery<T>) => unknown,
    options?: ConsumeOptions<T>,
  ): Promise<DurableConsumer<T>> {
    const [compiled, settings] = [toSelector(selector), readConsumeOptions(options)];
    required(handler, 'the handler', 'function');
    if (settings.name !== undefined) storableName(settings.name, 'name');
    else if (settings.lanes)
      throw new TypeError('a sequential consumer needs a `name`, under which its lanes are stored');
    if (settings.lanes?.orderBy) storableName(settings.lanes.orderBy, 'orderBy');
    if (this.#closing) throw closed();
    const worker = new Worker(this.#runner, compiled, handler, settings);
    await this.#runner.submit({ run: (queue) => worker.start(queue) });
    return worker.facade();
  }

  /** Its workers stop, and its messages go back to the queue, halted ones with fresh attempts. */
  async removeConsumer(name: string): Promise<boolean> {
    required(name, 'the name', 'string');
    const wasThere = await this.#open().submit({
      run: (queue) => dismiss(queue, (consumer) => consumer.name === name),
    });
    await this.#runner.whenCurrent(function* () {});
    return wasThere;
  }

  /** The next matching message, if one is waiting. The caller settles it. */
  tryReceive(selector: SelectorLike = ''): Promise<DurableDelivery<T> | undefined> {
    return this.receive(selector, { timeoutMs: 0 });
  }

  /** Waits for a matching message, which the caller settles. Undefined on timeout or close; rejects on abort. */
  async receive(
    selector: SelectorLike = '',
    options?: { timeoutMs?: number | undefined; signal?: AbortSignal | undefined },
  ): Promise<DurableDelivery<T> | undefined> {
    const [compiled, waiting] = [toSelector(selector), readReceiveOptions(options)];
    return this.#closing ? undefined : new Receiver(this.#runner, compiled, waiting).delivery;
  }

  /** Never fetches ahead. The caller settles each delivery; leaving the loop retries the last, if it is unsettled. */
  messages(
    selector: SelectorLike = '',
    options?: { signal?: AbortSignal | undefined },
  ): AsyncIterableIterator<DurableDelivery<T>> {
    const compiled = toSelector(selector);
    const signal = signalOption(checkOptions(options, 'messages', ['signal']).signal);
    const receive = () => {
      const receiver = new Receiver(this.#runner, compiled, { timeoutMs: Infinity, signal, isPatient: true });
      return { delivery: receiver.delivery, cancel: () => void receiver.close() };
    };
    return iterate(() => (this.#closing ? undefined : receive()), signal);
  }

  /** Waiting messages, in delivery order, without taking them. */
  async browse(selector?: SelectorLike, options?: { limit?: number | undefined }): Promise<Message<T>[]> {
    return browse(this.#runner, maybeSelector(selector), readLimit('browse', options));
  }

  /** Waiting messages that no stored consumer selects. */
  async unmatched(options?: { limit?: number | undefined }): Promise<Message<T>[]> {
    const search = () => ({ list: LIST.unmatched, withBodies: true });
    return collect(
      this.#runner,
      search,
      ({ bodies }, kept) => messageOf<T>(kept, bodies),
      readLimit('unmatched', options),
    );
  }

  /** Deletes waiting and delayed messages; gives how many. */
  async remove(selector: SelectorLike): Promise<number> {
    return remove(this.#open(), toSelector(selector));
  }

  /** The dead letters that it keeps, oldest first. */
  async deadLetters(selector?: SelectorLike, options?: { limit?: number | undefined }): Promise<DeadLetter<T>[]> {
    const search = { list: LIST.dead, selector: maybeSelector(selector), withBodies: true };
    return collect(
      this.#runner,
      () => search,
      ({ bodies }, kept) => letterOf<T>(kept, bodies),
      readLimit('deadLetters', options),
    );
  }

  /** Sends kept dead letters again, as new messages; gives how many. */
  async redrive(selector?: SelectorLike): Promise<number> {
    return dropLetters(this.#open(), maybeSelector(selector), this.#runner.settings.limits);
  }

  /** Forgets kept dead letters; gives how many. */
  async clearDeadLetters(selector?: SelectorLike): Promise<number> {
    return dropLetters(this.#open(), maybeSelector(selector));
  }

  /** The stored consumers' selectors by name, ready for `check`. */
  selectors(): Promise<Record<string, Selector>> {
    return this.#runner.submit({
      *run({ head, selectors }) {
        return Object.fromEntries(
          head.consumers.flatMap(({ name, selector }) => (name === undefined ? [] : [[name, selectors.get(selector)]])),
        );
      },
    });
  }

  /** Of all its workers. */
  stats(): Promise<QueueStats> {
    return this.#runner.whenCurrent(statsOf);
  }

  /** As on `Queue`, for the handlers that were given to this object. It does not wait for other workers. */
  idle(): Promise<void> {
    return this.#runner.idle();
  }

  /** When `tick` next has something to do. */
  nextDeadline(): Promise<number | undefined> {
    const runner = this.#runner;
    return runner.submit({
      *run(queue) {
        yield* findNextDue(queue);
        const time = Math.min(queue.head.nextDue ?? Infinity, runner.ownDeadline);
        return time < Infinity ? Math.ceil(Math.max(time, 0)) : undefined;
      },
    });
  }

  /** Acts on the deadlines that have come, and renews its leases. In a Durable Object, it is the store's `tick`. */
  async tick(): Promise<void> {
    await this.#runner.whenCurrent(function* () {});
    // The store's own goes by the real time.
    if (!this.#runner.settings.clock) await this.#hub.tick?.();
  }

  /**
   * Closes its consumers and releases unsettled received deliveries. `send` works until it resolves, and the methods
   * that only read work afterwards too. The database stays open.
   */
  close(): Promise<void> {
    this.#closing ??= this.#runner.close().finally(() => {
      this.#isClosed = true;
      this.#onClosed?.();
    });
    return this.#closing;
  }

  [ASYNC_DISPOSE](): Promise<void> {
    return this.close();
  }

  #open(): Runner<T> {
    if (this.#isClosed) throw closed();
    return this.#runner;
  }
}
