// RabbitMQ's definitions: every routed type of exchange, alternates and virtual hosts.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { brief, found, parcels, project } from './support.js';

const bind = (source, destination, rest) => ({ source, destination, destination_type: 'queue', ...rest });
const definitions = (exchanges, bindings, rest) =>
  JSON.stringify({
    rabbit_version: '3.13.7',
    exchanges: Object.entries(exchanges).map(([name, [type, args]]) => ({ name, type, arguments: args })),
    bindings,
    ...rest,
  });

describe('RabbitMQ', { concurrency: 2 }, () => {
  test('topic and direct exchanges select on the routing key, which a schema of headers need not list', async () => {
    const files = {
      'd.json': definitions({ t: ['topic'], d: ['direct'] }, [
        bind('t', 'eu', { routing_key: 'orders.eu.#' }),
        bind('t', 'paid', { routing_key: '*.*.paid' }),
        bind('d', 'a', { routing_key: "it's" }),
        bind('d', 'b', { routing_key: '*' }),
      ]),
    };
    const result = await parcels(files);
    assert.deepEqual(brief(result), ['exchange t: eu,paid: refuted refuted', 'exchange d: a,b: refuted proved']);
    assert.equal(found(result.destinations[0], 'overlap')[0].witness.headers.routingKey, 'orders.eu.paid');
    const scoped = await project({
      ...files,
      'message-selector.yaml': `destinations: {t: {require: coverage, within: "routingKey LIKE 'orders.eu.%'"}}`,
    });
    assert.deepEqual([scoped.code, scoped.destinations[0].coverage.verdict], [0, 'proved']);
  });

  test('an alternate exchange covers only what it passes on, and overlaps with nothing', async () => {
    const run = async (type, rest) => {
      const exchanges = { x: ['headers', { 'alternate-exchange': 'rest' }], rest: [type] };
      const bindings = [bind('x', 'q', { arguments: { service: 'express' } }), ...rest];
      return brief(await parcels({ 'd.json': definitions(exchanges, bindings) }))[0];
    };
    assert.equal(await run('fanout', [bind('rest', 'r')]), 'exchange x: q,rest (alternate exchange): proved proved');
    assert.equal(await run('fanout', []), 'exchange x: q: refuted proved');
    assert.match(await run('headers', [bind('rest', 'r', { arguments: { service: 'freight' } })]), /refuted proved$/);
  });

  test('only the policy of the highest priority gives an alternate', async () => {
    const run = async (pattern) => {
      const policies = [
        { name: 'low', pattern: '.*', priority: 0, definition: { 'alternate-exchange': 'rest' } },
        { name: 'high', pattern, priority: 1, definition: { 'federation-upstream-set': 'all' } },
      ];
      const bindings = [bind('x', 'q', { arguments: { a: 1 } }), bind('rest', 'r')];
      const { destinations } = await project({
        'd.json': definitions({ x: ['headers'], rest: ['fanout'] }, bindings, { policies }),
      });
      return destinations[0].coverage.verdict;
    };
    assert.deepEqual([await run('^y\\-'), await run('^x$'), await run('(?i)\\Ay')], ['proved', 'refuted', 'refuted']);
  });

  test('"undefined" may be a test for presence, or text', async () => {
    const bindings = [
      bind('x', 'any', { arguments: { pages: 'undefined' } }),
      bind('x', 'twelve', { arguments: { pages: 12 } }),
    ];
    const files = {
      'd.json': definitions({ x: ['headers'] }, bindings),
      's.json': '{"properties": {"pages": {"type": "integer"}}, "required": ["pages"]}',
    };
    assert.deepEqual(brief(await project(files, '--schema', 's.json')), ['exchange x: any,twelve: refuted refuted']);
  });

  test('exports of single virtual hosts stay apart', async () => {
    const own = (vhost) =>
      definitions({ x: ['headers'] }, [bind('x', vhost, { arguments: { a: 1 } })], { original_vhost_name: vhost });
    const { destinations } = await project({ 'a.json': own('a'), 'b.json': own('b') });
    assert.deepEqual(
      destinations.map(({ vhost, exclusivity }) => [vhost, exclusivity.verdict]),
      [
        ['a', 'proved'],
        ['b', 'proved'],
      ],
    );
  });
});
