import type { QueueState } from '../../engine/queue-state.js';
import { sourceOf } from '../../headers.js';
import { privateHeaders } from '../copy-headers.js';
import { EnvelopeSource, PublicMessage } from '../message.js';
import type { Held } from './held.js';
import type { Halt } from './types.js';

export interface Stuck<T> {
  readonly message: Held<T>;
  readonly halt: Halt<T>;
}

/** A sequential consumer's halted messages, by lane. */
export class Halts<T> {
  // A lane can have several: others may have had its messages in flight when it was made.
  readonly #byLane = new Map<number, Stuck<T>[]>();

  constructor(
    private readonly state: QueueState,
    private readonly view: number,
    private readonly orderBy: string | undefined,
  ) {}

  add(message: Held<T>, error: unknown): Halt<T> {
    const key = this.orderBy === undefined ? undefined : new EnvelopeSource(message).get(this.orderBy);
    const halt = { lane: key ?? undefined, message: new PublicMessage(message), error };
    const { lane } = this.state.progress(message.ticket);
    const stuck = [...(this.#byLane.get(lane) ?? []), { message, halt }];
    stuck.sort((a, b) => a.message.sequence - b.message.sequence);
    this.#byLane.set(lane, stuck);
    return { ...halt };
  }

  /** The message that holds up the lane of a key. */
  first(key: unknown): Stuck<T> | undefined {
    const headers = this.#headersWith(key ?? null);
    if (!headers || this.#byLane.size === 0) return undefined;
    return this.#byLane.get(this.state.findLane(this.state.list(sourceOf(headers)), this.view))?.[0];
  }

  /** Nothing, for a key that no message can have. */
  #headersWith(key: unknown): object | undefined {
    if (this.orderBy === undefined) return key === null ? {} : undefined;
    try {
      return privateHeaders(new Map([[this.orderBy, key]]));
    } catch {
      return undefined;
    }
  }

  delete(message: Held<T>): void {
    const { lane } = this.state.progress(message.ticket);
    const others = this.#byLane.get(lane)?.filter((stuck) => stuck.message !== message) ?? [];
    if (others.length > 0) this.#byLane.set(lane, others);
    else this.#byLane.delete(lane);
  }

  list(): Halt<T>[] {
    return [...this.#byLane.values()].flat().map(({ halt }) => ({ ...halt }));
  }

  clear(): void {
    this.#byLane.clear();
  }
}
