// This process's share of a consumer: it runs the handler, as often at once as it has slots.
import { attempt, notify, onAbort } from '../../channels/callbacks.js';
import { ASYNC_DISPOSE } from '../../channels/dispose.js';
import type { ChannelError } from '../../channels/error.js';
import type { Envelope } from '../../channels/message.js';
import type { ConsumerSettings } from '../../channels/queue/consume-options.js';
import type { Selector } from '../../selector/selector.js';
import type { Steps } from '../backend.js';
import type { Want } from '../model/claims.js';
import { dismiss, enrol } from '../model/consumers.js';
import { countOf, type QueueHead, type StoredConsumer } from '../model/head.js';
import type { Kept } from '../model/ledger.js';
import { type LockedQueue, takerId } from '../model/locked-queue.js';
import { COUNT, LIST } from '../model/standing.js';
import { randomId } from '../random-id.js';
import { Attempt } from './attempt.js';
import { listHalts, takeUntold, unhalt } from './halts.js';
import type { Host, Taker } from './host.js';
import type { DurableConsumer, DurableDelivery } from './types.js';

function unusedName(head: QueueHead, preferred = ''): string {
  let name = preferred;
  while (name === '' || head.consumers.some((other) => other.name === name)) name = `consumer-${++head.named}`;
  return name;
}

export class Worker<T> implements Taker {
  readonly waits = true;
  readonly isCall = false;
  deadline = Infinity;
  running = 0;
  #id = '';
  #name = '';
  /** Those that were free when this turn began, whose endings it therefore stores. */
  #slots = 0;
  #isPaused = false;
  #closed: Promise<void> | undefined;
  #drained: (() => void) | undefined;
  #stopListening: (() => void) | undefined;

  constructor(
    private readonly host: Host<T>,
    private selector: Selector,
    private readonly handler: (delivery: DurableDelivery<T>) => unknown,
    private readonly settings: ConsumerSettings<T>,
  ) {}

  /** Stores its consumer. It starts once that is committed. */
  *start(queue: LockedQueue): Steps {
    yield* this.#enrol(queue);
    queue.books.afterCommit(() => {
      const { signal } = this.settings;
      const close = () => void this.close().catch((error) => this.host.settings.report(error));
      this.host.takers.add(this);
      this.host.request();
      this.#stopListening = onAbort(signal, close);
      if (signal?.aborted) close();
    });
  }

  *#enrol(queue: LockedQueue): Steps {
    const { head } = queue;
    const { name: given, lanes } = this.settings;
    // A name that was made up gives way to one that is asked for.
    const namesake = head.consumers.find(({ name, lapsesAt }) => name === (given ?? '') && lapsesAt !== undefined);
    if (namesake) namesake.name = unusedName(head);
    const name = given ?? unusedName(head, this.#name);
    const lapsesAt = given === undefined ? queue.now + this.host.settings.leaseMs : undefined;
    const { id } = yield* enrol(queue, { id: randomId(), name, lanes, lapsesAt }, this.selector);
    [this.#id, this.#name] = [id, name];
    this.#renewed(queue);
  }

  #renewed({ books }: LockedQueue): void {
    const { now, leaseMs } = this.host.settings;
    books.afterCommit(() => {
      if (this.settings.name === undefined) this.deadline = now() + leaseMs / 3;
    });
  }

  /** By id, since one that has been removed and made again under its name is another. */
  #stored({ consumers }: QueueHead): StoredConsumer | undefined {
    return consumers.find(({ id }) => id === this.#id);
  }

