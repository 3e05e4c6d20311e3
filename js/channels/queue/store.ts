// The messages that a queue holds, beside their state in the engine, under the same tickets.
import { file } from '../../engine/compiler.js';
import type { Recipe } from '../../engine/crossing.js';
import { type Lanes, type Listed, QueueState } from '../../engine/queue-state.js';
import { fits, OutOfMemory } from '../../errors/error.js';
import { NONE } from '../../generated/constants.js';
import { EnvelopeSource } from '../message.js';
import { CatchUp } from './catch-up.js';
import type { Held } from './held.js';

/** Filing a backlog by a header costs about as much as this many walks of it. */
const WALKS_BEFORE_FILING = 8;

export class Store<T> {
  readonly state = new QueueState();
  readonly #messages: (Held<T> | undefined)[] = [];
  /** Messages of closed lanes that there was no memory to rematch, the next one last. */
  #homeless: Held<T>[] = [];
  #isRehoming = false;
  #walks = 0;
  size = 0;
  readonly catchUp: CatchUp;

  /** `viewFailed` is told of a view that ran out of memory after `openView` had returned. */
  constructor(viewFailed: (view: number, error: unknown) => void) {
    this.catchUp = new CatchUp(this.state, (ticket, use) => this.#show(this.#messages[ticket], use), viewFailed);
  }

  at(ticket: number): Held<T> {
    return this.#messages[ticket] as Held<T>;
  }

  #listed(tickets: Int32Array): Held<T>[] {
    const messages: Held<T>[] = [];
    for (const ticket of tickets) messages.push(this.at(ticket));
    return messages;
  }

  /** `due` is Infinity for a message that is not delayed. */
  add(message: Held<T>, due: number): void {
    // It could overtake them in a lane.
    if (!this.rehome()) throw new OutOfMemory();
    this.#keep(message, this.state.send(this.state.list(new EnvelopeSource(message)), message, due));
  }

  restore(message: Held<T>, due: number, attempts: number, tried: boolean): void {
    this.#keep(message, this.state.restore(message, due, attempts, tried));
  }

  #keep(message: Held<T>, ticket: number): void {
    message.ticket = ticket;
    this.#messages[ticket] = message;
    this.size++;
  }

  /** Lets a message go, and counts it under one of the generated outcomes. */
  end(message: Held<T>, outcome: number): void {
    this.state.end(message.ticket, outcome);
    this.#messages[message.ticket] = undefined;
    message.ticket = NONE;
    this.size--;
  }

  /** Opens a view, and shows it the messages already held: before it returns, unless it `mayWait`. */
  openView(recipe: Recipe, mayWait: boolean, lanes?: Lanes): number {
    const view = this.state.openView(file(recipe, lanes?.orderBy), lanes);
    try {
      this.catchUp.start(view, this.size, { isSequential: lanes !== undefined, mayWait });
      return view;
    } catch (error) {
      this.closeView(view);
      throw error;
    }
  }

  /** The messages that a selector could match, in no order. */
  candidates(recipe: Recipe): Held<T>[] {
    let found: Held<T>[] | undefined;
    if (this.#walks++ >= WALKS_BEFORE_FILING) {
      fits(() => {
        const view = this.state.openView(file(recipe), undefined);
        this.catchUp.file(view);
        found = this.#listed(this.state.candidates(view));
        this.closeView(view);
      });
    }
    return found ?? this.all();
  }

  /** Closes a view, and finds the messages of its lanes new homes. */
  closeView(view: number): void {
    this.catchUp.forget(view);
    const homeless = this.#listed(this.state.closeView(view));
    if (homeless.length > 0) this.#homeless = homeless.reverse().concat(this.#homeless);
    this.rehome();
  }

  /** Rematches as many of the homeless as there is memory for, in order. Gives whether that was all. */
  rehome(): boolean {
    if (this.#homeless.length === 0 || this.#isRehoming) return true;
    this.#isRehoming = true;
    try {
      return fits(() => {
        for (let next = this.#homeless.at(-1); next; next = this.#homeless.at(-1)) {
          const message = next;
          this.#show(message, (values) => this.state.rematch(values, message.ticket));
          this.#homeless.pop();
        }
      });
    } finally {
      this.#isRehoming = false;
    }
  }

  #show(message: Held<T> | undefined, call: (values: Listed) => void): void {
    if (!message) return;
    const values = this.state.list(new EnvelopeSource(message));
    // Reading a body can run its getters, which may have taken any message.
    if (message.ticket !== NONE) call(values);
  }

  /** Every message, in no order. */
  all(): Held<T>[] {
    return this.#listed(this.state.held());
  }

  /** The first `most` waiting messages, in delivery order. */
  waiting(onlyUnmatched: boolean, most: number): Held<T>[] {
    const count = Math.min(most, this.size);
    return this.#listed(onlyUnmatched ? this.state.unmatched(count) : this.state.waiting(count));
  }

  oldestUnmatched(): Held<T> | undefined {
    return this.#messages[this.state.oldestUnmatched()];
  }
}
