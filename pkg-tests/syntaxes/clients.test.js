// The adapters on the shapes of each client's messages. `runtimes/brokers.test.js` has the clients themselves.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { amqpHeaders, kafkaHeaders, natsHeaders, Queue, Selector } from 'message-selector';
import { amqp, assertTruth } from '../support/selectors.js';

const typed = (type, value) => ({ '!': type, value });
const withHeaders = (headers) => amqpHeaders({ fields: { routingKey: 'a.b' }, properties: { headers } });

test('kafkaHeaders takes the object of kafkajs and the list of librdkafka', () => {
  const [us, eu] = [Buffer.from('US'), new TextEncoder().encode('EU')];
  for (const headers of [{ region: [us, eu], none: null }, [{ region: us }, { none: null }, { region: eu }]]) {
    assert.deepEqual(kafkaHeaders({ headers }), { region: 'EU', none: null });
  }
  assert.deepEqual([{}, { headers: null }, { headers: { a: undefined } }].map(kafkaHeaders), [{}, {}, {}]);
  assert.deepEqual(kafkaHeaders({ headers: { a: Buffer.of(0xef, 0xbb, 0xbf, 0xff) } }), { a: '\ufeff\ufffd' });
});

test('a header named `topic` wins over the subject and the routing key', () => {
  assert.deepEqual(natsHeaders({ subject: 'a.b', headers: new Map([['topic', ['own']]]) }), { topic: 'own' });
  assert.deepEqual([withHeaders({ topic: 'own' }), withHeaders(undefined)], [{ topic: 'own' }, { topic: 'a.b' }]);
});

test('`__proto__` is a header like any other', () => {
  const headers = JSON.parse('{"__proto__": "x"}');
  const all = [
    kafkaHeaders({ headers }),
    natsHeaders({ headers: new Map([['__proto__', ['x']]]) }),
    withHeaders(headers),
  ];
  for (const plain of all) assertTruth(`"__proto__" = 'x'`, plain, true);
});

test('what is no message is a TypeError', () => {
  for (const adapter of [kafkaHeaders, natsHeaders, amqpHeaders]) {
    for (const wrong of [null, undefined, 'a', [], { headers: 5, properties: { headers: 5 } }]) {
      assert.throws(() => adapter(wrong), TypeError);
    }
  }
});

test('amqpHeaders makes text of tables, so that they are present and fit a channel', async () => {
  const endless = [];
  endless.push(endless);
  assert.throws(() => withHeaders({ endless }), TypeError);
  const headers = withHeaders({
    'x-death': [{ count: 1 }],
    at: typed('timestamp', 1700000000),
    price: typed('decimal', { places: 2, digits: 1999 }),
    list: [Buffer.from('é'), [typed('long', 5)], null],
  });
  const plain = { at: 1700000000000, price: 19.99, list: ['é', [5], null] };
  assert.deepEqual(headers, { topic: 'a.b', 'x-death': '[{"count":1}]', ...plain });
  assert.ok(Selector.fromAmqpBinding({ 'x-match': 'all-with-x', 'x-death': null }).matches(headers));
  const queue = new Queue();
  queue.send('', { headers });
  assert.deepEqual(queue.tryReceive().headers, headers);
  await queue.close();
});

test("a binding takes amqplib's typed values and Buffers", () => {
  for (const [bound, sent] of [
    [typed('int', 5), 5],
    [5, typed('long', 5)],
    [1700000000000, typed('timestamp', 1700000000)],
    [typed('timestamp', 1700000000), 1700000000000],
    [Buffer.of(1, 2), Buffer.of(1, 2)],
    [[typed('decimal', { places: 1, digits: 25 })], [typed('decimal', { places: 1, digits: 25 })]],
  ]) {
    const binding = amqp({ a: bound });
    assert.deepEqual(
      [binding.matches(withHeaders({ a: sent })), binding.matches(withHeaders({ a: 6 })), binding.warnings],
      [true, false, []],
    );
  }
  assert.equal(amqp({ a: Buffer.of(255) }).warnings[0].code, 'not-text');
});

test('explain names the adapter', () => {
  for (const selector of [
    Selector.compile("a = 'x'"),
    amqp({ a: 'x' }),
    Selector.fromPubSubFilter('attributes.a = "x"'),
  ]) {
    for (const [headers, adapter] of [
      [{ a: Buffer.from('x') }, /kafkaHeaders/],
      [{ a: typed('timestamp', 1) }, /amqpHeaders/],
      [{ fields: {}, properties: {}, content: Buffer.alloc(0) }, /amqpHeaders/],
    ]) {
      const why = selector.explain(headers);
      assert.match(why.help ?? why.children[0].help, adapter);
    }
  }
});
