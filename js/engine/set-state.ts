import { ALWAYS_NEEDS_BODY, NONE } from '../generated/constants.js';
import type { Source } from '../headers.js';
import { top } from './frame.js';
import { own } from './handle.js';
import { granted, runner, wasm } from './instances.js';
import { accepted } from './json-area.js';
import { list, readsOwnBody } from './listing.js';
import { putInbox, readPicked, readWords } from './lists.js';
import { Places } from './places.js';

/** A set's index in the runner. A call that runs out of memory changes nothing. */
export class SetState {
  readonly #handle = granted(runner().set_new());
  readonly #release: () => void;
  readonly #places = new Places();
  #isFree = false;
  /** If not, the headers are tried alone first, so that one tenant's rules on the body cost the others nothing. */
  #needsEveryBody = false;

  constructor() {
    this.#release = own(this, this.#handle, wasm.set_free);
  }

  /** Adds a selector, perhaps in the place of another member, and gives its id. */
  add(filing: Uint32Array, note: Uint32Array | undefined, replacing = NONE): number {
    putInbox(filing, note);
    const member = wasm.set_add(this.#handle, replacing, note?.length ?? 0);
    this.#updateColumns();
    return granted(member);
  }

  /** The note that a member was added with. */
  note(member: number): Int32Array {
    return readWords(wasm.set_note(this.#handle, member));
  }

  remove(member: number): void {
    wasm.set_remove(this.#handle, member);
    this.#updateColumns();
  }

  /** What `keys` has for each member that matches, in the order they were added; or for the earliest alone. */
  search<K>(source: Source, keys: readonly K[], onlyEarliest: 0 | 1): K[] {
    if (!this.#needsEveryBody && readsOwnBody(this.#places, source)) {
      const ofHeaders = list(this.#places, source, true);
      if (this.#isFree) return [];
      const answer = granted(wasm.set_search_headers(this.#handle, top.cell, ofHeaders, onlyEarliest)) | 0;
      if (answer >= 0) return readPicked(answer, keys);
      this.#needsEveryBody = answer === ALWAYS_NEEDS_BODY;
    }
    const count = list(this.#places, source);
    // A getter may have cleared the set, whose handle could now name another.
    if (this.#isFree) return [];
    return readPicked(accepted(wasm.set_search(this.#handle, top.cell, count, onlyEarliest), source.json), keys);
  }

  get bytes(): number {
    return wasm.set_bytes(this.#handle) >>> 0;
  }

  get broadCount(): number {
    return wasm.set_broad_count(this.#handle);
  }

  free(): void {
    this.#isFree = true;
    this.#release();
  }

  #updateColumns(): void {
    this.#needsEveryBody = false;
    this.#places.update(runner().set_column_changes(this.#handle));
  }
}
