import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AWKWARD } from './support/awkward.js';
import { importSource } from './support/source.js';

const [{ withCondition }, { compile }, { SYNTAXES }, { readingsOf }] = await Promise.all(
  ['try/conditions.ts', 'model/compile.ts', 'model/syntaxes.ts', 'messages/readings.ts'].map(importSource),
);

const KEYS = ['a', 'topic', 'a.b', 'not', '$headers', '$or', 'x-match', '__proto__', '', '1', 'end', 'a[0]', AWKWARD];
const VALUES = ['x', '', '$x', 'a/b.c', AWKWARD, -1.5, 2 ** 60, 9007199254740993n, true, null];
const nest = (path, value) => path.reduceRight((inner, step) => (step === 0 ? [inner] : { [step]: inner }), value);

test('a condition takes the message that it came from and no other value, and marks its place', () => {
  const added = new Set();
  for (const syntax of SYNTAXES) {
    for (const path of KEYS.flatMap((key) => [[key], ['o', key], [key, 0], ['o', 0, key], ['o', 0, key, 0]])) {
      for (const value of VALUES) {
        const source = withCondition(
          { syntax, source: '' },
          { part: undefined, path, value },
          { headers: nest(path, value) },
        );
        assert.ok(source !== undefined || syntax !== 'where', `${path}`);
        if (source === undefined) continue;
        added.add(syntax);
        const [{ selector }, own, other] = [compile({ syntax, source }), nest(path, value), nest(path, 'other')];
        assert.deepEqual(
          [selector.matches(own, own), selector.matches(other, other)],
          [true, false],
          `${syntax} ${source}`,
        );
        const read = [...readingsOf({ syntax, selector }, { headers: own })].map((reading) => reading.path);
        assert.ok(
          read.some((found) => found.every((step, at) => step === path[at])),
          `${syntax} ${source}`,
        );
      }
    }
  }
  assert.deepEqual([...added], SYNTAXES);
});

test('a condition only narrows what is there', () => {
  const condition = { part: undefined, path: ['k'], value: 'v' };
  const cases = [
    ['jms', "a = 'or' AND (b OR c)", "a = 'or' AND (b OR c) AND k = 'v'"],
    ['jms', 'a or b', "(a or b) AND k = 'v'"],
    ['pubsub', 'attributes:a OR attributes:b', '(attributes:a OR attributes:b) AND attributes.k = "v"'],
    ['amqp', '{"x-match": "any", "a": 1}', undefined],
    ['sns', '{"k": ["w"]}', undefined],
    ['sns', '{"k": ', undefined],
    ['mqtt-topic', 'a/+', undefined],
  ];
  for (const [syntax, source, expected] of cases) {
    assert.equal(withCondition({ syntax, source }, condition, { headers: { k: 'v' } }), expected);
  }
});
