// @ts-check
// Input far past each limit of docs/limits.md that refuses, which must get its error at once.
import { Queue, Selector, selector, Topic } from 'message-selector';
import { DurableQueue, sqliteStore } from 'message-selector/durable';
import { toSql, translate } from 'message-selector/translate';
import { memoryDatabase } from '../../pkg-tests/durable/support/memory-database.js';
import { duration } from '../harness/table.js';
import { leastCpuTime } from './cpu-time.js';

const AT_ONCE_NS = 250e6;

/** @type {(depth: number, wrap: (inner: object) => object, core?: object) => object} */
const nested = (depth, wrap, core = {}) => Array.from({ length: depth }).reduce(wrap, core);

/**
 * For each: the code or the class of its error, and the attempt. The inputs are made before the clock starts.
 * @returns {Promise<Record<string, [string, () => unknown]>>}
 */
async function attempts() {
  const huge = `a = '${'x'.repeat(100e6)}'`;
  const [brackets, nots, arrays] = ['(', 'NOT ', '['].map((opener) => opener.repeat(2 ** 20 / 4 - 2));
  const items = Array.from({ length: 10e6 }, (_, at) => at);
  const deepPolicy = nested(100_000, (inner) => ({ a: inner }));
  const deepArray = nested(100_000, (inner) => [inner], []);
  const deepJoin = { version: 1, ...nested(100_000, (inner) => ({ kind: 'not', parts: [inner] })) };
  const leaves = Array.from({ length: 20_000 }, (_, at) => [`k${at}`, [1]]);
  const longPaths = { ['k'.repeat(500_000)]: Object.fromEntries(leaves) };
  const deepSchema = { properties: { a: nested(100_000, (inner) => ({ type: 'array', items: inner })) } };
  const listed = { enum: items.slice(0, 100_000) };
  const wideSchema = { properties: { a: { ...listed, anyOf: [listed] } } };
  const full = new Queue({ maxMessages: 1 });
  full.send(1);
  const saved = /** @type {{ messages: object[] }} */ (full.snapshot());
  const longSnapshot = { ...saved, messages: [{ ...saved.messages[0], headers: { items } }] };
  const quantifiers = `${'ANY x IN x.a SATISFIES '.repeat(200)}x = 1${' END'.repeat(200)}`;
  const pairs = Selector.compile(Array.from({ length: 40 }, (_, at) => `(a${at} = 1 OR b${at} = 1)`).join(' AND '));
  const manyTests = Selector.where(Array.from({ length: 50_000 }, (_, at) => `k${at} > 1`).join(' OR '));
  const longLike = Selector.where(`a LIKE '${'a%'.repeat(100_000)}'`);
  const durable = await DurableQueue.open(sqliteStore(memoryDatabase()), 'q');
  const hugeBytes = new Uint8Array(100e6);
  const batch = Array(1e6).fill({ body: 1 });
  return {
    'text of 100 MB': ['limit', () => Selector.compile(huge)],
    'a policy of 100 MB': ['limit', () => Selector.fromSnsPolicy({ a: [huge] })],
    'a binding of 10 million items': ['limit', () => Selector.fromAmqpBinding({ items })],
    'a template of 10 million items': ['limit', () => selector`a IN (${items})`],
    'a join of 100 MB': ['limit', () => Selector.and('a', huge)],
    '262,000 brackets': ['limit', () => Selector.compile(`${brackets}a`)],
    '262,000 NOTs': ['limit', () => Selector.compile(`${nots}a`)],
    'JSON text 262,000 deep': ['limit', () => Selector.fromAmqpBinding(`{"a":${arrays}`)],
    'a policy 100,000 deep': ['limit', () => Selector.fromSnsPolicy(deepPolicy, { scope: 'MessageBody' })],
    'a stored join 100,000 deep': ['limit', () => Selector.fromJSON(deepJoin)],
    'paths of 10 GB in all': ['limit', () => Selector.fromSnsPolicy(longPaths, { scope: 'MessageBody' })],
    'a LIKE stretch of 1 MB': ['limit', () => Selector.compile(`a LIKE '%${'a_'.repeat(500_000)}b%'`)],
    'a `where` of 100 MB': ['limit', () => Selector.where(huge)],
    'quantifiers 200 deep': ['limit', () => Selector.where(quantifiers)],
    'a path of 400,000 steps': ['limit', () => Selector.where(`${'a.'.repeat(400_000)}a = 1`)],
    'functions 100,000 deep': ['limit', () => Selector.where(`${'LOWER('.repeat(100_000)}a`)],
    'an event pattern 100,000 deep': ['limit', () => Selector.fromEventPattern(deepPolicy)],
    'an event pattern with paths of 10 GB': ['limit', () => Selector.fromEventPattern(longPaths)],
    'a Pub/Sub filter of 262,000 brackets': ['limit', () => Selector.fromPubSubFilter(`${brackets}attributes:a`)],
    '400,000 words after a `#`': [
      'limit',
      () => Selector.fromTopicPattern(`#.${'*.a.'.repeat(200_000)}#`, { protocol: 'amqp' }),
    ],
    'a translation of 2^40 branches': ['untranslatable', () => translate(pairs, 'sns')],
    'SQL of 50,000 tests': ['untranslatable', () => toSql(manyTests, { dialect: 'sqlite', column: 'event' })],
    'an SQL pattern of 200 KB': ['untranslatable', () => toSql(longLike, { dialect: 'postgres', column: 'event' })],
    'maxLength past its cap': ['RangeError', () => Selector.compile('', { limits: { maxLength: 2 ** 24 + 1 } })],
    'maxDepth past its cap': ['RangeError', () => Selector.compile('', { limits: { maxDepth: 1001 } })],
    'a schema 100,000 deep': ['schema', () => Selector.compile('a', { schema: deepSchema })],
    'a schema of 10 billion steps': ['schema', () => Selector.compile('a', { schema: wideSchema })],
    'a header of 10 million items': ['TypeError', () => new Queue().send(1, { headers: { items } })],
    'a header 100,000 deep': ['TypeError', () => new Topic().publish(1, { headers: { deepArray } })],
    'a snapshot header of 10 million items': ['snapshot', () => Queue.restore(longSnapshot)],
    'a send to a full queue': ['full', () => full.send(2)],
    // Any other body is measured as JSON, and so costs what `JSON.stringify` does.
    'a durable message of 100 MB of bytes': ['store', () => durable.send(hugeBytes)],
    'a `dedupeKey` of 100 MB': ['RangeError', () => durable.send(1, { dedupeKey: huge })],
    'a batch of a million': ['RangeError', () => durable.sendBatch(batch)],
  };
}

/** @returns {Promise<import('./index.js').Finding[]>} */
export async function measure() {
  const findings = [];
  for (const [work, [wanted, attempt]] of Object.entries(await attempts())) {
    let outcome = 'accepted';
    const ns = await leastCpuTime(async () => {
      try {
        await attempt();
      } catch (error) {
        const { code, name } = /** @type {Error & { code?: string }} */ (error);
        outcome = code ?? name;
      }
    });
    findings.push({ work, found: `${outcome} in ${duration(ns)}`, passed: outcome === wanted && ns < AT_ONCE_NS });
  }
  return findings;
}
