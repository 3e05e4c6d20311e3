// A consumer that comes to a deep backlog reads it between turns of the event loop, and gets what it would have at once.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { Queue, Selector } from 'message-selector';
import { seeded } from '../../bench/random.js';
import { assertCounts, bodies, collect, drain, manualQueue } from './support/queues.js';

const upTo = (count) => Array.from({ length: count }, (_, at) => at);

function backlog(depth, options = () => ({})) {
  const queue = new Queue();
  for (const n of upTo(depth)) queue.send(n, { headers: { n, kind: n % 10, lane: n % 3 }, ...options(n) });
  return queue;
}

/** A backlog that counts how often a body is read. */
function counted(depth) {
  const [queue, reads] = [new Queue(), { count: 0 }];
  for (const n of upTo(depth)) {
    queue.send({
      get n() {
        reads.count++;
        return n;
      },
    });
  }
  return { queue, reads };
}

const WAYS = {
  consume: (queue, selector) => new Promise((resolve) => queue.consume(selector, resolve)),
  'consume in lanes': (queue, selector) => new Promise((resolve) => queue.consume(selector, resolve, { orderBy: 'a' })),
  receive: (queue, selector) => queue.receive(selector),
  messages: async (queue, selector) => (await queue.messages(selector).next()).value,
};

for (const [way, first] of Object.entries(WAYS)) {
  for (const text of ['n > 99998', 'n = 99999']) {
    test(`${way} reads a deep backlog over several turns: ${text}`, async () => {
      const { queue, reads } = counted(100_000);
      let delivery;
      first(queue, Selector.where(text)).then((taken) => (delivery = taken));
      assert.equal(reads.count, 0);
      let most = 0;
      while (!delivery) {
        reads.count = 0;
        await setImmediate();
        most = Math.max(most, reads.count);
      }
      assert.ok(most > 0 && most <= 70_000, `${most} in one turn`);
      assert.equal(delivery.id, 'ID:100000');
      await queue.close();
    });
  }
}

test('nothing overtakes the backlog, but by its priority', async () => {
  const queue = backlog(50_000, (n) => ({ priority: n === 49_991 ? 9 : 4 }));
  const seen = collect(queue, 'kind > 0 AND kind < 2');
  queue.send('late', { headers: { kind: 1 } });
  await queue.idle();
  assert.deepEqual(seen, [49_991, ...upTo(4999).map((at) => at * 10 + 1), 'late']);
  assertCounts(queue, { waiting: 45_000, unmatched: 45_000 });
});

test('other consumers go on meanwhile', async () => {
  const { queue, reads } = counted(100_000);
  const handled = [];
  queue.consume("kind = 'ping'", () => handled.push(reads.count));
  await queue.idle();
  queue.consume(Selector.where('n < 0'), assert.fail);
  queue.send(0, { headers: { kind: 'ping' } });
  await queue.idle();
  assert.ok(handled.length === 1 && handled[0] < 1000, `${handled}`);
  assert.equal(reads.count, 100_000);
});

test("nobody takes a sequential consumer's messages before it has reached them", async () => {
  const queue = backlog(5000);
  const others = [];
  const other = queue.consume('', ({ body }) => others.push(body));
  other.pause();
  await queue.idle();
  const first = collect(queue, 'n >= 4990', { orderBy: 'lane' });
  const second = collect(queue, 'n >= 4980', { orderBy: 'lane' });
  other.resume();
  await queue.idle();
  const sorted = (list) => list.toSorted((a, b) => a - b);
  assert.deepEqual(
    [others, sorted(second), sorted(first)],
    [upTo(4980), upTo(4990).slice(4980), upTo(5000).slice(4990)],
  );
});

test('calls that must answer at once do so exactly', async () => {
  const calls = [
    [(queue) => queue.stats().consumers[0].waiting, 10],
    [(queue) => queue.unmatched().length, 4990],
    [(queue) => queue.tryReceive('n >= 4990').body, 4990],
    [async (queue) => (await queue.receive('n >= 4990', { timeoutMs: 0 })).body, 4990],
    [(queue) => queue.remove('n > 4994'), 5],
  ];
  for (const [call, expected] of calls) {
    const queue = backlog(5000);
    queue.consume('n >= 4990', assert.fail).pause();
    assert.equal(await call(queue), expected);
  }
  const queue = backlog(5000, (n) => ({ priority: n === 4999 ? 9 : 4 }));
  queue.consume('n >= 4990', assert.fail, { orderBy: 'lane' }).pause();
  assert.deepEqual(bodies(queue.browse('', { limit: 1 })), [0]);
  queue.consume('n >= 4980', assert.fail, { orderBy: 'lane' }).pause();
  assert.deepEqual(drain(queue, 'n > 4977'), [4978, 4979]);
});

