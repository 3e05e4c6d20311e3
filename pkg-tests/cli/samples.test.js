// The right result for each sample file.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { cli, found, namesOf, report, sample, verdicts } from './support.js';

const ORDERS = ['--schema', 'orders.schema.json'];
const pairs = (destination) =>
  found(destination, 'overlap')
    .map(({ consumers }) => consumers.join('+'))
    .sort();

describe('check', { concurrency: 2 }, () => {
  test('EJB 2.0: a gap, an overlap, and warnings for curly quotes', async () => {
    const { code, destinations } = await report(['ejb-jar-2.0.xml', '--schema', 'inbound.schema.json']);
    const [queue, topic] = destinations;
    assert.equal(code, 1);
    assert.deepEqual(
      found(queue, 'gap').map(({ witness }) => witness.headers),
      [{ SENDER: 'EXTSYS1', INTERFACE: 'MXINVOICEInterface' }],
    );
    assert.deepEqual(pairs(queue), ['PurchasingBean+ReceivingBean']);
    assert.deepEqual(found(queue, 'overlap')[0].witness.headers, { SENDER: 'EXTSYS1', INTERFACE: 'MXPRInterface' });
    const quotes = queue.warnings.filter(({ message }) => /quot/.test(message));
    assert.deepEqual([...new Set(quotes.map(({ consumer, line }) => `${consumer}:${line}`))].slice(0, 2), [
      'PurchasingBean:12',
      'ReceivingBean:23',
    ]);
    assert.match(queue.notes[0].message, /name no destination/);
    assert.deepEqual(
      [topic.kind, topic.ok, namesOf(topic.consumers), topic.findings],
      ['topic', true, ['AuditBean'], []],
    );
  });

  test('EJB 3.2: a gap and an unreachable bean on one queue, an overlap on the other', async () => {
    const { code, destinations } = await report(['ejb-jar-3.2.xml', ...ORDERS]);
    const [orders, invoices] = destinations;
    assert.equal(code, 1);
    assert.deepEqual(namesOf(destinations), ['jms/Orders', 'jms/Invoices']);
    assert.deepEqual(namesOf(orders.consumers), ['SmallOrders', 'MediumOrders', 'LargeOrders', 'Refunds']);
    assert.deepEqual([orders.headers, invoices.headers], [['orderCost'], ['region']]);
    assert.deepEqual(
      found(orders, 'gap').map(({ witness }) => witness.headers.orderCost),
      [100],
    );
    assert.deepEqual(
      found(orders, 'unreachable').map(({ consumers, file, line }) => [consumers, file, line]),
      [[['Refunds'], 'ejb-jar-3.2.xml', 117]],
    );
    assert.deepEqual(destinations.map(verdicts), [
      ['refuted', 'proved'],
      ['proved', 'refuted'],
    ]);
    assert.deepEqual(pairs(invoices), ['EuInvoices+InvoiceArchive']);
    assert.equal(found(invoices, 'overlap')[0].witness.headers.region, 'EU');
  });

  for (const [args, exit] of [
    [[], 0],
    [['--require', 'coverage'], 1],
  ]) {
    test(`SNS: a gap on one topic, exit ${exit}`, async () => {
      const { code, destinations } = await report(['sns-template.yaml', ...args]);
      assert.equal(code, exit);
      assert.deepEqual(
        destinations.map(({ name, coverage }) => [name, coverage.verdict]),
        [
          ['AccountEvents', 'refuted'],
          ['OrderEvents', 'proved'],
        ],
      );
      const [gap] = found(destinations[0], 'gap');
      assert.deepEqual([gap.fails, gap.line, gap.witness.headers], [exit === 1, 5, {}]);
    });
  }

  test('SNS: four overlaps', async () => {
    const { code, destinations } = await report(['sns-template.yaml', '--require', 'exclusivity']);
    assert.equal(code, 1);
    assert.deepEqual(
      destinations.flatMap(pairs).map((pair) => pair.replaceAll('Subscription', '')),
      ['Fraud+Profile', 'Fraud+Security', 'Profile+Security', 'Archive+Billing'],
    );
    for (const { consumers, witness } of found(destinations[0], 'overlap')) {
      if (consumers.includes('FraudSubscription')) assert.ok(witness.body.risk.score >= 80);
      else assert.ok(Array.isArray(witness.headers.eventType) && witness.headers.eventType.includes('LOGIN_FAILED'));
    }
  });

  test('RabbitMQ: a gap that does not fail, and a direct exchange', async () => {
    const { code, destinations } = await report(['rabbitmq-definitions.json', ...ORDERS]);
    assert.deepEqual([code, namesOf(destinations)], [0, ['orders', 'commands']]);
    assert.deepEqual(
      [...new Set(found(destinations[0], 'gap').map(({ witness }) => witness.headers.region))],
      ['APAC'],
    );
  });

  test("RabbitMQ: one queue's two bindings are no overlap", async () => {
    const { code, destinations } = await report(['rabbitmq-definitions.json', ...ORDERS, '--require', 'exclusivity']);
    assert.deepEqual([code, pairs(destinations[0])], [1, ['eu-billing+review', 'review+us-billing']]);
  });

  test('a map is proved under its schema', async () => {
    const { code, destinations } = await report(['consumers.yaml', ...ORDERS]);
    assert.deepEqual([code, destinations.map(verdicts)], [0, [['proved', 'proved']]]);
  });

  test('without a schema it has a gap', async () => {
    const { code, destinations } = await report(['consumers.yaml']);
    assert.deepEqual([code, destinations.map(verdicts)], [1, [['refuted', 'proved']]]);
    assert.ok(found(destinations[0], 'gap').some(({ witness }) => !('region' in witness.headers)));
  });

  test('and is still exclusive', async () => {
    const { code, stdout } = await cli(['check', 'consumers.yaml', '--require', 'exclusivity']);
    assert.equal(code, 0);
    assert.match(stdout, /exclusivity: proved/);
  });

  test('a schema holds no selectors', async () => {
    const { code, stdout, stderr } = await cli(['check', 'orders.schema.json']);
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, /^orders\.schema\.json: error: it holds no selectors/);
  });
});

