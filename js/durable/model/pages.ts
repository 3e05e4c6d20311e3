// Looks through messages a page at a time, so that no transaction holds the queue for long or holds much of it.
import { selects } from '../../channels/message.js';
import type { Selector } from '../../selector/selector.js';
import type { Entry, Steps } from '../backend.js';
import { unpack } from './contents.js';
import type { Kept } from './ledger.js';
import type { LockedQueue } from './locked-queue.js';
import { COUNT, isReady, isWaiting, type Standing, turnPriority } from './standing.js';

export type Position = Pick<Entry, 'rank' | 'sequence'>;

export interface Search {
  /** Without one, it goes through all the messages in the order sent. */
  list?: string | undefined;
  accepts?: ((kept: Kept) => boolean) | undefined;
  selector?: Selector | undefined;
  withBodies: boolean;
}

export interface Page {
  /** All that it has looked at. */
  seen: Kept[];
  found: Kept[];
  /** Where to go on, unless this was the last. */
  next: Position | undefined;
}

export const PRIORITIES = [9, 8, 7, 6, 5, 4, 3, 2, 1, 0];

/** What a receive looks through before it has its selector stored. */
const GLANCE = 64;

function* positions(
  { ledger }: LockedQueue,
  list: string | undefined,
  after: Position | undefined,
  limit: number,
): Steps<[Position[], Position | undefined]> {
  if (list !== undefined) {
    const entries = yield* ledger.lists.read({ list, limit, after });
    return [entries, entries[limit - 1]];
  }
  const { messages, last, isEnd } = yield* ledger.scan(after?.sequence ?? 0, limit);
  return [messages.map(({ sequence }) => ({ rank: 0, sequence })), isEnd ? undefined : { rank: 0, sequence: last }];
}

export function* readPage(queue: LockedQueue, search: Search, after: Position | undefined, limit: number): Steps<Page> {
  const { list, accepts = () => true, selector, withBodies } = search;
  const [places, next] = yield* positions(queue, list, after, limit);
  const seen = yield* queue.ledger.load(places);
  const isSelected = (kept: Kept) => !selector || selects(selector, unpack(kept, queue.bodies));
  const readsBody = Boolean(selector?.paths.length);
  const likely = seen.filter((kept) => accepts(kept) && (readsBody || isSelected(kept)));
  const read = withBodies || readsBody ? yield* queue.ledger.withBodies(likely) : likely;
  const found = readsBody ? read.filter(isSelected) : read;
  if (read.length === likely.length) return { seen, found, next };
  const last = seen.indexOf(read.at(-1) as Kept);
  return { seen: seen.slice(0, last + 1), found, next: places[last] };
}

/** Counts the waiting messages that a search in the order sent has yet to see. */
export class Unseen {
  readonly #counts: number[] = [];

  constructor(queue: LockedQueue) {
    for (const priority of PRIORITIES) this.#counts[priority] = queue.count(COUNT.atPriority(priority));
  }

  see(standings: Standing[]): void {
    for (const standing of standings.filter(isWaiting)) (this.#counts[turnPriority(standing)] as number)--;
  }

  /** The highest priority among them, or -1 if there are none. */
  get highest(): number {
    return this.#counts.findLastIndex((count) => count > 0);
  }
}

const inDeliveryOrder = (a: Kept, b: Kept) => b.standing.priority - a.standing.priority || a.sequence - b.sequence;

/**
 * Looks through the oldest messages for a selector that has no list. It gives those that no unseen one can come before.
 * So a short backlog, or a selector that takes most of a long one, needs nothing stored.
 */
export function* glance(queue: LockedQueue, selector: Selector): Steps<{ found: Kept[]; isAll: boolean }> {
  const unseen = new Unseen(queue);
  if (unseen.highest < 0) return { found: [], isAll: true };
  const accepts = ({ standing }: Kept) => isReady(standing) && !standing.lane;
  const { seen, found } = yield* readPage(queue, { accepts, selector, withBodies: false }, undefined, GLANCE);
  unseen.see(seen.map(({ standing }) => standing));
  const { highest } = unseen;
  return {
    found: found.filter(({ standing }) => standing.priority >= highest).sort(inDeliveryOrder),
    isAll: highest < 0,
  };
}
