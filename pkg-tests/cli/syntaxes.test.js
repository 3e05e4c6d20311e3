import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cli } from './support.js';

const [FIRST, SECOND] = [
  '{"topic": "a.b", "key": "x/y", "d": [{"a": 1, "b": 2}]}\n',
  '{"topic": "c", "key": "y", "d": [{"a": 1}, {"b": 2}]}\n',
];
const filter = (...args) => cli(['filter', ...args], { input: FIRST + SECOND });

test('filter and explain take patterns, topics and Pub/Sub filters', async () => {
  for (const args of [
    ['--eventbridge', '{"d": {"a": [1], "b": [2]}}'],
    ['--pubsub', 'attributes.topic != "c"'],
    ['--topic', 'nats', 'a.>'],
    ['--topic=MQTT', '--topic-header', 'key', '+/y'],
  ]) {
    const { code, stdout, stderr } = await filter(...args);
    assert.deepEqual([code, stdout, stderr], [0, FIRST, ''], `${args}`);
    assert.match((await cli(['explain', ...args, SECOND])).stdout, /The message does not match\./);
  }
});

test('a missing or a wrong flag is named', async () => {
  for (const [args, words] of [
    [['--topic', 'a.*'], /takes amqp, mqtt or nats/],
    [['--topic-header', 'key', 'a'], /goes with --topic/],
    [['--topic', 'mqtt', '--pubsub', 'a'], /choose one of/],
    [['--topic', 'mqtt', 'a/#/b'], /invalid topic pattern/],
    [['orders.#'], /add --topic amqp/],
    [['attributes:a'], /add --pubsub/],
    [['{"a": [1]}'], /--eventbridge/],
  ]) {
    const { code, stderr } = await filter(...args);
    assert.equal(code, 2);
    assert.match(stderr, words);
  }
});
