// Lists what a tree of places leads to in a live value. What that means is worked out in Rust: see `src/message`.
import { OutOfMemory } from '../errors/error.js';
import { MOST_KEY_ITEMS } from '../generated/constants.js';
import { top } from './frame.js';
import {
  ARRAY,
  BROKEN,
  keysOf,
  kindOf,
  lengthOf,
  listArray,
  listLeaf,
  listOther,
  listUnreadable,
  MOST_CELLS,
  memberOf,
  OBJECT,
  UNREADABLE,
  valueAt,
} from './live.js';
import { walkLoosely } from './loose-walk.js';
import { FEW, type Place, type Probe } from './places.js';

/** It recurses only as deep as a path goes, which the compiler limits. */
export function walk(place: Place, value: unknown): void {
  if (typeof value === 'object' && value !== null) walkObject(place, value);
  else if (value === UNREADABLE) listUnreadable(place);
  else if (place.input !== undefined) listLeaf(place, place.input, value);
  if (place.open !== undefined) walkLoosely(place.open, value);
  if (place.whole !== undefined) listWhole(place.whole, value);
}

function walkObject(place: Place, value: object): void {
  const { input } = place;
  const kind = kindOf(value);
  if (kind === OBJECT) {
    if (input !== undefined) listOther(place);
    if (place.members !== undefined) walkMembers(place, place.members, value);
  } else if (kind === ARRAY) walkItems(place, value as unknown[]);
  else if (kind === BROKEN && (place.members ?? place.indexed ?? place.each)) listUnreadable(place);
  else if (input !== undefined) listLeaf(place, input, value);
}

function walkMembers(place: Place, members: Map<string, Place>, object: object): void {
  const probes = place.probes === undefined ? place.findProbes(false) : place.probes;
  if (probes !== null) {
    for (let at = 0; at < probes.length; at++) {
      const probe = probes[at] as Probe;
      const value = memberOf(object, probe.key);
      if (value !== undefined) walk(probe.place, value);
    }
    return;
  }
  const keys = keysOf(object);
  if (keys === undefined) listUnreadable(place);
  for (const key of keys ?? []) {
    const member = members.get(key);
    const value = member && valueAt(object, key);
    if (member && value !== undefined) walk(member, value);
  }
}

function walkItems(place: Place, array: unknown[]): void {
  const { input, each, indexed } = place;
  const length = lengthOf(array);
  if (length < 0) listUnreadable(place);
  else if (input !== undefined) listArray(place, length);
  if (each !== undefined) {
    if (top.cell + length > MOST_CELLS) throw new OutOfMemory();
    // Each item has a cell, which marks where its values start.
    for (let at = 0; at < length; at++) {
      if (each.input === undefined) listOther(each);
      walk(each, valueAt(array, at) ?? null);
    }
  }
  if (indexed === undefined) return;
  for (const at of indexed.size > FEW && indexed.size > length ? Array(Math.max(length, 0)).keys() : indexed.keys()) {
    const item = indexed.get(at);
    if (item && at < length) walk(item, valueAt(array, at) ?? null);
  }
}

/** Lists a value, each array followed by its items, as far as a key of it could matter. That also ends a cycle. */
function listWhole(place: Place, whole: unknown): void {
  const { input } = place;
  if (input === undefined) return;
  const open: { array: unknown[]; next: number; length: number }[] = [];
  for (let value = whole, left = Math.min(input.reach, MOST_KEY_ITEMS); left > 0; left--) {
    if (typeof value === 'object' && value !== null && kindOf(value) === ARRAY) {
      const length = lengthOf(value as unknown[]);
      listArray(place, length);
      open.push({ array: value as unknown[], next: 0, length });
    } else listLeaf(place, input, value);
    let inner = open.at(-1);
    for (; inner && inner.next >= inner.length; inner = open.at(-1)) open.pop();
    if (!inner) return;
    value = valueAt(inner.array, inner.next++);
  }
}
