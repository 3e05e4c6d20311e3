// Several workers on one queue, some of which die.
import assert from 'node:assert/strict';
import { bodies, drain, LEASE_MS, never, until } from './world.js';

const sendTo = (queue, ...names) => queue.sendBatch(names.map((body) => ({ body, headers: { key: body[0] } })));
const LANES = { name: 'lanes', orderBy: 'key', concurrency: 4 };

/** Starts one handler that never ends, in a worker that then does no more. */
async function crashOn(world, selector, options, queueOptions) {
  const queue = await world.abandonedQueue(queueOptions);
  const delivery = await new Promise((resolve) => {
    const handler = (started) => {
      resolve(started);
      return never();
    };
    queue.consume(selector, handler, options).then(async (consumer) => {
      await queue.tick();
      consumer.pause();
    });
  });
  await queue.tick();
  await queue.tick();
  return delivery;
}

export const WORKER_CASES = {
  async "a dead worker's message returns after its lease, and its late ack settles nothing"(world) {
    const [dead, live] = [await world.abandonedQueue(), await world.queue()];
    await live.send('a');
    const first = await dead.tryReceive();
    world.now += LEASE_MS - 1;
    assert.equal(await live.tryReceive(), undefined);
    world.now += 1;
    const second = await live.tryReceive();
    assert.deepEqual([second.attempts, await first.ack(), first.signal.aborted], [2, false, true]);
    assert.deepEqual([(await live.stats()).inFlight, await second.ack(), await second.ack()], [1, true, false]);
    assert.deepEqual(world.errors, [first.signal.reason]);
  },

  async 'handlers that compute, and together outlast a lease, each run once'(world) {
    const [queue, other, done] = [await world.queue(), await world.queue(), []];
    await sendTo(queue, ...'abcdefghij');
    const watching = [];
    function compute({ body, attempts }) {
      world.now += LEASE_MS / 5;
      done.push(`${body}${attempts}`);
      watching.push(other.stats());
    }
    await queue.consume('', compute, { name: 'all', concurrency: 10 });
    await queue.idle();
    await Promise.all(watching);
    assert.deepEqual([done.join(' '), (await queue.stats()).acked], ['a1 b1 c1 d1 e1 f1 g1 h1 i1 j1', 10]);
  },

  async "a consumer that asks for a made-up name does not take over its owner's"(world) {
    const [first, second, seen] = [await world.queue(), await world.queue(), []];
    const unnamed = await first.consume("key = 'a'", ({ body }) => seen.push(`first ${body}`));
    const named = await second.consume("key = 'b'", ({ body }) => seen.push(`second ${body}`), { name: unnamed.name });
    await sendTo(first, 'a', 'b');
    for (const queue of [first, second]) await queue.idle();
    assert.deepEqual(seen, ['first a', 'second b']);
    assert.deepEqual([named.name, unnamed.name], ['consumer-1', 'consumer-2']);
  },

  async 'a live worker keeps its message for as long as it takes'(world) {
    const [slow, other] = [await world.queue(), await world.queue()];
    await slow.send('a');
    const delivery = await slow.tryReceive();
    for (let round = 0; round < 9; round++) {
      world.now = await slow.nextDeadline();
      await slow.tick();
      assert.equal(await other.tryReceive(), undefined);
    }
    assert.ok(world.now > 1_000_000 + 2 * LEASE_MS);
    assert.equal(await delivery.ack(), true);
  },

  async "a message that kills each worker is a dead letter after the workers' `maxAttempts`"(world) {
    const watcher = await world.queue({ maxAttempts: 1 });
    await watcher.send('poison');
    for (const attempts of [1, 2, 3]) {
      assert.equal((await crashOn(world, '', { name: 'work' }, { maxAttempts: 3 })).attempts, attempts);
      world.now += LEASE_MS;
      assert.equal((await watcher.stats()).deadLettered, attempts === 3 ? 1 : 0);
    }
    const [{ cause, attempts, reason }] = await watcher.deadLetters();
    assert.deepEqual([cause, attempts, /lease ran out/.test(reason)], ['max-attempts', 3, true]);
  },

  async 'a lane has one head over all workers, and keeps its order through a crash'(world) {
    const [queue, done] = [await world.queue(), []];
    await sendTo(queue, 'a1', 'a2');
    await crashOn(world, '', LANES);
    await sendTo(queue, 'b1', 'a3', 'b2');
    await queue.consume('', ({ body }) => done.push(body), LANES);
    await queue.idle();
    assert.deepEqual([done.splice(0), await queue.tryReceive()], [['b1', 'b2'], undefined]);
    world.now += LEASE_MS;
    await queue.idle();
    assert.deepEqual(done, ['a1', 'a2', 'a3']);
  },

  async 'a lane waits for the handler to end, even after its ack'(world) {
    const [first, second, done] = [await world.queue(), await world.queue(), []];
    let finish;
    await sendTo(first, 'a1', 'a2');
    const slow = await first.consume(
      '',
      ({ ack }) => ack().then(() => new Promise((resolve) => (finish = resolve))),
      LANES,
    );
    await until(() => finish);
    slow.pause();
    await second.consume('', ({ body }) => done.push(body), LANES);
    await second.idle();
    assert.deepEqual([done, (await second.stats()).acked], [[], 1]);
    finish();
    await first.idle();
    await second.idle();
    assert.deepEqual(done, ['a2']);
  },

  async 'a halt outlasts its worker and a new selector, and is told once'(world) {
    const [told, done, first] = [[], [], await world.queue({ maxAttempts: 1 })];
    const options = { ...LANES, onHalt: ({ lane, error }) => told.push([lane, error.message]) };
    await sendTo(first, 'a1', 'a2');
    await first.consume('', () => Promise.reject(new Error('refused')), options);
    await first.idle();
    await first.close();

    const second = await world.queue();
    const consumer = await second.consume("key <> 'z'", ({ body }) => done.push(body), options);
    await second.idle();
    const [{ lane, message }] = await consumer.halted();
    assert.deepEqual([told, done, lane, message.body], [[['a', 'refused']], [], 'a', 'a1']);
    assert.deepEqual([await consumer.retryHalted('b'), await consumer.retryHalted('a')], [false, true]);
    await second.idle();
    assert.deepEqual(done, ['a1', 'a2']);
  },

  async 'values share a lane as they do in memory, however long they are'(world) {
    const [queue, long, started] = [await world.abandonedQueue(), 'x'.repeat(5000), []];
    const groups = [
      [1, 1n, new Date(1)],
      ['1'],
      [[1], [1n]],
      [null, undefined],
      [0, -0],
      [2 ** 70, 2n ** 70n],
      [`${long}a`, `${long}a`],
      [`${long}b`],
    ];
    await queue.sendBatch(groups.flatMap((keys, body) => keys.map((key) => ({ body, headers: { key } }))));
    await queue.consume('', ({ body }) => started.push(body) && never(), { ...LANES, concurrency: 99 });
    await queue.tick();
    assert.deepEqual(started, [...groups.keys()]);
  },

  async 'when a selector changes, older workers follow and no message is stranded'(world) {
    const [old, current, done] = [await world.queue(), await world.queue(), []];
    const consumer = await old.consume("key = 'a'", ({ body }) => done.push(body), LANES);
    consumer.pause();
    await sendTo(old, 'a1', 'b1', 'a2', 'b2');
    await (await current.consume("key = 'b'", () => {}, { ...LANES, signal: AbortSignal.abort() })).close();
    consumer.resume();
    await old.idle();
    assert.deepEqual([done, consumer.selector.source], [['b1', 'b2'], "key = 'b'"]);
    assert.deepEqual(bodies(await current.unmatched()), ['a1', 'a2']);
    assert.deepEqual(await drain(current), ['a1', 'a2']);
  },

  async 'a named consumer stays until it is removed, and an unnamed one until it closes'(world) {
    const queue = await world.queue();
    await (await queue.consume("key = 'a'", () => {}, LANES)).close();
    const unnamed = await queue.consume("key = 'b'", () => {});
    unnamed.pause();
    await sendTo(queue, 'a1', 'b1');
    assert.deepEqual([Object.keys(await queue.selectors()), await queue.unmatched()], [['lanes', unnamed.name], []]);
    assert.equal(await queue.tryReceive("key = 'a'"), undefined);
    assert.deepEqual([await queue.removeConsumer('lanes'), await queue.removeConsumer('lanes')], [true, false]);
    assert.deepEqual(bodies(await queue.unmatched()), ['a1']);

    await unnamed.close();
    assert.deepEqual([await queue.selectors(), bodies(await queue.unmatched())], [{}, ['a1', 'b1']]);
  },

  async "a removed consumer's worker stops, even if its name is in use again before it looks"(world) {
    const [old, current, seen] = [await world.queue(), await world.queue(), []];
    await old.consume("key = 'a'", ({ body }) => seen.push(body), { name: 'work' });
    await old.idle();
    await current.removeConsumer('work');
    (await current.consume("key = 'b'", () => {}, { name: 'work' })).pause();
    await sendTo(current, 'b1');
    await old.idle();
    assert.deepEqual([seen, bodies(await current.browse())], [[], ['b1']]);
  },

  async 'an unnamed consumer lapses if its worker stalls, and comes back with it'(world) {
    let [time, done] = [world.now, 0];
    const [queue, stalled] = [await world.queue(), await world.queue({ clock: { now: () => time, timers: false } })];
    await stalled.consume('', () => done++);
    await stalled.idle();
    world.now += LEASE_MS;
    assert.deepEqual(await queue.selectors(), {});
    time = world.now;
    await queue.send('a');
    await stalled.idle();
    assert.deepEqual([done, Object.keys(await queue.selectors()).length], [1, 1]);
  },

  async 'consumers take turns, and one that is slow holds no more than its slots'(world) {
    const [queue, takers] = [await world.queue(), []];
    for (const name of ['a', 'b']) await queue.consume('', () => takers.push(name));
    for (let n = 0; n < 4; n++) await queue.send(n).then(() => queue.idle());
    assert.deepEqual(takers, ['a', 'b', 'a', 'b']);
    await queue.close();
    const slow = await world.abandonedQueue();
    await slow.consume('', never, { concurrency: 2 });
    await sendTo(slow, 'a', 'b', 'c');
    assert.equal((await slow.stats()).inFlight, 2);
  },

  async 'a dead letter goes to one `onDeadLetter`, and is kept if that fails or dies'(world) {
    const [queue, taken] = [await world.queue(), []];
    await queue.send('a', { ttlMs: 0 });
    const offered = [];
    const dead = await world.abandonedQueue({ onDeadLetter: ({ body }) => offered.push(body) && never() });
    await dead.tick();
    await dead.tick();
    assert.deepEqual(offered, ['a']);
    await queue.send('b', { ttlMs: LEASE_MS });
    world.now += LEASE_MS;
    const live = await world.queue({
      onDeadLetter: ({ body }) => (body === 'a' ? taken.push(body) : assert.fail('refused')),
    });
    await live.idle();
    assert.deepEqual([taken, bodies(await queue.deadLetters()), world.errors.length], [['a'], ['b'], 1]);
  },

  async 'with timers, a worker wakes for what another sends, for delays, and for retries'(world) {
    const [worker, sender, done] = [await world.liveQueue({ retryDelayMs: 20 }), await world.liveQueue(), []];
    await worker.consume('key IS NOT NULL', ({ body, attempts }) =>
      attempts === 1 ? assert.fail('again') : done.push(body),
    );
    const waiting = worker.receive('key IS NULL');
    await worker.idle();
    await sender.send('late', { headers: { key: 1 }, delayMs: 50 });
    await sender.send('plain');
    assert.equal((await waiting).body, 'plain');
    await until(() => done.length > 0);
    assert.equal(await worker.receive('key IS NULL', { timeoutMs: 20 }), undefined);
    await assert.rejects(worker.receive('', { signal: AbortSignal.timeout(20) }), { name: 'TimeoutError' });
  },

  async 'leaving a loop retries its last delivery'(world) {
    const queue = await world.queue();
    await sendTo(queue, 'a', 'b');
    for await (const { body, ack } of queue.messages()) {
      if (body === 'b') break;
      await ack();
    }
    const { body, attempts } = await queue.tryReceive();
    assert.deepEqual([body, attempts], ['b', 2]);
  },
};
