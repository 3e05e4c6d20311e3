import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ChannelError } from 'message-selector';
import { assertCounts, bodies, channelError, fail, flush, manualQueue, START, sendAll } from './support/queues.js';

function queueWithLetters(options) {
  const made = manualQueue({ maxAttempts: 2, retryDelayMs: 0, ...options });
  const { queue } = made;
  queue.send('rejected', { headers: { a: 1 }, priority: 7 });
  queue.tryReceive().deadLetter('no such account');
  queue.send('exhausted', { headers: { a: 2 } });
  queue.tryReceive().retry();
  queue.tryReceive().retry();
  queue.send('expired', { headers: { a: 3 }, ttlMs: 0 });
  queue.tick();
  return made;
}

test('a dead letter has its cause, reason and attempts', () => {
  const letters = queueWithLetters().queue.deadLetters();
  assert.deepEqual(
    letters.map(({ id, cause, attempts }) => [id, cause, attempts]),
    [
      ['ID:1', 'rejected', 1],
      ['ID:2', 'max-attempts', 2],
      ['ID:3', 'expired', 0],
    ],
  );
  assert.equal(letters[0].reason, 'no such account');
});

test('dead letters are listed and forgotten by selector, and the count only grows', () => {
  const { queue } = queueWithLetters();
  assert.deepEqual(bodies(queue.deadLetters('a > 1')), ['exhausted', 'expired']);
  assert.equal(queue.clearDeadLetters('a = 2'), 1);
  assert.deepEqual(bodies(queue.deadLetters()), ['rejected', 'expired']);
  assert.deepEqual([queue.clearDeadLetters(), queue.deadLetters()], [2, []]);
  assertCounts(queue, { deadLettered: 3 });
});

test('redrive sends new messages with the same headers and priority', () => {
  const { queue, time } = queueWithLetters();
  time.now += 5;
  assert.equal(queue.redrive('a = 1'), 1);
  const { id, body, priority, attempts, timestamp } = queue.tryReceive('a = 1');
  assert.deepEqual([id, body, priority, attempts, timestamp], ['ID:4', 'rejected', 7, 1, START + 5]);
  assert.deepEqual([queue.redrive(), queue.deadLetters()], [2, []]);
  assertCounts(queue, { sent: 6, waiting: 2, deadLettered: 3 });
});

test('onDeadLetter takes each letter once', async () => {
  const taken = [];
  const { queue } = queueWithLetters({ onDeadLetter: ({ cause }) => taken.push(cause) });
  await flush();
  assert.deepEqual([taken, queue.deadLetters()], [['rejected', 'max-attempts', 'expired'], []]);
});

test('a letter is kept until onDeadLetter fulfils, and for good if it fails', async () => {
  let fulfil;
  const outcomes = {
    rejected: () =>
      new Promise((resolve) => {
        fulfil = resolve;
      }),
    exhausted: fail,
    expired: async () => fail(),
  };
  const { queue, errors } = queueWithLetters({ onDeadLetter: ({ body }) => outcomes[body]() });
  await flush();
  assert.equal(queue.deadLetters().length, 3);
  fulfil();
  await flush();
  assert.deepEqual([bodies(queue.deadLetters()), errors.length], [['exhausted', 'expired'], 2]);
});

test('onDeadLetter fulfilling after its letter was cleared frees nothing else', async () => {
  const pending = [];
  const { queue } = queueWithLetters({ maxMessages: 3, onDeadLetter: () => new Promise((done) => pending.push(done)) });
  await flush();
  queue.clearDeadLetters();
  sendAll(queue, [1, 2, 3]);
  for (const done of pending) done();
  await flush();
  assert.deepEqual(bodies(queue.browse()), [1, 2, 3]);
  assert.throws(() => queue.send(4), channelError('full'));
});

test('a full queue refuses and drops nothing; delayed, in flight and dead all count', () => {
  const { queue } = manualQueue({ maxMessages: 4 });
  sendAll(queue, ['dead', 'in flight', 'waiting']);
  queue.send('delayed', { delayMs: 5 });
  queue.tryReceive().deadLetter();
  const delivery = queue.tryReceive();
  assert.throws(() => queue.send(1), ChannelError);
  assertCounts(queue, { sent: 4 });
  for (const makeRoom of [() => delivery.ack(), () => queue.clearDeadLetters()]) {
    makeRoom();
    queue.send(1);
    assert.throws(() => queue.send(2), channelError('full'));
  }
});

test('a queue full of dead letters can redrive them', () => {
  const { queue } = queueWithLetters({ maxMessages: 3 });
  assert.equal(queue.redrive(), 3);
  assertCounts(queue, { waiting: 3 });
});

test('among many letters, a limit and a choice by id give what testing each gives', () => {
  const { queue } = manualQueue();
  // Those with a priority die first, so the letters are not in the order of their ids.
  for (let n = 1; n <= 200; n++)
    queue.send(n, { priority: n % 2, headers: n === 50 ? { JMSMessageID: 'ID:7' } : { n } });
  for (let delivery = queue.tryReceive(); delivery; delivery = queue.tryReceive()) delivery.deadLetter();
  const picked = (...args) => bodies(queue.deadLetters(...args));
  assert.deepEqual(picked(undefined, { limit: 3 }), [1, 3, 5]);
  assert.deepEqual(picked('n > 100', { limit: 0 }), []);
  assert.deepEqual(picked("JMSMessageID IN ('ID:2', 'ID:7', 'ID:50', 'ID:999')"), [7, 2, 50]);
  assert.deepEqual(picked("JMSMessageID = 'ID:2' OR n = 3"), [3, 2]);
  assert.deepEqual(picked("NOT JMSMessageID = 'ID:1' AND n < 4"), [3, 2]);
  assert.equal(queue.redrive("JMSMessageID = 'ID:7' AND n IS NULL"), 1);
  assert.deepEqual(picked("JMSMessageID = 'ID:7'"), [7]);
  assert.throws(() => picked('', { limit: -1 }), RangeError);
});
