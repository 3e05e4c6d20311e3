// A store that fails in each way at each moment. The real failures of real stores are in pkg-tests/runtimes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DurableQueue, DurableTopic, sqliteStore } from 'message-selector/durable';
import { outputOf } from '../channels/support/process.js';
import { bodies, drain, until } from './suite/world.js';
import { memoryDatabase } from './support/memory-database.js';

const FULL = new Error('database or disk is full');
const storeError = { name: 'ChannelError', code: 'store', cause: FULL, message: /disk is full/ };

async function start(t, options) {
  const [database, errors] = [memoryDatabase(), []];
  const queue = await DurableQueue.open(sqliteStore(database), 'q', {
    onError: (...told) => errors.push(told),
    ...options,
  });
  t.after(() => queue.close().catch(() => {}));
  const failOn = (pattern) => {
    database.fault = (statement, values) => {
      if (pattern?.test(`${statement} ${values}`)) throw FULL;
    };
  };
  return { database, queue, errors, failOn };
}

test('a call is rejected with the cause, and changes nothing', async (t) => {
  const { queue, failOn } = await start(t);
  await queue.send('a');
  const delivery = await queue.tryReceive();
  failOn(/COMMIT/);
  const calls = [
    queue.send('b', { dedupeKey: 'b' }),
    delivery.ack(),
    queue.tryReceive(),
    queue.consume('', assert.fail),
    queue.stats(),
    queue.idle(),
  ];
  for (const call of calls) await assert.rejects(call, storeError);
  failOn(undefined);
  assert.deepEqual(
    [await delivery.ack(), await queue.send('b', { dedupeKey: 'b' }), await queue.selectors()],
    [true, 'ID:2', {}],
  );
});

test('a value that the store refuses takes no other call with it', async (t) => {
  const { queue, failOn } = await start(t);
  failOn(/INSERT.*refused/);
  const outcomes = await Promise.allSettled(['a', 'b', 'refused', 'c', 'd'].map((body) => queue.send(body)));
  assert.deepEqual(
    outcomes.map(({ value, reason }) => value ?? reason.code),
    ['ID:1', 'ID:2', 'store', 'ID:3', 'ID:4'],
  );
  for (const body of ['é'.repeat(2 ** 25), new Uint8Array(2 ** 26)]) {
    await assert.rejects(queue.send(body), { code: 'store', message: /too large/ });
  }
  const batch = Array(100_001).fill({ body: 1 });
  for (const messages of [batch, batch.values()]) await assert.rejects(queue.sendBatch(messages), RangeError);
  assert.deepEqual(await drain(queue), ['a', 'b', 'c', 'd']);
});

test('consumers carry on when the store is back, and are told once', async (t) => {
  const { queue, errors, failOn } = await start(t);
  const [done, loop] = [[], queue.messages('n = 3').next()];
  await queue.consume('n < 3', ({ body }) => done.push(body) === 1 && failOn(/BEGIN/));
  await queue.sendBatch([1, 2].map((n) => ({ body: n, headers: { n } })));
  await until(() => errors.length > 0);
  await assert.rejects(queue.stats(), storeError);
  failOn(undefined);
  await until(() => done.length === 2);
  await queue.send(3, { headers: { n: 3 } });
  assert.deepEqual(
    [done, (await loop).value.body, errors.map(([{ cause }, message]) => [cause, message])],
    [[1, 2], 3, [[FULL, undefined]]],
  );
});

test('a retry that the store refused does not become an ack', async (t) => {
  const { queue, failOn } = await start(t, { retryDelayMs: 0 });
  const attempts = [];
  await queue.consume('', async (delivery) => {
    if (attempts.push(delivery.attempts) > 1) return;
    failOn(/COMMIT/);
    await assert.rejects(delivery.retry(), storeError);
    failOn(undefined);
  });
  await queue.send('a');
  await until(() => attempts.length === 2);
});

test('room can be freed while handing out fails', async (t) => {
  const { queue, failOn, errors } = await start(t);
  await queue.send('a');
  failOn(/UPDATE message_selector_messages.*running/);
  const consuming = await queue.consume('', assert.fail);
  await until(() => errors.length > 0);
  assert.equal(await queue.remove(''), 1);
  await consuming.close();
});

test('whichever statement fails, each message that was taken is handled, in the order of its lane', async () => {
  for (let failing = 1, hasFailed = true; hasFailed; failing += 3) {
    const database = memoryDatabase();
    const clock = { now: () => 0, timers: false };
    const topic = await DurableTopic.open(sqliteStore(database), 't', { clock });
    let count = 0;
    database.fault = () => {
      if (++count === failing) throw FULL;
    };
    const insist = (call) => call().catch(({ cause }) => (cause === FULL ? call() : assert.fail(cause)));
    const queue = await insist(() => topic.subscribe('s', 'n >= 0', { onError() {}, retryDelayMs: 0 }));
    const publish = (n) => insist(() => topic.publish(n, { headers: { n, key: n % 2 }, dedupeKey: `${n}` }));
    const done = [];
    const handler = ({ body, attempts }) => (attempts === 1 && body === 1 ? assert.fail() : done.push(body));
    for (const n of [0, 1, 2]) await publish(n);
    for (const selector of ['n < 2', 'n < 5'])
      await insist(() => queue.consume(selector, handler, { name: 'c', orderBy: 'key' }));
    for (const n of [3, 4, 5]) await publish(n);
    await until(async () => (await insist(() => queue.stats())).acked === 5);
    hasFailed = count >= failing;
    database.fault = () => {};
    assert.deepEqual(
      [0, 1].map((key) => done.filter((n) => n % 2 === key)),
      [
        [0, 2, 4],
        [1, 3],
      ],
      `statement ${failing}`,
    );
    assert.deepEqual(bodies(await queue.unmatched()), [5]);
    await topic.close();
  }
});

