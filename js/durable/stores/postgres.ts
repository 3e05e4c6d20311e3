// A store in PostgreSQL, for workers on any number of machines.
import codecs from '#codecs';
import { ignore } from '../../channels/callbacks.js';
import { checkOptions, optional } from '../../options.js';
import { describe } from '../../values.js';
import { type Backend, runAwaiting } from '../backend.js';
import { JSON_OR_BYTES } from '../bodies.js';
import { randomId } from '../random-id.js';
import { Hub, Store } from '../store.js';
import { type Client, News, type Pool } from './postgres-news.js';
import { PostgresTables, type Query } from './postgres-tables.js';

const beginning = (sends: number) =>
  [
    'BEGIN ISOLATION LEVEL READ COMMITTED',
    // A worker that freezes while it holds a queue is cut off before those who wait for it give up. One that is
    // matching a large batch is given the time for it.
    `SET LOCAL idle_in_transaction_session_timeout = ${5000 + 2 * sends}`,
    "SET LOCAL lock_timeout = '10s'",
    // A queue's size swings too fast for the planner's statistics, and every query here should follow an index.
    ...['enable_seqscan', 'enable_bitmapscan', 'enable_hashjoin', 'enable_mergejoin', 'jit'].map(
      (name) => `SET LOCAL ${name} = off`,
    ),
    "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'",
  ].join('; ');

const newsOfPools = new WeakMap<Pool, News>();

/** Takes a `pg` Pool. End it after its queues have closed. The tables go in `schema`, or else in the current one. */
export function postgresStore(pool: object, options?: { schema?: string | undefined }): Store {
  const schema = optional(checkOptions(options, 'postgresStore', ['schema']).schema, 'schema', 'string');
  if (typeof (pool as Partial<Pool> | undefined)?.connect !== 'function' || !('totalCount' in pool)) {
    throw new TypeError(`postgresStore takes a Pool of pg, and not a Client or ${describe(pool)}`);
  }
  if ((pool as unknown as Pool).options?.binary) {
    throw new TypeError('postgresStore cannot use a Pool with `binary: true`, in which pg reads bytes as text');
  }
  // PostgreSQL would cut a longer name short, so that two could be one.
  if (
    schema !== undefined &&
    (!/^[^\0\p{Surrogate}]+$/u.test(schema) || new (codecs().TextEncoder)().encode(schema).length > 63)
  ) {
    throw new RangeError(`schema must be a name of 1 to 63 bytes, not ${describe(schema)}`);
  }
  return new Store(new Hub(postgresBackend(pool as unknown as Pool, schema)));
}

async function rowsOf(client: Client, text: string, values?: unknown[]): ReturnType<Query> {
  const results = [await client.query(text, values)].flat() as { rows: Record<string, unknown>[] }[];
  return results.at(-1)?.rows ?? [];
}

function postgresBackend(pool: Pool, schema: string | undefined): Backend {
  const sender = randomId();
  const news = newsOfPools.get(pool) ?? new News(pool);
  newsOfPools.set(pool, news);

  async function connected<T>(work: (client: Client) => Promise<T>): Promise<T> {
    const client = await pool.connect();
    // The query that meets the error reports it.
    client.on('error', ignore);
    try {
      const result = await work(client);
      client.off('error', ignore);
      client.release();
      return result;
    } catch (error) {
      // Closing the connection rolls back, and cannot hang as a ROLLBACK could.
      client.release(true);
      throw error;
    }
  }

  const reading = <T>(work: (tables: PostgresTables) => Promise<T>) =>
    connected((client) => work(new PostgresTables((text, values) => rowsOf(client, text, values), schema, sender)));

  const atomically = <T>(work: (tables: PostgresTables) => Promise<T>, sends = 0) =>
    connected(async (client) => {
      let hasBegun = false;
      const query: Query = async (text, values) => {
        if (hasBegun) return rowsOf(client, text, values);
        hasBegun = true;
        if (!values) return rowsOf(client, `${beginning(sends)}; ${text}`);
        await client.query(beginning(sends));
        return rowsOf(client, text, values);
      };
      const result = await work(new PostgresTables(query, schema, sender));
      await client.query('COMMIT');
      return result;
    });

  return {
    bodies: JSON_OR_BYTES,
    largest: 2 ** 26,
    pollMs: 1000,
    mayCommitUnseen: true,
    async prepare() {
      if ((await reading((tables) => tables.missingUpgrades())).length > 0)
        await atomically((tables) => tables.upgrade());
    },
    transact: (work, sends) => atomically((tables) => runAwaiting(work(tables)), sends),
    peek: (channel) => reading((tables) => tables.heads([channel])),
    watch: (wake) =>
      news.listen((payload) => {
        const [channel, from] = payload?.split(' ') ?? [];
        if (from !== sender) wake(channel === undefined ? undefined : Number(channel));
      }),
  };
}
