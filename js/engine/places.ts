// The tree of places that a selector, a set or a queue reads: the mirror of `src/message/columns.rs`.
import {
  STEP_BRACKETS,
  STEP_EACH,
  STEP_INDEX,
  STEP_MEMBER,
  STEP_OPEN,
  STEP_ROOT,
  STEP_SENT,
  STEP_WHOLE,
} from '../generated/constants.js';
import { revive, type WireText } from './crossing.js';
import { Input, Key } from './input.js';

/** With more places than this under an object, it is quicker to go through the object's keys. */
export const FEW = 16;

/** The steps that lead to at most one place. */
const FIELDS = {
  [STEP_EACH]: 'each',
  [STEP_OPEN]: 'open',
  [STEP_WHOLE]: 'whole',
  [STEP_SENT]: 'sent',
  [STEP_BRACKETS]: 'brackets',
} as const;

/** A column as the engine reports it. One with no edge is no longer read. */
export interface Change {
  column: number;
  edge: [parent: number, step: [kind: number, number: number]] | undefined;
  name: WireText;
  reach: number | undefined;
}

/** A key to look for in an object, and the place that it leads to. */
export interface Probe {
  readonly key: Key;
  readonly place: Place;
}

export class Place {
  /** How its values are sent, if they are. */
  input: Input | undefined = undefined;
  members: Map<string, Place> | undefined = undefined;
  indexed: Map<number, Place> | undefined = undefined;
  each: Place | undefined = undefined;
  /** The same value, with its arrays opened at any depth. */
  open: Place | undefined = undefined;
  /** The same value, with all that its arrays hold. */
  whole: Place | undefined = undefined;
  /** The same value, if it is a header that was sent. */
  sent: Place | undefined = undefined;
  /** For a loose root: the starts and ends of its arrays' items. */
  brackets: Place | undefined = undefined;
  /** Made when first needed. Null if there would be too many. */
  probes: Probe[] | null | undefined = undefined;
  parent: Place | undefined = undefined;
  /** Takes it off its parent. */
  unlink: (() => void) | undefined = undefined;

  /** The names of its members, by their lower case. Made when first needed. */
  #spellings: Map<string, string[]> | undefined = undefined;

  constructor(readonly column: number) {}

  spellingsOf(lowerCase: string): readonly string[] {
    if (this.#spellings === undefined) {
      this.#spellings = new Map();
      for (const name of this.members?.keys() ?? []) this.respell(name);
    }
    return this.#spellings.get(lowerCase) ?? [];
  }

  /** After a member of this name has come or gone. */
  respell(name: string): void {
    if (this.#spellings === undefined) return;
    const lowerCase = name.toLowerCase();
    const names = (this.#spellings.get(lowerCase) ?? []).filter((other) => other !== name);
    if (this.members?.has(name)) names.push(name);
    if (names.length > 0) this.#spellings.set(lowerCase, names);
    else this.#spellings.delete(lowerCase);
  }

  /** The keys that lead to its members. Where `hasDots`, also those that lead further down at one go. */
  findProbes(hasDots: boolean): Probe[] | null {
    const probes: Probe[] = [];
    const add = ({ members }: Place, prefix: string): boolean => {
      if (probes.length + (members?.size ?? 0) > FEW) return false;
      const children = [...(members ?? [])];
      for (const [name, place] of children) probes.push({ key: new Key(prefix + name), place });
      return !hasDots || children.every(([name, place]) => add(place, `${prefix}${name}.`));
    };
    this.probes = add(this, '') ? probes : null;
    return this.probes;
  }
}

export class Places {
  /** By source. */
  readonly roots: (Place | undefined)[] = [undefined, undefined, undefined, undefined, undefined];
  readonly #byColumn = new Map<number, Place>();
  /** Goes up with every change. */
  version = 0;

  constructor(changes?: Change[]) {
    this.update(changes);
  }

  get size(): number {
    return this.#byColumn.size;
  }

  update(changes: Change[] | undefined): void {
    if (changes === undefined) return;
    this.version++;
    for (const { column, edge, name, reach } of changes) {
      const place = this.#at(column);
      place.unlink?.();
      forgetProbes(place.parent);
      if (edge === undefined) {
        this.#byColumn.delete(column);
        continue;
      }
      const [parent, [kind, number]] = edge;
      place.input = reach === undefined ? undefined : Input.ofReach(reach);
      place.parent = kind === STEP_ROOT ? undefined : this.#at(parent);
      place.unlink = this.#link(place, kind, kind === STEP_MEMBER ? revive(name) : number);
      forgetProbes(place.parent);
    }
  }

  /** A column may be reported before the one above it. */
  #at(column: number): Place {
    const place = this.#byColumn.get(column) ?? new Place(column);
    this.#byColumn.set(column, place);
    return place;
  }

  #link(place: Place, kind: number, key: string | number): () => void {
    const { parent } = place;
    if (parent === undefined) return linkField(this.roots, key as number, place);
    if (kind === STEP_MEMBER) return linkEntry(parent, 'members', key, place);
    if (kind === STEP_INDEX) return linkEntry(parent, 'indexed', key, place);
    return linkField(parent, FIELDS[kind as keyof typeof FIELDS], place);
  }
}

/** Those further up have too many below them to have any. */
function forgetProbes(place: Place | undefined): void {
  for (let above = place, steps = 0; above && steps <= FEW; above = above.parent, steps++) above.probes = undefined;
}

// Another place may have taken its link by the time that one is unlinked.

function linkField<Name extends PropertyKey>(holder: Record<Name, Place | undefined>, name: Name, place: Place) {
  holder[name] = place;
  return () => {
    if (holder[name] === place) holder[name] = undefined;
  };
}

function linkEntry(parent: Place, field: 'members' | 'indexed', key: string | number, place: Place) {
  const maps = parent as Record<typeof field, Map<string | number, Place> | undefined>;
  maps[field] = (maps[field] ?? new Map()).set(key, place);
  if (typeof key === 'string') parent.respell(key);
  return () => {
    if (maps[field]?.get(key) === place) maps[field].delete(key);
    if (maps[field]?.size === 0) maps[field] = undefined;
    if (typeof key === 'string') parent.respell(key);
  };
}
