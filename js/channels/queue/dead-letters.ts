import { findRequiredTexts } from '../../engine/compiler.js';
import { recipeOf, type Selector } from '../../selector/selector.js';
import { attempt } from '../callbacks.js';
import { type Envelope, PublicMessage, selects } from '../message.js';
import type { Settings } from './settings.js';
import type { DeadLetter } from './types.js';

export interface Letter<T> extends Envelope<T>, Pick<DeadLetter, 'cause' | 'attempts'> {
  readonly sequence: number;
  readonly reason: string | undefined;
}

export function publicLetter<T>(letter: Letter<T>): DeadLetter<T> {
  const { cause, reason, attempts } = letter;
  return Object.assign(new PublicMessage(letter), { cause, attempts }, reason === undefined ? {} : { reason });
}

/** The header by which one letter is picked. */
const ID = 'JMSMessageID';

/** Fewer letters than this are simply tested. */
const MANY = 64;

interface Kept<T> {
  readonly letter: Letter<T>;
  readonly order: number;
}

/** The dead letters that a queue keeps, oldest first. */
export class DeadLetters<T> {
  readonly #byId = new Map<string, Kept<T>>();
  /** To a selector, these go by a header of their own and not by their ids. */
  readonly #renamed = new Set<Kept<T>>();
  #added = 0;

  constructor(
    private readonly settings: Settings<T>,
    private readonly changed: () => void,
  ) {}

  get size(): number {
    return this.#byId.size;
  }

  add(letter: Letter<T>): void {
    const kept = { letter, order: this.#added++ };
    this.#byId.set(letter.id, kept);
    if (Object.hasOwn(letter.headers, ID)) this.#renamed.add(kept);
  }

  has({ id }: Letter<T>): boolean {
    return this.#byId.has(id);
  }

  delete({ id }: Letter<T>): boolean {
    this.#renamed.delete(this.#byId.get(id) as Kept<T>);
    return this.#byId.delete(id);
  }

  /** Gives a kept letter to `onDeadLetter`, and forgets it only once that has taken it. */
  offer(letter: Letter<T>): void {
    const { onDeadLetter, report } = this.settings;
    if (!onDeadLetter || !this.has(letter)) return;
    const shown = publicLetter(letter);
    attempt(
      () => onDeadLetter(shown),
      () => this.delete(letter) && this.changed(),
      (error) => report(error, shown),
    );
  }

  matching(selector?: Selector, limit = Infinity): Letter<T>[] {
    const found: Letter<T>[] = [];
    // A body's getter may add letters while this runs.
    const end = this.#added;
    for (const { letter, order } of this.#candidates(selector)) {
      if (found.length >= limit || order >= end) break;
      if (!selector || selects(selector, letter)) found.push(letter);
    }
    return found;
  }

  #candidates(selector: Selector | undefined): Iterable<Kept<T>> {
    const ids = selector && this.size >= MANY ? findRequiredTexts(recipeOf(selector).definition, ID) : undefined;
    if (!ids) return this.#byId.values();
    const named = ids.flatMap((id) => this.#byId.get(id) ?? []);
    return [...new Set([...named, ...this.#renamed])].sort((a, b) => a.order - b.order);
  }
}
