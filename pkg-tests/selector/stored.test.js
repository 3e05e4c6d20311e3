import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector } from 'message-selector';
import { readFixture } from '../support/cases.js';
import { assertTruth, errorOf, times } from '../support/selectors.js';

const leaf = { kind: 'jms', source: 'a' };
const nested = (depth, wrap) => ({ version: 1, ...times(depth, () => 0).reduce(wrap, leaf) });
const negated = (depth) => nested(depth, (part) => ({ kind: 'not', parts: [part] }));

// Users have these in their databases: add to a fixture, but never change it.
test('each format is read, and written back as it was', () => {
  const entries = [1, 2].flatMap((version) => JSON.parse(readFixture(`selectors-v${version}.json`)));
  assert.ok(entries.length >= 12);
  for (const { stored, matches, misses, body } of entries) {
    for (const selector of [Selector.fromJSON(stored), Selector.fromJSON(JSON.stringify(stored))]) {
      assertTruth(selector, matches, true, body);
      assertTruth(selector, misses, false, body);
      assert.deepEqual(selector.toJSON(), stored);
    }
  }
});

test('lone surrogates survive JSON text', () => {
  assertTruth(Selector.fromJSON(JSON.stringify(Selector.compile("a = '\ud83d'"))), { a: '\ud83d' }, true);
});

test('changing what toJSON returned does not change the selector', () => {
  const selector = Selector.compile('n = 1', { coerce: { n: 'number' } });
  selector.toJSON().coerce.n = 'boolean';
  assert.deepEqual(selector.toJSON().coerce, { n: 'number' });
});

test('limits come from the reader, never from what was stored', () => {
  const limits = { maxDepth: 1000 };
  const deepest = Selector.fromJSON(negated(1000), { limits });
  assertTruth(deepest, { a: true }, true);
  assert.equal(errorOf(() => Selector.fromJSON({ ...deepest.toJSON(), limits })).code, 'limit');
  assert.equal(errorOf(() => Selector.fromJSON(negated(1001), { limits })).code, 'limit');
});

test('damaged input is a SelectorError', () => {
  const parts = [
    {},
    { kind: 'xor', parts: [] },
    { kind: 'jms' },
    { kind: 'jms', source: 1 },
    { kind: 'jms', source: 'a =' },
    { ...leaf, coerce: { a: 'date' } },
    { ...leaf, coerce: [] },
    { kind: 'sns', source: '{}' },
    { kind: 'sns', source: '{}', scope: 'Body' },
    { kind: 'amqp', source: {} },
    { kind: 'and' },
    { kind: 'and', parts: ['a'] },
    { kind: 'or', parts: new Array(1) },
    { kind: 'not', parts: [] },
    { kind: 'not', parts: [leaf, leaf] },
  ];
  const whole = [undefined, null, 1, [], leaf, '', 'a = 1', '{"version":1,"kind":"jm', { ...leaf, version: '1' }];
  for (const json of [...whole, ...parts.map((part) => ({ version: 1, ...part }))]) {
    assert.equal(errorOf(() => Selector.fromJSON(json)).code, 'syntax', JSON.stringify(json));
  }
});

test('a later format asks for an upgrade', () => {
  assert.match(errorOf(() => Selector.fromJSON({ ...leaf, version: 3 })).help, /upgrade/);
});

test('cyclic, shared and very deep parts meet a limit', () => {
  const cyclic = { version: 1, kind: 'and', parts: [] };
  cyclic.parts.push(cyclic);
  const doubling = nested(100, (part) => ({ kind: 'or', parts: [part, part] }));
  for (const json of [cyclic, doubling, negated(50_000)]) {
    assert.equal(errorOf(() => Selector.fromJSON(json)).code, 'limit');
  }
});
