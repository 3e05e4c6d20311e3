// CloudFormation's functions. What one cannot work out is a hole.
import type { Scenario } from '../../project/cases.js';
import { holesOf, joinText, nameKeyOf, replaceIn, showText, splitText, type Text } from '../../project/text.js';
import {
  asText,
  derived,
  firstHole,
  fromText,
  itemsOf,
  known,
  listOf,
  member,
  membersOf,
  type Origin,
  stringOf,
  unknown,
  type Value,
} from '../../project/value.js';
import { shorten } from '../../shared/shorten.js';
import type { Call } from './calls.js';

/** What a function needs of its stack. Undefined is AWS::NoValue. */
export interface Context {
  evaluate(value: Value | undefined, scenario: Scenario): Value | undefined;
  holds(condition: Value, scenario: Scenario): boolean;
  reference(name: string, origin: Origin, scenario: Scenario): Value | undefined;
  attribute(id: string, name: string, origin: Origin, scenario: Scenario): Value;
  imported(name: Text, scenario: Scenario): Value | undefined;
  readonly mappings: Value | undefined;
}

export function chosenBranch(context: Context, argument: Value, scenario: Scenario): Value {
  const [condition, yes, no] = itemsOf(argument);
  if (!condition || !yes || !no)
    throw argument.origin.source.error(argument.origin, 'Fn::If takes a condition and two values');
  return context.holds(condition, scenario) ? yes : no;
}

export function apply(
  context: Context,
  { name, argument }: Call,
  origin: Origin,
  scenario: Scenario,
): Value | undefined {
  if (name === 'If') return context.evaluate(chosenBranch(context, argument, scenario), scenario);
  if (name === 'Sub') return substitute(context, argument, origin, scenario);
  if (name === 'Select') return select(context, argument, origin, scenario);
  const value = context.evaluate(argument, scenario);
  if (!value || name === 'ToJsonString') return value;
  const [first, second] = itemsOf(value);
  const [text, glue] = [stringOf(value), stringOf(first)];

  if (name === 'Ref' && text !== undefined) return context.reference(text, origin, scenario);
  if (name === 'GetAtt' && !firstHole(value)) {
    const [id = '', ...rest] = itemsOf(value).map(stringOf).join('.').split('.');
    return context.attribute(id, rest.join('.'), origin, scenario);
  }
  if (name === 'ImportValue') {
    const wanted = asText(value);
    const hole = {
      id: `import ${nameKeyOf(wanted)}`,
      label: `!ImportValue ${showText(wanted)}`,
      param: text,
      from: text === undefined ? [wanted] : undefined,
    };
    return context.imported(wanted, scenario) ?? unknown(hole, origin);
  }
  if (name === 'Join' && glue !== undefined && second?.kind === 'list') {
    return fromText(joinText(second.items.flatMap((item, at) => [at > 0 ? glue : '', ...asText(item)])), origin);
  }
  if (name === 'Split' && glue && second?.kind === 'scalar') {
    return listOf(
      splitText(asText(second), glue).map((piece) => fromText(piece, origin)),
      origin,
    );
  }
  if (name === 'Length' && value.kind === 'list') return known(value.items.length, origin);
  const found = name === 'FindInMap' ? findInMap(context.mappings, itemsOf(value), scenario) : undefined;
  if (found) return context.evaluate(found, scenario);
  return derived(
    name,
    [value],
    origin,
    `!${name} ${itemsOf(value)
      .map((item) => showText(asText(item)))
      .join(', ')}`,
  );
}

/** Only the chosen item is worked out, so that the conditions of the others make no cases. */
function select(context: Context, argument: Value, origin: Origin, scenario: Scenario): Value | undefined {
  const [position, written] = itemsOf(argument);
  const index = context.evaluate(position, scenario);
  const list = written?.kind === 'list' ? written : context.evaluate(written, scenario);
  const item = list?.kind === 'list' ? list.items[Number(stringOf(index))] : undefined;
  if (item) return list === written ? context.evaluate(item, scenario) : item;
  const all = list === written ? context.evaluate(list, scenario) : list;
  return derived('Select', [index ?? argument, all ?? argument], origin);
}

function substitute(context: Context, argument: Value, origin: Origin, scenario: Scenario): Value {
  const [written, variables] = itemsOf(argument);
  const template = context.evaluate(written, scenario) ?? argument;
  const text = replaceIn(asText(template), /\$\{([^${}]*)\}/g, ({ 0: label, 1: inner = '', index, input }) => {
    const name = inner.trim();
    if (name.startsWith('!')) return `\${${inner.slice(1)}}`;
    const [id = '', ...rest] = name.split('.');
    const own = membersOf(variables).get(name);
    const lookUp = () =>
      rest.length > 0
        ? context.attribute(id, rest.join('.'), origin, scenario)
        : context.reference(id, origin, scenario);
    const value = own ? context.evaluate(own, scenario) : lookUp();
    const piece = value ? asText(value) : [];
    const [hole] = holesOf(piece);
    if (piece.length > 1 || !hole || !hole.label.startsWith('!')) return piece;
    const place = origin.source.placeWithin(template.origin, input, { start: index, end: index + label.length });
    return [{ ...hole, label: shorten(label), place }];
  });
  return fromText(text, template.origin);
}

/** A key that is not known is taken to be each of the map's in turn. */
function findInMap(mappings: Value | undefined, items: readonly Value[], scenario: Scenario): Value | undefined {
  const fallback = member(items[3], 'DefaultValue');
  let found = mappings;
  for (const key of items.slice(0, 3)) {
    const keys = [...membersOf(found).keys()];
    const name = key.kind === 'unknown' ? scenario.oneOf(key, keys, fallback === undefined) : stringOf(key);
    if (found?.kind !== 'map') return undefined;
    found = name === undefined ? undefined : found.members.get(name);
    if (!found) return fallback;
  }
  return found;
}
