// The functions of Terraform with which filters and names are commonly made. Any other gives an unknown.
import { JSON_LINE, readJson } from '../../input/json.js';
import { Source } from '../../input/source.js';
import { readYaml } from '../../input/yaml.js';
import { BadInput } from '../../problem.js';
import { joinText, type Text } from '../../project/text.js';
import {
  asText,
  firstHole,
  fromText,
  isNull,
  known,
  listOf,
  mapOf,
  type Origin,
  plainOf,
  stringOf,
  type Value,
} from '../../project/value.js';
import { jsonText } from '../../shared/json-text.js';
import type { Node } from '../../shared/tree.js';
import { converted, fail, numberOf, pairsOf, setOf, sorted, typedMap, unified, unique } from './values.js';

/** Undefined if it needs something that is not known. */
type Builtin = (args: readonly Value[], origin: Origin) => Value | undefined;

const LONGEST_RANGE = 1024;
const LARGEST_PRODUCT = 2 ** 16;

const text = (value: Value | undefined) => stringOf(value) ?? fail();
const items = (value: Value | undefined) => (value?.kind === 'list' ? value.items : fail());
const members = (value: Value | undefined) => (value?.kind === 'map' ? value.members : fail());
const isEmpty = (value: Value) => isNull(value) || stringOf(value) === '';

/** For one that needs every part of its arguments. */
const whole =
  (apply: Builtin): Builtin =>
  (args, origin) =>
    args.some(firstHole) ? undefined : apply(args, origin);

/** For one that needs the shape of its arguments, but not what is in them. */
const shallow =
  (apply: Builtin): Builtin =>
  (args, origin) =>
    args.some(({ kind }) => kind === 'unknown') ? undefined : apply(args, origin);

const onTexts = (apply: (...texts: string[]) => string | boolean): Builtin =>
  whole((args, origin) => known(apply(...args.map(text)), origin));

/** A lone hole may be null, or a list. */
const isOpaque = (value: Value) =>
  value.kind === 'unknown' && value.text.length === 1 && !firstHole(value)?.madeUpAround;

/** At the place of the call, and free of YAML's doubts: Terraform has one way to read it. */
function decoded(node: Node, origin: Origin): Value {
  if (node.kind === 'scalar')
    return known(
      /^(yes|no|on|off|y|n)$/i.test(node.bare ?? '') ? /^(y|on)/i.test(node.bare ?? '') : node.value,
      origin,
    );
  if (node.kind === 'list')
    return listOf(
      node.items.map((item) => decoded(item, origin)),
      origin,
    );
  return mapOf(
    Array.from(node.entries, ([key, { value }]) => [key, decoded(value, origin)]),
    origin,
  );
}

const decode = (read: (source: Source) => Node | undefined) =>
  whole(([value], origin) => {
    try {
      const node = read(new Source(origin.source.name, text(value)));
      return node ? decoded(node, origin) : fail();
    } catch (error) {
      if (error instanceof BadInput) fail();
      throw error;
    }
  });

const onAscii = (apply: (text: string) => string): Builtin =>
  whole(([value], origin) => (/\P{ASCII}/u.test(text(value)) ? undefined : known(apply(text(value)), origin)));

function flattened(list: readonly Value[]): Value[] {
  return list.flatMap((item) => (item.kind === 'list' ? flattened(item.items) : [item]));
}

function format([pattern, ...args]: readonly Value[], origin: Origin): Value | undefined {
  const pieces = stringOf(pattern)?.split(/(%.)/);
  if (
    !pieces ||
    pieces.some((piece) => /^%[^sdv%]/.test(piece)) ||
    args.some(({ kind }) => kind === 'list' || kind === 'map')
  )
    return undefined;
  const parts = pieces.flatMap(
    (piece): Text => (piece === '%%' ? ['%'] : piece.startsWith('%') ? asText(args.shift() ?? fail()) : [piece]),
  );
  return fromText(joinText(parts), origin);
}

function range(args: readonly Value[], origin: Origin): Value {
  const [start = 0, limit = 0, step = limit < start ? -1 : 1] =
    args.length === 1 ? [0, numberOf(args[0])] : args.map(numberOf);
  const length = Math.ceil((limit - start) / step);
  if (!(length >= 0 && length <= LONGEST_RANGE)) fail();
  return listOf(
    Array.from({ length }, (_, at) => known(start + at * step, origin)),
    origin,
  );
}

function product(args: readonly Value[], origin: Origin): Value | undefined {
  if (args.reduce((count, one) => count * items(one).length, 1) > LARGEST_PRODUCT) return undefined;
  const rows = args.reduce<Value[][]>(
    (all, one) => all.flatMap((row) => unified(items(one)).map((item) => [...row, item])),
    [[]],
  );
  return listOf(
    rows.map((row) => listOf(row, origin)),
    origin,
  );
}

