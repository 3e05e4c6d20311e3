import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonEvent, Selector } from 'message-selector';
import { check, compare } from 'message-selector/check';
import { randomAttributes, randomFilter } from '../support/policies.js';
import { seeded } from '../support/random.js';
import { assertTruth, errorOf, mended, pubSub, spanned, times } from '../support/selectors.js';

test('filters agree with the model, on objects and on JSON text', () => {
  const random = seeded(1);
  for (const { text, truth } of times(500, () => randomFilter(random))) {
    const selector = pubSub(text);
    for (const headers of times(10, () => randomAttributes(random))) {
      for (const message of [headers, jsonEvent(JSON.stringify(headers))])
        assertTruth(selector, message, truth(headers));
      assert.equal(selector.explain(headers).result, truth(headers));
    }
  }
});

test('the points that the guide leaves open', () => {
  for (const [filter, headers] of [
    [' ', {}],
    ['NOT NOT attributes : k', { k: '' }],
    ['- attributes . k = "v"', {}],
    ['-attributes:a AND attributes:b', { b: '' }],
    ['attributes.1-a = "x" AND attributes.AND = "y"', { '1-a': 'x', AND: 'y' }],
    ['attributes."a/é" = "*"', { 'a/é': '*' }],
    [String.raw`attributes.k = "\\\"\n\r\t\x41\101\u00E9\U0001F600"`, { k: '\\"\n\r\tAAé😀' }],
    ['attributes:k AND attributes.k != "5" AND hasPrefix(attributes.k, "")', { k: 5 }],
  ]) {
    assertTruth(pubSub(filter), headers, true);
  }
});

test('errors point at the fault, and the usual typos have a fix', () => {
  for (const [source, fault, right] of [
    ['attributes:a AND attributes:b OR attributes:c', 'OR'],
    ['attributes:a attributes:b', 'attributes'],
    ['attributes.a = attributes.b', 'attributes'],
    ['attributes.a = "x" AND ("y" OR "z")', '"'],
    ['attributes.a > "1"', '>'],
    ['attributes.é = "x"', 'é'],
    ['attributes.a', ''],
    ['(attributes:a', ''],
    ['data.a = "x"', 'data'],
    [String.raw`attributes.a = "\q"`, String.raw`\q`],
    [String.raw`attributes.a = "\ud800"`, String.raw`\ud800`],
    ['attributes.a = "x', '"x'],
    ["attributes.a = 'x'", "'", 'attributes.a = "x"'],
    ['attributes.a = “x”', '“', 'attributes.a = "x"'],
    ['attributes.a = 5', '5', 'attributes.a = "5"'],
    ['attributes.a == "x"', '==', 'attributes.a = "x"'],
    ['attributes.a <> "x"', '<>', 'attributes.a != "x"'],
    ['attributes:a and attributes:b', 'and', 'attributes:a AND attributes:b'],
    ['not attributes:a', 'not', 'NOT attributes:a'],
    ['attribute.a = "x"', 'attribute', 'attributes.a = "x"'],
    ['hasprefix(attributes.a, "x")', 'hasprefix', 'hasPrefix(attributes.a, "x")'],
    ['region = "x"', 'region', 'attributes.region = "x"'],
  ]) {
    const error = errorOf(() => pubSub(source));
    assert.deepEqual(
      [error.code, spanned(source, error), error.fix && mended(source, error)],
      ['syntax', fault, right],
      source,
    );
  }
});

test('depth is limited, and length and stars get warnings', () => {
  const nested = (depth) => `${'('.repeat(depth)}attributes:a${')'.repeat(depth)}`;
  assertTruth(pubSub(nested(1000), { limits: { maxDepth: 1000 } }), { a: '' }, true);
  for (const text of [nested(257), `${'-'.repeat(100_000)}attributes:a`])
    assert.equal(errorOf(() => pubSub(text)).code, 'limit');
  const codesOf = (value) => pubSub(`attributes.k = "${value}"`).warnings.map(({ code }) => code);
  assert.deepEqual([`${'é'.repeat(119)}a`, 'é'.repeat(120), 'eu-*'].map(codesOf), [
    [],
    ['over-quota'],
    ['literal-wildcard'],
  ]);
});

test('a part of a join cannot reach outside itself', () => {
  const stored = {
    version: 1,
    kind: 'and',
    parts: ['attributes:a) OR (attributes:b', 'attributes:c'].map((source) => ({ kind: 'pubsub', source })),
  };
  assert.equal(errorOf(() => Selector.fromJSON(stored)).code, 'syntax');
});

test('explain says that an absent key passes `!=`, and check knows it', () => {
  const other = pubSub('attributes.region != "EU"');
  assert.equal(other.explain({}).reason, 'region is absent, and an absent attribute passes `!=`');
  assert.equal(other.explain({ region: 'US' }).reason, undefined);
  assert.ok(check({ eu: pubSub('attributes.region = "EU"'), other }).ok);
  assert.deepEqual(compare(other, "region <> 'EU'").lost, { headers: {} });
});

test('explain knows a whole message from its attributes', () => {
  const why = Selector.fromPubSubFilter('attributes.a = "x"').explain({ attributes: { a: 'x' }, data: '' });
  assert.equal(why.help, 'pass its `attributes`');
});
