// A store in a Durable Object's own SQLite, which sets the object's alarm for all its queues.
import { ignore } from '../../channels/callbacks.js';
import { checkOptions, optional } from '../../options.js';
import { type Backend, runAtOnce, type Steps, type Transaction } from '../backend.js';
import { JSON_OR_BYTES } from '../bodies.js';
import { deleted, storeError } from '../errors.js';
import { Runner } from '../queue/runner.js';
import { readQueueSettings } from '../queue/settings.js';
import { Hub, type Listener, Store } from '../store.js';
import { missingUpgrades, type Sql, SqliteTables, upgrade } from './sqlite-tables.js';

interface ObjectStorage {
  sql: { exec(statement: string, ...values: unknown[]): { toArray(): Record<string, unknown>[] } };
  transactionSync<T>(work: () => T): T;
  sync(): Promise<void>;
  setAlarm(time: number): Promise<void>;
  deleteAlarm(): Promise<void>;
}

export interface DurableObjectStore extends Store {
  /** Serves every queue of the storage, resolves once their handlers have ended, and sets the next alarm. */
  tick(): Promise<void>;
  /** When `tick` must next be called. */
  nextDeadline(): Promise<number | undefined>;
}

/** The runtime gives up on an alarm that keeps failing, so the store sets another. */
const RETRY_MS = 5000;

/** One for each storage, since it has one alarm. */
const stores = new WeakMap<object, { store: DurableObjectStore; ownsAlarm: boolean }>();

/**
 * Takes `ctx.storage`, and owns the object's alarm: start consumers in the constructor, and write
 * `alarm() { return store.tick() }`. With `alarm: false` the caller sets it, for `await store.nextDeadline()`.
 */
export function durableObjectStore(storage: object, options?: { alarm?: boolean | undefined }): DurableObjectStore {
  const ownsAlarm = optional(checkOptions(options, 'durableObjectStore', ['alarm']).alarm, 'alarm', 'boolean') ?? true;
  if (typeof (storage as Partial<ObjectStorage> | undefined)?.sql?.exec !== 'function') {
    throw new TypeError('durableObjectStore takes `ctx.storage`, of a class that is listed in `new_sqlite_classes`');
  }
  const known = stores.get(storage);
  if (known?.ownsAlarm === !ownsAlarm) throw new RangeError('this storage already has a store, with the other `alarm`');
  if (known) return known.store;
  const backend = new ObjectBackend(storage as ObjectStorage, ownsAlarm);
  const store = Object.assign(new Store(backend.hub), {
    tick: () => backend.tick(),
    nextDeadline: async () => backend.nextDeadline(),
  });
  stores.set(storage, { store, ownsAlarm });
  return store;
}

class ObjectBackend implements Backend {
  readonly bodies = JSON_OR_BYTES;
  /** A row may have 2 MB, and the rest is kept for its state, which grows. */
  readonly largest = 1_800_000;
  readonly pollMs = Infinity;
  readonly mayCommitUnseen = true;
  readonly hub: Hub = new Hub(this, () => this.tick());
  readonly #sql: Sql;
  readonly #tables: SqliteTables;
  /** What the alarm has been set to by this instance, with Infinity for none. */
  #alarm: number | undefined;

  constructor(
    private readonly storage: ObjectStorage,
    private readonly ownsAlarm: boolean,
  ) {
    const all = (statement: string, ...values: unknown[]) => storage.sql.exec(statement, ...values).toArray();
    this.#sql = { all, run: all };
    this.#tables = new SqliteTables(this.#sql);
  }

  async prepare(): Promise<void> {
    if (this.#hasTables) return;
    // `deleteAll` may have taken the alarm too.
    this.#alarm = undefined;
    this.storage.transactionSync(() => upgrade(this.#sql));
  }

  get #hasTables(): boolean {
    return missingUpgrades(this.#sql).length === 0;
  }

  async transact<T>(work: (transaction: Transaction) => Steps<T>): Promise<T> {
    if (!this.#hasTables) throw deleted();
    const result = this.storage.transactionSync(() => runAtOnce(work(this.#tables)));
    // With no await before it, so that the alarm is committed together with the changes.
    this.#setAlarm(this.nextDeadline() ?? Infinity);
    // The runtime holds back only what leaves the object. A handler that crashed it would take its own attempt along.
    await this.storage.sync();
    return result;
  }

  async peek(channel: number) {
    return this.#tables.lock([channel]);
  }

  nextDeadline(): number | undefined {
    const [first] = this.#wakings();
    return first && Math.ceil(first.time);
  }

  async tick(): Promise<void> {
    this.#alarm = undefined;
    this.hub.ticks++;
    try {
      const served = new Set(Array.from(this.hub.listeners, ({ channel }) => channel));
      const unserved = this.#wakings().filter(({ channel, time }) => time <= Date.now() && !served.has(channel));
      const runners = unserved.map(
        ({ channel }) => new Runner(this.hub, { channel }, readQueueSettings('tick', undefined)),
      );
      // While one queue's handlers run, another's deadlines may start more.
      for (let busy = [...this.hub.listeners, ...runners]; busy.length > 0; busy = this.#busyListeners()) {
        const outcomes = await Promise.allSettled(busy.map((runner) => runner.drain()));
        // A handler may have closed its queue, or deleted its subscription.
        for (const outcome of outcomes)
          if (outcome.status === 'rejected' && outcome.reason?.code !== 'closed') throw outcome.reason;
      }
      this.#setAlarm(this.nextDeadline() ?? Infinity);
    } catch (cause) {
      this.#alarm = undefined;
      this.#setAlarm(Date.now() + RETRY_MS);
      throw storeError(cause);
    } finally {
      // So that they drop their timers.
      if (--this.hub.ticks === 0) this.hub.announce(undefined);
    }
  }

  #busyListeners(): Listener[] {
    return [...this.hub.listeners].filter(({ isBusy }) => isBusy);
  }

  /** The channels that have a deadline, earliest first. */
  #wakings(): { channel: number; time: number }[] {
    const statement =
      'SELECT id AS channel, wake_at AS time FROM message_selector_channels WHERE time IS NOT NULL ORDER BY time';
    return this.#hasTables ? (this.#sql.all(statement) as { channel: number; time: number }[]) : [];
  }

  #setAlarm(time: number): void {
    if (!this.ownsAlarm || time === this.#alarm) return;
    // Each setting is a billed row, and an alarm that rings a little early harms nothing. One that has rung is gone.
    const isEarlyEnough = this.#alarm !== undefined && this.#alarm > Date.now() && this.#alarm < time;
    if (isEarlyEnough && this.#busyListeners().length > 0 && time < Infinity) return;
    this.#alarm = time;
    // If this write fails, the runtime resets the object and fails its callers.
    (time === Infinity ? this.storage.deleteAlarm() : this.storage.setAlarm(Math.max(time, 1))).catch(ignore);
  }
}
