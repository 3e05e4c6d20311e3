import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonEvent, MessageFilter, Queue, Selector, SelectorSet, Topic } from 'message-selector';
import { check, compare, inferEventSchema } from 'message-selector/check';
import { randomAttributes, randomBody, randomPolicy } from '../support/policies.js';
import { patternTruth } from '../support/policy-model.js';
import { seeded } from '../support/random.js';
import { assertTruth, errorOf, eventPattern, mended, snsBody, spanned, times } from '../support/selectors.js';

const codesOf = (pattern, options) => eventPattern(pattern, options).warnings.map(({ code }) => code);
const firstReason = (why) => (why.reason ? why : firstReason(why.children.find(({ result }) => result !== true)));

test('patterns agree with the model', () => {
  const random = seeded(1);
  for (const pattern of times(500, () => randomPolicy(random, 'EventBridge'))) {
    const selector = eventPattern(pattern);
    for (const [headers, body] of times(12, () => [randomAttributes(random), randomBody(random)])) {
      assertTruth(selector, headers, patternTruth(pattern, headers, body), body);
    }
  }
});

test('it reads the event, however that is given', async () => {
  const [selector, event] = [eventPattern({ detail: { n: [1] } }), { detail: { n: 1 } }];
  const text = JSON.stringify(event);
  for (const message of [
    [event],
    [new Map(Object.entries(event))],
    [{}, text],
    [{}, Buffer.from(text)],
    [jsonEvent(text)],
  ]) {
    assert.deepEqual(
      [selector.matches(...message), new SelectorSet([['a', selector]]).match(...message)],
      [true, ['a']],
    );
  }
  assertTruth(selector, event, false, {});
  assertTruth(selector, event, null, 'not JSON');
  assert.deepEqual(
    [[{}, event].filter(selector.matches, selector), selector.paths, selector.names],
    [[event], ['detail.n'], []],
  );

  const [queue, topic] = [new Queue(), new Topic()];
  for (const body of [{}, text]) queue.send(body);
  topic.subscribe(selector, () => {});
  assert.deepEqual([queue.tryReceive(selector).body, topic.publish(event).matched], [text, 1]);
  const lines = new Blob([`{}\n${text}\n`]).stream().pipeThrough(new MessageFilter(selector).lines());
  assert.equal(await new Response(lines).text(), `${text}\n`);
  await Promise.all([queue.close(), topic.close()]);
});

test('the last list for a path wins, however it is spelt, and gets a warning', () => {
  const twice = eventPattern('{"a": {"b": [1]}, "a.b": [2], "a": {"c": [3]}}');
  assert.deepEqual(
    [1, 2].map((b) => twice.matches({ a: { b, c: 3 } })),
    [false, true],
  );
  assert.deepEqual(
    twice.warnings.map((warning) => [warning.code, spanned(twice.source, warning)]),
    [['repeated-key', '"b": [1]']],
  );
  const branch = eventPattern({ a: [1], $or: [{ a: [2] }, { b: [1] }] });
  assert.deepEqual(
    [{ a: 2 }, { a: 1 }, { a: 1, b: 1 }, { b: 1 }].map((event) => branch.explain(event).result),
    [true, false, true, false],
  );
});

test('each letter of the pattern stands for its two forms, and the event is not folded', () => {
  const cases = [
    ['ß', 'SS', true],
    ['ß', 'ss', false],
    ['SS', 'ß', false],
    ['k', '\u212a', false],
    ['\u212a', 'k', true],
    ['É𐐀', 'é𐐨', true],
    ['Σ', 'ς', false],
  ];
  for (const [text, a, expected] of cases) {
    const operand = { 'equals-ignore-case': text };
    for (const condition of [operand, { prefix: operand }, { suffix: operand }]) {
      const selector = eventPattern({ a: [condition] });
      assertTruth(selector, { a }, expected);
      assert.equal(new SelectorSet([[0, selector]]).match({ a }).length, Number(expected));
    }
  }
  const spellings = eventPattern({ a: ['aß', 'Aß', 'aSS', 'ASS'] });
  assert.equal(compare(eventPattern({ a: [{ 'equals-ignore-case': 'aß' }] }), spellings).relation, 'equivalent');
});

