import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonEvent, Queue, Selector, SelectorSet } from 'message-selector';
import { seeded } from '../support/random.js';
import { assertTruth, errorOf, mended, spanned, times, topicPattern } from '../support/selectors.js';
import { allJoined, allPatterns, PROTOCOLS, SIGNS, topicTruth } from '../support/topic-model.js';

for (const protocol of PROTOCOLS) {
  const [separator, one, many] = SIGNS[protocol];

  test(`${protocol}: every short pattern agrees with the model on every short topic, alone and in one set`, () => {
    const patterns = allPatterns(protocol, ['a', '$b', ''], 4);
    const selectors = patterns.map((pattern) => topicPattern(protocol, pattern));
    const set = new SelectorSet(selectors.entries());
    for (const topic of allJoined(['a', '$b', '', one], 4, separator)) {
      const expected = [...patterns.keys()].filter((at) => topicTruth(protocol, patterns[at], topic));
      assert.deepEqual(
        [...patterns.keys()].filter((at) => selectors[at].matches({ topic })),
        expected,
        topic,
      );
      assert.deepEqual(set.match({ topic }), expected, topic);
    }
  });

  test(`${protocol}: the index finds words that are long, or far from both ends`, () => {
    const random = seeded(1);
    const topics = times(40, () => times(1 + random.below(45), () => random.pick(['a', 'b', 'x'.repeat(300)])));
    const patterns = times(400, () => {
      const words = random.pick(topics).map((word) => (random.chance(0.85) ? one : word));
      const start = random.below(words.length);
      if (random.chance(0.5)) words.splice(start, protocol === 'amqp' ? random.below(20) : Infinity, many);
      return [...(protocol === 'amqp' && random.chance(0.3) ? [many] : []), ...words].join(separator);
    });
    const set = new SelectorSet(patterns.map((pattern, at) => [at, topicPattern(protocol, pattern)]));
    for (const topic of topics.map((words) => words.join(separator))) {
      assert.deepEqual(
        set.match({ topic }),
        [...patterns.keys()].filter((at) => topicTruth(protocol, patterns[at], topic)),
      );
    }
  });
}

test('a topic that is absent or no string is UNKNOWN, and any header may hold it', () => {
  for (const pattern of ['a', '#']) {
    for (const topic of [undefined, null, 5, ['a']]) assertTruth(topicPattern('amqp', pattern), { topic }, null);
  }
  const subject = topicPattern('nats', 'a.>', { header: 'subject' });
  assert.deepEqual([subject.names, subject.matches(jsonEvent('{"subject": "a.b"}'))], [['subject'], true]);
  for (const options of [undefined, {}, { protocol: 'mqtt', header: 1 }, { protocol: 'mqtt', schema: {} }]) {
    assert.throws(() => Selector.fromTopicPattern('a', options), TypeError);
  }
  assert.throws(() => topicPattern('stomp', 'a'), RangeError);
});

test('patterns of one text are told apart by protocol and header, and join a header condition', async () => {
  const queue = new Queue();
  for (const headers of [{ topic: 'a', n: 1 }, { topic: 'a', n: 9 }, { key: 'a' }]) queue.send(headers, { headers });
  assert.equal(queue.tryReceive(topicPattern('nats', 'a.#')), undefined);
  assert.equal(queue.tryReceive(Selector.and(topicPattern('amqp', 'a.#'), 'n > 5')).body.n, 9);
  assert.equal(queue.tryReceive(topicPattern('amqp', 'a.#', { header: 'key' })).body.key, 'a');
  await queue.close();
});

test('a shared subscription matches as its filter', () => {
  assert.deepEqual(
    ['a/b', '$share/g/a/b'].map((topic) => topicPattern('mqtt', '$share/g/a/+').matches({ topic })),
    [true, false],
  );
  assertTruth(topicPattern('mqtt', '$share/g/#'), { topic: '$SYS/a' }, false);
});

test('errors point at the fault', () => {
  for (const [protocol, source, fault] of [
    ['mqtt', 'a/#/b', '#'],
    ['mqtt', 'a/b+/c', 'b+'],
    ['mqtt', '', ''],
    ['mqtt', '$share/g', '$share/g'],
    ['mqtt', '$share/+/a', '$share/+/a'],
    ['nats', 'a.>.b', '>'],
    ['nats', 'a..b', '..'],
  ]) {
    const error = errorOf(() => topicPattern(protocol, source));
    assert.deepEqual([error.code, spanned(source, error)], ['pattern', fault]);
  }
  assert.equal(errorOf(() => topicPattern('amqp', `#${'.a'.repeat(257)}`)).code, 'limit');
  assertTruth(topicPattern('amqp', `#${'.a'.repeat(255)}.b.#`), { topic: 'a.'.repeat(20_000) }, false);
});

test("another protocol's wildcard, a spare separator and a length get warnings", () => {
  for (const [protocol, source, code, right] of [
    ['amqp', 'a.+.b', 'literal-wildcard', 'a.*.b'],
    ['amqp', 'a.>', 'literal-wildcard', 'a.#'],
    ['nats', 'a.#', 'literal-wildcard', 'a.>'],
    ['nats', 'a.#.b', 'literal-wildcard'],
    ['mqtt', 'a/*/b', 'literal-wildcard', 'a/+/b'],
    ['amqp', 'orders.eu*', 'literal-wildcard'],
    ['amqp', 'orders/#', 'literal-wildcard'],
    ['mqtt', 'orders.*', 'literal-wildcard'],
    ['mqtt', 'a/b/', 'empty-word'],
    ['amqp', 'a.# ', 'literal-wildcard'],
    ['nats', 'a b', 'stray-space'],
    ['amqp', 'é'.repeat(128), 'over-quota'],
  ]) {
    const found = topicPattern(protocol, source).warnings.map((one) => [one.code, one.fix && mended(source, one)]);
    assert.deepEqual(found, [[code, right]], source);
  }
  assert.deepEqual(topicPattern('mqtt', '/living room/+/#').warnings, []);
});

test('explain names the word that differs', () => {
  for (const [protocol, pattern, topic, words] of [
    ['amqp', 'a.*.c', 'a.b.d', "whose word 3 is 'd', not 'c'"],
    ['amqp', 'a.*', 'a.b.c', 'has 3 words, and the pattern needs 2'],
    ['amqp', '#.y.z', 'a.b.x.z', "whose word 3 is 'x', not 'y'"],
    ['amqp', '#.y.#', 'a.b', 'lacks the words'],
    ['nats', 'a.>', 'a', 'has 1 word, and the pattern needs at least 2'],
    ['nats', 'a.*', 'a.', 'an empty word'],
    ['mqtt', '#', '$SYS/a', 'never taken by a wildcard'],
    ['mqtt', 'a/b', 'A/b', 'only in letter case'],
  ]) {
    assert.ok(topicPattern(protocol, pattern).explain({ topic }).reason.includes(words), pattern);
  }
});

test("another protocol's wildcard gets a warning in the middle of a word too", () => {
  assert.equal(Selector.fromTopicPattern('a/+/b', { protocol: 'amqp' }).warnings[0].code, 'literal-wildcard');
});
