// Lists a live value as AWS reads one: arrays are opened at any depth, and a dot in a key is a step down.
import { OutOfMemory } from '../errors/error.js';
import { BRACKET_ARRAY, BRACKET_END, BRACKET_ITEM } from '../generated/constants.js';
import { top } from './frame.js';
import {
  ARRAY,
  BROKEN,
  keysOf,
  kindOf,
  lengthOf,
  listLeaf,
  listTag,
  listUnreadable,
  MOST_CELLS,
  memberOf,
  OBJECT,
  SCALAR,
  UNREADABLE,
  valueAt,
} from './live.js';
import type { Place } from './places.js';

/** This many containers are opened with no check for shared parts and cycles, which most values never need. */
const UNCHECKED_VISITS = 256;
/** An array longer than this may be nearly all holes. */
const LONG_ARRAY = 1 << 16;

export function walkLoosely(place: Place, value: unknown): void {
  if (typeof value === 'object' && value !== null) new LooseWalk(place).run(value);
  else listScalar(place, value);
}

function listScalar(place: Place, value: unknown): void {
  if (value === UNREADABLE) listUnreadable(place);
  else if (
    place.input !== undefined &&
    value !== undefined &&
    typeof value !== 'function' &&
    typeof value !== 'symbol'
  ) {
    listLeaf(place, place.input, value);
  }
}

/** An array or an object that is being walked. They wait in a list, so that depth costs no stack. */
class Container {
  /** Its next item; -1 until it has been opened. */
  next = -1;
  length = 0;
  /** The indexes that a long array has. */
  indexes: string[] | undefined = undefined;
  /** What has been met in it, and in the arrays that it directly holds. */
  seen: Set<object> | undefined = undefined;

  /** `outermost` is the array that it lies in, through other arrays alone. */
  constructor(
    readonly place: Place,
    readonly value: object,
    readonly isArray: boolean,
    readonly outermost: Container | undefined,
  ) {}
}

class LooseWalk {
  readonly #open: Container[] = [];
  #visits = 0;
  #seen: Map<Place, Set<object>> | undefined;

  constructor(private readonly root: Place) {}

  run(value: object): void {
    const open = this.#open;
    this.#meet(this.root, value, undefined);
    while (open.length > 0) {
      const container = open[open.length - 1] as Container;
      if (container.next < 0) this.#start(container);
      else if (container.next < container.length) this.#items(container);
      else {
        open.pop();
        if (container.outermost && !container.isArray) this.#bracket(container.place, BRACKET_END);
      }
    }
  }

  #meet(place: Place, value: unknown, outermost: Container | undefined): void {
    const kind = typeof value === 'object' && value !== null ? kindOf(value) : SCALAR;
    if (kind === SCALAR) listScalar(place, value);
    else if (kind === BROKEN) listUnreadable(place);
    else if (kind === ARRAY || (kind === OBJECT && place.members !== undefined)) {
      if (++this.#visits <= UNCHECKED_VISITS || this.#isNew(place, value as object, outermost))
        this.#open.push(new Container(place, value as object, kind === ARRAY, outermost));
    }
  }

  /** Where it matters which item has a value, one that two items share is walked for each. */
  #isNew(place: Place, value: object, outermost: Container | undefined): boolean {
    let seen: Set<object>;
    if (this.root.brackets === undefined) {
      this.#seen ??= new Map();
      seen = this.#seen.get(place) ?? new Set();
      this.#seen.set(place, seen);
    } else if (this.#visits > MOST_CELLS || top.cell > MOST_CELLS) throw new OutOfMemory();
    else if (outermost === undefined) return true;
    else seen = outermost.seen ??= new Set();
    return seen.size < seen.add(value).size;
  }

  /** `src/row/mod.rs` says what these mean. */
  #bracket(place: Place, tag: number): void {
    const { brackets } = this.root;
    if (brackets !== undefined && place.members !== undefined && place !== this.root) listTag(brackets, tag, 0);
  }

  #start(container: Container): void {
    const { place, value, isArray, outermost } = container;
    container.next = 0;
    if (isArray !== (outermost !== undefined)) this.#bracket(place, isArray ? BRACKET_ARRAY : BRACKET_ITEM);
    if (!isArray) {
      this.#members(place, value);
      return;
    }
    container.length = lengthOf(value as unknown[]);
    if (container.length >= 0 && container.length <= LONG_ARRAY) return;
    const keys = container.length < 0 ? undefined : keysOf(value);
    if (keys === undefined) listUnreadable(place);
    container.indexes = keys?.filter((key) => key === `${Number(key) >>> 0}`);
    container.length = container.indexes?.length ?? 0;
  }

  /** Goes on until an item must be walked itself. */
  #items(array: Container): void {
    const { place, value, indexes, outermost = array } = array;
    for (const depth = this.#open.length; array.next < array.length && this.#open.length === depth; array.next++) {
      this.#meet(place, valueAt(value, indexes ? (indexes[array.next] as string) : array.next), outermost);
    }
  }

  #members(place: Place, object: object): void {
    const probes = place.probes === undefined ? place.findProbes(true) : place.probes;
    if (probes !== null) {
      for (const probe of probes) {
        const value = memberOf(object, probe.key);
        if (value !== undefined) this.#meet(probe.place, value, undefined);
      }
      return;
    }
    const keys = keysOf(object);
    if (keys === undefined) listUnreadable(place);
    for (const key of keys ?? []) {
      const member = key.includes('.') ? follow(place, key.split('.')) : place.members?.get(key);
      if (member) this.#meet(member, valueAt(object, key), undefined);
    }
  }
}

function follow(start: Place, names: string[]): Place | undefined {
  return names.reduce<Place | undefined>((place, name) => place?.members?.get(name), start);
}