test('errors point at the fault', () => {
  for (const [source, fault, words] of [
    ['{}', '{}', /needs a key/],
    ['{"a": {}}', '{}', /empty object/],
    ['{"source": "aws.s3"}', '"aws.s3"', /write `\["aws.s3"\]`/],
    ['{"$or": [{"a": [1]}]}', '[{"a": [1]}]', /two objects or more/],
    ['{"$or": [{"a": [1]}, {"b": {"regex": [1]}}]}', '"regex"', /inside `\$or`/],
    ['{"a": [{"cidr": "10.0.0.1/32"}]}', '"10.0.0.1/32"', /plain string/],
    ['{"a": [{"anything-but": {"suffix": ["a", ""]}}]}', '""', /excludes every string/],
    ['{"Filters": [{"Pattern": "{}"}]}', '"Pattern"', /Lambda's filter criteria/],
    ['{"Records": [{"name": ["a"]}]}', '"name"', /leave out the brackets/],
  ]) {
    const error = errorOf(() => eventPattern(source));
    assert.deepEqual([error.code, spanned(source, error)], ['pattern', fault]);
    assert.match(error.message, words);
  }
  assert.throws(() => eventPattern({ a: [1] }, { scope: 'MessageBody' }), TypeError);
});

test('quotas and the usual mistakes get warnings, and a sound pattern none', () => {
  assert.deepEqual(
    codesOf({ source: ['aws.s3'], 'detail-type': [{ wildcard: '*:*:*' }], detail: { Source: [1] } }),
    [],
  );
  const branches = { $or: times(32, (at) => ({ a: [at] })) };
  for (const pattern of [
    { a: ['x'.repeat(4096)] },
    { a: branches, b: branches },
    { a: [{ wildcard: '*:*:*:*:*:event-bus/*' }] },
  ]) {
    assert.deepEqual(codesOf(pattern), ['over-quota']);
  }
  assert.deepEqual(codesOf({ dynamodb: { NewImage: { total: { N: [{ numeric: ['>', 1] }] } } } }), [
    'impossible-value',
  ]);
  assert.deepEqual(codesOf({ detail: [{ exists: true }] }), ['impossible-value']);
  for (const [source, right] of [
    ['{"detailType": ["a"]}', '{"detail-type": ["a"]}'],
    ['{"Source": ["a"]}', '{"source": ["a"]}'],
    ['{"a": ["img/*"]}', '{"a": [{"wildcard": "img/*"}]}'],
    ['{"a": [{"anything-but": "x"}, {"anything-but": ["y"]}]}', '{"a": [{"anything-but": ["x", "y"]}]}'],
  ]) {
    assert.equal(mended(source, eventPattern(source).warnings[0]), right);
  }
  const schema = {
    type: 'object',
    properties: { detail: { type: 'object', properties: { state: { enum: ['on'] } } } },
  };
  assert.deepEqual(codesOf({ detail: { stat: ['on'], state: ['off'] } }, { schema }), [
    'unknown-name',
    'impossible-value',
  ]);
});

test('explain says what stands in the way', () => {
  const selector = eventPattern({ body: { total: [{ numeric: ['>', 5] }] } });
  for (const [message, reason, help] of [
    [[{ body: { Total: 9 } }], /the event has body.Total/],
    [[{ body: { total: '9' } }], /the string '9', not a number/],
    [[{ body: '{"total": 9}' }], /body is a string/, /parse it first/],
    [[{ Records: [{ body: { total: 9 } }] }], /a batch/, /each of its `Records`/],
    [[{}, '{'], /not JSON/],
  ]) {
    const leaf = firstReason(selector.explain(...message));
    assert.match(leaf.reason, reason);
    if (help) assert.match(leaf.help, help);
  }
});

test('check assumes an event, infers its schema, and tells a pattern from a policy', () => {
  const rules = {
    on: eventPattern({ state: ['on'] }),
    rest: eventPattern({ state: [{ 'anything-but': 'on' }, { exists: false }] }),
  };
  assert.equal(check(rules).coverage.verdict, 'proved');
  assert.deepEqual(check(rules).exclusivity.overlaps[0].body.state.length, 2);
  assert.ok(check(rules, { eventSchema: inferEventSchema(rules) }).ok);
  const exists = { a: [{ exists: true }] };
  assert.deepEqual(compare(eventPattern(exists), snsBody(exists)).lost.body, { a: null });
  const eventSchema = { type: 'object', properties: { state: { type: 'string' } } };
  assert.equal(compare(rules.on, Selector.where("state = 'on'"), { eventSchema }).relation, 'equivalent');
});

test('conditions that are valid and hardly meant get a warning, with a fix where one is certain', () => {
  for (const [pattern, code, fix] of [
    [{ size: { numeric: ['>', 0] } }, 'misspelt-key', '[{"numeric":[">",0]}]'],
    [{ k: { 'anything-but': ['a'] } }, 'misspelt-key', '[{"anything-but":["a"]}]'],
    [{ dynamodb: { NewImage: { n: { N: [5] } } } }, 'impossible-value', '"5"'],
    [{ key: [{ suffix: '*.png' }] }, 'literal-wildcard', undefined],
  ]) {
    const { warnings } = Selector.fromEventPattern(JSON.stringify(pattern));
    assert.deepEqual(
      warnings.map((warning) => [warning.code, warning.fix?.text]),
      [[code, fix]],
    );
  }
  assert.deepEqual(Selector.fromEventPattern({ flags: { numeric: [true] } }).warnings, []);
  assert.throws(() => Selector.fromEventPattern({ Pattern: '{"a":[1]}' }), { help: /compile the text itself/ });
});
