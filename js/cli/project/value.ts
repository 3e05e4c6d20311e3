// What the expressions of a template, a Terraform module or a serverless.yml come to: data with unknown parts.
import type { Span } from 'message-selector';
import { checkScalar, OLD_BOOLEAN } from '../input/data.js';
import { watchMemory } from '../input/memory.js';
import type { Source } from '../input/source.js';
import { jsonText } from '../shared/json-text.js';
import { shorten } from '../shared/shorten.js';
import type { Node, Scalar } from '../shared/tree.js';
import { concatText, type Hole, holesOf, joinText, keyOf, literalOf, type Text } from './text.js';

export interface Origin extends Span {
  readonly source: Source;
}

interface Located {
  readonly origin: Origin;
  /** What a walk through it costs. Values share their parts, so this can be far more than they hold. */
  readonly size: number;
  /** Terraform knows it for a list, a set or a map, whose parts have one type. */
  readonly isTyped?: boolean;
}

export interface Known extends Located {
  readonly kind: 'scalar';
  readonly value: Scalar['value'];
  /** The text of a YAML scalar without quotes. */
  readonly bare?: string | undefined;
  /** Text that its template declares to be a number. */
  readonly isNumeric?: boolean;
}

export interface Items extends Located {
  readonly kind: 'list';
  readonly items: readonly Value[];
  /** Terraform's sets key their items by value. */
  readonly isSet?: boolean;
}

export interface Members extends Located {
  readonly kind: 'map';
  readonly members: ReadonlyMap<string, Value>;
  /** Where each key is written, if it is. */
  readonly keyStarts?: ReadonlyMap<string, number>;
}

/** A lone hole may stand for a value of any type. */
export interface Unknown extends Located {
  readonly kind: 'unknown';
  readonly text: Text;
}

export type Value = Known | Items | Members | Unknown;

const LARGEST_VALUE = 2 ** 24;

function bounded(size: number, origin: Origin): number {
  watchMemory(origin.source.name);
  if (size > LARGEST_VALUE) throw origin.source.error(origin, 'this expands to too much data');
  return size;
}

const total = (values: Iterable<Value>) => Array.from(values).reduce((sum, { size }) => sum + size, 1);
const textSize = (text: Text): number =>
  text.reduce((sum, part) => sum + (typeof part === 'string' ? part.length : part.id.length), 1);

export const placeOf = ({ source, start }: Origin) => source.place(start);

export function known(value: Known['value'], origin: Origin): Known {
  return { kind: 'scalar', value, origin, size: bounded(typeof value === 'string' ? value.length + 1 : 1, origin) };
}

export function listOf(items: readonly Value[], origin: Origin): Items {
  return { kind: 'list', items, origin, size: bounded(total(items), origin) };
}

export function mapOf(entries: Iterable<readonly [string, Value]>, origin: Origin): Members {
  const members = new Map(entries);
  const keys = Array.from(members.keys()).reduce((sum, key) => sum + key.length, 0);
  return { kind: 'map', members, origin, size: bounded(total(members.values()) + keys, origin) };
}

export function fromText(text: Text, origin: Origin): Known | Unknown {
  const size = bounded(textSize(text), origin);
  const literal = literalOf(text);
  return literal === undefined ? { kind: 'unknown', text: concatText(text), origin, size } : known(literal, origin);
}

export function unknown(hole: Omit<Hole, 'place'>, origin: Origin): Unknown {
  return fromText([{ ...hole, place: placeOf(origin) }], origin) as Unknown;
}

/** What a function gives that cannot be applied here. It is the same wherever the arguments are. */
export function derived(name: string, args: readonly Value[], origin: Origin, label?: string): Unknown {
  const id = `${name}(${args.map(identityOf).join()})`;
  const written = origin.source.text
    .slice(origin.start, Math.min(origin.end, origin.start + 200))
    .trim()
    .replace(/\s+/g, ' ');
  return unknown({ id, label: shorten(label ?? written), from: args.flatMap(textsIn) }, origin);
}

