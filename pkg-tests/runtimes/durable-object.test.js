// The Durable Object store in workerd, which is killed and started again on the same files.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { Response } from 'miniflare';
import { assertNothingLost, sendFrom } from '../durable/suite/ledger.js';
import { until } from '../durable/suite/world.js';
import { readFixture } from '../support/cases.js';
import { sampleIn } from '../support/markdown.js';
import { seeded } from '../support/random.js';
import { durableProject, KILLS, reportCases } from './support/durable.js';
import { bundleWorker, startWorker } from './support/workerd.js';

const project = durableProject('durable-object');
const bundle = bundleWorker(project);

/** `lines` collects what handlers write, through restarts too. */
async function start(t, upload = bundle) {
  const lines = [];
  const upstream = async (request) => lines.push(await request.text()) && new Response();
  const begin = () => startWorker(t, { ...upload, durableObjectsPersist: project.path(t.name) }, { upstream });
  let worker = await begin();
  async function call(path, ...given) {
    const { result, error } = await (await worker.fetch(path, { method: 'POST', body: JSON.stringify(given) })).json();
    if (error) throw new Error(error);
    return result;
  }
  async function restart() {
    await worker.kill();
    worker = await begin();
  }
  const fetch = (path) => worker.fetch(path);
  return { lines, call, fetch, restart, jobs: (method, ...given) => call(`/JOBS/one/${method}`, ...given) };
}

test('the suite', async (t) => {
  const [{ call }, outcomes] = [await start(t), {}];
  for (const [at, name] of (await call('/PLAIN/any/cases')).entries())
    outcomes[name] = await call(`/PLAIN/${at}/runCase`, name);
  await reportCases(t, outcomes);
});

for (const name of ['Orders', 'Busy']) {
  test(`the class ${name} of the docs wakes itself for a delayed message`, async (t) => {
    const script = `import { DurableObject } from 'cloudflare:workers';
      import { DurableQueue, durableObjectStore } from 'message-selector/durable';
      const ship = ({ body }) => fetch('https://example.com', { method: 'POST', body });
      const nextOwnTask = () => Date.now() + 3_600_000;
      ${sampleIn('docs/durable.md', `class ${name}`)}
      export { ${name} as Plain, ${name} as Jobs };
      const options = { headers: { total: 1 }, delayMs: 1500 };
      export default { fetch: (_, { JOBS }) => JOBS.getByName('one').place('desk', options).then(() => new Response()) };`;
    writeFileSync(project.path(`${name}.js`), script);
    const { lines, fetch, restart } = await start(t, bundleWorker(project, `${name}.js`));
    assert.equal((await fetch('/')).status, 200);
    await restart();
    await until(() => lines.includes('desk'));
  });
}

test('version 1 opens whole, and a later one is refused', async (t) => {
  const [{ call }, fixture] = [await start(t), readFixture('durable-sqlite-v1.sql')];
  assert.equal(await call('/PLAIN/stored/openStored', fixture), null);
  await assert.rejects(
    call('/PLAIN/later/openStored', `${fixture} UPDATE message_selector_version SET version = 2`),
    /version 2/,
  );
});

test('it wakes itself for delays and retries, and has no alarm once it is idle', async (t) => {
  const { lines, jobs, restart } = await start(t);
  for (let n = 0; n < 12; n++) await jobs('send', `delayed${n}`, { delayMs: 200.9 });
  await jobs('send', 'flaky', { delayMs: 1000 });
  await until(() => lines.length >= 12);
  await restart();
  await until(() => lines.includes('flaky 2'));
  assert.equal(new Set(lines.map((line) => line.split(' ')[0])).size, 13);
  await until(async () => (await jobs('state')).alarm === null);
  assert.equal((await jobs('state')).acked, 13);
});

test('it wakes itself for work that was cut short, and keeps a lease while that runs', async (t) => {
  const { lines, jobs, restart } = await start(t);
  await jobs('send', 'slow');
  await until(() => lines.length > 0);
  await restart();
  await until(() => lines.length > 1);
  await until(async () => (await jobs('state')).acked === 1);
  assert.deepEqual(lines, ['slow 1', 'slow 2']);
});