  *renew(queue: LockedQueue): Steps {
    const { now, leaseMs } = this.host.settings;
    this.#slots = this.settings.concurrency - this.running;
    if (this.settings.name !== undefined || this.#closed) return;
    const stored = this.#stored(queue.head);
    if (!stored) return yield* this.#enrol(queue);
    if (now() < this.deadline && queue.now < (stored.lapsesAt ?? Infinity)) return;
    if (stored.lapsesAt !== undefined) stored.lapsesAt = queue.now + leaseMs;
    this.#renewed(queue);
  }

  *want(queue: LockedQueue): Steps<Want | undefined> {
    const stored = this.#stored(queue.head);
    if (!stored) {
      if (this.settings.name !== undefined) queue.books.afterCommit(() => this.#retire());
      return undefined;
    }
    this.selector = queue.selectors.get(stored.selector);
    this.#name = stored.name ?? this.#name;
    const { onHalt } = this.settings;
    for (const halt of onHalt ? yield* takeUntold<T>(queue, stored) : [])
      queue.books.afterCommit(() => notify(() => onHalt?.(halt)));
    const isTaking = this.#isTaking && stored.since <= queue.head.routed;
    return isTaking ? { slots: this.#slots, from: takerId(stored), consumer: stored.id } : undefined;
  }

  *conclude(): Steps {}

  get #isTaking(): boolean {
    return !this.#isPaused && !this.#closed;
  }

  take(kept: Kept, envelope: Envelope<unknown>): boolean {
    if (!this.#isTaking) return false;
    this.running++;
    const started = new Attempt(this.host, kept, envelope as Envelope<T>, () => {
      if (--this.running === 0) this.#drained?.();
    });
    const { handler } = this;
    attempt(
      () => handler(started.delivery),
      () => started.finish({ kind: 'ack' }),
      (error) => {
        this.host.settings.report(error, started.delivery);
        started.finish(started.failure(error));
      },
    );
    return true;
  }

  failed({ code }: ChannelError): void {
    if (code === 'closed' || code === 'version') this.#retire();
  }

  mayAct(head: QueueHead): boolean {
    const stored = this.#stored(head);
    if (!stored || (this.settings.onHalt && countOf(head, LIST.untold(stored.id)) > 0)) return true;
    return this.#isTaking && this.running < this.settings.concurrency && countOf(head, LIST.ready(takerId(stored))) > 0;
  }

  awaitsRetry(head: QueueHead): boolean {
    const stored = this.#stored(head);
    return this.#isTaking && stored !== undefined && countOf(head, COUNT.retrying(takerId(stored))) > 0;
  }

  /** Its consumer is gone, so there is nothing to store. */
  #retire(): void {
    this.#closed ??= this.#drain()
      .then(() => void this.host.takers.delete(this))
      .finally(() => this.host.request());
  }

  async #drain(): Promise<void> {
    this.#stopListening?.();
    this.deadline = Infinity;
    if (this.running > 0) await new Promise<void>((resolve) => (this.#drained = resolve));
  }

  close(): Promise<void> {
    const { host } = this;
    const leave = (queue: LockedQueue) =>
      dismiss(queue, ({ id, lapsesAt }) => id === this.#id && lapsesAt !== undefined);
    this.#closed ??= this.#drain().then(async () => {
      host.takers.delete(this);
      await host.submit({ run: leave });
    });
    return this.#closed;
  }

  /** What the user gets. */
  facade(): DurableConsumer<T> {
    const [worker, { host }] = [this, this];
    const stored = (queue: LockedQueue) => this.#stored(queue.head);
    const pause = (isPaused: boolean) => {
      this.#isPaused = isPaused;
      host.request();
    };
    return {
      get name() {
        return worker.#name;
      },
      get selector() {
        return worker.selector;
      },
      pause: () => pause(true),
      resume: () => pause(false),
      halted: () => listHalts(host, stored),
      retryHalted: (lane) => host.whenCurrent((queue) => unhalt(queue, stored(queue), lane, 'retry')),
      skipHalted: (lane) => host.whenCurrent((queue) => unhalt(queue, stored(queue), lane, 'skip')),
      close: () => this.close(),
      [ASYNC_DISPOSE]: () => this.close(),
    };
  }
}
