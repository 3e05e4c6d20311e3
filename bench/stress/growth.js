// @ts-check
// Each kind of work at a usual large size and at ten times that.
import { jsonEvent, MessageFilter, Queue, Selector, SelectorSet } from 'message-selector';
import { check } from 'message-selector/check';
import { DurableQueue, DurableTopic, sqliteStore } from 'message-selector/durable';
import { toSql, translate } from 'message-selector/translate';
import { memoryDatabase } from '../../pkg-tests/durable/support/memory-database.js';
import { bytesSince, liveBytes } from '../harness/gauges.js';
import { inChild } from '../harness/race.js';
import { leastCpuTime } from './cpu-time.js';
import { growthOf, times } from './tenfold.js';

const limits = { maxLength: 2 ** 24 };
/** @type {(count: number, term: (at: number) => string) => string} */
const or = (count, term) => times(count, term).join(' OR ');
/** @type {(text: string) => () => Selector} */
const compiling = (text) => () => Selector.compile(text, { limits });
/** @type {(selector: Selector, headers: object, body?: unknown) => () => unknown} */
const matching = (selector, headers, body) => () => selector.matches(headers, body);
const tenants = (/** @type {number} */ count) => times(count, (at) => `tenant = 't${at}' AND total > ${at % 100}`);

/**
 * For each: its usual size, and what prepares the work at a size.
 * @type {Record<string, [number, (size: number) => () => unknown]>}
 */
