import { file } from '../engine/compiler.js';
import type { Recipe } from '../engine/crossing.js';
import { checkJson } from '../engine/json-area.js';
import { SetState } from '../engine/set-state.js';
import { type HeaderSource, sourceOf } from '../headers.js';
import { describe } from '../values.js';
import { fromNote, toNote } from './notes.js';
import { compileRecipe, recipeOf, type Selector, type SelectorLike } from './selector.js';

/** As V8 has them: a member's entry in the map and its place among the keys; and a recipe without its text. */
const BYTES_A_MEMBER = 40;
const BYTES_A_RECIPE = 160;

/** Of all the text in a definition, or in the recipe that has it. */
function lengthOf(value: unknown): number {
  if (typeof value === 'string' || ArrayBuffer.isView(value)) return (value as string).length;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((sum: number, part) => sum + lengthOf(part), 0);
}

/** Many selectors under keys, matched through an index. Replacing a key keeps its place in the order. */
export class SelectorSet<K = string> {
  readonly #members = new Map<K, number>();
  /** By member id. */
  #keys: (K | undefined)[] = [];
  /** No `Selector` is kept, only what it takes to make one again. These are the recipes that the index has no note of. */
  readonly #recipes = new Map<number, Recipe>();
  #characters = 0;
  /** It exists only while the set has members. */
  #index: SetState | undefined;

  constructor(entries?: Iterable<readonly [K, SelectorLike]>) {
    if (entries === undefined) return;
    if (typeof entries !== 'object' || entries === null || !(Symbol.iterator in entries)) {
      throw new TypeError(
        `a SelectorSet takes [key, selector] pairs, as Object.entries gives, not ${describe(entries)}`,
      );
    }
    try {
      for (const entry of entries) {
        if (!Array.isArray(entry)) throw new TypeError(`expected a [key, selector] pair, not ${describe(entry)}`);
        this.set(entry[0], entry[1]);
      }
    } catch (error) {
      this.clear();
      throw error;
    }
  }

  get size(): number {
    return this.#members.size;
  }

  /** Adds a selector, or replaces the one under `key`. If the selector is refused, nothing changes. */
  set(key: K, selector: SelectorLike): this {
    const recipe = recipeOf(selector);
    const old = this.#members.get(key);
    const filing = file(recipe);
    this.#index ??= new SetState();
    try {
      const note = toNote(recipe);
      const id = this.#index.add(filing, note, old);
      if (old !== undefined) this.#forget(old);
      this.#members.set(key, id);
      this.#keys[id] = key;
      if (!note) {
        this.#recipes.set(id, recipe);
        this.#characters += lengthOf(recipe);
      }
    } finally {
      if (this.size === 0) this.clear();
    }
    return this;
  }

  has(key: K): boolean {
    return this.#members.has(key);
  }

  /** The selector under `key`, compiled anew on each call. */
  get(key: K): Selector | undefined {
    const id = this.#members.get(key);
    if (id === undefined || !this.#index) return undefined;
    return compileRecipe(this.#recipes.get(id) ?? fromNote(this.#index.note(id)));
  }

  keys(): IterableIterator<K> {
    return this.#members.keys();
  }

  delete(key: K): boolean {
    const id = this.#members.get(key);
    if (id === undefined || !this.#index) return false;
    this.#members.delete(key);
    this.#forget(id);
    this.#index.remove(id);
    if (this.size === 0) this.clear();
    return true;
  }

  /** Removes every selector, and gives back the index's memory at once. */
  clear(): void {
    this.#index?.free();
    this.#index = undefined;
    this.#members.clear();
    this.#keys = [];
    this.#recipes.clear();
    this.#characters = 0;
  }

  /** The keys of all the selectors that match, in the order they were added. */
  match(headers: HeaderSource, body?: unknown): K[] {
    return this.#search(headers, body, 0);
  }

  /** The key of the earliest added selector that matches: a content-based router. */
  first(headers: HeaderSource, body?: unknown): K | undefined {
    return this.#search(headers, body, 1)[0];
  }

  /**
   * `bytes` is about what it holds in WebAssembly and in JavaScript, without the keys' own contents. `unindexed` is how
   * many selectors the index cannot narrow down: each runs on every message that has the names it reads.
   */
  stats(): { size: number; bytes: number; unindexed: number } {
    const inJs = this.size * BYTES_A_MEMBER + this.#recipes.size * BYTES_A_RECIPE + this.#characters;
    const bytes = (this.#index?.bytes ?? 0) + inJs;
    return { size: this.size, bytes, unindexed: this.#index?.broadCount ?? 0 };
  }

  #search(headers: HeaderSource, body: unknown, onlyEarliest: 0 | 1): K[] {
    const source = sourceOf(headers, body);
    if (this.#index) return this.#index.search(source, this.#keys as K[], onlyEarliest);
    if (source.json !== undefined) checkJson(source.json);
    return [];
  }

  #forget(id: number): void {
    this.#characters -= lengthOf(this.#recipes.get(id));
    this.#keys[id] = undefined;
    this.#recipes.delete(id);
  }
}
