// Proofs about keys that one item must meet, held against the matcher on many events with arrays.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector } from 'message-selector';
import { check, compare } from 'message-selector/check';
import { arrayEvent, arrayPattern } from '../support/arrays.js';
import { seeded } from '../support/random.js';
import { eventPattern, snsBody, times } from '../support/selectors.js';
import { validator } from './support/validator.js';

const SEEDS = Number(process.env.SEEDS ?? 45);

const NUMBER = { enum: [1, 2, 3] };
const object = (properties, more) => ({ type: 'object', properties, required: Object.keys(properties), ...more });
const CLOSED = { additionalProperties: false };
const arrayOf = (items) => ({ type: 'array', items, minItems: 1 });

test('coverage is proved over the items of an array that the schema describes, and a gap is a real event', () => {
  const rules = {
    first: eventPattern({ d: { a: [1], b: [1] } }),
    second: eventPattern({ d: { a: [1], b: [{ 'anything-but': 1 }] } }),
    rest: eventPattern({ d: { a: [{ 'anything-but': 1 }] } }),
  };
  for (const more of [CLOSED, {}]) {
    const eventSchema = object({ d: arrayOf(object({ a: NUMBER, b: NUMBER }, more)) }, more);
    const { coverage, exclusivity } = check(rules, { eventSchema });
    assert.deepEqual([coverage.verdict, exclusivity.verdict], ['proved', 'refuted']);
    const [gap] = check({ ...rules, second: 'FALSE' }, { eventSchema }).coverage.gaps;
    assert.deepEqual(gap.body, { d: [{ a: 1, b: 2 }] });
  }
});

test('a gap that only items apart can make is never proved away', () => {
  const lists = [[{ 'anything-but': 1 }], [{ exists: false }]];
  const others = ['a', 'b'].flatMap((key) => lists.map((list) => eventPattern({ d: { [key]: list } })));
  const rules = { both: eventPattern({ d: { a: [1], b: [1] } }), ...others };
  assert.ok(!Object.values(rules).some((rule) => rule.matches({ d: [{ a: 1 }, { b: 1 }] })));
  const { verdict, reason } = check(rules).coverage;
  assert.deepEqual([verdict, /say in `eventSchema`/.test(reason)], ['undecided', true]);
  assert.equal(check(rules, { eventSchema: object({ d: { type: 'object' } }) }).coverage.verdict, 'proved');
});

test('patterns are compared with no schema, and an AND of two is not one with both keys', () => {
  const both = eventPattern({ d: { a: [1], b: [2] } });
  assert.equal(compare(both, eventPattern({ 'd.b': [2], 'd.a': [1] })).relation, 'equivalent');
  assert.equal(compare(both, eventPattern({ d: { a: [1, 3], b: [2] } })).relation, 'wider');
  assert.equal(compare(both, snsBody({ d: { a: [1], b: [2] } })).relation, 'equivalent');
  const apart = Selector.and(eventPattern({ d: { a: [1] } }), eventPattern({ d: { b: [2] } }));
  assert.deepEqual(compare(both, apart).possible, ['equivalent', 'wider']);
});

/** A schema, and a way to draw events that it mostly allows. */
function randomShape(random, depth) {
  if (depth === 0 || (depth < 3 && random.chance(0.2))) return { schema: NUMBER, draw: () => random.pick([1, 2, 3]) };
  const members = ['a', 'b', 'c'].map((name) => [name, randomShape(random, depth - 1), random.chance(0.6)]);
  const isClosed = random.chance(0.6);
  const schema = object(Object.fromEntries(members.map(([name, member]) => [name, member.schema])), {
    required: members.filter(([, , isRequired]) => isRequired).map(([name]) => name),
    ...(isClosed && CLOSED),
  });
  const draw = () => ({
    ...(!isClosed && random.chance(0.3) && arrayEvent(random, 1, depth - 1)),
    ...Object.fromEntries(
      members
        .filter(([, , isRequired]) => isRequired || random.chance(0.5))
        .map(([name, member]) => [name, member.draw()]),
    ),
  });
  if (depth === 3 || random.chance(0.5)) return { schema, draw };
  return { schema: arrayOf(schema), draw: () => times(1 + random.below(3), draw) };
}

