// Widens an inferred schema until it allows some real messages.
import type { Inferred } from '../engine/analyser.js';
import { sourceOf } from '../headers.js';
import { parseEvent } from '../json-event.js';
import { jsonTextOf } from '../json-text.js';
import { describe, isRecord, timeOf } from '../values.js';

/** Strings that have more values than this among the samples are not a fixed list. */
const LONGEST_ENUM = 50;

/** @internal */
export function asHeaders(message: unknown): object {
  const source = sourceOf(message);
  return Object.fromEntries(Array.from(source.names(), (name) => [name, source.get(name as string)]));
}

/** @internal */
export function asEvent(message: unknown): object {
  const text = jsonTextOf(message);
  if (text !== undefined) return parseEvent(text);
  if (typeof message !== 'object' || message === null || Array.isArray(message)) {
    throw new TypeError(`a sample event must be an object, JSON text or bytes, not ${describe(message)}`);
  }
  const { event } = sourceOf(message);
  return event === undefined ? asHeaders(message) : asEvent(event);
}

function typeOf(value: unknown): string {
  if (value === null || value === undefined) return 'null';
  if (typeof value === 'bigint' || timeOf(value) !== undefined) return 'number';
  if (Array.isArray(value)) return 'array';
  return ['string', 'number', 'boolean'].includes(typeof value) ? typeof value : 'object';
}

/**
 * It goes only as deep as the schema does, and into one array at each place.
 * @internal
 */
export function widen(schema: Inferred, value: unknown, isItem = false): void {
  const type = typeOf(value);
  // AWS's syntaxes look inside an array, so what they ask of this place they ask of its items.
  if (type === 'array' && !isItem && schema.type !== undefined && ![schema.type].flat().includes('array')) {
    schema.items ??= JSON.parse(JSON.stringify(schema));
  }
  const types = schema.type === undefined ? [type] : [schema.type].flat();
  if (!types.includes(type)) schema.type = [...types, type].sort();
  if (schema.enum && !schema.enum.includes(value as string)) {
    if (typeof value === 'string' && schema.enum.length < LONGEST_ENUM) schema.enum.push(value);
    else if (value === null) schema.enum.push(value as never);
    else {
      schema.examples = schema.enum.filter((listed) => listed !== null);
      delete schema.enum;
    }
  }
  const { items } = schema;
  if (Array.isArray(value) && items) value.forEach((item) => void widen(items, item, true));
  if (type === 'object') widenObject(schema, isRecord(value) ? value : {});
}

function widenObject(schema: Inferred, object: Record<string, unknown>): void {
  const memberOf = (name: string) => (Object.hasOwn(object, name) ? object[name] : undefined);
  if (schema.required) schema.required = schema.required.filter((name) => memberOf(name) !== undefined);
  if (Object.keys(object).some((name) => name.includes('.'))) delete schema.patternProperties;
  for (const [name, member] of Object.entries(schema.properties ?? {})) {
    if (memberOf(name) !== undefined) widen(member, memberOf(name));
  }
}
