// The inside of a consumer: runs its handler, and looks after its slots, lanes and halts.
import type { QueueState } from '../../engine/queue-state.js';
import { NONE } from '../../generated/constants.js';
import { recipeOf, type Selector } from '../../selector/selector.js';
import { notify, onAbort, promiseOf } from '../callbacks.js';
import { ASYNC_DISPOSE } from '../dispose.js';
import { ChannelError, inChannel } from '../error.js';
import { type Attempt, type Ending, type LaneOwner, reasonOf, type Watcher } from './attempt.js';
import type { Broker, Taker } from './broker.js';
import type { ConsumerSettings } from './consume-options.js';
import { Halts } from './halts.js';
import type { Held } from './held.js';
import type { Consumer, Delivery, QueueStats } from './types.js';
import type { View } from './views.js';

export class Worker<T> implements Taker<T>, LaneOwner<T>, Watcher {
  readonly #broker: Broker<T>;
  readonly #state: QueueState;
  readonly #handler: (delivery: Delivery<T>) => unknown;
  readonly #settings: ConsumerSettings<T>;
  /** A continuous consumer shares its view; a sequential one has its own. */
  readonly #shared: View | undefined;
  readonly view: number;
  #taker: number;
  readonly #halts: Halts<T>;
  /** The lanes whose handler has not ended, though its attempt may have. */
  readonly #busyLanes = new Set<number>();
  /** Handlers that have neither ended nor timed out. */
  #running = 0;
  #inFlight = 0;
  #acked = 0;
  #failed = 0;
  #closed: Promise<void> | undefined;
  #drained: (() => void) | undefined;
  readonly #stopListening: () => void;

  constructor(
    broker: Broker<T>,
    readonly name: string,
    readonly selector: Selector,
    handler: (delivery: Delivery<T>) => unknown,
    settings: ConsumerSettings<T>,
    /** Called when it stops counting as one of the queue's consumers. */
    private readonly retire: (closed: Promise<void>) => void,
  ) {
    this.#broker = broker;
    this.#state = broker.store.state;
    this.#handler = handler;
    this.#settings = settings;
    this.#shared = settings.lanes ? undefined : broker.views.acquire(selector, true);
    this.view = this.#shared?.id ?? broker.store.openView(recipeOf(selector), true, settings.lanes);
    this.#halts = new Halts(this.#state, this.view, settings.lanes?.orderBy);
    try {
      this.#taker = this.#state.openConsumer(this.view, settings.concurrency);
    } catch (error) {
      this.#giveUpView();
      throw error;
    }
    if (settings.lanes) broker.laneOwners.set(this.view, this);
    broker.takers[this.#taker] = this;
    this.#stopListening = onAbort(settings.signal, () => this.close());
  }

  take(attempt: Attempt<T>, lane: number): void {
    const broker = this.#broker;
    if (lane !== NONE) this.#busyLanes.add(lane);
    this.#running++;
    broker.running++;
    this.#inFlight++;
    attempt.watcher = this;
    broker.progressed();
    const handler = this.#handler;
    let pending: Promise<unknown> | undefined;
    try {
      pending = promiseOf(handler(attempt.delivery));
    } catch (error) {
      this.#handlerFailed(attempt, lane, error);
      return;
    }
    if (pending) this.#awaitHandler(attempt, lane, pending);
    else this.#handlerReturned(attempt, lane);
  }

  /** Apart from `take`, so that a handler which returns at once costs no closure. */
  #awaitHandler(attempt: Attempt<T>, lane: number, pending: Promise<unknown>): void {
    pending.then(
      () => this.#handlerReturned(attempt, lane),
      (error) => this.#handlerFailed(attempt, lane, error),
    );
  }

