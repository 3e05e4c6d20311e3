// Terraform's rules for looking into values, and for converting them.

import type { Scenario } from '../../project/cases.js';
import {
  derived,
  type Items,
  identityOf,
  isNull,
  known,
  listOf,
  type Members,
  mapOf,
  membersOf,
  type Origin,
  stringOf,
  type Value,
} from '../../project/value.js';
import { addUnder, distinct } from '../../shared/lists.js';

/** Terraform would stop here, unless the expression is inside `try` or `can`. */
export class Failure extends Error {}

export function fail(): never {
  throw new Failure();
}

/** Resources and modules are unknowns whose attributes are worked out when they are asked for. */
export const attributesOf = new WeakMap<Value, (name: string, scenario: Scenario, origin: Origin) => Value>();

export function partOf(whole: Value, key: Value, origin: Origin, scenario: Scenario): Value {
  const attribute = attributesOf.get(whole);
  const keys = whole.kind === 'map' ? [...whole.members.keys()] : [];
  const name =
    key.kind === 'unknown' && whole.kind === 'map' ? (scenario.oneOf(key, keys, false) ?? fail()) : stringOf(key);
  if (attribute && name !== undefined) return attribute(name, scenario, origin);
  if (whole.kind === 'unknown' || (key.kind === 'unknown' && name === undefined))
    return derived('part', [whole, key], origin);
  if (name === undefined || whole.kind === 'scalar' || (whole.kind === 'list' && whole.isSet)) fail();
  return (whole.kind === 'map' ? whole.members.get(name) : whole.items[Number(name)]) ?? fail();
}

const inOrder = (a: string, b: string) => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** Each key with its value, in the order in which Terraform goes through them. */
export function pairsOf(collection: Value): [key: Value, value: Value][] {
  const { origin } = collection;
  if (collection.kind === 'list')
    return collection.items.map((item, at) => [collection.isSet ? item : known(at, origin), item]);
  if (collection.kind !== 'map') fail();
  return [...collection.members].sort(([a], [b]) => inOrder(a, b)).map(([key, value]) => [known(key, origin), value]);
}

export const unique = (items: readonly Value[]) => distinct(items, identityOf);

export function sorted(items: readonly Value[]): Value[] {
  return items.toSorted((a, b) =>
    isNumber(a) && isNumber(b)
      ? numberOf(a) - numberOf(b)
      : inOrder(stringOf(a) ?? identityOf(a), stringOf(b) ?? identityOf(b)),
  );
}

export const setOf = (items: readonly Value[], origin: Origin): Value => ({
  ...listOf(sorted(unique(unified(items))), origin),
  isSet: true,
  isTyped: true,
});

export function typedMap(keys: Iterable<string>, values: readonly Value[], origin: Origin): Value {
  return {
    ...mapOf(
      Array.from(keys, (key, at) => [key, values[at] as Value]),
      origin,
    ),
    isTyped: true,
  };
}

const isNumber = (value: Value) => value.kind === 'scalar' && /^(number|bigint)$/.test(typeof value.value);
export const isString = (value: Value) => value.kind === 'scalar' && typeof value.value === 'string';

export function numberOf(value: Value | undefined): number {
  const text = stringOf(value);
  return text?.trim() && Number.isFinite(Number(text)) ? Number(text) : fail();
}

export function converted(value: Value, type: 'string' | 'number' | 'bool'): Value {
  if (value.kind === 'unknown' || isNull(value)) return value;
  const text = stringOf(value) ?? fail();
  if (type === 'string') return known(text, value.origin);
  if (type === 'number') return isNumber(value) ? value : known(numberOf(value), value.origin);
  return text === 'true' || text === 'false' ? known(text === 'true', value.origin) : fail();
}

/**
 * Gives values one type, as the items of a collection and the two results of `? :` have. A number among strings
 * becomes a string, at any depth, and that changes what a filter takes.
 */
export function unified(values: readonly Value[]): Value[] {
  if (values.some(isString)) return values.map((one) => (one.kind === 'scalar' ? converted(one, 'string') : one));
  const wholes = values.filter((one) => one.kind === 'list' || one.kind === 'map');
  if (wholes.length < 2) return [...values];
  const partsOf = (one: Items | Members) => (one.kind === 'list' ? [...one.items.entries()] : [...one.members]);
  const shapes = new Set(
    wholes.map((one) =>
      JSON.stringify(
        partsOf(one)
          .map(([key]) => String(key))
          .sort(),
      ),
    ),
  );
  // Those of one shape agree part by part. Otherwise they become lists or maps, with one type for all parts.
  const columnOf = (key: string | number) => (shapes.size === 1 ? key : '');
  const columns = new Map<string | number, Value[]>();
  for (const [key, part] of wholes.flatMap((one): [string | number, Value][] => partsOf(one))) {
    addUnder(columns, columnOf(key), part);
  }
  const results = new Map(Array.from(columns, ([key, parts]) => [key, unified(parts).values()]));
  const next = (key: string | number) => results.get(columnOf(key))?.next().value as Value;
  return values.map((one) => {
    if (one.kind === 'list') return { ...one, items: one.items.map((_, at) => next(at)) };
    return one.kind === 'map'
      ? mapOf(
          Array.from(one.members.keys(), (key) => [key, next(key)]),
          one.origin,
        )
      : one;
  });
}

export function hasNonText(value: Value): boolean {
  if (value.kind === 'scalar') return !isString(value) && !isNull(value);
  return (value.kind === 'list' ? value.items : [...membersOf(value).values()]).some(hasNonText);
}
