// Acts on the deadlines that have come. Any worker may, since none of this depends on its options.
import type { Steps } from '../backend.js';
import { damaged } from '../errors.js';
import { bury, dropHold, end } from './endings.js';
import type { Kept } from './ledger.js';
import type { LockedQueue } from './locked-queue.js';
import { expiryOf, LIST } from './standing.js';

const BATCH = 500;

export function* applyDeadlines(queue: LockedQueue): Steps {
  const { ledger, head, now } = queue;
  if (queue.isBehind || now < (head.nextDue ?? Infinity)) return;
  const due = (yield* ledger.lists.read({ list: LIST.due, limit: BATCH })).filter(({ rank }) => rank <= now);
  for (const kept of yield* ledger.load(due)) apply(queue, kept);
  const [next] = yield* ledger.lists.read({ list: LIST.due, limit: 1 });
  if (next && next.sequence === due[0]?.sequence && next.rank === due[0].rank) {
    throw damaged(`message ${next.sequence} does not have the deadline that it is listed under`);
  }
  head.nextDue = next?.rank;
  queue.isBehind = now >= (head.nextDue ?? Infinity);
}

/** Makes `nextDue` exact. Otherwise it is only lowered, which needs no reading. */
export function* findNextDue({ ledger, head }: LockedQueue): Steps {
  head.nextDue = (yield* ledger.lists.read({ list: LIST.due, limit: 1 }))[0]?.rank;
}

function apply(queue: LockedQueue, kept: Kept): void {
  const { ledger, now } = queue;
  if ((kept.standing.hold?.until ?? Infinity) <= now) {
    const reason = 'its worker stopped, or lost the store, and the lease ran out';
    if (kept.standing.phase === 'running') end(queue, kept, { kind: 'fail', reason, delayMs: 0 });
    dropHold(queue, kept);
  }
  if (expiryOf(kept.standing) <= now) bury(queue, kept, 'expired');
  else if ((kept.standing.due ?? Infinity) <= now) ledger.change(kept, { phase: 'waiting', due: undefined });
}
