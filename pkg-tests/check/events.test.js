import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { Selector } from 'message-selector';
import { check, compare, inferEventSchema, inferSchema } from 'message-selector/check';
import { snsBody, times } from '../support/selectors.js';
import { validator } from './support/validator.js';

const named = (...texts) => ({ ...texts.map((text) => (typeof text === 'string' ? Selector.where(text) : text)) });
const object = (properties, rest) => ({ type: 'object', properties, required: Object.keys(properties), ...rest });
const verdicts = ({ coverage, exclusivity }) => [coverage.verdict, exclusivity.verdict];

const ORDER = object({
  customer: object({ region: { enum: ['EU', 'US'] }, email: { type: 'string' } }),
  at: { type: 'string', format: 'date-time' },
  lines: { type: 'array', items: object({ amount: { type: 'number' } }) },
});

test('what holds of nested events is proved', () => {
  const partitions = [
    ["customer.region = 'EU'", "customer.region = 'US'"],
    ['ANY l IN lines SATISFIES l.amount > 100 END', 'EVERY l IN lines SATISFIES l.amount <= 100 END'],
    ['LENGTH(lines) = 0', 'lines[0].amount > 1', 'lines[0].amount <= 1'],
    ["customer.email ILIKE '%@example.org'", "customer.email NOT ILIKE '%@example.org'"],
  ];
  for (const texts of partitions) {
    assert.deepEqual(verdicts(check(named(...texts), { eventSchema: ORDER })), ['proved', 'proved'], texts[0]);
  }
});

test('a witness is a valid event', () => {
  const pairs = [
    ['ANY l IN lines SATISFIES l.amount > 100 END', 'ANY l IN lines SATISFIES l.amount <= 100 END'],
    ['LENGTH(lines) > 3', "customer.email ILIKE '%@example.org'"],
    ["at < TIMESTAMP '2030-01-01'", "customer.region = 'EU'"],
  ];
  for (const texts of pairs) {
    const selectors = named(...texts);
    const { coverage, exclusivity } = check(selectors, { eventSchema: ORDER });
    for (const [[{ headers, body }], taken] of [
      [coverage.gaps, false],
      [exclusivity.overlaps, true],
    ]) {
      assert.ok(validator(ORDER)(body), JSON.stringify(body));
      for (const selector of Object.values(selectors)) assert.equal(selector.matches(headers, body), taken);
    }
  }
});

test('paths are not independent', () => {
  const report = check(named('a > 1', 'a.b > 1', 'a[0] > 1', 'a.b = 0 AND a IS NULL'));
  assert.deepEqual([report.exclusivity.verdict, report.unreachable], ['proved', ['3']]);
  const [anyLarge, firstLarge] = ['ANY x IN a SATISFIES x > 1 END', 'a[0] > 1'].map((text) => Selector.where(text));
  assert.equal(compare(anyLarge, firstLarge).relation, 'narrower');
});

test('what is hard is undecided', () => {
  const [one, other] = ['ANY x IN a SATISFIES ANY y IN a SATISFIES x < y END END', 'LENGTH(a) < 2'];
  assert.equal(check(named(one, other)).exclusivity.verdict, 'undecided');
});

test('no proof assumes that a quantifier which multiplies has enough steps', () => {
  const shared = Selector.where('ANY x IN a SATISFIES x IN b END');
  const twice = Selector.and(shared, shared);
  const event = { a: times(1100, (n) => n + 1), b: [...times(1100, (n) => -n), 1100] };
  assert.deepEqual([shared.evaluate(event), twice.evaluate(event)], [true, null]);
  assert.equal(compare(shared, twice).relation, 'undecided');
  assert.equal(check({ shared, rest: Selector.not(shared) }).exclusivity.verdict, 'proved');
});

test('a schema that allows more than objects is followed, or refused', () => {
  const [selectors, withType] = [named('x < 1', 'x >= 1'), (type) => object({ x: { type: 'number' } }, { type })];
  assert.equal(check(selectors, { eventSchema: withType(undefined) }).ok, true);
  assert.deepEqual(check(selectors, { eventSchema: withType(['object', 'array']) }).coverage.gaps[0].body, []);
  assert.throws(() => check(selectors, { eventSchema: withType(['object', 'null']) }), /neither an object nor/);
});

test('hundreds of tests of one array are each found reachable', () => {
  const selectors = named(...times(300, (n) => `'l${n}' IN labels[*].name`));
  assert.equal(check(selectors, { require: [], maxSteps: 3_000_000 }).ok, true);
});

test('a body policy also finds a path under a dotted key, unless the schema rules those out', () => {
  const policies = named(...['EU', 'US'].map((region) => snsBody({ customer: { region: [region] } })));
  assert.deepEqual(verdicts(check(policies, { eventSchema: ORDER })), ['proved', 'refuted']);
  assert.deepEqual(verdicts(check(policies, { eventSchema: { ...ORDER, additionalProperties: false } })), [
    'proved',
    'proved',
  ]);
  const where = Selector.where("customer.region = 'EU'");
  assert.equal(
    compare(policies[0], where, { eventSchema: { ...ORDER, additionalProperties: false } }).relation,
    'equivalent',
  );
});

test('headers and the event have a schema each', () => {
  const selectors = named("$headers.kind = 'a' AND customer.region = 'EU'", Selector.compile("kind = 'b'"));
  const { gaps } = check(selectors, { schema: object({ kind: { enum: ['a', 'b'] } }), eventSchema: ORDER }).coverage;
  assert.deepEqual(
    gaps.map(({ headers, body }) => [headers, body.customer.region]),
    [[{ kind: 'a' }, 'US']],
  );
});

test("GitHub's own schema of its webhooks is read", () => {
  const eventSchema = createRequire(import.meta.url)('@octokit/webhooks-schemas');
  const report = check(
    named(
      "action = 'opened' AND pull_request.base.ref = 'main'",
      "'bug' IN pull_request.labels[*].name",
      "pull_request.bse.ref = 'x'",
    ),
    { eventSchema },
  );
  assert.equal(report.exclusivity.overlaps[0].body.pull_request.base.ref, 'main');
  assert.deepEqual(
    report.warnings.map(({ name, fix }) => [name, fix.text]),
    [['2', 'base']],
  );
});

test('a schema is inferred from the selectors, and widened by samples', () => {
  const selectors = named(
    "customer.region = 'EU'",
    "customer.region = 'US' AND EVERY l IN lines SATISFIES l.amount > 1 END",
  );
  const bare = inferEventSchema(selectors);
  assert.deepEqual(bare.properties.customer.properties.region.enum, ['EU', 'US']);
  assert.equal(bare.properties.lines.items.properties.amount.type, 'number');
  const eventSchema = inferEventSchema(selectors, { messages: [Buffer.from('{"customer": {"region": "JP"}}')] });
  assert.ok(check(selectors, { eventSchema }).coverage.gaps.some(({ body }) => body.customer.region === 'JP'));

  const headers = inferSchema({ a: "kind = 'a' AND n > 1" }, { messages: [{ kind: 'b', n: null }, new Map()] });
  for (const message of [{ kind: 'b', n: null }, {}]) assert.ok(validator(headers)(message));
});

test("an array in a sample keeps what AWS's syntaxes ask of its items", () => {
  const rule = Selector.fromEventPattern({ tags: ['a'] });
  const { tags } = inferEventSchema({ rule }, { messages: [{ tags: ['b'] }] }).properties;
  assert.deepEqual(tags.type, ['array', 'string']);
  assert.equal(tags.items.type, 'string');
});
