// One channel during one transaction. It reads on demand, and keeps every change until the end.
import { ask, type Changes, type MessageRow, type Steps, type Transaction } from '../backend.js';
import { type Head, readHead } from './head.js';
import { addToTally, Lists } from './lists.js';
import { countsOf, deadlineOf, entriesOf, isInLane, LIST, readStanding, type Standing } from './standing.js';

/** A message that the transaction has read or made. */
export interface Kept {
  readonly sequence: number;
  readonly headers: string;
  /** Change it only through `Ledger.change`. */
  standing: Standing;
  /** As it is stored. Absent until it has been read. */
  body?: { packed: unknown };
}

/** The bodies that one transaction reads on behalf of a walk or a page, unless the first alone has more. */
const MOST_BYTES = 1 << 23;

const isOver = ({ phase, hold }: Standing) => phase === 'gone' && !hold;

export class Ledger<H extends Head> {
  readonly head: H;
  readonly lists: Lists;
  /** The lists of the lanes that have changed, and whose first message has yet to be marked. */
  readonly unsettledLanes = new Set<string>();
  readonly #kept = new Map<number, Kept | undefined>();
  readonly #changed = new Set<Kept>();
  readonly #lastStored: number;
  readonly #firstStamp: string;

  constructor(
    private readonly transaction: Transaction,
    readonly channel: number,
    readonly storedHead: string,
    readonly now: number,
  ) {
    this.head = readHead(storedHead);
    this.lists = new Lists(transaction, channel, this.head);
    this.#lastStored = this.head.sent;
    this.#firstStamp = this.head.stamp;
  }

  /** A message that has been read, if it is still there. */
  at(sequence: number): Kept | undefined {
    const kept = this.#kept.get(sequence);
    return kept && !isOver(kept.standing) ? kept : undefined;
  }

  get changed(): Kept[] {
    return [...this.#changed];
  }

  /** Those of these messages that are still there, in the order asked. */
  *load(wanted: { sequence: number }[], withBodies = false): Steps<Kept[]> {
    const lacks = (sequence: number) =>
      !this.#kept.has(sequence) || (withBodies && this.at(sequence)?.body === undefined);
    const missing = [...new Set(wanted.map(({ sequence }) => sequence))].filter(lacks);
    const rows = missing.length > 0 ? yield* ask(this.transaction.messages(this.channel, missing, withBodies)) : [];
    for (const row of rows) {
      const kept = this.#keep(row);
      if (withBodies) kept.body = { packed: row.body };
    }
    for (const sequence of missing) if (!this.#kept.has(sequence)) this.#kept.set(sequence, undefined);
    return wanted.flatMap(({ sequence }) => this.at(sequence) ?? []);
  }

  /** Reads the bodies of as many of the first of these as fit in memory, and gives those messages. */
  *withBodies(messages: Kept[]): Steps<Kept[]> {
    let bytes = 0;
    const tooMany = messages.findIndex(({ standing }, at) => {
      bytes += standing.size;
      return at > 0 && bytes > MOST_BYTES;
    });
    return yield* this.load(tooMany < 0 ? messages : messages.slice(0, tooMany), true);
  }

  /** The messages among the next `limit` in the order sent, and whether those were the last. */
  *scan(after: number, limit: number): Steps<{ messages: Kept[]; last: number; isEnd: boolean }> {
    const rows = after < this.#lastStored ? yield* ask(this.transaction.scan(this.channel, after, limit)) : [];
    const sequences = rows.map((row) => this.#keep(row).sequence);
    for (
      let fresh = Math.max(after, this.#lastStored) + 1;
      fresh <= this.head.sent && sequences.length < limit;
      fresh++
    ) {
      sequences.push(fresh);
    }
    const messages = sequences.flatMap((sequence) => this.at(sequence) ?? []);
    return { messages, last: sequences.at(-1) ?? after, isEnd: sequences.length < limit };
  }

  #keep({ sequence, state, headers }: MessageRow): Kept {
    const kept = this.#kept.get(sequence) ?? { sequence, headers, standing: readStanding(sequence, state) };
    this.#kept.set(sequence, kept);
    return kept;
  }

  /** Under the next sequence. */
  insert(standing: Standing, headers: string, packed: unknown): Kept {
    const kept = { sequence: ++this.head.sent, headers, standing, body: { packed } };
    this.#kept.set(kept.sequence, kept);
    this.#account(kept, 1);
    return kept;
  }

  change(kept: Kept, changes: Partial<Standing>): void {
    this.#account(kept, -1);
    kept.standing = { ...kept.standing, ...changes };
    this.#account(kept, 1);
  }

  #account(kept: Kept, sign: 1 | -1): void {
    const { sequence, standing } = kept;
    this.#changed.add(kept);
    if (isOver(standing)) return;
    for (const entry of entriesOf(sequence, standing)) this.lists[sign > 0 ? 'add' : 'remove'](entry);
    for (const name of countsOf(standing)) addToTally(this.head, name, sign);
    const deadline = Math.ceil(deadlineOf(standing));
    if (sign > 0 && deadline < (this.head.nextDue ?? Infinity)) this.head.nextDue = deadline;
    if (isInLane(standing)) this.unsettledLanes.add(LIST.lane(standing.lane));
  }

  /** Undefined if nothing has changed. */
  changes(): Changes | undefined {
    const entries = this.lists.changes();
    const head = JSON.stringify(this.head);
    if (head === this.storedHead && this.#changed.size + entries.added.length + entries.removed.length === 0)
      return undefined;
    const isNews = this.head.stamp !== this.#firstStamp;
    const changes: Changes = {
      ...entries,
      channel: this.channel,
      head,
      wakeAt: this.head.wakeAt,
      isNews,
      inserted: [],
      updated: [],
      deleted: [],
    };
    for (const { sequence, standing, headers, body } of this.#changed) {
      const isNew = sequence > this.#lastStored;
      if (isOver(standing)) {
        if (!isNew) changes.deleted.push(sequence);
        continue;
      }
      const state = JSON.stringify(standing);
      if (isNew) changes.inserted.push({ sequence, state, headers, body: body?.packed });
      else changes.updated.push({ sequence, state });
      changes.isNews ||= !standing.hold;
    }
    return changes;
  }
}
