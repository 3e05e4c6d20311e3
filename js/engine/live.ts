// Reads live values, any of which may throw, and lists them above `top.cell`.
import { TAG_ARRAY, TAG_OTHER, TAG_UNREADABLE, TAG_WIDE, WHOLE } from '../generated/constants.js';
import { fitsLong, timeOf } from '../values.js';
import { label, put, putRange, putText, top } from './frame.js';
import type { Input, Key } from './input.js';
import { ownMember } from './member-sites.js';
import type { Place } from './places.js';

/** Stands for a value that threw when it was read. */
export const UNREADABLE = Symbol('unreadable');

/** An array of holes, or one that is held many times over, can stand for more values than any memory could list. */
export const MOST_CELLS = 1 << 24;

/** What an object is to a walk. A Date is a scalar, and binary data has no members. */
export const [ARRAY, OBJECT, SCALAR, OPAQUE, BROKEN] = [0, 1, 2, 3, 4];

export function kindOf(value: object): number {
  try {
    if (Array.isArray(value)) return ARRAY;
    if (Object.getPrototypeOf(value) === Object.prototype) return OBJECT;
    return timeOf(value) !== undefined ? SCALAR : ArrayBuffer.isView(value) ? OPAQUE : OBJECT;
  } catch {
    return BROKEN;
  }
}

export function memberOf(object: object, key: Key): unknown {
  try {
    return ownMember(object, key);
  } catch {
    return UNREADABLE;
  }
}

/** For a key that the object is known to have, an index, or `length`. */
export function valueAt(container: object, key: string | number): unknown {
  try {
    return container[key as keyof object];
  } catch {
    return UNREADABLE;
  }
}

export function keysOf(object: object): string[] | undefined {
  try {
    return Object.getOwnPropertyNames(object);
  } catch {
    return undefined;
  }
}

/** Negative if it cannot be read. */
export function lengthOf(array: unknown[]): number {
  try {
    return array.length >>> 0;
  } catch {
    return -1;
  }
}

/** Lists a value without going into it. */
export function listLeaf(place: Place, input: Input, value: unknown): void {
  const cell = top.cell++;
  if (typeof value === 'bigint' && input.reach === WHOLE && !fitsLong(value))
    putText(cell, TAG_WIDE, `${value}`, WHOLE);
  else put(cell, input, value);
  label(cell, place.column);
}

export function listTag(place: Place, tag: number, number: number): void {
  const cell = top.cell++;
  putRange(cell, tag, number, 0);
  label(cell, place.column);
}

export const listArray = (place: Place, length: number) => listTag(place, TAG_ARRAY, length);
export const listOther = (place: Place) => listTag(place, TAG_OTHER, 0);
export const listUnreadable = (place: Place) => listTag(place, TAG_UNREADABLE, 0);
