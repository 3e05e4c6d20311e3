// What the queue and the topic have in common, to the view that draws them.
import type { Message } from '../messages/sample';
import type { Entry } from '../model/store';
import type { Mailbox } from './mailbox';
import type { Counts, Destination, Picture } from './picture';
import type { Station } from './station';

export abstract class Rig {
  /** By the id of the selector. One that is removed stays, with its history, for Undo. */
  readonly stations = new Map<number, Station>();
  readonly #current = new Map<number, Entry>();

  constructor(
    protected readonly ttlMs: number | undefined,
    protected readonly onRoute: (to: Destination) => void,
  ) {}

  /** How many messages the producer has sent. */
  abstract sent: number;
  /** Throws a ChannelError if a queue is full. */
  abstract send(message: Message): void;
  /** `expectedLanes` gives the lanes of a consumer to draw even when they are empty. */
  abstract picture(expectedLanes: (id: number) => string[]): Picture;
  abstract mailboxes(): Mailbox[];
  protected abstract apply(entry: Entry): void;
  protected abstract remove(id: number): void;

  /** Adds, changes and removes consumers until there is one for each entry. Messages stay where they are. */
  follow(entries: Entry[]): void {
    for (const id of this.#current.keys()) {
      if (entries.some((entry) => entry.id === id)) continue;
      this.remove(id);
      this.#current.delete(id);
    }
    for (const entry of entries) {
      const before = this.#current.get(entry.id);
      const keys = ['source', 'syntax', 'sequential', 'orderBy'] as const;
      if (keys.some((key) => before?.[key] !== entry[key]) || !before?.selector !== !entry.selector) this.apply(entry);
      this.#current.set(entry.id, entry);
    }
  }

  close(): void {
    for (const { queue } of this.mailboxes()) queue.close();
  }

  protected counts(): Counts {
    const each = this.mailboxes().map((mailbox) => mailbox.counts());
    const total = (key: keyof Counts) => each.reduce((sum, counts) => sum + counts[key], 0);
    return {
      waiting: total('waiting'),
      inFlight: total('inFlight'),
      done: total('done'),
      dead: total('dead'),
      discarded: total('discarded'),
    };
  }

  protected deadLetters(): Picture['deadLetters'] {
    return this.mailboxes()
      .flatMap((mailbox) => mailbox.deadLetters())
      .reverse();
  }
}

/** Those that are seldom above 0 show only when they are. */
export function labelled({ waiting, inFlight, done, dead, discarded }: Counts, refused = 0): Picture['counts'] {
  const rare: Picture['counts'] = [
    ['Discarded', discarded],
    ['Refused', refused],
  ];
  return [
    ['Waiting', waiting],
    ['In flight', inFlight],
    ['Done', done],
    ['Dead', dead],
    ...rare.filter(([, count]) => count > 0),
  ];
}
