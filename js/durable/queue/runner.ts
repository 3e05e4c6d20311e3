// The inside of an open queue: it decides when to take a turn, and carries on when one fails.
import type { ChannelError } from '../../channels/error.js';
import { Alarm } from '../../channels/queue/alarm.js';
import type { Steps } from '../backend.js';
import { deleted } from '../errors.js';
import type { Books } from '../model/books.js';
import { walk } from '../model/consumers.js';
import { applyDeadlines } from '../model/deadlines.js';
import { finish } from '../model/finish.js';
import { type Address, countOf, type QueueHead, readHead } from '../model/head.js';
import { LockedQueue } from '../model/locked-queue.js';
import { Selectors } from '../model/selectors.js';
import { COUNT, LIST } from '../model/standing.js';
import type { Hub, Listener } from '../store.js';
import { type Job, type Owner, Turns } from '../turns.js';
import type { Holder, Host, Taker } from './host.js';
import { LetterOffers } from './letter-offers.js';
import type { QueueSettings } from './settings.js';
import { serve, settle } from './turn.js';

interface Waiter {
  /** An alarm's `tick` leaves retries to the next alarm, and must end even if the store fails. */
  isTick: boolean;
  resolve(): void;
  reject(error: unknown): void;
}

const LONGEST_PAUSE_MS = 100;

const isFinal = ({ code }: ChannelError) => code === 'closed' || code === 'version';
const backoffMs = (failures: number) => Math.min(50 * 2 ** failures, 2000);
const earliest = <Item>(items: Iterable<Item>, time: (item: Item) => number) =>
  Array.from(items, time).reduce((a, b) => Math.min(a, b), Infinity);

export class Runner<T> implements Host<T>, Owner<LockedQueue>, Listener {
  readonly takers = new Set<Taker>();
  readonly holders = new Set<Holder>();

  readonly #turns: Turns<LockedQueue>;
  readonly #selectors = new Selectors();
  readonly #letters = new LetterOffers(this);
  readonly #timer: Alarm | undefined;
  /** The store wakes it, so it holds a timer only while something here is waiting. */
  readonly #hasAlarm: boolean;
  #waiters: Waiter[] = [];
  /** As it was last seen, and how far the store's clock was then ahead of this one. */
  #seen: { head: QueueHead; text: string; offset: number } | undefined;
  /** Turns that have failed since one last did all its work. */
  #failures = 0;
  /** The head as its own last turn left it. */
  #written = '';
  #pauseUntil = 0;
  #isPeeking = false;
  /** News has come while it was busy. */
  #wantsPeek = false;

  #state: 'open' | 'closing' | 'stopped' = 'open';
  #finalError: ChannelError | undefined;

  constructor(
    private readonly hub: Hub,
    private readonly address: Address,
    readonly settings: QueueSettings<T>,
  ) {
    this.#turns = new Turns(hub, settings.clock, this);
    this.#hasAlarm = hub.backend.pollMs === Infinity;
    this.#timer = settings.timers ? new Alarm(settings.now, () => this.#ring()) : undefined;
  }

  get channel(): number {
    return this.address.channel;
  }

  get isBusy(): boolean {
    for (const holder of this.holders) if (holder.isRunning) return true;
    return [...this.takers].some(({ running }) => running > 0);
  }

  submit<Result>(job: Job<LockedQueue, Result>): Promise<Result> {
    return this.#turns.submit(job);
  }

