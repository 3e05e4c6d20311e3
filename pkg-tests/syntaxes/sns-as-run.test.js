// Where real SNS and Lambda go beyond the guide's table of operators.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonEvent, Queue, Selector, snsAttributes, Topic } from 'message-selector';
import { check, compare } from 'message-selector/check';
import { amqp, assertTruth, errorOf, eventPattern, mended, pubSub, sns, snsBody, times } from '../support/selectors.js';

const messagesOf = (policy) => sns(policy).warnings.map(({ message }) => message);
const leafOf = (selector, ...message) => selector.explain(...message).children[0];
const fromLambda = (Value) => ({ Type: 'String', Value });

test('`exists: true` takes the empty string in a body, and null nowhere', () => {
  const exists = { a: [{ exists: true }] };
  assert.deepEqual(
    ['', null].map((a) => [sns(exists).matches({ a }), snsBody(exists).matches({}, { a })]),
    [
      [false, true],
      [false, false],
    ],
  );
});

test('an `anything-but` in either case takes just the strings that its opposite does not', () => {
  const condition = { 'equals-ignore-case': 'ok' };
  const rules = { ok: sns({ a: [condition] }), other: sns({ a: [{ 'anything-but': condition }] }) };
  assert.ok(check(rules, { schema: { properties: { a: { type: 'string' } }, required: ['a'] } }).ok);
});

test('`coerce` reads the strings that Lambda gets, alone and in arrays', () => {
  const coerce = { n: 'number', 'a.b': 'boolean' };
  const [large, other] = [
    sns({ n: [{ numeric: ['>', 100] }] }, { coerce }),
    sns({ n: [{ 'anything-but': 5 }] }, { coerce }),
  ];
  assert.deepEqual(
    ['250', 250, ['1', '250'], '5', 'x'].map((n) => large.matches({ n })),
    [true, true, true, false, false],
  );
  assertTruth(other, { n: '5' }, false);
  assertTruth(snsBody({ a: { b: [true] } }, { coerce }), {}, true, { a: [{ b: 'TRUE' }] });
  assert.equal(leafOf(large, { n: 'x' }).reason, "n is the string 'x', which does not spell a number");
  assert.equal(leafOf(large, { n: '5' }).reason, 'n is 5, which is not > 100');
  assert.match(leafOf(sns({ n: [5] }), { n: '5' }).help, /`coerce`/);
  assert.deepEqual([large.toJSON().version, sns({ n: [5] }, { coerce: {} }).toJSON().version], [2, 1]);
  const schema = { properties: { n: { type: 'array', items: { type: 'string' } } } };
  assert.deepEqual(compare(sns({ n: [5] }, { coerce }), 'FALSE', { schema }).lost.headers, { n: ['5'] });
});

test('`types` says what the attributes of a Lambda event were sent as', () => {
  const attributes = { n: fromLambda('250'), tags: fromLambda('["a", 1]'), plain: fromLambda('7') };
  assert.deepEqual(snsAttributes(attributes, { types: { n: 'Number', tags: 'String.Array' } }), {
    n: 250,
    tags: ['a', 1],
    plain: '7',
  });
  assert.deepEqual([attributes].map(snsAttributes), [{ n: '250', tags: '["a", 1]', plain: '7' }]);
  assert.throws(() => snsAttributes(attributes, { types: { n: 'number' } }), RangeError);
  assert.match(leafOf(sns({ tags: ['a'] }), snsAttributes(attributes)).help, /`types`/);
});

test('`Number.Array` is read, and the integers of an array are exact', () => {
  const array = (Type, Value) => snsAttributes({ a: { Type, Value } }).a;
  assert.deepEqual(array('Number.Array', '[100, 50.5]'), [100, 50.5]);
  assert.deepEqual(array('String.Array', '["9007199254740993 \\" 1", 9007199254740993, -1e3, true]'), [
    '9007199254740993 " 1',
    9007199254740993n,
    -1000,
    true,
  ]);
});

test('two `anything-but`s in a list get a warning, and no help advises them', () => {
  for (const [list, right] of [
    ['{"anything-but": "a"}, {"anything-but": "b"}', '{"anything-but": ["a", "b"]}'],
    [
      '{"anything-but": {"prefix": "a"}}, {"anything-but": {"prefix": ["b"]}}',
      '{"anything-but": {"prefix": ["a", "b"]}}',
    ],
    ['{"anything-but": "a"}, {"anything-but": 1}'],
  ]) {
    const [warning] = sns(`{"k": [${list}]}`).warnings;
    assert.deepEqual(
      [warning.code, warning.fix && mended(`{"k": [${list}]}`, warning)],
      ['split-exclusion', right && `{"k": [${right}]}`],
    );
  }
  assert.doesNotMatch(errorOf(() => sns({ k: [{ 'anything-but': { prefix: [['a']] } }] })).help, /repeat/);
});

test('wildcards may score 100, a block of one address is refused by AWS, and a large number is not', () => {
  const wildcards = (count) => ({ a: times(count, (at) => ({ wildcard: `*.${at}` })) });
  assert.deepEqual([10, 11].map(wildcards).map(messagesOf), [
    [],
    ['the policy has 121 points for its wildcards, and AWS allows 100'],
  ]);
  assert.match(messagesOf({ a: [{ cidr: '10.0.0.1/32' }] })[0], /one address/);
  assert.deepEqual(messagesOf({ a: [1700000000000] }), []);
});

test('explain knows a whole notification, and a body that was passed first', () => {
  const notification = { Type: 'Notification', TopicArn: 'arn', Message: '{}', MessageAttributes: {} };
  for (const headers of [notification, { EventSource: 'aws:sns', Sns: notification }]) {
    assert.match(leafOf(sns({ a: [1] }), headers).help, /MessageAttributes` through `snsAttributes`/);
  }
  assert.match(leafOf(snsBody({ a: { b: [1] } }), { a: { b: 1 } }).children[0].help, /matches\(\{\}, body\)/);
});

test('only JMS and `where` read the fields that a channel adds', async () => {
  const selectors = [
    sns({ JMSPriority: [{ exists: true }] }),
    amqp({ JMSPriority: null }),
    pubSub('attributes:JMSPriority'),
    eventPattern({ JMSPriority: [4] }),
  ];
  const [topic, queue] = [new Topic(), new Queue()];
  for (const selector of [...selectors, 'JMSPriority = 4']) topic.subscribe(selector, () => {});
  assert.deepEqual(
    [{}, { JMSPriority: 4 }].map((headers) => topic.publish(undefined, { headers }).matched),
    [1, 5],
  );
  queue.send(undefined);
  const [message] = queue.browse();
  for (const selector of selectors) {
    assert.deepEqual(
      [queue.tryReceive(selector), selector.matches(message), selector.explain(message).result],
      [undefined, false, false],
    );
    assert.ok(Selector.and(selector, 'JMSPriority = 4').matches(jsonEvent('{"JMSPriority": 4}')));
  }
  assert.match(leafOf(selectors[0], message).reason, /only JMS and `where`/);
  await Promise.all([topic.close(), queue.close()]);
});
