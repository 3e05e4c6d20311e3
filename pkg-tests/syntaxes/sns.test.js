import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector } from 'message-selector';
import { assertTruth, errorOf, sns, snsBody, spanned } from '../support/selectors.js';

test('where AWS is unclear, conditions behave as documented', () => {
  for (const [condition, matches, misses] of [
    [{ exists: true }, [0, false, [null, 'a']], [null, [], {}]],
    [{ exists: false }, [undefined, [], {}], [null, '']],
    [{ numeric: ['=', 5] }, [5], ['5']],
    [{ prefix: '5' }, ['5'], [5]],
    [{ 'anything-but': 'a' }, [null, 1, ['a', 'b']], ['a', undefined]],
    [{ 'anything-but': { prefix: 'a' } }, ['b'], [1, null, true]],
    [{ 'anything-but': { suffix: 'a' } }, ['b'], [1]],
    [{ 'anything-but': { wildcard: 'a*' } }, ['b'], [1]],
    [{ cidr: '10.0.0.7/32' }, ['10.0.0.7'], ['10.0.0.8']],
    [{ cidr: '10.0.0.7/24' }, ['10.0.0.200'], ['10.0.1.7']],
    [{ cidr: '::1/128' }, ['0:0:0:0:0:0:0:1'], ['::2', '0.0.0.1']],
    [{ prefix: '' }, ['', 'a'], [1]],
    [{ wildcard: '' }, [''], ['a']],
  ]) {
    for (const k of [...matches, ...misses]) {
      assertTruth(sns({ k: [condition] }), { k, other: 1 }, matches.includes(k));
      assertTruth(snsBody({ k: [condition] }), {}, matches.includes(k), { k });
    }
  }
});

test('`exists: false` misses a message with no attributes, but not an empty body', () => {
  const policy = { k: [{ exists: false }] };
  assertTruth(sns(policy), {}, false);
  assertTruth(sns(policy), { other: undefined }, false);
  assertTruth(snsBody(policy), {}, true, {});
});

test('a lone key looks into every item of an array', () => {
  const body = { items: [{ a: 1 }, { b: 2 }] };
  assertTruth(snsBody({ items: { b: [2] } }), {}, true, body);
  assertTruth(snsBody({ items: { a: [{ exists: false }] } }), {}, false, body);
});

test('a path named twice must pass both lists', () => {
  const twice = snsBody({ 'a.b': [1, 2], a: { b: [2, 3] } });
  for (const b of [1, 2, 3]) assertTruth(twice, {}, b === 2, { a: { b } });
});

test('a body may be JSON text, and what is not JSON matches only the empty policy', () => {
  assertTruth(snsBody({ a: [1] }), {}, true, '\ufeff{"a": 1}');
  for (const body of [undefined, '', 'hello', '{"a": 1', new Uint8Array(2), new Map()]) {
    assertTruth(snsBody({}), {}, true, body);
    assertTruth(snsBody({ a: [{ exists: false }] }), {}, null, body);
    assertTruth(Selector.not(snsBody({ a: [1] })), {}, null, body);
  }
});

test('bigints and Dates are numbers, in a policy and in a message', () => {
  assertTruth(sns({ n: [new Date(5)] }), { n: [5n] }, true);
  assertTruth(snsBody({ n: [5n] }), {}, true, { n: new Date(5) });
  assertTruth(sns({ id: [2n ** 53n + 1n] }), { id: 2n ** 53n }, false);
});

test('names lists attributes, and no paths in the body', () => {
  assert.deepEqual(Selector.and(sns({ a: [{ exists: false }] }), snsBody({ b: [1] })).names, ['a']);
});

test('an error names the key and points at the fault', () => {
  for (const [entry, fault] of [
    ['"EU"', '"EU"'],
    ['[]', '[]'],
    ['{}', '{}'],
    ['{"prefix":"a"}', '{"prefix":"a"}'],
    ['[["a"]]', '["a"]'],
    ['[{"Prefix":"a"}]', '"Prefix"'],
    ['[{"numeric":[">","5"]}]', '"5"'],
    ['[{"wildcard":"a**"}]', '"a**"'],
    ['[{"cidr":"10.0.0.0"}]', '"10.0.0.0"'],
    ['[{"wildcard":{"equals-ignore-case":"a"}}]', '{"equals-ignore-case":"a"}'],
    ['[{"anything-but":{"prefix":[]}}]', '[]'],
    ...['true', 'null', '[]', '["a",1]', '{"cidr":"::/0"}'].map((bad) => [`[{"anything-but":${bad}}]`, bad]),
  ]) {
    const text = `{"order":{"region":${entry}}}`;
    const error = errorOf(() => snsBody(text));
    assert.deepEqual([error.code, spanned(text, error)], ['policy', fault]);
    assert.match(error.message, /`order\.region`/);
  }
  assert.match(errorOf(() => sns({ a: { b: [1] } })).help, /MessageBody/);
  assert.match(errorOf(() => sns({ a: [{ numeric: ['>', '5'] }] })).help, /without quotes/);
  assert.doesNotMatch(errorOf(() => sns('{"a":[{"numeric":[">",1e999]}]}')).help, /quotes/);
  assert.match(errorOf(() => sns('{"a":[1],"a":[2]}')).message, /`a` is given twice/);
});

test('what JSON cannot write is refused, not dropped', () => {
  for (const bad of [undefined, NaN, Infinity, () => {}, /a/]) {
    assert.match(errorOf(() => sns({ region: [bad] })).message, /`region` holds/);
  }
  assert.match(errorOf(() => sns({ at: [new Date(NaN)] })).message, /`at` holds an invalid Date/);
  assert.doesNotMatch(errorOf(() => sns({ '\u001b[2J': undefined })).toJSON().message, /\p{Cc}/u);
});
