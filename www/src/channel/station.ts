// One consumer, with a handler that takes a moment and can be made to fail.
import type { Consumer, Delivery, Message, SelectorLike } from 'message-selector';
import { type Headers, writeJson } from '../messages/sample';
import type { Mailbox } from './mailbox';
import { consumerOptions, type Ordering, QUEUE_OPTIONS } from './options';
import type { Chip, LanePicture, StationPicture } from './picture';

const WORK_MS = 650;
const { maxAttempts, retryDelayMs } = QUEUE_OPTIONS;

export function laneKey({ sequential, orderBy }: Ordering, headers: Headers): string {
  const value = sequential && orderBy && Object.hasOwn(headers, orderBy) ? headers[orderBy] : null;
  return value === null ? '' : writeJson(value);
}

interface Attempt {
  delivery: Delivery;
  /** When it is due again, once it has failed. */
  retryAt?: number;
}

export class Station {
  #consumer: Consumer | undefined;
  #ordering: Ordering = { sequential: false, orderBy: '' };
  readonly #failingLanes = new Set<string>();
  readonly #attempts = new Map<string, Attempt>();
  #done = 0;
  #failedAttempts = 0;

  /** How many of its earlier consumers still have handlers running. */
  #closing = 0;
  #isAside = false;

  constructor(
    readonly mailbox: Mailbox,
    private readonly onTake?: (id: string) => void,
  ) {}

  open(selector: SelectorLike, { sequential, orderBy }: Ordering): void {
    this.close();
    if (orderBy !== this.#ordering.orderBy) this.#failingLanes.clear();
    this.#ordering = { sequential, orderBy };
    const handler = (delivery: Delivery) => this.#handle(delivery);
    this.#consumer = this.mailbox.queue.consume(selector, handler, consumerOptions(this.#ordering));
    this.#pauseOrResume();
  }

  isOpenAs({ sequential, orderBy }: Ordering): boolean {
    return (
      this.#consumer !== undefined && sequential === this.#ordering.sequential && orderBy === this.#ordering.orderBy
    );
  }

  close(): void {
    if (!this.#consumer) return;
    this.#closing++;
    this.#consumer.close().then(() => {
      this.#closing--;
      this.#pauseOrResume();
    });
    this.#consumer = undefined;
  }

  /** Stops it and its own mailbox, or starts them again. Unlike closing, this lifts no halt. */
  setAside(isAside: boolean): void {
    this.#isAside = isAside;
    this.mailbox.setAside(isAside);
    this.#pauseOrResume();
  }

  /** A new consumer waits for the old one's handlers, or together they would run more than the limit. */
  #pauseOrResume(): void {
    if (this.#isAside || this.#closing > 0) this.#consumer?.pause();
    else this.#consumer?.resume();
  }

  get isSequential(): boolean {
    return this.#ordering.sequential;
  }

  selects(message: Message): boolean {
    return this.#consumer?.selector.matches(message) ?? false;
  }

  async #handle(delivery: Delivery): Promise<void> {
    this.onTake?.(delivery.id);
    this.#attempts.set(delivery.id, { delivery });
    await new Promise((resolve) => setTimeout(resolve, WORK_MS));
    this.#attempts.delete(delivery.id);
    if (!this.#failingLanes.has(this.#laneOf(delivery))) {
      this.#done++;
      this.mailbox.forget(delivery.id);
      return;
    }
    this.#failedAttempts++;
    // A message that awaits a retry is in none of the queue's listings.
    if (delivery.attempts < maxAttempts)
      this.#attempts.set(delivery.id, { delivery, retryAt: this.mailbox.now + retryDelayMs });
    throw new Error('the consumer was made to fail');
  }

  #laneOf({ headers }: Message): string {
    return laneKey(this.#ordering, headers);
  }

  setFailing(key: string, isFailing: boolean): void {
    if (isFailing) this.#failingLanes.add(key);
    else this.#failingLanes.delete(key);
  }

  unhalt(key: string, how: 'retryHalted' | 'skipHalted'): void {
    const halt = this.#consumer?.halted().find(({ message }) => this.#laneOf(message) === key);
    if (halt) this.#consumer?.[how](halt.lane);
  }

  /** `expected` are the keys of lanes to draw even when they are empty. */
  picture(waiting: Message[], expected: string[]): StationPicture {
    const lanes = new Map<string, LanePicture>();
    const lane = (key: string) => {
      const found = lanes.get(key) ?? {
        key,
        waiting: [],
        active: [],
        isFailing: this.#failingLanes.has(key),
        isHalted: false,
      };
      lanes.set(key, found);
      return found;
    };
    for (const key of [...expected, ...this.#failingLanes]) lane(key);

    const drawn = new Set<string>();
    const activate = (message: Message, state: Chip['state'], note: string) => {
      if (!drawn.has(message.id)) lane(this.#laneOf(message)).active.push(this.mailbox.chipOf(message, state, note));
      drawn.add(message.id);
    };
    for (const { message } of this.#consumer?.halted() ?? []) {
      activate(message, 'halted', `failed ${maxAttempts} times`);
      lane(this.#laneOf(message)).isHalted = true;
    }
    for (const [id, { delivery, retryAt }] of this.#attempts) {
      const note = `attempt ${delivery.attempts} of ${maxAttempts}`;
      if (retryAt !== undefined && retryAt < this.mailbox.now) this.#attempts.delete(id);
      else activate(delivery, retryAt === undefined && delivery.attempts === 1 ? 'working' : 'retrying', note);
    }
    for (const message of waiting) {
      if (!drawn.has(message.id)) lane(this.#laneOf(message)).waiting.push(this.mailbox.chipOf(message, 'waiting'));
    }
    return { lanes: [...lanes.values()], done: this.#done, failedAttempts: this.#failedAttempts };
  }
}