test('a receive whose time is up still gets a message that is there', async () => {
  const { queue, time } = manualQueue();
  for (const n of upTo(5000)) queue.send(n, { headers: { n } });
  const receiving = queue.receive('n > 4998', { timeoutMs: 5 });
  time.now += 5;
  queue.tick();
  assert.equal((await receiving).body, 4999);
});

test('a receive whose time is up, and a sequential consumer, wait for no other reader', async () => {
  const starts = {
    receive: (queue) => queue.receive("kind > 'z'", { timeoutMs: 0.001 }),
    sequential: (queue) => {
      queue.send(null, { headers: { kind: 'z' } });
      return new Promise((resolve) => queue.consume("kind > 'y'", resolve, { sequential: true }));
    },
  };
  for (const start of Object.values(starts)) {
    const { queue, reads } = counted(20_000);
    for (const at of upTo(10)) queue.consume(Selector.where(`n < -${at}`), assert.fail);
    await start(queue);
    // Every pass lists all that the queue's selectors read.
    assert.ok(reads.count < 5 * 20_000, `${reads.count}`);
    await queue.close();
  }
});

test('a consumer or a queue that closes on the way loses nothing', async () => {
  for (const options of [{}, { orderBy: 'lane' }]) {
    const queue = backlog(80_000);
    const consumer = queue.consume('kind = 1', assert.fail, options);
    await setImmediate();
    await consumer.close();
    queue.consume('kind > 8', assert.fail, options).pause();
    assert.equal(drain(queue, 'kind = 1').length, 8000);
    queue.consume('n > 5', assert.fail, options);
    await queue.close();
    assertCounts(queue, { waiting: 72_000, unmatched: 72_000 });
  }
});

test("a body's getter may use the queue on the way", async () => {
  const queue = new Queue();
  let consumer;
  const actions = { 100: () => queue.stats(), 200: () => queue.remove('n = 201'), 300: () => consumer.close() };
  for (const n of upTo(3000)) {
    const read = () => {
      const action = actions[n];
      delete actions[n];
      action?.();
      return n;
    };
    queue.send(Object.defineProperty({}, 'n', { get: read, enumerable: true }), { headers: { n } });
  }
  consumer = queue.consume(Selector.where('n >= 0'), assert.fail, { orderBy: 'n' });
  await queue.idle();
  assert.deepEqual(actions, {});
  assert.equal(drain(queue, '').length, 2999);
});

test('whatever happens on the way, the queue ends as one that read its backlog at once', async () => {
  const run = async (seed, isAtOnce) => {
    const { below, chance, pick } = seeded(seed);
    const queue = backlog(3000, () => ({ priority: below(10), delayMs: chance(0.05) ? 1e6 : 0 }));
    const selector = () => pick([`kind = ${below(10)}`, `n > ${below(3000)}`, `lane = ${below(3)} AND kind < 5`]);
    const consumers = [];
    const actions = [
      () => {
        const consumer = queue.consume(selector(), assert.fail, chance(0.3) ? { orderBy: 'lane' } : {});
        consumer.pause();
        consumers.push(consumer);
      },
      () => consumers.splice(below(consumers.length + 1), 1)[0]?.close(),
      () => queue.send(0, { headers: { n: below(3000), kind: below(10), lane: below(3) } }),
      () => queue.remove(`n = ${below(3000)}`),
      () => queue.tryReceive(selector())?.ack(),
    ];
    for (let step = 0; step < 40; step++) {
      actions[pick([0, 0, 0, 1, 1, 2, 2, 3, 3, 4])]();
      if (isAtOnce) queue.stats();
      if (chance(0.2)) await setImmediate();
    }
    await queue.idle();
    const ids = (messages) => messages.map(({ id }) => id);
    const state = [{ ...queue.stats(), oldestUnmatchedAgeMs: 0 }, ids(queue.browse()), ids(queue.unmatched())];
    await queue.close();
    return state;
  };
  for (let seed = 1; seed <= Number(process.env.MODEL_SEEDS ?? 8); seed++) {
    assert.deepEqual(await run(seed, false), await run(seed, true), `seed ${seed}`);
  }
});
