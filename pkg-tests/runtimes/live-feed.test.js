// examples/live-feed, with the settings that it ships with.
import assert from 'node:assert/strict';
import { copyFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';
import { until } from '../durable/suite/world.js';
import { sampleIn } from '../support/markdown.js';
import { bearer, startFeed, TENANTS, tokenOf } from './support/feed.js';
import { Project, TSC } from './support/project.js';
import { bundleWorker, startWorker } from './support/workerd.js';

const project = Project.fromExample('live-feed');
const upload = bundleWorker(project);

const range = (length, from = 0) => Array.from({ length }, (_, at) => from + at);
const refusalOf = async (response) => [response.status, (await response.json()).error.code];

test('the feed type-checks', () => assert.equal(project.node(TSC, '-p', '.'), ''));

test("its README's client gets an event", async (t) => {
  const [feed, frames] = [await startFeed(t, upload), []];
  const sample = sampleIn('examples/live-feed/README.md', 'new WebSocket');
  const code = `${sample.replace('localhost:8787', new URL(feed.origin).host)} return socket;`;
  const log = (frame) => frames.push(frame);
  const socket = new Function('WebSocket', 'token', 'console', code)(WebSocket, tokenOf('north', 'subscribe'), { log });
  t.after(() => socket.terminate());
  await until(() => frames.length === 1);
  assert.deepEqual(await feed.publish('north', { kind: 'order', total: 250 }), { events: 1, deliveries: 1 });
  await until(() => frames[1]?.event.total === 250);
});

/** Selectors, each with the same test in JavaScript. */
const INTERESTS = [
  (n) => [`room = ${n % 20}`, ({ room }) => room === n % 20],
  (n) => [`total BETWEEN ${n} AND ${n + 40}`, ({ total }) => total >= n && total <= n + 40],
  (n) => [`kind LIKE 'order.%' AND total > ${n}`, ({ kind, total }) => kind.startsWith('order.') && total > n],
  (n) => [
    `kind = 'refund' OR room IN (${n % 7}, 19)`,
    ({ kind, room }) => kind === 'refund' || [n % 7, 19].includes(room),
  ],
  () => ['', () => true],
];

const eventAt = (id) => ({
  id,
  room: (id * 7) % 20,
  total: (id * 37) % 240,
  kind: ['order.placed', 'order.paid', 'refund'][id % 3],
});

/** Publishes the same ids for both tenants at once, and checks every client's events against its own test. */
async function assertDelivers(feed, members, ids) {
  let deliveries = 0;
  const produce = async (tenant) => {
    for (let at = 0; at < ids.length; at += 10) {
      const [single, ...batch] = ids.slice(at, at + 10).map(eventAt);
      for (const events of [single, batch]) {
        const answer = await feed.publish(tenant, events);
        deliveries += answer.deliveries;
      }
    }
  };
  await Promise.all(TENANTS.map(produce));
  const counts = members.map(async ({ client, tenant, wants }) => {
    const expected = ids.map((id) => ({ ...eventAt(id), tenant })).filter(wants);
    assert.notEqual(expected.length, 0);
    assert.deepEqual(await client.takeEvents(), expected);
    return expected.length;
  });
  assert.equal(
    deliveries,
    (await Promise.all(counts)).reduce((sum, count) => sum + count),
  );
}

/** Stays quiet until workerd has put every shard to sleep, and gives what each logged on being woken by `wake`. */
async function afterHibernation(feed, shardCount, wake) {
  // It evicts an object after 10 s without work; a busy machine may take longer.
  for (const quiet of [12_000, 20_000, 40_000]) {
    await sleep(quiet);
    feed.logs.length = 0;
    await wake();
    // Logs come by another route than answers.
    await sleep(500);
    const wakings = feed.logs.flatMap((line) => /shard-\d+ woke with \d+/.exec(line) ?? []);
    if (wakings.length === shardCount) return wakings.sort();
  }
  assert.fail(`the shards did not hibernate: ${feed.logs}`);
}

test("a shard's wakings leave WebAssembly's memory as it was", async (t) => {
  copyFileSync(new URL('projects/durable/watch-memory.js', import.meta.url), project.path('watch-memory.js'));
  // A waking is a new instance on the same state. Real hibernation takes ten seconds each time.
  const source = `
    import { wasmBytes } from './watch-memory.js';
    import feed from './src/index.ts';
    import { Shard as Sleeper } from './src/shard.ts';
    export class Shard extends Sleeper {
      wake() {
        new Sleeper(this.ctx, this.env);
        return wasmBytes();
      }
    }
    export default {
      fetch: async (request, env) =>
        request.url.endsWith('/wake') ? Response.json(await env.SHARDS.getByName('shard-0').wake()) : feed.fetch(request, env),
    };`;
  writeFileSync(project.path('waking.js'), source);
  const feed = await startFeed(t, bundleWorker(project, 'waking.js'), { SHARD_COUNT: 1 });
  for (const n of range(100)) await feed.join('north', `id IN (${range(100, n * 100)})`);
  const sizes = [];
  for (const _ of range(12)) sizes.push(await (await feed.fetch('/wake')).json());
  assert.ok(sizes[11] - sizes[1] < 2 ** 19, `${sizes}`);
});

test('the feed', { concurrency: 2 }, async (t) => {
  const crowd = t.test('200 clients on 4 objects', async (t) => {
    const feed = await startFeed(t, upload);
    const members = [];
    for (const n of range(200)) {
      const [selector, wants] = INTERESTS[n % INTERESTS.length](n);
      const tenant = TENANTS[n % 2];
      members.push({ client: await feed.join(tenant, selector), tenant, wants });
    }
    const shards = range(4).map((number) => `shard-${number}`);
    assert.deepEqual(new Set(members.map(({ client }) => client.shard)), new Set(shards));

    await t.test('each gets exactly its own events, in order', () => assertDelivers(feed, members, range(100)));

    await t.test('and again once every object has hibernated and rebuilt its set', async () => {
      const on = (shard) => members.filter(({ client }) => client.shard === shard).length;
      assert.deepEqual(
        await afterHibernation(feed, 4, () => feed.publish('north', [])),
        shards.map((shard) => `${shard} woke with ${on(shard)}`),
      );
      await assertDelivers(feed, members, range(100, 100));
    });

    await t.test('and when half of them have left', async () => {
      await Promise.all(members.splice(100).map(({ client }) => client.close()));
      await assertDelivers(feed, members, range(100, 200));
    });
  });

  const sleeper = t.test('a client that wakes its object finds every subscription as it was left', async (t) => {
    const feed = await startFeed(t, upload, { SHARD_COUNT: 1 });
    // The longest selector, in characters that take two bytes to store.
    const name = '語'.repeat(791);
    const longest = await feed.join('north', `name = '${name}'`);
    const changed = await feed.join('north', 'id = 1');
    await changed.subscribe('id = 2');
    await changed.subscribe('id = ');
    const [silent, late, gone] = [await feed.join('north'), await feed.join('south'), await feed.join('north', '')];
    await gone.close();

    // Pings go on throughout, and must not keep the object awake.
    const pings = [];
    const pinging = setInterval(() => pings.push(silent.ask('ping')), 2000);
    const wakings = await afterHibernation(feed, 1, () => late.ask('')).finally(() => clearInterval(pinging));
    assert.deepEqual(wakings, ['shard-0 woke with 2']);
    assert.deepEqual(new Set(await Promise.all(pings)), new Set(['pong']));

    await late.subscribe('');
    await feed.publish('north', [{ id: 1 }, { id: 2 }, { id: 3, name }]);
    await feed.publish('south', { id: 4 });
    const ids = [longest, changed, silent, late].map(async (client) => (await client.takeEvents()).map(({ id }) => id));
    assert.deepEqual(await Promise.all(ids), [[3], [2], [], [4]]);
  });

  await Promise.all([crowd, sleeper]);
});

test('the feed keeps tenants apart', async (t) => {
  const feed = await startFeed(t, upload);

  await t.test('no selector reaches another tenant', async () => {
    const client = await feed.join('north', 'id = 0');
    for (const text of ['1=1) OR (1=1', "1=1) OR (tenant = 'south'", '1=1) --']) {
      assert.equal((await client.subscribe(text)).error.code, 'syntax', text);
    }
    const others = await Promise.all(['1=1 OR 1=1', "tenant = 'south' OR TRUE"].map((s) => feed.join('north', s)));
    assert.deepEqual(await feed.publish('south', { id: 0 }), { events: 1, deliveries: 0 });
    await feed.publish('north', [{ id: 0 }, { id: 1 }]);
    const own = [0, 1].map((id) => ({ id, tenant: 'north' }));
    assert.deepEqual(await client.takeEvents(), [own[0]]);
    for (const other of others) assert.deepEqual(await other.takeEvents(), own);
  });

  await t.test('only the token says which tenant is speaking', async () => {
    const headers = { ...bearer(tokenOf('south', 'subscribe')), tenant: 'north' };
    const client = await feed.open({ headers, query: '?tenant=north' });
    assert.equal((await client.ask('{"selector": "", "tenant": "north"}')).tenant, 'south');
    const forged = '{"id": 1, "tenant": "south", "__proto__": {"tenant": "south"}}';
    assert.equal((await feed.post({ ...bearer(tokenOf('north', 'publish')), tenant: 'south' }, forged)).status, 200);
    await feed.publish('south', { id: 2, tenant: 'north' });
    assert.deepEqual(await client.takeEvents(), [{ id: 2, tenant: 'south' }]);
  });

  await t.test('a token does only what it is for', async () => {
    const token = tokenOf('north', 'publish');
    for (const headers of [{}, bearer(''), bearer(token.slice(1)), bearer(`${token}0`), { authorization: token }]) {
      assert.deepEqual(await refusalOf(await feed.post(headers, '{}')), [401, 'token']);
    }
    assert.deepEqual(await refusalOf(await feed.post(bearer(tokenOf('north', 'subscribe')), '{}')), [403, 'role']);
    await assert.rejects(feed.open({}), /401/);
    await assert.rejects(feed.open({ headers: bearer(token) }), /403/);
  });

  await t.test('a browser gives its token as a subprotocol, which is not echoed', async () => {
    const client = await feed.open({ protocols: [`bearer.${tokenOf('south', 'subscribe')}`, 'live-feed'] });
    assert.equal(client.socket.protocol, 'live-feed');
    assert.equal((await client.subscribe('')).tenant, 'south');
  });
});

test('the feed says what is wrong', async (t) => {
  const feed = await startFeed(t, upload);

  await t.test("with a selector, at a place in the client's own text", async () => {
    const client = await feed.join('north');
    const { type, error } = await client.subscribe('region = NULL');
    const { message, help, fix, ...place } = error;
    assert.deepEqual(fix, { span: { start: 7, end: 13 }, text: 'IS NULL' });
    assert.deepEqual([type, place], ['error', { code: 'syntax', span: { start: 9, end: 13 }, line: 1, column: 10 }]);
    assert.match(`${message} ${help}`, /cannot be compared.*region IS NULL/);
    for (const length of [801, 100_000]) {
      const error = { code: 'limit', message: 'longer than the limit of 800 characters' };
      assert.deepEqual(await client.subscribe('a'.repeat(length)), { type: 'error', error });
    }
    assert.equal((await client.subscribe(`${'NOT '.repeat(40)}a`)).error.code, 'limit');
    for (const frame of ['a = 1', 'null', '{"selector": 1}', Buffer.from('{"selector": ""}')]) {
      assert.equal((await client.ask(frame)).error.code, 'frame');
    }
  });

  await t.test('with a post, none of which is then sent', async () => {
    const client = await feed.join('north', '');
    const large = JSON.stringify({ text: 'x'.repeat(128 * 1024) });
    for (const [body, refusal] of [
      [undefined, [400, 'event']],
      ['{"id": ', [400, 'event']],
      ['[{"id": 1}, 2]', [400, 'event']],
      [`${'{"0":'.repeat(20_000)}1${'}'.repeat(20_000)}`, [400, 'event']],
      [JSON.stringify(Array(101).fill({})), [413, 'limit']],
      [large, [413, 'limit']],
      [new Blob([large]).stream(), [413, 'limit']],
    ]) {
      assert.deepEqual(await refusalOf(await feed.post(bearer(tokenOf('north', 'publish')), body)), refusal);
    }
    assert.deepEqual(await client.takeEvents(), []);
  });

  await t.test('with a route', async () => {
    assert.deepEqual(await refusalOf(await feed.fetch('/')), [404, 'path']);
    assert.deepEqual(await refusalOf(await feed.fetch('/events')), [405, 'method']);
    assert.deepEqual(await refusalOf(await feed.fetch('/feed')), [426, 'upgrade']);
  });
});

test('the feed fills every shard before it turns a client away', async (t) => {
  const feed = await startFeed(t, upload, { CLIENTS_PER_SHARD: '2' });
  const clients = [];
  for (const _ of range(8)) clients.push(await feed.join('north', ''));
  await assert.rejects(feed.join('north'), /503/);
  await clients[0].close();
  assert.equal((await feed.join('north', '')).shard, clients[0].shard);
});

test('the feed reports a shard that fails, and the others still deliver', async (t) => {
  const source = `
    import { Shard as Sound } from './src/index.ts';
    export { default } from './src/index.ts';
    export class Shard extends Sound {
      publish(events) {
        if (this.ctx.id.name === 'shard-1') throw new Error('overloaded');
        return super.publish(events);
      }
    }`;
  writeFileSync(project.path('failing.js'), source);
  const feed = await startFeed(t, bundleWorker(project, 'failing.js'), { CLIENTS_PER_SHARD: 1 });
  const clients = await Promise.all(range(4).map(() => feed.join('north', '')));
  assert.deepEqual(await refusalOf(await feed.post(bearer(tokenOf('north', 'publish')), '{}')), [502, 'partial']);
  const counts = clients.map(async (client) => [client.shard, (await client.takeEvents()).length]);
  const expected = { 'shard-0': 1, 'shard-1': 0, 'shard-2': 1, 'shard-3': 1 };
  assert.deepEqual(Object.fromEntries(await Promise.all(counts)), expected);
});

test('the feed serves nobody until it is configured', async (t) => {
  const good = { token: tokenOf('north', 'publish'), tenant: 'north', role: 'publish' };
  const tokens = (...grants) => ({ TOKENS: JSON.stringify(grants) });
  for (const [bindings, message] of [
    [{}, /^TOKENS is not set/],
    [{ TOKENS: good.token }, /^TOKENS must be .* JSON list/],
    [tokens(), /^TOKENS must be .* JSON list/],
    [tokens(good, { ...good, token: 'short' }), /^item 2 of TOKENS: token must be 32/],
    [tokens({ ...good, tenant: '' }), /^item 1 of TOKENS: tenant must be/],
    [tokens({ ...good, role: 'admin' }), /^item 1 of TOKENS: role must be/],
    [tokens(good, { ...good, tenant: 'south' }), /^TOKENS lists a token twice/],
    [{ ...tokens(good), SHARD_COUNT: 0 }, /^SHARD_COUNT must be a whole number/],
  ]) {
    const worker = await startWorker(t, upload, { bindings });
    const response = await worker.fetch('/events', { method: 'POST', headers: bearer(good.token), body: '{}' });
    const { error } = await response.json();
    assert.deepEqual([response.status, error.code], [503, 'configuration']);
    assert.match(error.message, message);
    assert.ok(!error.message.includes(good.token.slice(0, 8)));
  }
});
