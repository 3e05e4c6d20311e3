// The PostgreSQL store, on a server that the tests start.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { after, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import pg from 'pg';
import { assertNothingLost } from '../durable/suite/ledger.js';
import { until } from '../durable/suite/world.js';
import { readFixture } from '../support/cases.js';
import { sampleIn } from '../support/markdown.js';
import { durableProject, play, reportCases, underKills } from './support/durable.js';
import { startPostgres } from './support/postgres.js';

const project = durableProject('durable-postgres');
const { DurableQueue, postgresStore } = createRequire(project.path('package.json'))('message-selector/durable');
const server = await startPostgres();
after(server.stop);
const place = [process.execPath, 'pg', server.url];

/** A queue on a pool of its own. Ending the pool shows that closing has given every connection back. */
async function open(t, name, { schema, max, ...options } = {}) {
  const pool = new pg.Pool({ connectionString: server.url, max });
  const queue = await DurableQueue.open(postgresStore(pool, { schema }), name, options);
  t.after(() => queue.close().then(() => pool.end()));
  return { queue, pool };
}

test('the suite', async (t) => reportCases(t, await play(project, place, 'suite')));

test('the store that the docs give', () => {
  const script = `import pg from 'pg';
    import { DurableQueue, postgresStore } from 'message-selector/durable';
    const connectionString = process.argv[2];
    ${sampleIn('docs/durable.md', 'pg.Pool')}
    const queue = await DurableQueue.open(store, 'sample');
    console.log(await queue.send('a'));
    await queue.close().then(() => pool.end());`;
  writeFileSync(project.path('sample.js'), script);
  assert.equal(project.node('sample.js', server.url), 'ID:1\n');
});

test('workers that start together make the schema and the tables once', async () => {
  const time = Date.now() + 2000;
  const ids = await Promise.all([1, 2, 3, 4].map(() => play(project, place, 'together', time, 'a "; $1 $& schema')));
  assert.deepEqual(ids.sort(), ['ID:1', 'ID:2', 'ID:3', 'ID:4']);
});

test('version 1 opens whole, and a later one is refused untouched', async (t) => {
  const { pool } = await open(t, 'any');
  for (const schema of ['stored', 'later']) {
    await pool.query(
      `CREATE SCHEMA ${schema}; SET LOCAL search_path = ${schema}; ${readFixture('durable-postgres-v1.sql')}`,
    );
  }
  assert.equal(await play(project, place, 'fixture', 'stored'), 'whole');
  await pool.query('UPDATE later.message_selector_version SET version = 2');
  assert.match(await play(project, place, 'open', 'later'), /^version/);
  assert.equal((await pool.query('SELECT FROM later.message_selector_channels')).rowCount, 3);
});

test('a worker is notified, with no polling; and a pool of one connection polls', async (t) => {
  const [{ queue: sender }, done] = [await open(t, 'news'), []];
  const { queue: notified } = await open(t, 'news', { clock: { timers: false } });
  const { queue: polling } = await open(t, 'news', { max: 1 });
  for (const [n, queue] of [notified, polling].entries())
    await queue.consume(`n = ${n}`, ({ body }) => done.push(body));
  await setTimeout(200);
  for (const n of [0, 1]) await sender.send(n, { headers: { n } });
  await until(() => done.length === 2);
});

test("time is the server's", async (t) => {
  const { queue } = await open(t, 'time');
  const real = Date.now();
  t.mock.method(Date, 'now', () => real + 86_400_000);
  await queue.send('a', { ttlMs: 60_000 });
  assert.ok(Math.abs((await queue.browse())[0].timestamp - real) < 60_000);
});

test('while the server is down calls are rejected, and afterwards consumers carry on', async (t) => {
  const [errors, done] = [[], []];
  const { queue } = await open(t, 'outage', { onError: (error) => errors.push(error.code) });
  await queue.consume('', async ({ body }) => {
    if (body === 'before') await server.crash();
    done.push(body);
  });
  await queue.sendBatch([{ body: 'before' }, { body: 'waiting' }]);
  await until(() => errors.length > 0);
  await assert.rejects(queue.send('lost'), ({ code, cause }) => code === 'store' && cause.code === 'ECONNREFUSED');
  await server.start();
  await until(() => done.length === 2);
  assert.deepEqual([done, errors], [['before', 'waiting'], ['store']]);
});

test('a worker that freezes while it has the queue is cut off', async (t) => {
  const [{ queue: frozen, pool }, { queue: other }] = [await open(t, 'frozen'), await open(t, 'frozen')];
  let thaw;
  pool.once('acquire', (client) => {
    const query = client.query.bind(client);
    client.query = async (text, values) => {
      if (text === 'COMMIT') await new Promise((resolve) => (thaw = resolve));
      return query(text, values);
    };
  });
  const stuck = frozen.send('never stored');
  await until(() => thaw);
  assert.equal(await other.send('a'), 'ID:1');
  thaw();
  await assert.rejects(stuck, { code: 'store' });
});

test('one that is busy with a large batch is not', async (t) => {
  const { queue, pool } = await open(t, 'large');
  pool.once('acquire', (client) => {
    const query = client.query.bind(client);
    client.query = (text, values) =>
      text === 'COMMIT' ? query('SHOW idle_in_transaction_session_timeout').then(commit) : query(text, values);
    function commit({ rows }) {
      client.query = query;
      assert.deepEqual(Object.values(rows[0]), ['7s']);
      return query('COMMIT');
    }
  });
  assert.equal((await queue.sendBatch(Array(1000).fill({ body: 1 }))).length, 1000);
});

test('a pool that would mangle bytes is refused', () => {
  assert.throws(() => postgresStore(new pg.Pool({ connectionString: server.url, binary: true })), /binary/);
});

test('nothing is lost while senders, workers and the server are killed', async (t) => {
  const ledger = await underKills(project, place, () => server.crash().then(server.start));
  t.diagnostic(JSON.stringify(assertNothingLost(ledger)));
});
