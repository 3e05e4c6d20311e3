// What the Channel view draws, read from the channel several times a second.
import type { Message } from '../messages/sample';

export interface Chip {
  /** The message's place in the order of sending. */
  number: number;
  message: Message;
  state: 'waiting' | 'working' | 'retrying' | 'halted' | 'dropped' | 'dead';
  note?: string | undefined;
  /** The share of its time to live that is left. */
  life?: number | undefined;
}

export interface LanePicture {
  /** The `orderBy` value as JSON. Empty for a single lane, and for messages that lack the header. */
  key: string;
  /** Next first. */
  waiting: Chip[];
  /** With the handler, between attempts, or halted. */
  active: Chip[];
  isFailing: boolean;
  isHalted: boolean;
}

export interface StationPicture {
  lanes: LanePicture[];
  done: number;
  failedAttempts: number;
}

/** Each message that a queue has taken in is under exactly one of these. */
export interface Counts {
  waiting: number;
  inFlight: number;
  done: number;
  dead: number;
  /** Dead letters that were cleared, and what was waiting for a subscriber that was removed. */
  discarded: number;
}

export interface Picture {
  counts: [label: string, count: number][];
  /** Of all that was sent: on a queue the dead and the discarded, and on a topic the unmatched. */
  dropRate: number;
  stations: Map<number, StationPicture>;
  unmatched: { count: number; chips: Chip[] };
  /** The latest first. */
  deadLetters: Chip[];
}

/** Where a message can be seen to go: to the consumer of a selector, by its id, or to nobody. */
export type Destination = number | 'unmatched';

export const MOST_CHIPS = 16;
