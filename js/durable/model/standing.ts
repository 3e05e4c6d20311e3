// Where a message stands. Its entries in the lists and its share of the counts follow from this alone, so changing it
// is all that any operation does, and the three cannot disagree.
import { DEFAULT_PRIORITY } from '../../generated/constants.js';
import type { Entry } from '../backend.js';
import { damaged } from '../errors.js';

/** A `gone` message has been acked or removed, and stays only while it has a hold. */
const PHASES = ['waiting', 'delayed', 'retrying', 'running', 'halted', 'dead', 'gone'] as const;

export type Phase = (typeof PHASES)[number];

/** A lease: some worker is attempting the message, still running its handler, or handing on its dead letter. */
export interface Hold {
  /** Only its holder knows it, so a worker that was thought dead can settle nothing. */
  token: string;
  until: number;
  /** The id of the consumer, unless it was received. */
  consumer?: string | undefined;
  /** Decided by the holder's `maxAttempts`, since whoever finds the lease expired may have another. */
  isLast?: boolean | undefined;
}

export interface Lane {
  /** The id of a sequential consumer. */
  owner: string;
  key: string;
  isFirst?: boolean | undefined;
  /** Its owner has begun an attempt at it. */
  isStarted?: boolean | undefined;
}

export interface Route {
  /** The ids of the selectors that may take it. None if it is in a lane. */
  selectors: string[];
  lane?: Lane | undefined;
  isUnmatched?: boolean | undefined;
}

export interface Letter {
  cause: 'expired' | 'max-attempts' | 'rejected';
  /** Its place among the dead letters. */
  order: number;
  /** How many more times it is to be offered to `onDeadLetter`. */
  offers: number;
}

export interface Standing extends Route {
  phase: Phase;
  timestamp: number;
  priority: number;
  expiresAt?: number | undefined;
  /** Of its body. */
  size: number;
  attempts: number;
  isTried?: boolean | undefined;
  /** When a delay ends. */
  due?: number | undefined;
  hold?: Hold | undefined;
  letter?: Letter | undefined;
  /** Why it is dead or halted. */
  reason?: string | undefined;
  /** It has halted, and `onHalt` has not been called. */
  isUntold?: boolean | undefined;
}

/** Checks what its place in the lists follows from. */
export function readStanding(sequence: number, text: string): Standing {
  const standing: Standing = JSON.parse(text);
  const { phase, priority, expiresAt, due, hold } = standing;
  const areTimes = [expiresAt, due, hold?.until].every((time) => typeof (time ?? 0) === 'number');
  if (PHASES.includes(phase) && Number.isInteger(priority) && priority >= 0 && priority <= 9 && areTimes)
    return standing;
  throw damaged(`message ${sequence} has a phase, a priority or a time that none can have`);
}

/** The names of the lists. Each is counted under its name, but for those of a lane. */
export const LIST = {
  /** What a selector, or a sequential consumer, can take now. In the order of delivery. */
  ready: (id: string) => `ready ${id}`,
  unmatched: 'unmatched',
  /** By the message's next deadline. */
  due: 'due',
  lane: ({ owner, key }: Lane) => `:lane ${owner} ${key}`,
  halted: (owner: string) => `halted ${owner}`,
  untold: (owner: string) => `untold ${owner}`,
  dead: 'dead',
  toOffer: 'offer',
};

/** Lists of which there may be any number start with a colon, and are not counted in the head. */
export const isCounted = (list: string) => !list.startsWith(':');

/** The names of the other counts. */
export const COUNT = {
  phase: (phase: Phase) => `is ${phase}`,
  held: 'held',
  /** Waiting or halted. */
  atPriority: (priority: number) => `priority ${priority}`,
  inLanes: (owner: string) => `lanes ${owner}`,
  inFlight: (consumer: string) => `flying ${consumer}`,
  retrying: (id: string) => `retrying ${id}`,
};

export const isWaiting = ({ phase }: Standing) => phase === 'waiting' || phase === 'halted';

/** Lanes ignore priority. */
export const turnPriority = ({ lane, priority }: Standing) => (lane ? DEFAULT_PRIORITY : priority);

export const isFinished = ({ phase }: Standing) => phase === 'dead' || phase === 'gone';

export function isReady({ phase, hold, lane }: Standing): boolean {
  return phase === 'waiting' && !hold && (!lane || lane.isFirst === true);
}

/** The ids whose `ready` lists it is in, whenever it is ready. */
export const takersOf = ({ lane, selectors }: Standing) => (lane ? [lane.owner] : selectors);

export function expiryOf({ phase, expiresAt, lane, isTried }: Standing): number {
  const canExpire = (phase === 'waiting' || phase === 'delayed' || phase === 'retrying') && !(lane && isTried);
  return canExpire ? (expiresAt ?? Infinity) : Infinity;
}

export function deadlineOf(standing: Standing): number {
  return Math.min(standing.hold?.until ?? Infinity, standing.due ?? Infinity, expiryOf(standing));
}

/** A delayed message joins its lane when it is due, and one that is finished leaves when its handler has ended. */
export function isInLane(standing: Standing): standing is Standing & { lane: Lane } {
  return standing.lane !== undefined && standing.phase !== 'delayed';
}

export function entriesOf(sequence: number, standing: Standing): Entry[] {
  const { phase, hold, lane, letter } = standing;
  const entries: Entry[] = [];
  const add = (list: string, rank = 0) => entries.push({ list, rank, sequence });
  const byPriority = 9 - standing.priority;
  if (isReady(standing)) for (const id of takersOf(standing)) add(LIST.ready(id), lane ? 0 : byPriority);
  if (phase === 'waiting' && standing.isUnmatched) add(LIST.unmatched, byPriority);
  if (deadlineOf(standing) < Infinity) add(LIST.due, Math.ceil(deadlineOf(standing)));
  // A message that has been started stays ahead. There are several only if a new `orderBy` has joined their lanes.
  if (isInLane(standing)) add(LIST.lane(standing.lane), !standing.lane.isStarted ? 2 : hold ? 0 : 1);
  if (lane && phase === 'halted') add(LIST.halted(lane.owner));
  if (lane && phase === 'halted' && standing.isUntold) add(LIST.untold(lane.owner));
  if (letter && phase === 'dead') add(LIST.dead, letter.order);
  if (letter && phase === 'dead' && letter.offers > 0 && !hold) add(LIST.toOffer, letter.order);
  return entries;
}

export function countsOf(standing: Standing): string[] {
  const { phase, hold, lane } = standing;
  const counts = [COUNT.phase(phase)];
  if (hold) counts.push(COUNT.held);
  if (isWaiting(standing)) counts.push(COUNT.atPriority(turnPriority(standing)));
  if (isWaiting(standing) && lane) counts.push(COUNT.inLanes(lane.owner));
  if (phase === 'running' && hold?.consumer) counts.push(COUNT.inFlight(hold.consumer));
  if (phase === 'retrying') counts.push(...takersOf(standing).map(COUNT.retrying));
  return counts;
}
