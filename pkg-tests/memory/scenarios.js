// Each runs in a process of its own, whose WebAssembly memory is capped. `node scenarios.js <name>` runs one.
import assert from 'node:assert/strict';
import { argv } from 'node:process';
import { fileURLToPath } from 'node:url';
import { ChannelError, Queue, Selector, SelectorError, SelectorSet, Topic } from 'message-selector';
import { seeded } from '../support/random.js';

/** Calls `step` until it is refused, and gives how many calls were not. */
function untilRefused(type, step) {
  for (let count = 0; ; count++) {
    try {
      step(count);
    } catch (error) {
      assert.ok(error instanceof type && error.code === 'memory', error);
      return count;
    }
  }
}

/** Takes all the memory that new things may have, and gives the function that frees it. */
function exhaust() {
  const sets = [];
  for (let refusals = 0; refusals < 20; refusals++) {
    untilRefused(SelectorError, (at) => {
      if (at % 50 === 0) sets.push(new SelectorSet());
      sets.at(-1).set(at, `z = ${at}`);
    });
  }
  return () => {
    for (const set of sets) set.clear();
  };
}

const upTo = (count) => Array.from({ length: count }, (_, at) => at);

function drain(queue, selector) {
  const bodies = [];
  for (let delivery = queue.tryReceive(selector); delivery; delivery = queue.tryReceive(selector)) {
    bodies.push(delivery.body);
    delivery.ack();
  }
  return bodies;
}

