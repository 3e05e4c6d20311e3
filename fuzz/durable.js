// @ts-check
// A durable store with one damaged value: each call works or gives a ChannelError, and none hangs.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { ChannelError } from 'message-selector';
import { DurableQueue, DurableTopic, sqliteStore } from 'message-selector/durable';
import { memoryDatabase } from '../pkg-tests/durable/support/memory-database.js';
import { readFixture } from '../pkg-tests/support/cases.js';
import { damaged, fuzz } from './damage.js';

const FIXTURE = readFixture('durable-sqlite-v1.sql');
const TEXTS = [...FIXTURE.matchAll(/'[{[].*?[}\]]'(?=[,)])/g)];
const VALUES = ['null', '-1', '0', '0.5', '1e99', '""', '"waiting"', '"dead"', '[]', '{}', 'true'];

/** @param {ReturnType<typeof import('../pkg-tests/support/random.js').seeded>} random */
function damagedStore(random) {
  const { 0: quoted, index } = random.pick(TEXTS);
  const json = quoted.slice(1, -1);
  const { 0: value = '', index: at = 0 } = random.pick([...json.matchAll(/(?<=:)("[^"]*"|[\w.]+)/g)]) ?? {};
  // Most damage to the text leaves no JSON, and so tries little.
  const changed = random.chance(0.3)
    ? damaged(json, random)
    : json.slice(0, at) + random.pick(VALUES) + json.slice(at + value.length);
  const database = memoryDatabase(undefined);
  database.exec(
    `${FIXTURE.slice(0, index)}'${changed.replaceAll("'", "''").replace(/[\0\p{Surrogate}]/gu, '')}'${FIXTURE.slice(index + quoted.length)}`,
  );
  return database;
}

await fuzz(async (random) => {
  const database = damagedStore(random);
  const store = sqliteStore(database);
  /** @type {unknown[]} */
  const errors = [];
  /** @type {<T>(call: Promise<T>) => Promise<T | undefined>} */
  const tried = async (call) => {
    const timer = new AbortController();
    const hung = setTimeout(10_000, undefined, timer).then(
      () => assert.fail('a call has hung'),
      () => undefined,
    );
    return Promise.race([call.catch((error) => void errors.push(error)), hung]).finally(() => timer.abort());
  };
  const options = {
    onError: (/** @type {unknown} */ error) => errors.push(error),
    clock: { now: () => 1_002_000, timers: false },
  };
  const queue = await tried(DurableQueue.open(store, 'orders', options));
  const topic = await tried(DurableTopic.open(store, 'events', { clock: { now: options.clock.now } }));
  if (queue) {
    await tried(queue.stats());
    await tried(queue.browse());
    await tried(queue.send({ order: { total: 500 } }, { headers: { account: 7 } }));
    await tried(queue.redrive());
    await tried(queue.tryReceive().then((delivery) => delivery?.ack()));
    await tried(queue.remove(''));
    await tried(queue.close());
  }
  if (topic) await tried(topic.publish(1, { headers: { n: 1 } }).finally(() => topic.close()));
  database.close();
  for (const error of errors) if (!(error instanceof ChannelError)) throw error;
  return errors.length === 0;
});
