// What is stored of a message, and the calls that send and read.
import assert from 'node:assert/strict';
import { jsonEvent, Selector } from 'message-selector';
import { DurableQueue } from 'message-selector/durable';
import { bodies, channelError, drain } from './world.js';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

export const MESSAGE_CASES = {
  async 'a message comes back whole in another process'(world) {
    const headers = {
      big: 2n ** 70n,
      nan: NaN,
      zero: -0,
      at: new Date(5),
      text: 'a\0\ud83d',
      list: [1, [null]],
      ['__proto__']: true,
    };
    const sent = [
      { a: ['\0😀\ud83d', 1.5, null], ['__proto__']: 1 },
      '',
      '"',
      null,
      0,
      false,
      Uint8Array.of(0, 255),
      new Uint8Array(0),
    ];
    const sender = await world.queue();
    for (const body of sent) await sender.send(body, { headers, priority: 7 });
    const messages = await (await world.queue()).browse('big > 0 AND at = 5');
    assert.deepEqual(bodies(messages), sent);
    assert.deepEqual({ ...messages[0] }, { id: 'ID:1', body: sent[0], headers, timestamp: world.now, priority: 7 });
  },

  async 'a body is copied by the call that sends it'(world) {
    const [queue, object, bytes] = [await world.queue(), { n: 1 }, Uint8Array.of(1)];
    const sending = [queue.send(object), queue.send(bytes)];
    [object.n, bytes[0]] = [2, 2];
    await Promise.all(sending);
    assert.deepEqual(await drain(queue), [{ n: 1 }, Uint8Array.of(1)]);
  },

  async 'a body that would not come back the same is refused'(world) {
    const [queue, cyclic] = [await world.queue(), {}];
    cyclic.self = cyclic;
    const clonable = [
      undefined,
      new Date(0),
      { n: NaN },
      [undefined],
      { n: 1n },
      new Map(),
      { bytes: Uint8Array.of(1) },
      cyclic,
    ];
    for (const body of [() => {}, { f() {} }, ...(world.clones ? [] : clonable)])
      await assert.rejects(queue.send(body), TypeError);
    assert.equal((await queue.stats()).sent, 0);
    if (!world.clones) return;
    await queue.send(new Map([[1n, new Date(0)]]));
    assert.deepEqual(await drain(queue), [new Map([[1n, new Date(0)]])]);
  },

  async 'selectors of every syntax choose, on bodies of every form'(world) {
    const event = { order: { total: 500 } };
    const forms = [
      event,
      JSON.stringify(event),
      new TextEncoder().encode(JSON.stringify(event)),
      jsonEvent(JSON.stringify(event)),
    ];
    const selectors = [
      Selector.where('order.total > 100'),
      Selector.fromSnsPolicy({ order: { total: [500] } }, { scope: 'MessageBody' }),
      Selector.fromAmqpBinding({ n: '7' }),
      Selector.compile('n > 5 AND JMSPriority = 4', { coerce: { n: 'number' } }),
    ];
    const [worker, sender] = [await world.queue(), await world.queue()];
    await sender.send({ order: { total: 1 } });
    for (const selector of selectors) {
      const sendAll = () => sender.sendBatch(forms.map((body) => ({ body, headers: { n: '7' } })));
      let taken = 0;
      await sendAll();
      const consumer = await worker.consume(selector, () => taken++, { name: 'one' });
      await sendAll();
      await worker.idle();
      assert.equal(taken, 8, selector.source);
      await consumer.close();
    }
    assert.deepEqual(bodies(await sender.unmatched()), [{ order: { total: 1 } }]);
  },

  async 'a deep backlog hides nothing, from a consumer that is new or a receive'(world) {
    const queue = await world.queue();
    await queue.sendBatch(times(1300, (n) => ({ body: n, headers: { n }, priority: n === 1200 ? 9 : 4 })));
    assert.deepEqual(bodies(await queue.browse('', { limit: 2 })), [1200, 0]);
    assert.equal((await queue.tryReceive('n = 1299')).body, 1299);
    assert.equal(await queue.tryReceive('n = -1'), undefined);
    assert.equal((await queue.tryReceive()).body, 1200);
    const taken = [];
    await queue.consume('n % 500 = 1', ({ body }) => taken.push(body));
    await queue.idle();
    assert.deepEqual(taken, [1, 501, 1001]);
    assert.equal(await queue.remove('n >= 2'), 1294);
    assert.deepEqual(bodies(await queue.unmatched()), [0]);
  },

  async 'more deadlines than one transaction takes are all applied'(world) {
    const queue = await world.queue();
    await queue.sendBatch(times(1200, (n) => ({ body: n, [n % 2 ? 'delayMs' : 'ttlMs']: 10.5 })));
    world.now = await queue.nextDeadline();
    const { waiting, deadLettered } = await queue.stats();
    assert.deepEqual([world.now, waiting, deadLettered], [1_000_011, 600, 600]);
    assert.deepEqual(bodies(await queue.deadLetters('', { limit: 2 })), [0, 2]);
    assert.deepEqual([await queue.redrive(), (await queue.stats()).waiting], [600, 1200]);
  },

  async 'a batch is all or none, and a full queue refuses only what does not fit'(world) {
    const queue = await world.queue({ maxMessages: 3 });
    await assert.rejects(queue.sendBatch([{ body: 1 }, { body: 2, priority: 10 }]), RangeError);
    await assert.rejects(queue.sendBatch([1]), TypeError);
    const batchOf = (count) => queue.sendBatch(times(count, (body) => ({ body })));
    const outcomes = await Promise.allSettled([batchOf(2), batchOf(2), queue.send(9), batchOf(0)]);
    assert.deepEqual(
      outcomes.map(({ value, reason }) => value ?? reason.code),
      [['ID:1', 'ID:2'], 'full', 'ID:3', []],
    );
  },

  async 'a dedupe key stores one message, over all senders, until it is forgotten'(world) {
    const [one, other] = [await world.queue({ dedupeMs: 100, maxMessages: 3 }), await world.queue({ dedupeMs: 100 })];
    const send = (queue, dedupeKey) => queue.send(dedupeKey, { dedupeKey });
    assert.deepEqual(await Promise.all([send(one, 'a'), send(other, 'a'), send(one, 'a')]), ['ID:1', 'ID:1', 'ID:1']);
    const keys = ['\ud83d', '\ud83e', '\ud83d', 'a'];
    assert.deepEqual(await one.sendBatch(keys.map((key) => ({ body: key, dedupeKey: key }))), [
      'ID:2',
      'ID:3',
      'ID:2',
      'ID:1',
    ]);
    await drain(one);
    world.now += 99;
    assert.equal(await send(one, 'a'), 'ID:1');
    world.now += 1;
    assert.deepEqual([await send(other, 'a'), await send(one, 'a')], ['ID:4', 'ID:4']);
  },

  async 'a name is only ever text, and queues do not mix'(world) {
    const names = [
      "'; DROP TABLE message_selector_messages; --",
      '"',
      'a',
      'A',
      'a\0',
      '\ud83d',
      '\ud83e',
      '$1',
      '\ud800'.repeat(150),
    ];
    const queues = [];
    for (const name of names) queues.push(await world.queue({}, world.name + name));
    for (const [at, queue] of queues.entries()) {
      await queue.consume('FALSE', () => {}, { name: names[at], orderBy: names[at] });
      await queue.send(at, { dedupeKey: names[at] });
    }
    for (const [at, queue] of queues.entries()) {
      assert.deepEqual([await drain(queue), Object.keys(await queue.selectors())], [[at], [names[at]]]);
    }
  },

  async 'mistakes are refused where they are made'(world) {
    const queue = await world.queue();
    await assert.rejects(DurableQueue.open({}, 'a'), /must come from sqliteStore/);
    await assert.rejects(world.queue({ onChange() {} }), /unknown option "onChange"/);
    await assert.rejects(world.queue({ leaseMs: 0 }), RangeError);
    await assert.rejects(world.queue({}, ''), RangeError);
    await assert.rejects(
      queue.consume('', () => {}, { sequential: true }),
      /needs a `name`/,
    );
    await assert.rejects(queue.tryReceive('a ='), { name: 'SelectorError' });
  },

  async 'closing releases what was received, and leaves it readable'(world) {
    const queue = await world.queue();
    await queue.send('a');
    const [delivery, pending, late] = [await queue.tryReceive(), queue.receive(), queue.send('b', { delayMs: 1 })];
    await queue.close();
    assert.deepEqual(
      [await pending, await late, await delivery.ack(), await queue.tryReceive()],
      [undefined, 'ID:2', false, undefined],
    );
    await assert.rejects(queue.send('c'), channelError('closed'));
    assert.deepEqual(bodies(await queue.browse()), ['a']);
    assert.equal((await (await world.queue()).tryReceive()).attempts, 1);
  },
};
