// A Queue, with an account of each message under the number that it was first sent with.
import { type DeadLetter, type Message as Held, Queue } from 'message-selector';
import { type Message, sendableHeaders } from '../messages/sample';
import { QUEUE_OPTIONS } from './options';
import type { Chip, Counts } from './picture';

/** A message as the producer sent it. */
export interface Numbered {
  number: number;
  message: Message;
}

export class Mailbox {
  readonly queue: Queue;
  /** By id, for as long as the queue has it. */
  readonly #known = new Map<string, Numbered>();
  #cleared = 0;
  /** Its clock stands still while it is set aside, so that Undo finds it as it was. */
  #stoppedAt: number | undefined;
  #lag = 0;

  constructor(private readonly ttlMs: number | undefined) {
    // Failures are asked for here, and are drawn, not logged.
    this.queue = new Queue({ ...QUEUE_OPTIONS, ttlMs, onError: () => {}, clock: { now: () => this.now } });
  }

  get now(): number {
    return (this.#stoppedAt ?? Date.now()) - this.#lag;
  }

  setAside(isAside: boolean): void {
    this.#lag = isAside ? this.#lag : Date.now() - this.now;
    this.#stoppedAt = isAside ? (this.#stoppedAt ?? Date.now()) : undefined;
  }

  /** Gives the message's id. Throws a ChannelError if the queue is full. */
  send(numbered: Numbered): string {
    const { headers, body } = numbered.message;
    const id = this.queue.send(body, { headers: sendableHeaders(headers) });
    this.#known.set(id, numbered);
    return id;
  }

  /** For a message that has been handled. */
  forget(id: string): void {
    this.#known.delete(id);
  }

  #takeDeadLetters(): Numbered[] {
    // With the clock stopped, none can expire between the two calls.
    const wasAside = this.#stoppedAt !== undefined;
    this.setAside(true);
    const ids = this.queue.deadLetters().map(({ id }) => id);
    this.queue.clearDeadLetters();
    this.setAside(wasAside);
    const taken = ids.flatMap((id) => this.#known.get(id) ?? []);
    for (const id of ids) this.forget(id);
    return taken;
  }

  sendDeadLettersAgain(): void {
    for (const numbered of this.#takeDeadLetters()) this.send(numbered);
  }

  clearDeadLetters(): void {
    this.#cleared += this.#takeDeadLetters().length;
  }

  chipOf({ id, headers, body, timestamp }: Held, state: Chip['state'], note?: string): Chip {
    const { number = 0, message = { headers, body } } = this.#known.get(id) ?? {};
    const life = this.ttlMs && state === 'waiting' ? Math.max(1 - (this.now - timestamp) / this.ttlMs, 0) : undefined;
    return { number, message, state, note, life };
  }

  deadLetters(): Chip[] {
    const noteOf = ({ cause, attempts }: DeadLetter) => (cause === 'expired' ? 'expired' : `failed ${attempts} times`);
    return this.queue.deadLetters().map((letter) => this.chipOf(letter, 'dead', noteOf(letter)));
  }

  counts(): Counts {
    const { waiting, delayed, inFlight, acked } = this.queue.stats();
    const stranded = this.#stoppedAt === undefined ? 0 : waiting + delayed;
    return {
      waiting: waiting + delayed - stranded,
      inFlight,
      done: acked,
      dead: this.queue.deadLetters().length,
      discarded: this.#cleared + stranded,
    };
  }
}
