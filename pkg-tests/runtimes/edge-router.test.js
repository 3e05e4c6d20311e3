// examples/edge-router, with the rules that it ships with and with faulty ones.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Response } from 'miniflare';
import { sampleIn } from '../support/markdown.js';
import { Project, TSC } from './support/project.js';
import { bundleWorker, startWorker } from './support/workerd.js';

const project = Project.fromExample('edge-router');
const router = bundleWorker(project);

/** Stands for every origin, and says what it was sent. */
async function upstream(request) {
  const { url, method, headers } = request;
  if (url.endsWith('/moved')) return new Response(null, { status: 302, headers: { location: '/elsewhere' } });
  return Response.json({ url, method, body: await request.text(), trace: headers.get('x-trace') });
}

test('the router type-checks', () => assert.equal(project.node(TSC, '-p', '.'), ''));

test('the router, with its own rules', async (t) => {
  const worker = await startWorker(t, router, { upstream });
  /** The URL that a request was forwarded to, or the status that it was refused with. */
  async function outcome(path, { country = 'US', ...init } = {}) {
    const response = await worker.fetch(path, { ...init, cf: { country } });
    return (await response.json()).url ?? response.status;
  }

  await t.test('the first rule that matches decides, by path, country and method', async () => {
    assert.equal(await outcome('/api/orders', { country: 'NL' }), 'https://eu.api.example.com/api/orders');
    assert.equal(await outcome('/api/orders'), 'https://api.example.com/api/orders');
    assert.equal(await outcome('/about'), 'https://www.example.com/about');
    assert.equal(await outcome('/about', { method: 'DELETE' }), 404);
    assert.equal(await outcome('/admin/users', { country: 'DE' }), 'https://www.example.com/admin/users');
    assert.equal(await outcome('/admin/users'), 403);
    assert.equal(await outcome('/admin', { country: null }), 403);
  });

  await t.test('a request is passed on whole, and a redirect is passed back', async () => {
    const sent = {
      method: 'PUT',
      body: 'é',
      headers: { 'x-trace': '7', 'content-length': '2' },
      cf: { country: 'US' },
    };
    const received = { url: 'https://api.example.com/api/a?b=%2F', method: 'PUT', body: 'é', trace: '7' };
    assert.deepEqual(await (await worker.fetch('/api/a?b=%2F', sent)).json(), received);
    const moved = await worker.fetch('/moved', { redirect: 'manual' });
    assert.deepEqual([moved.status, moved.headers.get('location')], [302, '/elsewhere']);
  });

  await t.test('coerced headers compare as numbers', async () => {
    const versions = ['9', '11.5', '12', '100', 'beta'];
    const outcomes = versions.map((version) => outcome('/', { headers: { 'X-App-Version': version } }));
    assert.deepEqual(await Promise.all(outcomes), [426, 426, ...Array(3).fill('https://www.example.com/')]);
    const upload = (bytes, headers = { 'content-length': bytes }) =>
      outcome('/api/files', { method: 'POST', headers, body: 'x'.repeat(bytes) });
    assert.equal(await upload(1_000_000), 'https://api.example.com/api/files');
    assert.equal(await upload(1_000_001), 413);
    assert.equal(await upload(5, {}), 411);
  });

  await t.test('no header stands in for the method, the path or the country', async () => {
    for (const country of ['US', null]) {
      assert.equal(await outcome('/admin', { country, headers: { country: 'DE', 'cf-ipcountry': 'DE' } }), 403);
    }
    assert.equal(await outcome('/admin', { headers: { path: '/about' } }), 403);
    assert.equal(await outcome('/about', { method: 'DELETE', headers: { method: 'GET' } }), 404);
  });

  await t.test('another spelling of a path meets the same rule', async () => {
    for (const path of ['//admin', '/%61dmin', '/admin//x', '/x/../admin', '/x/%2e%2E/admin']) {
      assert.equal(await outcome(path), 403, path);
    }
    for (const path of ['/admin%2Fx', '/admin%5cx', '/admin;x', '/admin%00', '/%%361dmin']) {
      assert.equal(await outcome(path), 400, path);
    }
    assert.equal(await outcome('//other.example/%7e%c3%a9%25'), 'https://www.example.com/other.example/~%C3%A9%25');
  });

  await t.test('a refusal names its rule', async () => {
    const response = await worker.fetch('/', { headers: { 'x-app-version': '1' } });
    assert.deepEqual(await response.json(), { error: 'refused: outdated app' });
  });
});

test("the router takes its README's rules, as JSON text", async (t) => {
  const ROUTING = sampleIn('examples/edge-router/README.md', '"rules"');
  const worker = await startWorker(t, router, { upstream, bindings: { ROUTING } });
  assert.equal((await worker.fetch('/', { headers: { 'x-app-version': '9' } })).status, 426);
  assert.equal(
    (await (await worker.fetch('/admin', { cf: { country: 'US' } })).json()).url,
    'https://www.example.com/admin',
  );
});

test('the router answers 502 for an origin that hangs up', async (t) => {
  const worker = await startWorker(t, router, { upstream: { node: (request) => request.socket.destroy() } });
  const response = await worker.fetch('/');
  assert.deepEqual([response.status, await response.json()], [502, { error: 'the origin did not answer' }]);
});

test('the router does not start on faulty rules, and says where the fault is', async (t) => {
  const good = { name: 'a', when: '', refuse: 403 };
  const second = (change) => ({ rules: [good, { ...good, name: 'b', ...change }] });
  for (const [ROUTING, message] of [
    [undefined, /ROUTING: not set/],
    ['{"rules": ', /ROUTING: .*JSON/],
    [{ rules: [] }, /ROUTING: `rules` must be a list/],
    [{ ...second(), coerce: { age: 'int' } }, /ROUTING: coerce: .*must be 'number' or 'boolean'/],
    [{ ...second(), coerce: { Age: 'number' } }, /ROUTING: coerce: .*write "age"/],
    [second({ were: '' }), /rule 2: unknown key `were`/],
    [second({ name: '' }), /rule 2: `name` must be/],
    [second({ when: undefined }), /rule 2: "b": `when` must be a selector/],
    [second({ when: 'country = NULL' }), /rule 2: "b": invalid selector at 1:11/],
    [second({ when: 'content-length > 5' }), /rule 2: "b": `content-length` is read as a subtraction/],
    [second({ when: `"User-Agent" = 'x'` }), /rule 2: "b": .*write "user-agent"/],
    [second({ refuse: 200 }), /rule 2: "b": `refuse` must be a status/],
    [second({ forward: 'https://example.com' }), /rule 2: "b": give either/],
    [second({ refuse: undefined, forward: 'https://example.com/v2' }), /rule 2: "b": `forward` must be an origin/],
  ]) {
    const bindings = JSON.parse(JSON.stringify({ ROUTING }));
    await assert.rejects(startWorker(t, { ...router, bindings }), message);
  }
});
