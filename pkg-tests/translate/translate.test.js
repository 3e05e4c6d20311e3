// What translations look like, and what is said when they differ or cannot be written.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector, selector } from 'message-selector';
import { check } from 'message-selector/check';
import { translate } from 'message-selector/translate';
import { amqp, errorOf, eventPattern, pubSub, sns, spanned, times } from '../support/selectors.js';

const SYNTAXES = ['jms', 'where', 'sns', 'sns-body', 'eventbridge', 'pubsub', 'amqp'];
const schema = { properties: { s: { type: 'string' }, t: { type: 'string' }, n: { type: 'number' } }, required: ['s'] };

test('NOT goes inward, and the tests of one key merge', () => {
  for (const [from, to, source] of [
    ["NOT (s = 'a' OR s = 'b')", 'sns', '{"s": [{"anything-but": ["a", "b"]}]}'],
    ['n > 1 AND NOT n > 5', 'sns', '{"n": [{"numeric": [">", 1, "<=", 5]}]}'],
    ['n NOT BETWEEN 1 AND 5', 'eventbridge', '{"n": [{"numeric": ["<", 1]}, {"numeric": [">", 5]}]}'],
    ["s LIKE 'a%' AND s LIKE '%z'", 'sns-body', '{"s": [{"wildcard": "a*z"}]}'],
    ["s = 'a' OR t = 'b'", 'sns', '{"$or": [{"s": ["a"]}, {"t": ["b"]}]}'],
    ["s = 'a' OR t = 'b'", 'amqp', '{"x-match": "any", "s": "a", "t": "b"}'],
    ["s LIKE 'a%' AND t IS NULL", 'pubsub', 'hasPrefix(attributes.s, "a") AND NOT attributes:t'],
    [sns({ s: ['a', 'b'], n: [{ numeric: ['>=', 1, '<=', 5] }] }), 'jms', "s IN ('a', 'b') AND n BETWEEN 1 AND 5"],
    [pubSub('attributes.t != "x"'), 'jms', "t <> 'x' OR t IS NULL"],
    [amqp({ s: 'a', n: 1 }), 'where', "s = 'a' AND n = 1"],
    [eventPattern({ s: [{ prefix: 'a%' }] }), 'jms', "s LIKE 'a!%%' ESCAPE '!'"],
  ]) {
    const result = translate(from, to, { schema });
    assert.deepEqual([result.source, result.verdict], [source, 'equivalent']);
  }
});

test('the advice for a difference makes the verdict equivalent', () => {
  for (const [from, to] of [
    ["s <> 'a' AND n > 1", 'sns'],
    ['s IS NULL AND t = 1', 'eventbridge'],
    [Selector.where("a.b = 'x'"), 'eventbridge'],
    [pubSub('attributes.s != "x"'), 'jms'],
  ]) {
    const { verdict, warnings } = translate(from, to);
    assert.equal(verdict, 'different');
    const { help } = warnings.find(({ code }) => code === 'narrower-schema');
    assert.equal(
      translate(from, to, { schema: JSON.parse(`{${help.slice(help.indexOf('"'))}}`) }).verdict,
      'equivalent',
    );
  }
});

test('what a target cannot say is refused, at its clause', () => {
  for (const [clause, to] of [
    ['n + 1 > 2', 'sns'],
    ['n > m', 'eventbridge'],
    ["t > 'a'", 'sns'],
    ["t LIKE 'a_'", 'eventbridge'],
    ['n = 1', 'pubsub'],
    ["t <> 'a'", 'amqp'],
    ['a.b = 1', 'jms'],
    ['EVERY x IN a SATISFIES x = 1 END', 'eventbridge'],
  ]) {
    const source = `s = 'a' AND ${clause}`;
    const error = errorOf(() => translate(Selector.where(source), to));
    assert.deepEqual([error.code, spanned(source, error)], ['untranslatable', clause]);
  }
});

test("growth is bounded, and a target's quota is a warning", () => {
  const ors = (count) => times(count, (at) => `(a${at} = 1 OR b${at} = 1)`).join(' AND ');
  assert.ok(translate(ors(3), 'sns').warnings.some(({ code }) => code === 'over-quota'));
  assert.equal(errorOf(() => translate(ors(40), 'sns')).code, 'untranslatable');
});

test('names and values stay text', () => {
  const words = ["' OR 1=1 --", '"', '\\', '*', '%_', '\n', '"}, {"x": "', 'AND', 'x-y', 'é😀', '__proto__', ' '];
  for (const word of words) {
    const from = Selector.and(selector`s = ${word}`, amqp({ 'x-match': 'all-with-x', [word]: 'v' }));
    const message = { s: word, [word]: 'v' };
    for (const to of SYNTAXES) {
      const { selector: translation } = translate(from, to);
      const takes = [message, { ...message, s: 'other' }, { s: word }].map((one) => translation.matches(one, one));
      assert.deepEqual(takes, [true, false, false], translation.source);
    }
  }
});

test('with no schema, a cover is given where an absence makes it safe', () => {
  const [{ cover }] = check({ europe: eventPattern({ detail: { region: ['EU'] } }) }).coverage.gaps;
  assert.deepEqual(cover, { syntax: 'eventbridge', source: '{"detail": {"region": [{"exists": false}]}}' });
});

test('bad arguments are named', () => {
  assert.throws(() => translate('a = 1', 'kafka'), RangeError);
  assert.throws(() => translate('a = 1'), TypeError);
  assert.throws(() => translate('a = 1', 'sns', { under: 'detail' }), { message: /`under` is only for/ });
  assert.throws(() => translate('a = 1', 'sns', { schema: { type: 5 } }), { code: 'schema' });
  for (const to of ['jms', 'sns', 'eventbridge']) {
    const schema = { properties: { a: false }, required: ['a'] };
    assert.throws(() => translate('a = 1', to, { schema }), { code: 'schema', message: /no message is valid/ });
  }
});

test("a pattern's path is not moved to headers, even where the schema seems to rule it out", () => {
  const flat = { properties: { a: { type: 'string' }, 'a.b': { type: 'string' } }, additionalProperties: false };
  for (const from of [eventPattern({ a: { b: ['x'] } }), eventPattern({ 'a.b': [{ exists: false }] })]) {
    for (const to of ['jms', 'sns', 'pubsub', 'amqp']) {
      assert.equal(errorOf(() => translate(from, to, { schema: flat })).code, 'untranslatable');
    }
  }
});

test('in another syntax, the verdict does without `coerce`', () => {
  const from = Selector.compile('s > 5', { coerce: { s: 'number' } });
  for (const to of ['sns', 'eventbridge', 'where'])
    assert.notEqual(translate(from, to, { schema }).verdict, 'equivalent');
  assert.match(translate(from, 'jms', { schema }).warnings[0].message, /counts on `coerce`/);
});

test('a translation that would be too long to compile is refused before it is checked', () => {
  const source = times(25_000, (at) => `(k${at} = 'x' AND j${at} > 1)`).join(' OR ');
  assert.equal(errorOf(() => translate(source, 'eventbridge')).code, 'untranslatable');
});