/** The same pattern with one list changed, so that the two are often related. */
function varied(random, pattern, absence) {
  const key = random.pick(Object.keys(pattern));
  const entry = pattern[key];
  if (key === '$or') return { ...pattern, $or: entry.map((branch) => varied(random, branch, absence)) };
  if (!Array.isArray(entry)) return { ...pattern, [key]: varied(random, entry, absence) };
  const lists = [[1], [1, 2], [{ exists: true }], [{ 'anything-but': 1 }], [1, { 'anything-but': 1 }]];
  return { ...pattern, [key]: random.chance(absence) ? [{ exists: false }] : random.pick(lists) };
}

function pathsOf(pattern, parent = '') {
  const inner = ([key, entry]) => (Array.isArray(entry) ? [[parent + key, entry]] : pathsOf(entry, `${parent}${key}.`));
  return Object.entries(pattern).flatMap((member) => (member[0] === '$or' ? [] : inner(member)));
}

test('no proof is refuted by an event, and every witness is valid and shows its finding', (t) => {
  const counts = {};
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = seeded(seed);
    const shape = seed % 3 === 0 ? undefined : randomShape(random, 3);
    const [absence, compile] = [random.pick([0, 0, 0.3]), random.pick([eventPattern, eventPattern, snsBody])];
    const first = arrayPattern(random, { absence });
    const singles = pathsOf(first).map(([path, list]) => compile({ [path]: list }));
    const other = () =>
      random.pick([
        () => compile(varied(random, first, absence)),
        () => compile(varied(random, first, absence)),
        () => Selector.or(...times(3, () => compile(varied(random, first, absence)))),
        () => Selector.or(...pathsOf(first).map(([path]) => compile({ [path]: [{ 'anything-but': 1 }] }))),
        () => random.pick([Selector.and(...singles), Selector.not(Selector.and(...singles))]),
      ])();
    const selectors = [compile(first), ...times(1 + random.below(2), other)];
    const [options, isValid] = [{ eventSchema: shape?.schema }, shape ? validator(shape.schema) : () => true];
    const context = `seed ${seed}: ${selectors.join('\n')}\n${JSON.stringify(shape?.schema)}`;
    const takers = (body) => selectors.map((selector) => selector.matches({}, body));
    const outcomes = times(400, () => shape?.draw() ?? arrayEvent(random))
      .filter(isValid)
      .map((body) => [takers(body), body]);

    const { coverage, exclusivity, unreachable } = check({ ...selectors }, { ...options, maxFindings: 3 });
    const { relation, possible = [relation], lost, gained } = compare(selectors[0], selectors[1], options);
    const isRuledOut = (...relations) => !possible.some((one) => relations.includes(one));
    const claims = [
      [coverage.verdict === 'proved', coverage.gaps, (taken) => !taken.includes(true)],
      [exclusivity.verdict === 'proved', exclusivity.overlaps, (taken) => taken.filter(Boolean).length > 1],
      [isRuledOut('narrower', 'different'), lost ? [lost] : [], ([before, after]) => before && !after],
      [isRuledOut('wider', 'different'), gained ? [gained] : [], ([before, after]) => !before && after],
      [unreachable.length > 0, [], (taken) => unreachable.some((name) => taken[name])],
    ];
    for (const [at, [isProved, witnesses, shows]] of claims.entries()) {
      const refutation = isProved ? outcomes.find(([taken]) => shows(taken)) : undefined;
      assert.equal(refutation, undefined, `claim ${at}, ${JSON.stringify(refutation)}, ${context}`);
      for (const { body } of witnesses) assert.ok(shows(takers(body)) && (!body || isValid(body)), context);
      const kind = isProved ? 'proved' : witnesses.length > 0 ? 'refuted' : 'undecided';
      if (at < 4) counts[kind] = (counts[kind] ?? 0) + 1;
    }
  }
  t.diagnostic(JSON.stringify(counts));
  assert.ok(
    counts.proved > SEEDS / 2 && counts.refuted > SEEDS && counts.undecided < SEEDS / 2,
    JSON.stringify(counts),
  );
});