describe('filter', { concurrency: 2 }, () => {
  const events = sample('events.jsonl').split(/(?<=\n)/);
  const lines = (...numbers) => numbers.map((number) => events[number - 1]).join('');
  for (const [args, expected] of [
    [['orderCost >= 1000'], lines(4, 6, 10, 16, 20)],
    [['orderCost >= 1000', '--invert', '--count'], '15\n'],
    [['--sns', '{"region":["EU"]}'], lines(1, 3, 6, 7, 12, 14, 16, 18)],
    [['--amqp', '{"x-match":"any","channel":"phone","flagged":true}'], lines(2, 4, 6, 15, 18)],
    [['--sns-body', '{"order":{"orderCost":[{"numeric":[">",1000]}]}}'], lines(17)],
    [['account = 9007199254740993'], lines(16)],
    [['account = 9007199254740992'], ''],
  ]) {
    test(args.join(' '), async () => {
      const { code, stdout, stderr } = await cli(['filter', ...args, 'events.jsonl']);
      assert.deepEqual([code, stdout, stderr], [0, expected, '']);
    });
  }
});

test('explain gives the reason for each miss', async () => {
  const { code, stdout } = await cli([
    'explain',
    "region = 'EU' AND orderCost >= 1000",
    '{"Region":"EU","orderCost":"1200"}',
  ]);
  assert.equal(code, 0);
  assert.match(stdout, /^FALSE +region = 'EU' AND orderCost >= 1000\n/);
  assert.match(stdout, /\nUNKNOWN +├─ region = 'EU'\n.*region is absent.*Region/);
  assert.match(stdout, /\nFALSE +└─ orderCost >= 1000\n.*string.*number\n +help: types are never converted/);
});