const WORK = {
  'compile an OR of terms': [20_000, (size) => compiling(or(size, (at) => `a = 'v${at}'`))],
  'compile an OR of names': [20_000, (size) => compiling(or(size, (at) => `h${at} = 1`))],
  'compile an IN list': [20_000, (size) => compiling(`a IN (${times(size, (at) => `'v${at}'`)})`)],
  'compile a LIKE': [20_000, (size) => compiling(`a LIKE '${'%a_b'.repeat(size)}'`)],
  'compile a policy': [
    10_000,
    (size) => () => Selector.fromSnsPolicy({ $or: times(size, (at) => ({ a: [{ prefix: `v${at}` }] })) }, { limits }),
  ],
  'compile an event pattern': [
    10_000,
    (size) => () =>
      Selector.fromEventPattern({ detail: Object.fromEntries(times(size, (at) => [`k${at}`, [at]])) }, { limits }),
  ],
  'compile a Pub/Sub filter': [
    10_000,
    (size) => () =>
      Selector.fromPubSubFilter(
        or(size, (at) => `attributes.k${at} = "v"`),
        { limits },
      ),
  ],
  'compile and match a topic pattern of words': [
    20_000,
    (size) => () =>
      Selector.fromTopicPattern(`${'a/+/'.repeat(size)}#`, { protocol: 'mqtt', limits }).matches({
        topic: 'a/b/'.repeat(size),
      }),
  ],
  'compile a binding': [
    10_000,
    (size) => () => Selector.fromAmqpBinding(Object.fromEntries(times(size, (at) => [`h${at}`, at])), { limits }),
  ],
  'match an OR of terms': [20_000, (size) => matching(compiling(or(size, (at) => `a > ${at}`))(), { a: -1 })],
  'match LIKE on characters': [
    1_000_000,
    (size) => matching(compiling(`a LIKE '%${'a_'.repeat(511)}b%'`)(), { a: 'a'.repeat(size) }),
  ],
  'match a body of items': [
    20_000,
    (size) => {
      const policy = Selector.fromSnsPolicy({ items: { sku: ['none'] } }, { scope: 'MessageBody' });
      return matching(policy, {}, { items: times(size, (at) => ({ sku: `s${at}` })) });
    },
  ],
  'scan JSON of items with repeated keys': [
    50_000,
    (size) => {
      const json = `{"items": [${times(size, (at) => `{"sku": 0, "sku": "s${at}"}`)}]}`;
      return matching(Selector.where("ANY x IN items SATISFIES x.sku ILIKE 'none%' END"), jsonEvent(json));
    },
  ],
  'compile and match an OR of paths': [
    5_000,
    (size) => () => {
      const event = Object.fromEntries(times(size, (at) => [`k${at}`, { list: [at] }]));
      const text = or(size, (at) => `-1 IN k${at}.list`);
      return Selector.where(text, { limits }).matches(event);
    },
  ],
  'filter JSON Lines': [
    10_000,
    (size) => {
      const log = new Blob(times(size, (at) => `{"order": {"total": ${at}}}\n`));
      const filter = new MessageFilter(Selector.where('order.total < 10'));
      return () => new Response(log.stream().pipeThrough(filter.lines())).text();
    },
  ],
  'explain an OR of terms': [
    2_000,
    (size) => {
      const selector = compiling(or(size, (at) => `h${at} = 1`))();
      return () => [selector.explain({}), selector.warnings];
    },
  ],
  'explain a condition on an array': [
    20_000,
    (size) => {
      const event = { items: times(size, (at) => ({ price: at })) };
      return () => Selector.where('ANY item IN items SATISFIES item.price < 0 END').explain(event);
    },
  ],
  'check an OR of terms': [2_000, (size) => () => check({ long: or(size, (at) => `a = ${at}`) })],
  // The search is quadratic in these, and only the step budget holds it.
  'check an OR of paths, to the end of the budget': [
    2_000,
    (size) => () => check({ long: Selector.where(or(size, (at) => `k${at}.a = 1`)) }),
  ],
  'translate an OR of terms': [
    500,
    (size) => () =>
      translate(
        or(size, (at) => `a = 'v${at}'`),
        'eventbridge',
      ),
  ],
  'write an OR of paths as SQL': [
    200,
    (size) => () => toSql(Selector.where(or(size, (at) => `k${at}.a = 1`)), { dialect: 'postgres', column: 'event' }),
  ],
  'fill a set with selectors': [10_000, (size) => () => new SelectorSet(tenants(size).entries())],
  'match once for each selector': [
    10_000,
    (size) => {
      const set = new SelectorSet(tenants(size).entries());
      return () => times(size, (at) => set.first({ tenant: `t${at}`, total: 100 }));
    },
  ],
  'send and drain a backlog': [
    100_000,
    (size) => async () => {
      const queue = new Queue();
      for (let at = 0; at < size; at++) queue.send(at, { headers: { key: at % 1000 }, priority: at % 10 });
      queue.consume('key >= 0', () => {}, { orderBy: 'key' });
      await queue.idle();
      await queue.close();
    },
  ],
  'send and drain a durable backlog': [
    2_000,
    (size) => async () => {
      const database = memoryDatabase();
      const queue = await DurableQueue.open(sqliteStore(database), 'q');
      await queue.sendBatch(times(size, (at) => ({ body: at, headers: { key: at % 1000 }, priority: at % 10 })));
      await queue.consume('key >= 0', () => {}, { name: 'lanes', orderBy: 'key', concurrency: 100 });
      await queue.idle();
      await queue.close();
      database.close();
    },
  ],
  'subscribe to a durable topic, and publish to each': [
    100,
    (size) => async () => {
      const database = memoryDatabase();
      const topic = await DurableTopic.open(sqliteStore(database), 't');
      for (let at = 0; at < size; at++) await topic.subscribe(`s${at}`, `key = ${at}`);
      for (let key = 0; key < size; key++) await topic.publish(key, { headers: { key } });
      await topic.close();
      database.close();
    },
  ],
  'remove a backlog by id': [
    10_000,
    (size) => async () => {
      const queue = new Queue();
      for (const id of times(size, (at) => queue.send(at))) queue.remove(`JMSMessageID = '${id}'`);
      await queue.close();
    },
  ],
};

/**
 * With `work`, measures that at one size. WebAssembly memory never shrinks, so each needs a process of its own.
 * @param {{ work?: string, size?: number }} input
 */
export async function measure({ work = '', size = 0 }) {
  const [, prepare] = WORK[work] ?? [];
  if (!prepare) return Object.entries(WORK).map(([name, [usual]]) => compare(name, usual));
  await prepare(2)();
  const before = liveBytes();
  const run = prepare(size);
  const kept = [await run()];
  const { heap, external } = bytesSince(before);
  kept.pop();
  return { bytes: heap + external, ns: await leastCpuTime(run) };
}

/** @type {(work: string, usual: number) => import('./index.js').Finding} */
function compare(work, usual) {
  const [small, large] = [usual, 10 * usual].map((size) => inChild(import.meta.url, { work, size }));
  return growthOf(work, usual, small, large);
}