export function identityOf(value: Value): string {
  if (value.kind === 'unknown') return keyOf(value.text);
  if (value.kind === 'scalar') return jsonText(value.value);
  if (value.kind === 'list') return `[${value.items.map(identityOf).join()}]`;
  const members = Array.from(value.members, ([key, member]) => `${JSON.stringify(key)}:${identityOf(member)}`);
  return `{${members.sort().join()}}`;
}

export function lift(source: Source, node: Node): Value {
  const origin = { source, start: node.start, end: node.end };
  if (node.kind === 'scalar') return { ...known(node.value, origin), bare: node.bare };
  if (node.kind === 'list') {
    const items = node.items.map((item) => lift(source, item));
    return listOf(items, origin);
  }
  const entries = Array.from(node.entries, ([key, { value }]) => [key, lift(source, value)] as const);
  const keyStarts = new Map(Array.from(node.entries, ([key, { start }]) => [key, start]));
  return { ...mapOf(entries, origin), keyStarts };
}

/** CloudFormation reads YAML 1.1, in which `yes` and `off` are booleans. */
export function withOldBoolean(value: Value): Value {
  const isOld = value.kind === 'scalar' && OLD_BOOLEAN.test(value.bare ?? '');
  return isOld ? { ...value, value: /^(yes|on)$/i.test(value.bare ?? '') } : value;
}

export const isNull = (value: Value) => value.kind === 'scalar' && value.value === null;

/** The value at a path of keys. Null counts as absent, and what is inside an unknown is unknown. */
export function member(value: Value | undefined, ...keys: string[]): Value | undefined {
  let found = value;
  for (const key of keys) {
    if (found?.kind === 'unknown') found = derived(`.${key}`, [found], found.origin);
    else found = found?.kind === 'map' ? found.members.get(key) : undefined;
  }
  return found && isNull(found) ? undefined : found;
}

export const membersOf = (value: Value | undefined): Members['members'] =>
  value?.kind === 'map' ? value.members : new Map();

/** One value counts as a list of one. */
export const itemsOf = (value: Value | undefined) => (value?.kind === 'list' ? value.items : value ? [value] : []);

export function originOfKey(map: Value, key: string): Origin {
  const start = map.kind === 'map' ? map.keyStarts?.get(key) : undefined;
  return start === undefined ? (member(map, key) ?? map).origin : { ...map.origin, start };
}

/** A scalar as it was written: a queue may be named 007. */
export function stringOf(value: Value | undefined): string | undefined {
  if (value?.kind !== 'scalar' || value.value === null) return undefined;
  return typeof value.value === 'string' || typeof value.value === 'boolean'
    ? String(value.value)
    : (value.bare ?? String(value.value));
}

export function asText(value: Value): Text {
  if (value.kind === 'unknown') return value.text;
  const string = stringOf(value);
  return string === undefined ? derived('text', [value], value.origin).text : joinText(string);
}

/** Every string in it, known or not. */
export function textsIn(value: Value): Text[] {
  if (value.kind === 'unknown') return [value.text];
  if (value.kind === 'scalar') return typeof value.value === 'string' ? [joinText(value.value)] : [];
  return (value.kind === 'list' ? value.items : [...value.members.values()]).flatMap(textsIn);
}

export const firstHole = (value: Value): Hole | undefined => textsIn(value).flatMap(holesOf)[0];

/** The plain value of one with no hole, unless YAML leaves the type of some part in doubt. */
export function plainOf(value: Value, isBound = false): unknown {
  if (value.kind === 'unknown') throw new Error('a value with a hole has no plain form');
  if (value.kind === 'list') return value.items.map((item) => plainOf(item, isBound));
  if (value.kind === 'map') {
    return Object.fromEntries(Array.from(value.members, ([key, item]) => [key, plainOf(item, key === 'numeric')]));
  }
  const { source, start } = value.origin;
  checkScalar(source, { start, value: value.value, bare: value.bare }, isBound);
  if (!isBound || !value.isNumeric) return value.value;
  source.note({ start }, 'this parameter is checked as a number, though `Ref` gives text', 'use !Sub on JSON text');
  return Number(value.value);
}
