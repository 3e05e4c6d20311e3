import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector } from 'message-selector';
import { amqp, errorOf, sns, spanned, times } from '../support/selectors.js';

const summary = ({ source, warnings }) => warnings.map((warning) => [warning.code, spanned(source, warning)]);

test('suspect text gets a warning whose fix removes it', () => {
  for (const [text, code, place] of [
    ['tenant-id = 7', 'hyphenated-name', 'tenant-id'],
    ['region = "EU"', 'quoted-name', '"EU"'],
    [`name = "O'Neil"`, 'quoted-name', `"O'Neil"`],
    ['region = ‘EU’', 'typographic-quotes', '‘EU’'],
    ['day = 2024-11-30', 'unquoted-date', '2024-11-30'],
    ['a != 1', 'not-portable', '!='],
    ['a == 1', 'not-portable', '=='],
  ]) {
    const selector = Selector.compile(text);
    assert.deepEqual(summary(selector), [[code, place]]);
    const fixed = Selector.compile(text.replace(place, selector.warnings[0].help.split('`')[1]));
    assert.ok(
      fixed.warnings.every((warning) => warning.code !== code),
      fixed.source,
    );
  }
});

test('what JMS brokers refuse is not portable', () => {
  for (const text of [
    'a % 2 = 0',
    'a.b = 1',
    '"a b" = 1',
    'a IN (1)',
    "a > 'x'",
    'a\u00a0= 1',
    'hyphenated_props:a-b = 1',
  ]) {
    assert.deepEqual(
      Selector.compile(text).warnings.map(({ code }) => code),
      ['not-portable'],
      text,
    );
  }
});

test('sound selectors have none', () => {
  const text = "a - b > 0 AND a-1 > 0 AND c IN ('‘x’', 'a-b') AND d NOT LIKE 'x%'";
  const all = Selector.and(text, sns({ a: [1.5, { wildcard: '*a*b*' }] }), amqp({ 'x-match': 'all-with-x', 'x-a': 1 }));
  assert.deepEqual(all.warnings, []);
});

test('a binding warns of keys that do not do what they seem to', () => {
  assert.deepEqual(summary(amqp({ 'x-tenant': 1, 'X-Match': 'any', a: {} })), [
    ['ignored-key', '"x-tenant"'],
    ['misspelt-key', '"X-Match"'],
    ['impossible-value', '"a":{}'],
  ]);
});

test("a policy warns just past each of AWS's quotas", () => {
  for (const [make, most] of [
    [(count) => Object.fromEntries(times(count, (at) => [`k${at}`, [1]])), 5],
    [(count) => ({ a: times(count, String), b: times(10, String) }), 15],
    [(count) => ({ a: ['x'.repeat(count - '{"a":[""]}'.length)] }), 256 * 1024],
    [(digits) => ({ a: [Number(`0.${'1'.repeat(digits)}`)] }), 5],
    [(stars) => ({ a: [{ wildcard: 'a*'.repeat(stars) }] }), 3],
  ]) {
    assert.deepEqual(sns(make(most)).warnings, []);
    assert.deepEqual(
      sns(make(most + 1)).warnings.map(({ code }) => code),
      ['over-quota'],
    );
  }
});

test('warnings are placed in the source of a join, and capped', () => {
  const joined = Selector.or(amqp({ 'x-a': 1 }), 'a = 1 AND\n b != 2');
  assert.deepEqual(summary(joined), [
    ['ignored-key', '"x-a"'],
    ['not-portable', '!='],
  ]);
  assert.deepEqual([joined.warnings[1].line, joined.warnings[1].column], [2, 4]);
  assert.equal(Selector.compile(times(500, () => 'a != 1').join(' OR ')).warnings.length, 100);
});

const schema = {
  properties: {
    region: { $ref: '#/$defs/region' },
    total: { type: 'integer', minimum: 0 },
    tags: { type: 'array', items: { enum: ['new'] } },
    sku: { type: 'string', pattern: '^A' },
  },
  $defs: { region: { enum: ['EU', 'US'] } },
};
const jms = (text) => Selector.compile(text, { schema });

test('a schema shows misspelt names and impossible values', () => {
  for (const [selector, code, words] of [
    [jms("regoin = 'EU'"), 'unknown-name', /write `region`/],
    [sns({ Total: [1] }, { schema }), 'unknown-name', /write `total`/],
    [jms("region IN ('US', 'eu')"), 'impossible-value', /never 'eu'.*write 'EU'/],
    [jms('total < 0'), 'impossible-value', /never < 0/],
    [jms('total = 1.5'), 'impossible-value', /never 1.5/],
    [jms("total = '1'"), 'impossible-value', /never a string/],
    [sns({ tags: ['old'] }, { schema }), 'impossible-value', /never 'old'/],
    [amqp({ region: ['EU', 'US'] }, { schema }), 'impossible-value', /never an array/],
    [jms("sku = 'A1'"), 'unread-constraint', /`pattern`/],
  ]) {
    assert.deepEqual(
      selector.warnings.map((warning) => warning.code),
      [code],
      selector.source,
    );
    assert.match(`${selector.warnings[0].message} ${selector.warnings[0].help}`, words);
  }
});

test('what a schema allows gets no warning', () => {
  assert.deepEqual(jms("region = 'EU' AND total <= 0 AND tags IS NULL").warnings, []);
  assert.deepEqual(sns({ tags: ['new'], region: [{ 'equals-ignore-case': 'eu' }] }, { schema }).warnings, []);
  assert.deepEqual(amqp({ tags: ['new'] }, { schema }).warnings, []);
});

test('a bad schema is refused at once', () => {
  for (const bad of ['{}', { properties: { a: { type: 'text' } } }, { a: { type: 'string' } }, { $ref: '#' }]) {
    assert.equal(errorOf('a = 1', { schema: bad }).code, 'schema');
  }
});

test('a hyphenated name that the schema has gets one warning, and help spells it with quotes', () => {
  const schema = { properties: { 'tenant-id': { type: 'number' } } };
  assert.deepEqual(summary(Selector.compile('tenant-id = 7', { schema })), [['hyphenated-name', 'tenant-id']]);
  assert.equal(Selector.compile('tenantId = 7', { schema }).warnings[0].help, 'write `"tenant-id"`');
});

test('no fix gives a policy one key twice', () => {
  const schema = { properties: { region: { type: 'string' } } };
  const [warning] = Selector.fromSnsPolicy({ region: ['EU'], regoin: ['US'] }, { schema }).warnings;
  assert.deepEqual([warning.code, warning.fix], ['unknown-name', undefined]);
});

test('a name in a part of the schema that is not read is not called unknown', () => {
  const schema = { allOf: [{ properties: { region: { type: 'string' } } }] };
  assert.deepEqual(summary(Selector.compile("region = 'EU' AND x = 1", { schema })), [['unknown-name', 'x = 1']]);
});

test('`nullable` beside an `enum` without null is pointed out', () => {
  const schema = { properties: { a: { type: 'string', enum: ['x'], nullable: true } } };
  assert.match(Selector.compile('a IS NULL', { schema }).warnings[0].help, /list null there/);
});

test('an error in a live schema shows its path, and nothing that its author did not write', () => {
  const schema = { properties: { a: { enum: [Number.NaN] } } };
  assert.throws(
    () => Selector.compile('a = 1', { schema }),
    ({ message }) => message.includes('at schema.properties.a.enum.0') && !message.includes('$unwritten'),
  );
});
