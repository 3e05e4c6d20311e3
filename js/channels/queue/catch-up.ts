// Shows each new view the messages that are already held.
//
// On a deep backlog that takes seconds, so it can be done a few messages at a time. Until it is done the view gives
// nothing out, or a later message could overtake an earlier one. A sequential view takes its messages from all others,
// so until it is done nobody is served.
import type { Listed, QueueState } from '../../engine/queue-state.js';
import { fits } from '../../errors/error.js';

/** A backlog no deeper than this is shown at once. */
const SHALLOW = 1024;

const MESSAGES_A_STEP = 16;

/** Calls `use` with the values of the message under a ticket, if there still is one. */
export type Show = (ticket: number, use: (values: Listed) => void) => void;

interface Walk {
  readonly view: number;
  readonly steps: Iterator<void>;
}

const firstOf = (walks: Set<Walk>): Walk | undefined => walks.values().next().value;

export class CatchUp {
  /** Oldest first. One whose view has closed stays until it has ended its filing. */
  readonly #line = new Set<Walk>();
  /** Those whose views are still open. */
  readonly #byView = new Map<number, Walk>();
  /** Of those the sequential ones, in the order in which they claim messages. They go first. */
  readonly #sequential = new Set<Walk>();
  /** Only one may, or it could declare another's filing complete. */
  #isFiling = false;
  /** A body's getter may call the queue in the middle of a step. */
  #isStepping = false;

  constructor(
    private readonly state: QueueState,
    private readonly show: Show,
    /** Called when a view that was put in line has run out of memory. It must be closed. */
    private readonly failed: (view: number, error: unknown) => void,
  ) {}

  get isBusy(): boolean {
    return this.#line.size > 0;
  }

  /** Whether nobody may be served. */
  get holdsAll(): boolean {
    return this.#sequential.size > 0;
  }

  isBehind(view: number): boolean {
    return this.#byView.has(view);
  }

  /** For a view that has just been opened on `depth` messages. It is done at once unless it `mayWait`. */
  start(view: number, depth: number, { isSequential, mayWait }: { isSequential: boolean; mayWait: boolean }): void {
    // Short of memory, it is better refused now than closed later.
    const waits = (isSequential && this.holdsAll) || (mayWait && depth > SHALLOW && this.state.hasRoom());
    if (!waits) {
      for (const _ of this.#walk(view, () => true));
      return;
    }
    const walk: Walk = { view, steps: this.#walk(view, () => this.#byView.get(view) === walk) };
    this.state.holdView(view, true);
    this.#byView.set(view, walk);
    this.#line.add(walk);
    if (isSequential) this.#sequential.add(walk);
  }

  /** For a view that is closing. */
  forget(view: number): void {
    this.#sequential.delete(this.#byView.get(view) as Walk);
    this.#byView.delete(view);
  }

  /** Does a little of the work. Gives whether there was any to do. */
  step(): boolean {
    return this.isBusy && this.#step(firstOf(this.#sequential) ?? firstOf(this.#line));
  }

  #step(walk: Walk | undefined): boolean {
    if (!walk || this.#isStepping) return false;
    let failure: { error: unknown } | undefined;
    this.#isStepping = true;
    try {
      if (!walk.steps.next().done) return true;
    } catch (error) {
      failure = { error };
    } finally {
      this.#isStepping = false;
    }
    this.#line.delete(walk);
    if (this.#byView.get(walk.view) !== walk) return true;
    this.forget(walk.view);
    if (failure) this.failed(walk.view, failure.error);
    else this.state.holdView(walk.view, false);
    return true;
  }

  /** Does all that is left, for a caller who must answer now. */
  finish(): void {
    while (this.step());
  }

  /** Does just what must come before a message is taken from this view, or from a new one. */
  finishFor(view: number | undefined): void {
    while (this.#step(firstOf(this.#sequential) ?? this.#byView.get(view as number)));
  }

  /** For a queue that is closing. */
  stop(): void {
    this.#line.clear();
  }

  /** Files the backlog by the headers that a view tests for equality, if that would spare walks of it. */
  file(view: number): void {
    for (const _ of this.#filing(view));
  }

  *#walk(view: number, isOpen: () => boolean): Generator<void> {
    if (isOpen()) yield* this.#filing(view);
    if (!isOpen()) return;
    const tickets = this.state.candidates(view);
    for (let at = 0; at < tickets.length && isOpen(); at += MESSAGES_A_STEP) {
      for (const ticket of tickets.subarray(at, at + MESSAGES_A_STEP)) {
        this.show(ticket, (values) => isOpen() && this.state.offer(values, ticket, view));
      }
      yield;
    }
  }

  *#filing(view: number): Generator<void> {
    if (this.#isFiling || !this.state.wantsRefiling(view)) return;
    this.#isFiling = true;
    const refile = (ticket: number) => this.show(ticket, (values) => this.state.refile(values, ticket));
    const tickets = this.state.held();
    let isComplete = false;
    try {
      for (let at = 0; at < tickets.length; at += MESSAGES_A_STEP) {
        if (!fits(() => tickets.subarray(at, at + MESSAGES_A_STEP).forEach(refile))) return;
        yield;
      }
      isComplete = true;
    } finally {
      this.#isFiling = false;
      this.state.refiled(isComplete);
    }
  }
}
