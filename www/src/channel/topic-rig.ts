import { type Subscription, Topic } from 'message-selector';
import { type Message, sendableHeaders } from '../messages/sample';
import type { Entry } from '../model/store';
import { Mailbox, type Numbered } from './mailbox';
import type { Chip, Picture } from './picture';
import { labelled, Rig } from './rig';
import { Station } from './station';

/** How many of the messages that nobody selected are kept, to be shown. */
const MOST_DROPPED = 100;

/** A Topic with a Queue behind each subscriber, as with SNS and SQS, or an exchange and its queues. */
export class TopicRig extends Rig {
  sent = 0;
  #copies = 0;
  #refused = 0;
  /** The message that is being published, and why some subscriber's queue has refused it. */
  #publishing: Numbered | undefined;
  #refusal: unknown;
  readonly #topic = new Topic({
    onError: (error) => {
      this.#refused++;
      this.#refusal = error;
    },
  });
  readonly #subscriptions = new Map<number, Subscription>();
  #dropped: Chip[] = [];

  mailboxes(): Mailbox[] {
    return Array.from(this.stations.values(), ({ mailbox }) => mailbox);
  }

  protected apply(entry: Entry): void {
    const { id, selector } = entry;
    const station = this.stations.get(id) ?? new Station(new Mailbox(this.ttlMs));
    this.stations.set(id, station);
    if (!station.isOpenAs(entry)) station.open('', entry);
    station.setAside(false);
    this.#subscriptions.get(id)?.close();
    const copy = () => {
      this.#copies++;
      station.mailbox.send(this.#publishing as Numbered);
      this.onRoute(id);
    };
    if (selector) this.#subscriptions.set(id, this.#topic.subscribe(selector, copy));
  }

  protected remove(id: number): void {
    this.#subscriptions.get(id)?.close();
    this.stations.get(id)?.setAside(true);
  }

  send(message: Message): void {
    this.#publishing = { number: ++this.sent, message };
    this.#refusal = undefined;
    const { matched } = this.#topic.publish(message.body, { headers: sendableHeaders(message.headers) });
    if (matched === 0) {
      this.#dropped = [{ ...this.#publishing, state: 'dropped' as const }, ...this.#dropped].slice(0, MOST_DROPPED);
      this.onRoute('unmatched');
    }
    if (this.#refusal) throw this.#refusal;
  }

  picture(expectedLanes: (id: number) => string[]): Picture {
    const { unmatched, dropRate } = this.#topic.stats();
    return {
      counts: [['Published', this.sent], ['Copies', this.#copies], ...labelled(this.counts(), this.#refused)],
      dropRate,
      stations: new Map(
        Array.from(this.stations, ([id, station]) => [
          id,
          station.picture(station.mailbox.queue.browse(), expectedLanes(id)),
        ]),
      ),
      unmatched: { count: unmatched, chips: this.#dropped },
      deadLetters: this.deadLetters(),
    };
  }

  override close(): void {
    this.#topic.close();
    super.close();
  }
}