test('a worker that is running refuses a later version', async (t) => {
  const { database, queue, errors } = await start(t);
  await queue.consume('', assert.fail);
  database.exec(`UPDATE message_selector_channels SET head = json_set(head, '$.version', 2)`);
  await until(() => errors.length > 0);
  assert.equal(errors[0][0].code, 'version');
  await assert.rejects(queue.send('a'), { code: 'version' });
});

test('a receive that starts after the store has been lost ends at once', async (t) => {
  for (const [change, code] of [
    ["head = json_set(head, '$.version', 2)", 'version'],
    ['id = id + 1', 'closed'],
  ]) {
    const { database, queue } = await start(t);
    database.exec(`UPDATE message_selector_channels SET ${change}`);
    await assert.rejects(queue.send('a'), { code });
    for (const receiving of [() => queue.tryReceive(), () => queue.receive()]) {
      if (code === 'closed') assert.equal(await receiving(), undefined);
      else await assert.rejects(receiving(), { code });
    }
  }
});

test('a store that contradicts itself is refused, and no call goes round for ever', async (t) => {
  const changes = [
    "message_selector_messages SET state = json_set(state, '$.due', 1e15) WHERE state LIKE '%delayed%'",
    "message_selector_messages SET state = json_set(state, '$.phase', 'dead') WHERE state LIKE '%waiting%'",
    "message_selector_channels SET head = json_set(head, '$.consumers[0].since', 99)",
  ];
  for (const change of changes) {
    let time = 1000;
    const database = memoryDatabase();
    const queue = await DurableQueue.open(sqliteStore(database), 'q', { clock: { now: () => time, timers: false } });
    t.after(() => queue.close().catch(() => {}));
    await (await queue.consume('', assert.fail, { name: 'all' })).close();
    await queue.send('soon', { delayMs: 10 });
    await queue.send('now');
    database.exec(`UPDATE ${change}`);
    time += 10;
    const receiveBoth = async () => [await queue.tryReceive(), await queue.tryReceive()];
    await assert.rejects(receiveBoth(), { code: 'store', message: /damaged/ });
  }
});

test('only consumers and receives keep a process alive', async () => {
  const source = (rest) => `
    const { DurableQueue, sqliteStore } = await import('message-selector/durable');
    const { memoryDatabase } = await import('${new URL('support/memory-database.js', import.meta.url)}');
    const queue = await DurableQueue.open(sqliteStore(memoryDatabase()), 'q', { onDeadLetter() {} });
    await queue.send('a', { delayMs: 100, ttlMs: 1e9 });
    ${rest}`;
  assert.equal(await outputOf(source("console.log('sent')")), 'sent');
  assert.equal(
    await outputOf(source("await queue.consume('', ({ body }) => { console.log(body); queue.close(); })")),
    'a',
  );
});

test('a queue or topic whose store has been wiped is closed, and does not take another for its own', async (t) => {
  const { database, queue, errors } = await start(t);
  const topic = await DurableTopic.open(sqliteStore(database), 'events');
  await queue.consume('', assert.fail);
  for (const table of ['version', 'channels', 'messages', 'entries'])
    database.exec(`DROP TABLE message_selector_${table}`);
  const others = await Promise.all(['a', 'b'].map((name) => DurableQueue.open(sqliteStore(database), name)));

  await until(() => errors.some(([{ code }]) => code === 'closed'));
  await assert.rejects(queue.send('astray'), { code: 'closed', message: /deleted/ });
  await assert.rejects(topic.publish('astray'), { code: 'closed' });
  for (const other of others) assert.equal((await other.stats()).sent, 0);
});

test('a delivery is signalled once the store has been out of reach for its lease', async (t) => {
  let now = 0;
  const { queue, failOn } = await start(t, { leaseMs: 900, clock: { now: () => now, timers: false } });
  await queue.send('a');
  const { signal } = await queue.tryReceive();
  failOn(/BEGIN/);
  for (now of [899, 900]) {
    await assert.rejects(queue.tick(), storeError);
    assert.equal(signal.aborted, now === 900);
  }
});

test('a row that cannot be read is reported, and its queue still closes', async (t) => {
  const { database, queue, errors } = await start(t);
  await queue.send('a');
  database.exec("UPDATE message_selector_messages SET body = '{'");
  await queue.consume('', assert.fail).catch(() => {});
  await until(() => errors.length > 0);
  assert.deepEqual([errors[0][0].code, errors[0][0].cause.name], ['store', 'SyntaxError']);
  await queue.close();
});

test('the workers of a subscription stop with `unsubscribe`, so the database may then be closed', async (t) => {
  const [database, errors] = [memoryDatabase(), []];
  const topic = await DurableTopic.open(sqliteStore(database), 'events');
  const queue = await topic.subscribe('audit', '', { onError: (error) => errors.push(error) });
  await queue.consume('', assert.fail);
  await topic.unsubscribe('audit');
  database.fault = t.mock.fn(() => assert.fail('the database is closed'));
  await new Promise((resolve) => setTimeout(resolve, 400));
  // One turn may have been on its way.
  assert.ok(database.fault.mock.callCount() <= 1);
  assert.deepEqual(errors, []);
});
