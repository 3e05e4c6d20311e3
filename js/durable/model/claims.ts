// Hands out messages under leases. The attempt is stored with the lease, and so before its handler starts.
import type { Steps } from '../backend.js';
import { damaged } from '../errors.js';
import { randomId } from '../random-id.js';
import { reroute } from './consumers.js';
import { bury } from './endings.js';
import { settleLanes } from './finish.js';
import type { Kept } from './ledger.js';
import type { LockedQueue } from './locked-queue.js';
import { expiryOf, isReady, type Letter, LIST, type Standing, takersOf } from './standing.js';

/** What one consumer or receive can take in this transaction. */
export interface Want {
  slots: number;
  /** The id whose `ready` list it takes from; or with no list, the messages that a look has found for it. */
  from: string | Kept[];
  consumer?: string | undefined;
}

export interface Terms {
  leaseMs: number;
  maxAttempts: number;
}

/** In one transaction. */
const MOST_CLAIMS = 1000;

/** They take turns, in the order given. */
export function* claim<W extends Want>(
  queue: LockedQueue,
  wants: W[],
  terms: Terms,
): Steps<{ claimed: [W, Kept][]; isCutShort: boolean }> {
  const [claimed, token]: [[W, Kept][], string] = [[], randomId()];
  const passedOver = new Set<Standing>();
  for (let left = MOST_CLAIMS; left > 0; ) {
    yield* settleLanes(queue);
    const picks = yield* pick(queue, wants, left);
    if (picks.length === 0) return { claimed, isCutShort: false };
    left -= picks.length;
    yield* queue.ledger.load(
      picks.map(([, message]) => message),
      true,
    );
    for (const [want, { sequence }] of picks) {
      const kept = queue.ledger.at(sequence) as Kept;
      const before = kept.standing;
      if (!isStillFor(queue, kept, want)) {
        // One that is passed over has left the list, unless it never belonged there.
        if (typeof want.from === 'string' && passedOver.has(before))
          throw damaged(`message ${sequence} is listed as ready, and is not`);
        if (kept.standing === before) passedOver.add(before);
        continue;
      }
      const attempts = kept.standing.attempts + 1;
      const hold = {
        token,
        until: queue.now + terms.leaseMs,
        consumer: want.consumer,
        isLast: attempts >= terms.maxAttempts || undefined,
      };
      const lane = kept.standing.lane && { ...kept.standing.lane, isStarted: true };
      queue.ledger.change(kept, { phase: 'running', attempts, isTried: true, hold, lane });
      want.slots--;
      claimed.push([want, kept]);
    }
  }
  return { claimed, isCutShort: true };
}

/** One round: each list is read once, and its messages are dealt out. */
function* pick<W extends Want>(queue: LockedQueue, wants: W[], most: number): Steps<[W, { sequence: number }][]> {
  const limits = new Map<string, number>();
  for (const { from, slots } of wants) {
    if (typeof from !== 'string' || slots === 0 || queue.count(LIST.ready(from)) === 0) continue;
    limits.set(from, Math.min((limits.get(from) ?? 0) + slots, most));
  }
  const lists = yield* queue.ledger.lists.first(Array.from(limits, ([id, limit]) => [LIST.ready(id), limit]));
  const byId = new Map([...limits.keys()].map((id, at) => [id, lists[at]?.values()]));
  const isFree = ({ standing }: Kept) => isReady(standing) && !standing.lane;
  let takers = wants.map((want) => {
    const candidates = typeof want.from === 'string' ? byId.get(want.from) : want.from.filter(isFree).values();
    return { want, slots: want.slots, candidates };
  });
  const picks = new Map<number, [W, { sequence: number }]>();
  while (takers.length > 0) {
    takers = takers.filter((taker) => {
      if (taker.slots-- === 0 || picks.size === most) return false;
      for (let next = taker.candidates?.next(); next?.value; next = taker.candidates?.next()) {
        if (!picks.has(next.value.sequence)) return picks.set(next.value.sequence, [taker.want, next.value]);
      }
      return false;
    });
  }
  return [...picks.values()];
}

/** The lists may be behind the selectors, and behind the clock. */
function isStillFor(queue: LockedQueue, kept: Kept, { from }: Want): boolean {
  if (queue.needsWalk) reroute(queue, kept);
  if (expiryOf(kept.standing) <= queue.now) bury(queue, kept, 'expired');
  const { standing } = kept;
  return isReady(standing) && (typeof from === 'string' ? takersOf(standing).includes(from) : !standing.lane);
}

/** Dead letters, for `onDeadLetter`. */
export function* claimLetters(queue: LockedQueue, most: number, { leaseMs }: Terms): Steps<Kept[]> {
  const { ledger } = queue;
  if (most === 0 || queue.count(LIST.toOffer) === 0) return [];
  const letters = yield* ledger.withBodies(
    yield* ledger.load(yield* ledger.lists.read({ list: LIST.toOffer, limit: most })),
  );
  for (const kept of letters) {
    const letter = kept.standing.letter as Letter;
    ledger.change(kept, {
      letter: { ...letter, offers: letter.offers - 1 },
      hold: { token: randomId(), until: queue.now + leaseMs },
    });
  }
  return letters;
}