  request(): void {
    // No turn will come for a receive that starts after the store has been lost.
    if (this.#finalError) for (const taker of [...this.takers]) taker.failed(this.#finalError);
    if (this.#state === 'stopped') return;
    // The alarm that woke an object, or an `unsubscribe`, may come before this turn, and must find the queue.
    const mustListen = () => this.#hasAlarm || [...this.takers].some(({ isCall }) => !isCall);
    if (!this.hub.listeners.has(this) && mustListen()) this.hub.listen(this, true);
    this.#turns.request();
  }

  dropped(): void {
    this.#fail(deleted());
  }

  async whenCurrent<Result>(run: (queue: LockedQueue) => Steps<Result>): Promise<Result> {
    let revision: number | undefined;
    function* ifCurrent(queue: LockedQueue): Steps<[Result] | undefined> {
      yield* applyDeadlines(queue);
      yield* walk(queue);
      // No later than its own, which may be lower if an earlier try was rolled back.
      revision = Math.min(revision ?? Infinity, queue.head.revision);
      return queue.isBehind || queue.head.routed < revision ? undefined : [yield* run(queue)];
    }
    for (;;) {
      const done = await this.submit({ run: ifCurrent });
      if (done) return done[0];
    }
  }

  *turn(books: Books, jobs: readonly Job<LockedQueue>[], runJobs: (queue: LockedQueue) => Steps): Steps {
    for (const holder of this.holders) holder.checkTimeout();
    const start = performance.now();
    const ledger = yield* books.reopen<QueueHead>(this.address);
    const [offset, takers] = [ledger.now - this.settings.now(), [...this.takers]];
    const isShared = ledger.storedHead !== this.#written;
    const queue = yield* LockedQueue.of(books, ledger, this.#selectors);
    yield* settle(this, queue, jobs, runJobs);
    // If handing out is what fails, as on a full disk, the calls that could free some room must still go through.
    const servesAll = this.#failures === 0 || jobs.length === 0;
    const isServing = servesAll && takers.length > 0;
    const hasMore = isServing && (yield* serve(this, queue, takers));
    if (servesAll && this.#state === 'open') yield* this.#letters.make(queue);
    yield* finish(queue, this.#ownTimeout() + offset, isServing);
    const text = JSON.stringify(queue.head);
    books.afterCommit(() => {
      this.#seen = { head: queue.head, text, offset };
      this.#written = text;
      const isDrained = queue.count(COUNT.phase('waiting')) === queue.count(LIST.unmatched) && !hasMore;
      const end = performance.now();
      this.#pauseUntil = isShared && isDrained ? end + Math.min(3 * (end - start), LONGEST_PAUSE_MS) : 0;
      if (servesAll) this.#failures = 0;
      // A delivery that has just been received may time out before the alarm.
      const isAlarmLate =
        this.#hasAlarm && !this.isBusy && this.#ownTimeout() + offset < (queue.head.wakeAt ?? Infinity);
      if (hasMore || !servesAll || isAlarmLate) this.request();
    });
  }

  /**
   * A worker that has caught up with other processes leaves the queue to them for a while. Its next turn then does
   * more, where otherwise every send would cost a transaction of every worker.
   */
  pauseMs(): number {
    const pauseMs = this.#pauseUntil - performance.now();
    const isAwaited = () => this.#waiters.length > 0 || [...this.takers].some(({ isCall }) => isCall);
    return pauseMs < 1 || !this.settings.timers || this.#hasAlarm || isAwaited() ? 0 : pauseMs;
  }

  turnFailed(error: ChannelError): void {
    const hasOwnWork = this.holders.size > 0 || [...this.takers].some(({ waits }) => waits);
    const isNews = this.#failures++ === 0 || isFinal(error);
    if (isNews && hasOwnWork) this.settings.report(error);
    for (const holder of this.holders) holder.checkExpiry();
    this.#fail(error);
  }

  #fail(error: ChannelError): void {
    for (const taker of [...this.takers]) taker.failed(error);
    for (const waiter of this.#takeWaiters(({ isTick }) => isTick || isFinal(error))) waiter.reject(error);
    if (!isFinal(error)) return;
    this.#finalError = error;
    this.#stop();
  }

  rested(): void {
    if (this.#state === 'stopped') {
      this.#stop();
      return;
    }
    const isQuiet = this.#failures === 0 && !this.isBusy;
    const head = this.#seen?.head;
    const awaitsRetry = this.settings.timers && head && [...this.takers].some((taker) => taker.awaitsRetry(head));
    for (const waiter of this.#takeWaiters(({ isTick }) => isQuiet && (isTick || !awaitsRetry))) waiter.resolve();
    this.#plan();
    if (this.#wantsPeek) this.wake();
  }

  #takeWaiters(isDone: (waiter: Waiter) => boolean): Waiter[] {
    const done = this.#waiters.filter(isDone);
    this.#waiters = this.#waiters.filter((waiter) => !isDone(waiter));
    return done;
  }

  get #isWatching(): boolean {
    return this.takers.size > 0 || this.settings.onDeadLetter !== undefined;
  }

  #ownTimeout(): number {
    return earliest(this.holders, ({ timeoutAt }) => timeoutAt);
  }

  /** When something in this process next needs a turn. */
  get ownDeadline(): number {
    return Math.min(
      earliest(this.holders, ({ renewAt, timeoutAt }) => Math.min(renewAt, timeoutAt)),
      earliest(this.takers, ({ deadline }) => deadline),
    );
  }

  /** Sets the timer, and listens for news if that could matter. */
  #plan(): void {
    const { now } = this.settings;
    const isWorking = this.takers.size + this.holders.size + this.#waiters.length > 0;
    const isWatching = this.#isWatching;
    const listens = this.#hasAlarm ? isWorking || isWatching : this.takers.size > 0;
    // With a timer it stops only when that rings, since a loop of receives would otherwise connect for each.
    if (listens || this.#hasAlarm || !this.#timer) this.hub.listen(this, listens);

    const nextDue = isWatching && this.#seen ? (this.#seen.head.nextDue ?? Infinity) - this.#seen.offset : Infinity;
    const polls = isWatching || this.hub.listeners.has(this);
    let time = Math.min(this.ownDeadline, nextDue, polls ? now() + this.hub.backend.pollMs : Infinity);
    if (this.#failures > 0) time = isWorking || isWatching ? now() + backoffMs(this.#failures) : Infinity;
    else if (this.#canSleep) time = Infinity;
    this.#timer?.set(time, isWorking);
  }

  /** Whether its deadlines can be left to the store's alarm. */
  get #canSleep(): boolean {
    const isAwaited = this.#waiters.length > 0 || [...this.takers].some(({ isCall }) => isCall);
    return this.#hasAlarm && this.hub.ticks === 0 && !this.isBusy && !isAwaited;
  }

  #ring(): void {
    if (this.takers.size === 0 && !this.#hasAlarm) this.hub.listen(this, false);
    if (this.#failures > 0 || this.settings.now() >= this.ownDeadline) this.request();
    else this.wake();
  }

  /** Looks at the head without a lock, and takes a turn only if that shows something to do. */
  async wake(): Promise<void> {
    this.#wantsPeek = true;
    if (this.#state === 'stopped' || this.#turns.isBusy || this.#isPeeking) return;
    [this.#wantsPeek, this.#isPeeking] = [false, true];
    // A turn will meet the same failure, and deal with it.
    const hasWork = await this.#peek().catch(() => true);
    this.#isPeeking = false;
    if (hasWork) this.request();
    else if (!this.#turns.isBusy) this.rested();
  }

  async #peek(): Promise<boolean> {
    const { heads, now: storeTime } = await this.hub.backend.peek(this.channel);
    const text = heads.get(this.channel);
    if (text === undefined) return true;
    const isChanged = text !== this.#seen?.text;
    const head = isChanged ? readHead<QueueHead>(text) : (this.#seen?.head as QueueHead);
    if (head.key !== (this.address.key ?? head.key)) return true;
    const now = this.settings.clock?.() ?? storeTime ?? Date.now();
    this.#seen = { head, text, offset: now - this.settings.now() };
    if (!this.#isWatching) return false;
    if (now >= (head.nextDue ?? Infinity) || (this.takers.size > 0 && head.routed < head.revision)) return true;
    const hasLetters = this.#letters.hasRoom && countOf(head, LIST.toOffer) > 0;
    return hasLetters || (isChanged && [...this.takers].some((taker) => taker.mayAct(head)));
  }

  /** Resolves when no handler here is running or about to. */
  async idle(isTick = false): Promise<void> {
    if (this.#state === 'stopped') return;
    await this.whenCurrent(function* () {});
    await new Promise<void>((resolve, reject) => {
      this.#waiters.push({ isTick, resolve, reject });
      if (!this.#turns.isBusy) this.rested();
    });
  }

  drain(): Promise<void> {
    return this.idle(true);
  }

  /** It stops even if the store fails. What it could not settle then goes back when its lease ends. */
  async close(): Promise<void> {
    if (this.#state === 'open') this.#state = 'closing';
    try {
      for (
        let isFirst = true;
        this.takers.size + this.holders.size > 0 || (isFirst && this.#turns.isBusy);
        isFirst = false
      ) {
        await Promise.allSettled([...this.takers].map((taker) => taker.close()));
        await this.#letters.ended();
        for (const holder of this.holders) holder.abandon();
        await this.submit({ *run() {} });
      }
    } catch (error) {
      if ((error as ChannelError).code !== 'closed') throw error;
    } finally {
      this.#stop();
    }
  }

  #stop(): void {
    this.#state = 'stopped';
    this.takers.clear();
    this.holders.clear();
    this.#timer?.set(Infinity, false);
    this.hub.listen(this, false);
    for (const waiter of this.#takeWaiters(() => true)) waiter.resolve();
  }
}
