import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector } from 'message-selector';
import { check, compare } from 'message-selector/check';
import { seeded } from '../support/random.js';
import { times, topicPattern } from '../support/selectors.js';
import { allJoined, allPatterns, PROTOCOLS, SIGNS, topicTruth } from '../support/topic-model.js';

const amqp = (pattern) => topicPattern('amqp', pattern);
const named = (protocol, patterns) => new Map(patterns.map((pattern) => [pattern, topicPattern(protocol, pattern)]));

test('whether bindings cover `orders.#`, and which two overlap', () => {
  const [bindings, within] = [['orders.eu.#', 'orders.*.paid', 'payments.#'], amqp('orders.#')];
  const { coverage, exclusivity, unreachable } = check(named('amqp', bindings), { within });
  assert.deepEqual(coverage.gaps, [{ headers: { topic: 'orders' } }]);
  assert.deepEqual(exclusivity.overlaps, [{ names: bindings.slice(0, 2), headers: { topic: 'orders.eu.paid' } }]);
  assert.deepEqual(unreachable, []);
  assert.ok(
    check(named('amqp', ['orders', 'orders.*', 'orders.*.*.#', '#.refund.#']), { within, require: ['coverage'] }).ok,
  );
  assert.ok(check(named('amqp', ['orders', 'orders.*.#', 'payments.#', 'payments.*']), { within }).ok);
});

test('a witness has no empty word unless it needs one', () => {
  assert.deepEqual(compare(amqp('a.*.*'), amqp('a.b.*')).lost.headers, { topic: 'a.x.x' });
  assert.deepEqual(compare(amqp('*.*'), topicPattern('nats', '*.*')).lost.headers, { topic: '.' });
});

test('topics are compared with LIKE, and joined to other headers', () => {
  assert.equal(compare(amqp('a.#'), "topic = 'a' OR topic LIKE 'a.%'").relation, 'equivalent');
  assert.equal(compare(amqp('a.*'), "topic LIKE 'a.%' AND topic NOT LIKE 'a.%.%'").relation, 'equivalent');
  assert.equal(compare(topicPattern('mqtt', '#'), "topic <> ''").lost, undefined);
  const large = (pattern, condition) => Selector.and(amqp(pattern), condition);
  assert.ok(check({ a: large('a.#', 'n > 5'), b: large('#.b', 'n <= 5') }, { require: ['exclusivity'] }).ok);
});

test('`within` narrows a comparison, and takes any selector', () => {
  assert.equal(compare('n > 5', 'n > 3', { within: 'n > 10 OR n < 0' }).relation, 'equivalent');
  assert.throws(() => check({}, { within: 5 }), TypeError);
});

test('a `within` that takes nothing proves nothing, and its warnings are passed on', () => {
  const schema = { properties: { region: { enum: ['EU', 'US'] } }, required: ['region'] };
  const { ok, coverage, warnings } = check({ a: "region = 'EU'" }, { within: "region = 'eu'", schema });
  assert.deepEqual([ok, coverage.verdict], [false, 'undecided']);
  assert.match(coverage.reason, /`within` takes no valid message/);
  assert.match(warnings[0].message, /^in `within`: /);
  assert.equal(compare('n = 1', 'n = 2', { within: 'n > 1 AND n < 1' }).relation, 'undecided');
});

for (const protocol of PROTOCOLS) {
  test(`${protocol}: every verdict is decided, and is that of trying all short topics`, () => {
    const random = seeded(1);
    const patterns = allPatterns(protocol, ['a', '$b', ''], 3);
    const topics = allJoined(['a', '$b', '', 'x', '$x'], 5, SIGNS[protocol][0]);
    const takenBy = new Map(
      patterns.map((pattern) => [pattern, topics.map((topic) => topicTruth(protocol, pattern, topic))]),
    );
    for (let round = 0; round < 150; round++) {
      const [scope, ...chosen] = new Set(times(2 + random.below(8), () => random.pick(patterns)));
      const inScope = [...topics.keys()].filter((at) => takenBy.get(scope)[at]);
      const takers = inScope.map((at) => chosen.filter((pattern) => takenBy.get(pattern)[at]));
      const { coverage, exclusivity } = check(named(protocol, chosen), { within: topicPattern(protocol, scope) });
      const context = JSON.stringify([scope, chosen]);
      assert.equal(coverage.verdict, takers.some((some) => some.length === 0) ? 'refuted' : 'proved', context);
      const pairs = takers.flatMap((some) => some.flatMap((a, at) => some.slice(at + 1).map((b) => `${a} ${b}`)));
      assert.deepEqual(new Set(exclusivity.overlaps.map(({ names }) => names.join(' '))), new Set(pairs), context);
      assert.notEqual(exclusivity.verdict, 'undecided', context);
    }
  });
}
