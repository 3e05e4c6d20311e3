// Shares one view among all who use the same selector, and keeps a while those that nobody is using.
//
// A view costs a walk of the backlog to open and a little at every send to keep. So a selector that is polled
// again and again keeps its view, and one that is used once soon loses it. A view also lists every message that it selects,
// so those that nobody is using may list only so many between them.
import type { Recipe } from '../../engine/crossing.js';
import { OutOfMemory } from '../../errors/error.js';
import { identityOf } from '../../selector/definition.js';
import { recipeOf, type SelectorLike } from '../../selector/selector.js';
import type { Store } from './store.js';

const MOST_USED_ONCE = 7;
const MOST_STANDING = 1024;
/** How many dropped selectors are remembered, by hash, so that polling many in turn counts as "again". */
const MOST_REMEMBERED = 4096;

/** How many messages the unused views may list: a few for each that is held, and some more. */
const LISTED_PER_MESSAGE = 16;
const LISTED_BEYOND = 2 ** 16;
/** They are counted each time that they may have grown by this much. */
const GROWTH_BETWEEN_COUNTS = 2 ** 18;

type Host = Pick<Store<unknown>, 'openView' | 'closeView' | 'catchUp' | 'state' | 'size'>;

export interface View {
  readonly id: number;
  readonly identity: string;
  users: number;
  standing: boolean;
}

export class Views {
  readonly #store: Host;
  readonly #open = new Map<string, View>();
  // Views with no user, least recently used first.
  readonly #usedOnce = new Set<View>();
  readonly #standing = new Set<View>();
  /** The latest of those is kept apart, so that polling one selector costs no reordering. */
  #latest: View | undefined;
  /** A direct-mapped table: a collision only makes a view stay or go a little sooner. */
  #remembered: Int32Array | undefined;
  #growth = 0;

  constructor(store: Host) {
    this.#store = store;
  }

  /** Unless it `mayWait`, the view has caught up with the backlog. */
  acquire(selector: SelectorLike, mayWait: boolean): View {
    const recipe = recipeOf(selector);
    const identity = identityOf(recipe.definition);
    const { catchUp, state, size } = this.#store;
    if (!mayWait && catchUp.isBusy) catchUp.finishFor(this.#open.get(identity)?.id);
    let view = this.#open.get(identity);
    if (view) {
      if (view === this.#latest) this.#latest = undefined;
      else this.#idleLike(view).delete(view);
      view.standing = true;
    } else {
      view = { id: this.#openView(recipe, mayWait), identity, users: 0, standing: this.#wasDropped(identity) };
      this.#open.set(identity, view);
      this.#grow(catchUp.isBehind(view.id) ? size : state.viewDepth(view.id));
    }
    view.users++;
    return view;
  }

  /** Views that nobody is using must not keep a full queue from being drained. */
  #openView(recipe: Recipe, mayWait: boolean): number {
    try {
      return this.#store.openView(recipe, mayWait);
    } catch (error) {
      if (!(error instanceof OutOfMemory)) throw error;
      this.#replaceLatest(undefined);
      for (const view of [...this.#usedOnce, ...this.#standing]) this.#close(view);
      this.#store.state.forgetClosedViews();
      return this.#store.openView(recipe, mayWait);
    }
  }

  release(view: View): void {
    if (--view.users === 0) this.#replaceLatest(view);
  }

  /** Closes a view that could not catch up, once its users have released it. */
  discard(id: number): void {
    this.#replaceLatest(undefined);
    for (const view of [...this.#usedOnce, ...this.#standing]) if (view.id === id) this.#close(view);
  }

  /** After each send, which any view may have listed. */
  sent(): void {
    this.#grow(this.#standing.size);
  }

  /** Closes the least recently used of those that list more than their share, until the rest fit. */
  #grow(most: number): void {
    this.#growth += most;
    if (this.#growth < GROWTH_BETWEEN_COUNTS) return;
    this.#growth = 0;
    const depths = Array.from(this.#standing, (view) => [view, this.#store.state.viewDepth(view.id)] as const);
    const budget = LISTED_PER_MESSAGE * this.#store.size + LISTED_BEYOND;
    let listed = depths.reduce((sum, [, depth]) => sum + depth, 0);
    for (const [view, depth] of depths) {
      if (listed <= budget || depth * depths.length <= budget) continue;
      this.#close(view);
      listed -= depth;
    }
  }

  #idleLike(view: View): Set<View> {
    return view.standing ? this.#standing : this.#usedOnce;
  }

  #replaceLatest(latest: View | undefined): void {
    const view = this.#latest;
    this.#latest = latest;
    if (!view) return;
    const idle = this.#idleLike(view);
    idle.add(view);
    if (idle.size <= (view.standing ? MOST_STANDING : MOST_USED_ONCE)) return;
    this.#close(idle.values().next().value as View);
  }

  #close(view: View): void {
    if (!this.#idleLike(view).delete(view)) return;
    this.#open.delete(view.identity);
    this.#store.closeView(view.id);
    const hash = hashOf(view.identity);
    this.#remembered ??= new Int32Array(MOST_REMEMBERED);
    this.#remembered[hash & (MOST_REMEMBERED - 1)] = hash;
  }

  #wasDropped(identity: string): boolean {
    if (!this.#remembered) return false;
    const hash = hashOf(identity);
    return this.#remembered[hash & (MOST_REMEMBERED - 1)] === hash;
  }
}

/** FNV-1a. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}
