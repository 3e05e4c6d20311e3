// POST /BINDING/NAME/METHOD calls a method of an object, with a JSON list of arguments.
import { DurableObject } from 'cloudflare:workers';
import { DurableQueue, DurableTopic, durableObjectStore } from 'message-selector/durable';
import { assertOpensWhole, CASE_NAMES, openLedgerQueue, outcomeOf, work } from './suite.js';
import { wasmBytes } from './watch-memory.js';

const write = (line) => fetch('https://ledger.test/', { method: 'POST', body: line });

export class Plain extends DurableObject {
  /** Each is a store of its own, which hears nothing from the others. */
  #connect() {
    const { storage } = this.ctx;
    return durableObjectStore(
      { sql: storage.sql, transactionSync: (action) => storage.transactionSync(action), sync: () => storage.sync() },
      { alarm: false },
    );
  }

  cases() {
    return CASE_NAMES;
  }

  runCase(name) {
    return outcomeOf(name, { connect: () => this.#connect(), connectLive: () => durableObjectStore(this.ctx.storage) });
  }

  alarm() {
    return durableObjectStore(this.ctx.storage).tick();
  }

  async openStored(sql) {
    this.ctx.storage.sql.exec(sql);
    await assertOpensWhole(this.#connect());
    return this.ctx.storage.getAlarm();
  }

  async consumers(count) {
    const queue = await DurableQueue.open(this.#connect(), 'many');
    const selectorAt = (n) =>
      `tenant = 't${n}' AND kind IN (${Array.from({ length: 100 }, (_, at) => `'${n} ${at}'`)})`;
    await Promise.all(
      Array.from({ length: count }, (_, n) => queue.consume(selectorAt(n), () => {}, { name: `c${n}` })),
    );
    await queue.send('a', { headers: { tenant: 't1' } });
    return wasmBytes();
  }

  /** What calls on a queue give after its storage has been wiped, and once another queue has its id. */
  async wipe() {
    const store = durableObjectStore(this.ctx.storage);
    const [first, second] = [await DurableQueue.open(store, 'old'), await DurableQueue.open(store, 'old')];
    const outcome = (queue) => queue.send('lost').catch(({ code }) => code);
    await this.ctx.storage.deleteAll();
    const atOnce = await outcome(first);
    const fresh = await DurableQueue.open(store, 'new');
    return [atOnce, await outcome(second), (await fresh.stats()).sent];
  }

  /** How a tick ends when a subscription is deleted during it, and the alarm that it leaves. */
  async unsubscribeInTick() {
    const store = durableObjectStore(this.ctx.storage);
    const topic = await DurableTopic.open(store, 'events');
    const queue = await topic.subscribe('brief', '');
    const started = Promise.withResolvers();
    await queue.consume('', () => new Promise((resolve) => started.resolve(resolve)));
    await topic.publish('a');
    const finish = await started.promise;
    const ticking = store.tick().then(
      () => 'ended',
      ({ code }) => code,
    );
    await topic.unsubscribe('brief');
    finish();
    return [await ticking, await this.ctx.storage.getAlarm()];
  }

  evict() {
    this.ctx.abort();
  }
}

export class Jobs extends DurableObject {
  #store = durableObjectStore(this.ctx.storage);
  #queue;
  #other;
  #ledger;

  constructor(ctx, env) {
    super(ctx, env);
    ctx.blockConcurrencyWhile(async () => {
      this.#queue = await DurableQueue.open(this.#store, 'jobs', {
        leaseMs: 600,
        maxAttempts: 3,
        retryDelayMs: 100,
        onError() {},
      });
      await this.#queue.consume('', (delivery) => this.#handle(delivery), { name: 'work', concurrency: 20 });
      this.#ledger = await openLedgerQueue(this.#store);
      await work(this.#ledger, write);
      // Last, so that its first turn comes after the alarm that has woken the object.
      this.#other = await DurableQueue.open(this.#store, 'other');
      await this.#other.consume('', (delivery) => this.#handle(delivery), { name: 'work' });
    });
  }

  async #handle({ body, attempts }) {
    if (body === 'instant poison') this.ctx.abort();
    await write(`${body} ${attempts}`);
    if (body === 'endless') await new Promise((resolve) => setTimeout(resolve, 1e6));
    if (body === 'brief') await new Promise((resolve) => setTimeout(resolve, 300)).then(() => write('brief ended'));
    if (body === 'poison') this.ctx.abort();
    if (body === 'flaky' && attempts === 1) throw new Error('once more');
    if (body === 'slow') await new Promise((resolve) => setTimeout(resolve, attempts === 1 ? 1e6 : 1500));
  }

  async alarm() {
    await this.#store.tick();
    if (await this.ctx.storage.get('tellsOfTicks')) await write('tick ended');
  }

  tellOfTicks() {
    return this.ctx.storage.put('tellsOfTicks', true);
  }

  sendToOther(body, options) {
    return this.#other.send(body, options);
  }

  send(body, options) {
    return this.#queue.send(body, options);
  }

  sendToLedger(body, options) {
    return this.#ledger.send(body, options);
  }

  ledgerStats() {
    return this.#ledger.stats();
  }

  /** To a subscription that no waking opens. */
  async publishExpiring() {
    const topic = await DurableTopic.open(this.#store, 'events');
    await topic.subscribe('unread', '', { ttlMs: 200 });
    await topic.publish('a');
    return this.#store.nextDeadline();
  }

  async state() {
    const { acked, deadLettered } = await this.#queue.stats();
    return { acked, deadLettered, alarm: await this.ctx.storage.getAlarm() };
  }
}

export default {
  async fetch(request, env) {
    const [, binding, name, method] = new URL(request.url).pathname.split('/');
    try {
      return Response.json({ result: await env[binding].getByName(name)[method](...(await request.json())) });
    } catch (error) {
      return Response.json({ error: `${error.message}` });
    }
  },
};