  #handlerReturned(attempt: Attempt<T>, lane: number): void {
    attempt.ack();
    this.#handlerEnded(attempt, lane);
  }

  #handlerFailed(attempt: Attempt<T>, lane: number, error: unknown): void {
    this.#broker.settings.report(error, attempt.delivery);
    attempt.fail(error);
    this.#handlerEnded(attempt, lane);
  }

  #handlerEnded(attempt: Attempt<T>, lane: number): void {
    if (lane !== NONE && this.#busyLanes.delete(lane)) this.#state.finishLane(lane);
    if (!attempt.timedOut) this.#freeSlot();
    this.#broker.freed();
  }

  attemptEnded(ending: Ending): void {
    this.#inFlight--;
    if (ending === 'acked') this.#acked++;
    else if (ending !== 'released') this.#failed++;
    if (ending === 'timed-out') this.#freeSlot();
  }

  #freeSlot(): void {
    this.#broker.running--;
    if (this.#taker !== NONE) this.#state.freeSlot(this.#taker);
    if (--this.#running === 0) this.#drained?.();
  }

  fail(error: unknown): void {
    const { later, settings } = this.#broker;
    const told =
      error instanceof ChannelError ? new ChannelError(error.code, `${this.name} was closed: ${error.message}`) : error;
    later.add(() => settings.report(told));
    this.close();
  }

  halt(message: Held<T>, error: unknown): void {
    const halt = this.#halts.add(message, error);
    const { onHalt } = this.#settings;
    if (onHalt) this.#broker.later.add(() => notify(() => onHalt(halt)));
  }

  forgetHalt(message: Held<T>): void {
    this.#halts.delete(message);
  }

  #unhalt(lane: unknown, skip: boolean): boolean {
    this.#broker.advance();
    const stuck = inChannel(() => this.#halts.first(lane));
    if (!stuck) return false;
    this.#halts.delete(stuck.message);
    if (skip) this.#broker.bury(stuck.message, 'max-attempts', reasonOf(stuck.halt.error));
    else this.#state.revive(stuck.message.ticket);
    this.#broker.changed();
    return true;
  }

  #pause(paused: boolean): void {
    if (this.#closed) return;
    this.#state.pause(this.#taker, paused);
    this.#broker.react();
  }

  close(): Promise<void> {
    if (this.#closed) return this.#closed;
    this.#stopListening();
    // A sequential consumer keeps its lanes for now, or others could overtake its running handlers.
    if (this.#shared) this.#leave();
    else this.#state.pause(this.#taker, true);
    const finish = () => {
      if (!this.#shared) this.#leave();
      this.#broker.changed();
    };
    const drained = this.#running > 0 && new Promise<void>((resolve) => (this.#drained = resolve));
    this.#closed = drained ? drained.then(finish) : Promise.resolve();
    this.retire(this.#closed);
    if (drained) this.#broker.react();
    else finish();
    return this.#closed;
  }

  #leave(): void {
    const broker = this.#broker;
    this.#state.closeTaker(this.#taker);
    broker.takers[this.#taker] = undefined;
    this.#taker = NONE;
    this.#giveUpView();
  }

  #giveUpView(): void {
    const broker = this.#broker;
    if (this.#shared) {
      broker.views.release(this.#shared);
      return;
    }
    for (const lane of this.#busyLanes) this.#state.finishLane(lane);
    this.#busyLanes.clear();
    this.#halts.clear();
    broker.laneOwners.delete(this.view);
    broker.store.closeView(this.view);
  }

  stats(): QueueStats['consumers'][number] {
    const waiting = this.#state.viewDepth(this.view);
    return {
      name: this.name,
      selector: this.selector.source,
      waiting,
      inFlight: this.#inFlight,
      acked: this.#acked,
      failed: this.#failed,
    };
  }

  /** What the user gets. */
  facade(): Consumer<T> {
    return {
      name: this.name,
      selector: this.selector,
      pause: () => this.#pause(true),
      resume: () => this.#pause(false),
      halted: () => {
        this.#broker.advance();
        return this.#halts.list();
      },
      retryHalted: (lane) => this.#unhalt(lane, false),
      skipHalted: (lane) => this.#unhalt(lane, true),
      close: () => this.close(),
      [ASYNC_DISPOSE]: () => this.close(),
    };
  }
}
