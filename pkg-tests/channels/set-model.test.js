import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { Queue, Selector, SelectorSet } from 'message-selector';
import { seeded } from '../../bench/random.js';
import { crowded, hardShapes, manyNames, oddValues, rangesAndAffixes, tenants } from './support/set-generators.js';

const fewNames = (random) => oddValues(random, ['a', 'b', 'c']);

function asMessage(headers) {
  const queue = new Queue();
  const sendable = Object.entries(headers).filter(([, value]) => value?.constructor !== Object);
  queue.send(null, { headers: Object.fromEntries(sendable) });
  return queue.browse()[0];
}

const SOURCES = [
  (headers) => headers,
  (headers) => headers,
  (headers) => Object.assign(Object.create(null), headers),
  (headers) => Object.create(headers),
  (headers) => new Map(Object.entries(headers)),
  (headers) => new Headers(Object.entries(headers).filter(([, value]) => /^[ -~]*$/.test(value))),
  asMessage,
];

/** Grows the set to about `size`, shrinks it, and grows it again, so that buckets split, empty and are reused. */
function runAgainstScan(seed, generator, size) {
  const random = seeded(seed);
  const { below, chance, pick } = random;
  const { selector, headers } = generator(random);
  const set = new SelectorSet();
  const scan = new Map();

  const anyEntry = () => {
    if (scan.size > 0 && chance(0.1)) return pick([...scan.values()]);
    const made = selector();
    if (typeof made !== 'string') return made;
    return Selector.compile(made, chance(0.1) ? { coerce: { a: 'number', b: 'boolean', x: 'number' } } : {});
  };
  const compare = () => {
    const source = pick(SOURCES)(headers());
    const expected = [...scan].filter(([, one]) => one.matches(source)).map(([key]) => key);
    const actual = set.match(source);
    const wrong = [...scan].filter(([key]) => actual.includes(key) !== expected.includes(key));
    if (wrong.length > 0) assert.fail(`seed ${seed}: ${inspect(wrong[0][1].toJSON())} is wrong on ${inspect(source)}`);
    assert.deepEqual(actual, expected);
    assert.equal(set.first(source), expected[0]);
    return expected.length;
  };

  let matches = 0;
  for (const oddsOfSet of [0.9, 0.05, 0.8]) {
    for (let step = 0; step < size * 3; step++) {
      const key = below(size);
      if (chance(oddsOfSet)) {
        const entry = anyEntry();
        set.set(key, entry);
        scan.set(key, entry);
      } else assert.equal(set.delete(key), scan.delete(key));
      if (chance(25 / size)) matches += compare();
    }
    assert.deepEqual([...set.keys()], [...scan.keys()]);
    assert.equal(set.size, scan.size);
  }
  assert.ok(matches > 0, 'the generator gives no matches');
}

const SCENARIOS = {
  'a few selectors on odd values': { generator: fewNames, seeds: 10, size: 12 },
  'many selectors on odd values': { generator: fewNames, seeds: 3, size: 300 },
  'crowded buckets': { generator: crowded, seeds: 2, size: 600 },
  'ranges, prefixes and suffixes': { generator: rangesAndAffixes, seeds: 2, size: 600 },
  'a few hard shapes': { generator: hardShapes, seeds: 10, size: 20 },
  'many hard shapes': { generator: hardShapes, seeds: 2, size: 2000 },
  'thousands of a few forms': { generator: tenants, seeds: 1, size: 7000 },
  'many header names': { generator: manyNames, seeds: 1, size: 600 },
};

for (const [name, { generator, seeds, size }] of Object.entries(SCENARIOS)) {
  test(`the index agrees with a plain scan: ${name}`, () => {
    for (let seed = 1; seed <= Number(process.env.MODEL_SEEDS ?? seeds); seed++) runAgainstScan(seed, generator, size);
  });
}
