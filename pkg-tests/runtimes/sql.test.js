// `toSql` on PostgreSQL, and in a Durable Object, which has lower limits than SQLite's own.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Miniflare } from 'miniflare';
import pg from 'pg';
import { sampleIn } from '../support/markdown.js';
import { Selector, sqliteTable, sqlSuite, toSql } from '../translate/support/sql-suite.js';
import { startPostgres } from './support/postgres.js';

const server = await startPostgres();
const client = new pg.Client({ connectionString: server.url, options: '-c jit=off' });
await client.connect();
after(() => client.end().then(server.stop));
const query = async (text, values) => (await client.query({ text, values, rowMode: 'array' })).rows.flat();

const isStorable = (row) => row !== '' && row !== '{' && !/(?<!\\)\\u0000/.test(row);

sqlSuite('PostgreSQL', {
  dialect: 'postgres',
  async load(rows, column) {
    const name = client.escapeIdentifier(column);
    await client.query(`DROP TABLE IF EXISTS t; CREATE TABLE t (id integer, ${name} jsonb)`);
    await query('INSERT INTO t SELECT id - 1, row FROM unnest($1::jsonb[]) WITH ORDINALITY AS given(row, id)', [
      rows.filter(isStorable),
    ]);
    return query(`SELECT ${name}::text FROM t ORDER BY id`);
  },
  select: ({ text, values }) => query(`SELECT id FROM t WHERE ${text}`, values),
});

test('PostgreSQL: an equality uses the index that the docs give', async () => {
  await client.query(`CREATE TABLE events AS SELECT jsonb_build_object('order', jsonb_build_object('region', 'r' || n, 'id', n))
    AS event FROM generate_series(1, 20000) AS n;
    ${sampleIn('docs/sql.md', 'by_content')}
    ANALYZE events`);
  for (const [source, index] of [
    ["order.region = 'r7' AND n > 1", 'by_content'],
    ["order.region IN ('r7', 'r8')", 'by_content'],
    ['order.id = 7', 'by_id'],
  ]) {
    const { text, values } = toSql(Selector.where(source), { dialect: 'postgres', column: 'event' });
    assert.match(
      (await query(`EXPLAIN SELECT * FROM events WHERE ${text}`, values)).join('\n'),
      RegExp(`Index Scan (on|using) ${index}`),
    );
  }
});

test('PostgreSQL: the query that the docs give', async () => {
  const { text, values } = toSql(Selector.where('order.id = 7'), { dialect: 'postgres', column: 'event' });
  await client.query('ALTER TABLE events ADD id serial');
  const sample = sampleIn('docs/sql.md', 'pool.query');
  const ask = new Function('pool', 'text', 'values', `return (async () => { ${sample} return rows; })()`);
  assert.deepEqual(await ask(client, text, values), [{ id: 7 }]);
});

const worker = new Miniflare({
  modules: true,
  compatibilityDate: '2025-01-01',
  cf: false,
  durableObjects: { DATABASE: { className: 'Database', useSQLite: true } },
  script: `
    export class Database {
      constructor({ storage }) { this.sql = storage.sql; }
      async fetch(request) {
        const [text, values] = await request.json();
        try { return Response.json({ rows: [...this.sql.exec(text, ...values).raw()] }); }
        catch ({ message }) { return Response.json({ message }); }
      }
    }
    export default { fetch: (request, { DATABASE }) => DATABASE.get(DATABASE.idFromName('one')).fetch(request) };`,
});
after(() => worker.dispose());

async function inObject(...statement) {
  const response = await worker.dispatchFetch('https://example.com', {
    method: 'POST',
    body: JSON.stringify(statement),
  });
  const { rows, message } = await response.json();
  return rows ?? assert.fail(message);
}

sqlSuite('a Durable Object', { ...sqliteTable(inObject), mostValues: 100 });
