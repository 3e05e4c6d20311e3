// The instances that `count`, `for_each` and `dynamic` make of a block.
import type { Scenario } from '../../project/cases.js';
import type { Hole } from '../../project/text.js';
import { derived, firstHole, isNull, known, listOf, mapOf, stringOf, type Value } from '../../project/value.js';
import type { Names } from './evaluate.js';
import { constantText, nestedType } from './folders.js';
import type { Block, Expression } from './syntax.js';
import { pairsOf } from './values.js';

export type Evaluate = (expression: Expression, names: Names, scenario: Scenario) => Value;

export interface Instance {
  readonly key: string | undefined;
  /** What follows the block's name in its address. */
  readonly suffix: string;
  readonly names: Names;
  /** If there is no telling how many there are, one stands for all, and this is why. */
  readonly countHole?: Hole | undefined;
}

const MOST_INSTANCES = 10_000;

export function instancesOf(block: Block, evaluate: Evaluate, scenario: Scenario): Instance[] {
  const [count, each] = [block.attributes.get('count'), block.attributes.get('for_each')];
  const written = count ?? each;
  const enabled = block.blocks.find(({ type }) => type === 'lifecycle')?.attributes.get('enabled');
  if (enabled && !scenario.isTrue(evaluate(enabled, new Map(), scenario))) return [];
  if (!written) return [{ key: undefined, suffix: '', names: new Map() }];
  const { origin } = written;
  const all = evaluate(written, new Map(), scenario);
  const namesOf = (key: Value, value: Value): Names =>
    new Map(
      count ? [['count', mapOf([['index', key]], origin)]] : [['each', mapOf(Object.entries({ key, value }), origin)]],
    );

  const length = count ? Number(stringOf(all)) : 0;
  const isKnown = count
    ? Number.isInteger(length) && length >= 0
    : all.kind === 'map' || (all.kind === 'list' && !firstHole(all));
  if (!isKnown) {
    const [key, value] = ['key', 'value'].map((part) =>
      derived(`${part} ${origin.start}`, [all], origin, count ? 'count.index' : `each.${part}`),
    ) as [Value, Value];
    return [{ key: undefined, suffix: '[*]', names: namesOf(key, value), countHole: firstHole(key) }];
  }
  if (length > MOST_INSTANCES) throw origin.source.error(origin, `this makes over ${MOST_INSTANCES} instances`);
  const numbered = Array.from({ length }, (_, at): [Value, Value] => [known(at, origin), known(at, origin)]);
  const pairs = count ? numbered : pairsOf(all.kind === 'list' ? { ...all, isSet: true } : all);
  return pairs.map(([key, value]) => {
    const text = stringOf(key) ?? '';
    return { key: text, suffix: `[${count ? text : JSON.stringify(text)}]`, names: namesOf(key, value) };
  });
}

/** An argument, or else the nested blocks of that name as a list of maps, which is how a plan has them. */
export function argumentOf(
  block: Block,
  name: string,
  evaluate: Evaluate,
  names: Names,
  scenario: Scenario,
): Value | undefined {
  const written = block.attributes.get(name);
  if (written) {
    const value = evaluate(written, names, scenario);
    return isNull(value) ? undefined : value;
  }
  const asMap = (body: Block, own: Names) => {
    const keys = new Set([...body.attributes.keys(), ...body.blocks.flatMap((one) => nestedType(one) ?? [])]);
    const entries = Array.from(
      keys,
      (key) => [key, argumentOf(body, key, evaluate, own, scenario) ?? known(null, body.origin)] as const,
    );
    return mapOf(entries, body.origin);
  };
  const nested = block.blocks.filter((one) => nestedType(one) === name);
  const items = nested.flatMap((one): Value[] => {
    const [each, content] = [one.attributes.get('for_each'), one.blocks.find(({ type }) => type === 'content')];
    if (one.type !== 'dynamic' || !each || !content) return [asMap(one, names)];
    const all = evaluate(each, names, scenario);
    if (all.kind === 'unknown' || all.kind === 'scalar') return [derived('dynamic', [all], each.origin)];
    const iterator = one.attributes.get('iterator');
    const own = iterator?.kind === 'name' ? iterator.name : (constantText(iterator) ?? name);
    return pairsOf(all).map(([key, value]) =>
      asMap(content, new Map(names).set(own, mapOf(Object.entries({ key, value }), one.origin))),
    );
  });
  return nested[0] && listOf(items, nested[0].origin);
}