const TABLE: Record<string, Builtin> = {
  jsonencode: whole(([value], origin) => known(jsonText(plainOf(value ?? fail())), origin)),
  jsondecode: decode((source) => readJson(source, JSON_LINE)),
  yamldecode: decode(readYaml),
  sensitive: ([value]) => value,
  nonsensitive: ([value]) => value,
  tostring: ([value]) => converted(value ?? fail(), 'string'),
  tonumber: ([value]) => converted(value ?? fail(), 'number'),
  tobool: ([value]) => converted(value ?? fail(), 'bool'),
  tolist: shallow(([list], origin) => ({ ...listOf(unified(items(list)), origin), isTyped: true })),
  toset: shallow(([list], origin) => (items(list).some(isOpaque) ? undefined : setOf(items(list), origin))),
  tomap: shallow(([map], origin) => typedMap(members(map).keys(), unified([...members(map).values()]), origin)),

  lower: onAscii((value) => value.toLowerCase()),
  upper: onAscii((value) => value.toUpperCase()),
  trimspace: onTexts((value) => value.trim()),
  chomp: onTexts((value) => value.replace(/(?<![\r\n])[\r\n]+$/, '')),
  startswith: onTexts((value, start) => value.startsWith(start)),
  endswith: onTexts((value, end) => value.endsWith(end)),
  trimprefix: onTexts((value, start) => (value.startsWith(start) ? value.slice(start.length) : value)),
  trimsuffix: onTexts((value, end) => (end && value.endsWith(end) ? value.slice(0, -end.length) : value)),
  replace: whole(([value, old, fresh], origin) =>
    /^\/.*\/$/s.test(text(old))
      ? undefined
      : known(
          text(value).replaceAll(text(old), () => text(fresh)),
          origin,
        ),
  ),
  split: whole(([glue, value], origin) =>
    listOf(
      text(value)
        .split(text(glue))
        .map((piece) => known(piece, origin)),
      origin,
    ),
  ),
  join: shallow(([glue, ...lists], origin) => {
    const parts = lists.flatMap(items).flatMap((item, at) => [at > 0 ? text(glue) : '', ...asText(item)]);
    return fromText(joinText(parts), origin);
  }),
  format,

  length: shallow(([value = fail()], origin) =>
    known(
      value.kind === 'scalar' ? [...new Intl.Segmenter().segment(text(value))].length : pairsOf(value).length,
      origin,
    ),
  ),
  keys: shallow(([map], origin) =>
    listOf(
      pairsOf(mapOf(members(map), origin)).map(([key]) => key),
      origin,
    ),
  ),
  values: shallow(([map], origin) =>
    listOf(
      pairsOf(mapOf(members(map), origin)).map(([, value]) => value),
      origin,
    ),
  ),
  merge: shallow((args, origin) =>
    mapOf(
      args.filter((one) => !isNull(one)).flatMap((one) => [...members(one)]),
      origin,
    ),
  ),
  concat: shallow((args, origin) => {
    const isTyped = args.every((one) => one.isTyped);
    return { ...listOf(isTyped ? unified(args.flatMap(items)) : args.flatMap(items), origin), isTyped };
  }),
  zipmap: shallow(([keys = fail(), values], origin) =>
    firstHole(keys)
      ? undefined
      : mapOf(
          items(keys).map((key, at) => [text(key), items(values)[at] ?? fail()]),
          origin,
        ),
  ),
  flatten: shallow(([list], origin) =>
    flattened(items(list)).some(isOpaque) ? undefined : listOf(flattened(items(list)), origin),
  ),
  compact: shallow(([list], origin) =>
    items(list).some(isOpaque)
      ? undefined
      : listOf(
          items(list)
            .filter((item) => !isEmpty(item))
            .map((item) => converted(item, 'string')),
          origin,
        ),
  ),
  distinct: whole(([list], origin) => listOf(unique(unified(items(list))), origin)),
  sort: whole(([list], origin) => listOf(sorted(items(list).map((item) => converted(item, 'string'))), origin)),
  setunion: whole((args, origin) => setOf(args.flatMap(items), origin)),
  setsubtract: whole(([all, some], origin) => {
    const gone = unique(items(some));
    return setOf(unique([...gone, ...items(all)]).slice(gone.length), origin);
  }),
  setproduct: shallow(product),
  slice: shallow(([list, from, to], origin) => {
    const [start, end] = [numberOf(from), numberOf(to)];
    return start < 0 || start > end || end > items(list).length
      ? fail()
      : listOf(items(list).slice(start, end), origin);
  }),
  element: shallow(([list, at]) => items(list).at(numberOf(at) % items(list).length) ?? fail()),
  one: shallow(([list], origin) => (items(list).length > 1 ? fail() : (items(list)[0] ?? known(null, origin)))),
  coalesce: (args) => {
    const first = unified(args).find((one) => !isEmpty(one)) ?? fail();
    return isOpaque(first) ? undefined : first;
  },
  coalescelist: shallow((args) => args.find((one) => items(one).length > 0) ?? fail()),
  range: whole(range),
  min: whole((args, origin) =>
    known(
      args.map(numberOf).reduce((a, b) => Math.min(a, b), Infinity),
      origin,
    ),
  ),
  max: whole((args, origin) =>
    known(
      args.map(numberOf).reduce((a, b) => Math.max(a, b), -Infinity),
      origin,
    ),
  ),
};

export const FUNCTIONS = new Map(Object.entries(TABLE));