export const SCENARIOS = {
  "one queue's consumers leave room for another's messages"() {
    const [small, greedy] = [new Queue(), new Queue()];
    for (const body of upTo(500)) small.send(body);
    untilRefused(ChannelError, (at) => greedy.consume(`a = ${at}`, () => {}));
    small.send(500);
    assert.deepEqual(drain(small), upTo(501));
  },
  'a selector that is too large to compile is over a limit, and leaves nothing behind'() {
    const fill = () => {
      const set = new SelectorSet();
      const count = untilRefused(SelectorError, (at) => set.set(at, `t = ${at}`));
      set.clear();
      return count;
    };
    const [small, before] = [Selector.compile('a = 1'), fill()];
    for (let round = 0; round < 3; round++) {
      assert.throws(() => Selector.compile(`(${'a+'.repeat(500_000)}a) BETWEEN 1 AND 2`), { code: 'limit' });
      assert.equal(small.explain({ a: 1 }).result, true);
    }
    assert.ok(fill() > before * 0.9);
  },

  'a set that is refused a selector keeps the rest, and the one that it was to replace'() {
    const set = new SelectorSet();
    const count = untilRefused(SelectorError, (at) => set.set(at, `t = ${at}`));
    assert.throws(() => set.set(0, `t IN (${upTo(9000).map((at) => `'${at}'`)})`), { code: 'memory' });
    assert.equal(set.size, count);
    for (const at of upTo(count)) assert.deepEqual(set.match({ t: at }), [at]);
  },

  async 'a full queue can be saved, drained and closed'() {
    const queue = new Queue();
    const count = untilRefused(ChannelError, (at) => queue.send(at));
    assert.equal(queue.stats().sent, count);
    const snapshot = queue.snapshot();
    assert.equal(snapshot.lastSequence, count);
    assert.throws(() => Queue.restore(snapshot), { name: 'ChannelError', code: 'memory' });
    assert.deepEqual(drain(queue), upTo(count));
    await queue.close();
    assert.equal(Queue.restore(snapshot).stats().waiting, count);
  },

  async 'a consumer that runs out of memory in the backlog is closed and reported, and the messages stay'() {
    const errors = [];
    const queue = new Queue({ onError: (error) => errors.push(error) });
    for (const n of upTo(5000)) queue.send(n, { headers: { n } });
    for (const at of upTo(200)) queue.consume(`n > -${at + 1}`, assert.fail, { name: `c${at}` }).pause();
    const receiving = assert.rejects(queue.receive('n > -0.5'), { name: 'ChannelError', code: 'memory' });
    await Promise.all([queue.idle(), receiving]);
    const { consumers, waiting } = queue.stats();
    assert.ok(consumers.length > 0 && consumers.every((consumer) => consumer.waiting === 5000));
    assert.deepEqual([waiting, errors.length], [5000, 200 - consumers.length]);
    assert.match(errors.at(-1).message, /^c199 was closed: .* memory/);
    assert.deepEqual(drain(queue, 'n > -1'), upTo(5000));
  },

  async 'refused sends harm no other set or channel'() {
    const [routes, topic, other, full] = [new SelectorSet([['a', 'a = 1']]), new Topic(), new Queue(), new Queue()];
    let handled = 0;
    topic.subscribe('a = 1', other);
    other.consume('a = 1', () => handled++);
    untilRefused(ChannelError, () => full.send(0));
    for (let round = 0; round < 2000; round++) {
      untilRefused(ChannelError, () => full.send(0));
      assert.deepEqual(routes.match({ a: 1 }), ['a']);
      topic.publish(round, { headers: { a: 1 } });
      await other.idle();
    }
    assert.equal(handled, 2000);
  },

  async 'deliveries, timeouts and retries go on when something else has taken all the memory'() {
    let time = 0;
    const clock = { now: () => time, timers: false };
    const queue = new Queue({ ackTimeoutMs: 10, retryDelayMs: 10, clock, onError: assert.ifError });
    const done = [];
    const handler = ({ attempts, body }) => (attempts === 1 ? new Promise(() => {}) : done.push(body));
    queue.consume('', handler, { concurrency: 5000 });
    for (const at of upTo(5000)) queue.send(at);
    exhaust();
    for (; done.length < 5000 && time < 1000; time += 10) {
      queue.tick();
      await new Promise((resolve) => setImmediate(resolve));
    }
    assert.deepEqual(done, upTo(5000));
  },

  'a message that is too large is refused, and is not counted'() {
    const [queue, topic, headers] = [new Queue(), new Topic(), { a: 'x'.repeat(10_000_000) }];
    queue.consume("a LIKE '%y%'", () => {});
    topic.subscribe("a LIKE '%y%'", () => {});
    assert.throws(() => queue.send(0, { headers }), { name: 'ChannelError', code: 'memory' });
    assert.throws(() => topic.publish(0, { headers }), { name: 'ChannelError', code: 'memory' });
    assert.throws(() => Selector.compile("a LIKE '%y%'").matches(headers), { code: 'memory' });
    assert.equal(queue.send(0), 'ID:1');
    assert.deepEqual(topic.publish(0, { headers: { a: 'y' } }), { id: 'ID:1', matched: 1 });
  },

  async 'whatever is refused at the cap, every message that was taken is delivered once'() {
    const { below } = seeded(11);
    const queue = new Queue({ maxAttempts: 1000 });
    const [sent, consumers] = [[], []];
    const send = () => {
      queue.send(sent.length, { headers: { kind: below(8), lane: `${below(300)}`.padEnd(100) } });
      sent.push(sent.length);
    };
    const actions = [
      () => untilRefused(ChannelError, send),
      () => {
        const consumer = queue.consume(`kind > ${below(8)}`, assert.fail, below(2) ? { orderBy: 'lane' } : {});
        consumer.pause();
        consumers.push(consumer);
      },
      () => consumers.splice(below(consumers.length), 1)[0]?.close(),
      () => queue.tryReceive(`kind = ${below(8)} AND lane <> '${below(1000)}'`)?.release(),
      () => queue.remove(`kind = ${8 + below(1000)}`),
    ];
    let refusals = 0;
    for (let step = 0; step < 2000; step++) send();
    let free = exhaust();
    for (let step = 0; step < 200; step++) {
      try {
        await actions[below(actions.length)]();
      } catch (error) {
        assert.ok(error instanceof ChannelError && error.code === 'memory', error);
        refusals++;
      }
      if (step % 100 === 50) free();
      if (step % 100 === 99) free = exhaust();
    }
    assert.ok(refusals > 0);
    free();
    for (const consumer of consumers) await consumer.close();
    assert.deepEqual(drain(queue, ''), sent);
  },
};

if (argv[1] === fileURLToPath(import.meta.url)) await SCENARIOS[argv[2]]();
