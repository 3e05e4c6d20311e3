import type { Message as Held } from 'message-selector';
import type { Message } from '../messages/sample';
import type { Entry } from '../model/store';
import { Mailbox } from './mailbox';
import type { Picture } from './picture';
import { labelled, Rig } from './rig';
import { Station } from './station';

/** One Queue, which all the consumers share. */
export class QueueRig extends Rig {
  sent = 0;
  readonly #mailbox = new Mailbox(this.ttlMs);
  /** Sent, and not yet seen to go anywhere. */
  readonly #unrouted = new Set<string>();

  mailboxes(): Mailbox[] {
    return [this.#mailbox];
  }

  protected apply(entry: Entry): void {
    const onTake = (id: string) => this.#unrouted.delete(id) && this.onRoute(entry.id);
    const station = this.stations.get(entry.id) ?? new Station(this.#mailbox, onTake);
    // A changed consumer is a new one to the queue, and so the youngest.
    this.stations.delete(entry.id);
    this.stations.set(entry.id, station);
    if (entry.selector) station.open(entry.selector, entry);
    else station.close();
  }

  protected remove(id: number): void {
    this.stations.get(id)?.close();
  }

  send(message: Message): void {
    this.#unrouted.add(this.#mailbox.send({ number: this.sent + 1, message }));
    this.sent++;
  }

  /** The consumers that may get a waiting message. The oldest sequential one keeps it from all the others. */
  #claimants(message: Held): number[] {
    const selecting = [...this.stations].filter(([, station]) => station.selects(message));
    const owner = selecting.find(([, station]) => station.isSequential);
    return (owner ? [owner] : selecting).map(([id]) => id);
  }

  picture(expectedLanes: (id: number) => string[]): Picture {
    const { queue } = this.#mailbox;
    const waiting = new Map<number, Held[]>(Array.from(this.stations.keys(), (id) => [id, []]));
    for (const message of queue.browse()) {
      const claimants = this.#claimants(message);
      for (const id of claimants) waiting.get(id)?.push(message);
      if (claimants.length < 2 && this.#unrouted.delete(message.id)) this.onRoute(claimants[0] ?? 'unmatched');
    }
    const counts = this.counts();
    const unmatched = queue.unmatched().map((message) => this.#mailbox.chipOf(message, 'waiting'));
    return {
      counts: [['Sent', this.sent], ...labelled(counts)],
      dropRate: (counts.dead + counts.discarded) / (this.sent || 1),
      stations: new Map(
        Array.from(this.stations, ([id, station]) => [id, station.picture(waiting.get(id) ?? [], expectedLanes(id))]),
      ),
      unmatched: { count: unmatched.length, chips: unmatched },
      deadLetters: this.deadLetters(),
    };
  }
}