test('a message that resets its object ends as a dead letter', async (t) => {
  const { lines, jobs } = await start(t);
  await jobs('send', 'poison', { delayMs: 100 });
  for (let waits = 0; lines.length < 3 && waits < 300; waits++) await setTimeout(100);
  await until(async () => (await jobs('state').catch(() => ({}))).deadLettered === 1);
  assert.deepEqual(lines, ['poison 1', 'poison 2', 'poison 3']);
});

test('so does one that resets it before anything is awaited', async (t) => {
  const { jobs } = await start(t);
  await jobs('send', 'instant poison', { delayMs: 100 });
  await until(async () => (await jobs('state').catch(() => ({}))).deadLettered === 1);
});

test("a handler that an alarm has started holds up no other queue's deadline", async (t) => {
  const { lines, jobs } = await start(t);
  await jobs('send', 'endless', { delayMs: 100 });
  await jobs('sendToOther', 'other', { delayMs: 1000 });
  await until(() => lines.includes('other 1'));
});

test('the alarm that wakes it waits for the handlers', async (t) => {
  const { lines, jobs, restart } = await start(t);
  await jobs('tellOfTicks');
  await jobs('sendToOther', 'brief', { delayMs: 1500 });
  await restart();
  await until(() => lines.includes('brief ended') && lines.at(-1) === 'tick ended');
  assert.deepEqual(lines.slice(-3), ['brief 1', 'brief ended', 'tick ended']);
});

test('after deleteAll, a queue that was open is closed', async (t) => {
  assert.deepEqual(await (await start(t)).call('/PLAIN/wiped/wipe'), ['closed', 'closed', 0]);
});

test('a subscription that is deleted during a tick does not fail it', async (t) => {
  assert.deepEqual(await (await start(t)).call('/PLAIN/deleted/unsubscribeInTick'), ['ended', null]);
});

test('its alarm also serves a queue that is not open', async (t) => {
  const { jobs } = await start(t);
  assert.ok(await jobs('publishExpiring'));
  await until(async () => (await jobs('state')).alarm === null);
});

test('a message that no row can hold is refused', async (t) => {
  const { jobs } = await start(t);
  await assert.rejects(jobs('send', 'é'.repeat(1_000_000)), /too large/);
  assert.equal(await jobs('send', 'x'.repeat(1_790_000)), 'ID:1');
  await until(async () => (await jobs('state')).acked === 1);
});

test('WebAssembly memory stays flat over many wakings', async (t) => {
  const [{ call }, sizes] = [await start(t), []];
  for (let waking = 0; waking < 12; waking++) {
    sizes.push(await call('/PLAIN/many/consumers', 300));
    await assert.rejects(call('/PLAIN/many/evict'));
  }
  assert.ok(sizes[11] - sizes[2] < 2 ** 19, `${sizes}`);
});

test('nothing is lost while workerd is killed', async (t) => {
  const [{ lines, jobs, restart }, random] = [await start(t), seeded(1)];
  const send = (body, options) => jobs('sendToLedger', body, options).catch(() => Promise.reject({ code: 'store' }));
  const [mostKills, each] = [KILLS / 4, 6 * KILLS];
  let isSending = true;
  const sending = Promise.all(
    ['a', 'b'].map((sender) => sendFrom({ send }, sender, [], (line) => lines.push(line), each)),
  );
  sending.finally(() => {
    isSending = false;
  });
  let kills = 0;
  for (; isSending && kills < mostKills; kills++) await setTimeout(200 + random.below(500)).then(restart);
  await sending;
  // With no request to wake it.
  await until(() => new Set(lines.filter((line) => line.startsWith('done'))).size === 2 * each);
  await until(async () => (await jobs('ledgerStats')).acked === 2 * each);
  t.diagnostic(JSON.stringify({ kills, ...assertNothingLost({ lines, stats: await jobs('ledgerStats') }) }));
});
