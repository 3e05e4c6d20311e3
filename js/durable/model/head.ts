// A channel's head: all that is stored of it but its messages, its lists and the text of its selectors.
import { FORMAT } from '../backend.js';
import { damaged, laterVersion } from '../errors.js';
import { randomId } from '../random-id.js';

export interface Head {
  version: number;
  /** Tells it from every other channel, in any store. */
  key: string;
  /** Changes whenever its selectors do. */
  stamp: string;
  /** The last sequence that it has given out. */
  sent: number;
  /** The lengths of its lists and other counts, under the names in `standing.ts`. A zero is left out. */
  tally: Record<string, number>;
  /** No dedupe key is to be forgotten before this. */
  nextForget?: number | undefined;
  /** No message has a deadline before this. */
  nextDue?: number | undefined;
  /** For a store with an alarm: when that must ring. */
  wakeAt?: number | undefined;
}

/** An id alone is not enough to come back with: a store that has been wiped gives its ids out again. */
export interface Address {
  channel: number;
  /** Absent, whichever channel has the id will do. */
  key?: string;
}

export interface StoredConsumer {
  id: string;
  /** Absent for a selector that is polled. */
  name?: string | undefined;
  /** The id of its selector. */
  selector: string;
  lanes?: { orderBy?: string | undefined; onExhausted: 'halt' | 'dead-letter' } | undefined;
  /** Absent if it stays until it is removed. */
  lapsesAt?: number | undefined;
  /** It takes nothing until the backlog has been routed by this revision. */
  since: number;
  acked: number;
  failed: number;
}

export interface QueueHead extends Head {
  acked: number;
  deadLettered: number;
  removed: number;
  /** Oldest first. */
  consumers: StoredConsumer[];
  /** How many names it has made up. */
  named: number;
  /** Counts the changes to where messages go. */
  revision: number;
  /** The revision by which every message has been routed. */
  routed: number;
  /** A walk that is under way: the revision at its start, how far it has come, and where it ends. */
  walk?: { revision: number; after: number; end: number } | undefined;

  /** What a publisher applies to a subscription. */
  limits?: Limits | undefined;
}

export interface Limits {
  ttlMs?: number | undefined;
  maxMessages?: number | undefined;
}

export interface TopicHead extends Head {
  unmatched: number;
  subscriptions: { name: string; channel: number; selector: string; delivered: number }[];
}

const newHead = (): Head => ({ version: FORMAT, key: randomId(), stamp: '', sent: 0, tally: {} });

export function newQueueHead(): QueueHead {
  return { ...newHead(), acked: 0, deadLettered: 0, removed: 0, consumers: [], named: 0, revision: 0, routed: 0 };
}

export function newTopicHead(): TopicHead {
  return { ...newHead(), unmatched: 0, subscriptions: [] };
}

/** Calls wait for one of these to reach another. */
function hasSoundCounters({ sent, revision = 0, routed = 0, consumers = [] }: Head & Partial<QueueHead>): boolean {
  const isUpTo = (most: number) => (count: number) => Number.isSafeInteger(count) && count >= 0 && count <= most;
  const areCounts = [sent, revision].every(isUpTo(Infinity)) && isUpTo(revision)(routed);
  return areCounts && consumers.every(({ since }) => isUpTo(revision + 1)(since));
}

/** Each head has the version too, so that a worker which is still running notices an upgrade. */
export function readHead<H extends Head>(text: string): H {
  const head = JSON.parse(text) as H;
  if (head.version !== FORMAT) throw laterVersion(head.version);
  if (!hasSoundCounters(head)) throw damaged('the counters of a queue or topic are out of step');
  return head;
}

export const countOf = (head: Head, name: string) => head.tally[name] ?? 0;
