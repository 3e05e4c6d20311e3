// Topic patterns and bindings against the brokers themselves, and the adapters on what the real clients deliver.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { after, before, describe, test } from 'node:test';
import { jetstream, jetstreamManager } from '@nats-io/jetstream';
import * as natsNode from '@nats-io/transport-node';
import amqplib from 'amqplib';
import mqtt from 'mqtt';
import * as natsClassic from 'nats';
import { until } from '../durable/suite/world.js';
import { install } from '../support/tarball.js';
import { allJoined, SIGNS } from '../support/topic-model.js';
import { startMosquitto, startNats, startRabbitMq } from './support/brokers.js';
import { Project, tarball } from './support/project.js';

const project = new Project('brokers');
install(project.folder, tarball);
const { amqpHeaders, kafkaHeaders, natsHeaders, Queue, Selector, SelectorSet } = createRequire(
  project.path('index.js'),
)('message-selector');

/** Every pattern of up to three words, valid or not, and topics for them. */
function worldOf(protocol, oddWord) {
  const [separator, one, many] = SIGNS[protocol];
  const patterns = allJoined(['a', '', one, many, oddWord], 3, separator);
  return { patterns, topics: allJoined(['a', 'b', '', oddWord], 4, separator) };
}

function compiled(protocol, pattern) {
  try {
    return Selector.fromTopicPattern(pattern, { protocol });
  } catch (error) {
    if (error.code !== 'pattern') throw error;
    return undefined;
  }
}

/** `delivered` has the topics that each pattern got, or undefined if the broker refused it. */
function assertAgrees(t, protocol, topics, delivered) {
  const selectors = [...delivered.keys()].map((pattern) => [pattern, compiled(protocol, pattern)]);
  const set = new SelectorSet(selectors.filter(([, selector]) => selector));
  const takers = topics.map((topic) => set.match({ topic }));
  for (const [pattern, selector] of selectors) {
    const taken = selector && topics.filter((topic) => selector.matches({ topic }));
    assert.deepEqual(taken, delivered.get(pattern), JSON.stringify(pattern));
    assert.deepEqual(
      topics.filter((_, at) => takers[at].includes(pattern)),
      taken ?? [],
      JSON.stringify(pattern),
    );
  }
  t.diagnostic(`${delivered.size} patterns, ${topics.length} topics`);
}

describe('RabbitMQ', () => {
  let server;
  let connection;
  let channel;
  before(async () => {
    server = await startRabbitMq();
    connection = await amqplib.connect(server.url);
    channel = await connection.createConfirmChannel();
  });
  after(() => connection.close().finally(server.stop));

  const newQueue = async (options) => (await channel.assertQueue('', { exclusive: true, ...options })).queue;

  async function receive(queue) {
    let message;
    await until(async () => (message = await channel.get(queue)));
    return message;
  }

  test('a topic exchange routes as the patterns match', async (t) => {
    const [{ patterns, topics }, delivered] = [worldOf('amqp', 'a*'), new Map()];
    await channel.assertExchange('topics', 'topic');
    for (const pattern of [...patterns, '#.a.#.a', '#.a.*.#', 'a.#.#.b']) {
      const queue = await newQueue();
      delivered.set(pattern, { queue, keys: [] });
      await channel.bindQueue(queue, 'topics', pattern);
    }
    for (const topic of topics) channel.publish('topics', topic, Buffer.alloc(0));
    await channel.waitForConfirms();
    for (const [pattern, { queue, keys }] of delivered) {
      const { messageCount } = await channel.checkQueue(queue);
      await channel.consume(queue, (message) => keys.push(amqpHeaders(message).topic), { noAck: true });
      await until(() => keys.length === messageCount);
      delivered.set(pattern, keys);
    }
    assertAgrees(t, 'amqp', topics, delivered);
  });

  test('a headers exchange routes typed values and bytes as the bindings match', async () => {
    const typed = (type, value) => ({ '!': type, value });
    const values = [5, typed('int', 5), typed('long', 5), 6, '5', 'é', Buffer.from('é'), Buffer.of(0, 255), [5], ['é']];
    values.push(0.1, typed('float', 0.1), typed('timestamp', 1700000000), typed('decimal', { places: 1, digits: 25 }));
    await channel.assertExchange('typed', 'headers');
    const queues = await Promise.all(values.map(() => newQueue()));
    for (const [at, a] of values.entries()) await channel.bindQueue(queues[at], 'typed', '', { a });
    const all = await newQueue();
    await channel.bindQueue(all, 'typed', '', {});
    for (const [sent, a] of values.entries()) {
      channel.publish('typed', '', Buffer.alloc(0), { headers: { a } });
      await channel.waitForConfirms();
      const headers = amqpHeaders(await receive(all));
      for (const [bound, queue] of queues.entries()) {
        const isRouted = (await channel.get(queue, { noAck: true })) !== false;
        assert.equal(Selector.fromAmqpBinding({ a: values[bound] }).matches(headers), isRouted, `${bound} and ${sent}`);
      }
    }
  });

  test('a message with no headers, and a dead letter, are fit for a channel', async () => {
    const dead = await newQueue();
    const source = await newQueue({ deadLetterExchange: '', deadLetterRoutingKey: dead });
    channel.sendToQueue(source, Buffer.alloc(0));
    const bare = await receive(source);
    assert.deepEqual(amqpHeaders(bare), { topic: source });
    channel.nack(bare, false, false);
    const letter = await receive(dead);
    assert.ok(letter.properties.headers['x-death']);
    const queue = new Queue();
    queue.send('again', { headers: amqpHeaders(letter) });
    assert.equal(
      queue.tryReceive(`"x-first-death-reason" = 'rejected' AND "x-death" LIKE '%"count":1%'`).body,
      'again',
    );
    assert.match(Selector.compile('region = 1').explain(letter).help, /amqpHeaders/);
    await queue.close();
  });
});

test('Mosquitto delivers as the filters match, and refuses the same ones', async (t) => {
  const { url, stop } = await startMosquitto();
  t.after(stop);
  const [world, delivered] = [worldOf('mqtt', '$x'), new Map()];
  const topics = world.topics.filter((topic) => topic !== '');
  const patterns = [...world.patterns, 'a+', 'a/b#', '$share/g/a/+', '$share/h/#'];
  const newClient = () => mqtt.connectAsync(url, { protocolVersion: 5, reconnectPeriod: 0 });
  const [sender, clients] = [await newClient(), []];
  for (const pattern of patterns) {
    const [client, got] = [await newClient(), []];
    client.on('message', (topic) => got.push(topic));
    await client.subscribeAsync('$end');
    // Straight to the broker, since the client would refuse some itself.
    const isTaken = await new Promise((resolve) => {
      client.on('packetreceive', ({ cmd, granted }) => resolve(cmd === 'suback' && granted[0] < 0x80));
      client.on('close', () => resolve(false)).on('error', () => resolve(false));
      const filter = Buffer.from(pattern);
      client.stream.write(Buffer.of(0x82, 6 + filter.length, 0xff, 0xff, 0, 0, filter.length, ...filter, 0));
    });
    delivered.set(pattern, isTaken ? got : undefined);
    clients.push(client);
  }
  for (const topic of [...topics, '$end']) await sender.publishAsync(topic, '');
  for (const got of delivered.values()) if (got) await until(() => got.at(-1) === '$end' && got.pop());
  await Promise.all([sender, ...clients].map((client) => client.endAsync(true)));
  assertAgrees(t, 'mqtt', topics, delivered);
});

describe('NATS', () => {
  let server;
  before(async () => {
    server = await startNats();
  });
  after(() => server.stop());

  test('the server delivers as the subjects match, and refuses the same ones', async (t) => {
    const [world, delivered] = [worldOf('nats', 'a*'), new Map()];
    const [patterns, topics] = [world.patterns, world.topics].map((texts) => texts.filter((text) => text !== ''));
    // By hand, since the clients do not say which subscription was refused.
    const socket = connect(new URL(server.url).port, '127.0.0.1');
    t.after(() => socket.destroy());
    const lines = createInterface(socket)[Symbol.asyncIterator]();
    async function repliesTo(commands) {
      socket.write(`${commands.join('\r\n')}\r\nPING\r\n`);
      const replies = [];
      for (let { value } = await lines.next(); value !== 'PONG'; { value } = await lines.next()) replies.push(value);
      return replies;
    }
    await repliesTo(['CONNECT {"verbose":false,"pedantic":false}']);
    for (const [id, pattern] of patterns.entries()) {
      const isRefused = (await repliesTo([`SUB ${pattern} ${id}`])).some((reply) => reply.startsWith('-ERR'));
      delivered.set(pattern, isRefused ? undefined : []);
    }
    for (const reply of await repliesTo(topics.map((topic) => `PUB ${topic} 0\r\n`))) {
      const [verb, topic, id] = reply.split(' ');
      if (verb === 'MSG') delivered.get(patterns[id]).push(topic);
    }
    assertAgrees(t, 'nats', topics, delivered);
  });

  for (const [name, client] of Object.entries({ nats: natsClassic, '@nats-io': natsNode })) {
    test(`core and JetStream messages of ${name} give their headers`, async (t) => {
      const connection = await client.connect({ servers: server.url });
      t.after(() => connection.close());
      const [isClassic, subject] = [client === natsClassic, `orders.${name.replace(/\W/g, '')}`];
      const manager = await (isClassic ? connection.jetstreamManager() : jetstreamManager(connection));
      const stream = subject.replace('.', '-');
      await manager.streams.add({ name: stream, subjects: [subject] });
      const headers = client.headers();
      for (const region of ['US', 'EU']) headers.append('region', region);
      const messages = connection.subscribe(subject)[Symbol.asyncIterator]();
      connection.publish(subject, '', { headers });
      connection.publish(subject, '');
      const [full, bare] = [(await messages.next()).value, (await messages.next()).value];
      const consumer = await (isClassic ? connection.jetstream() : jetstream(connection)).consumers.get(stream);
      const expected = { topic: subject, region: 'EU' };
      assert.deepEqual([full, await consumer.next(), bare].map(natsHeaders), [expected, expected, { topic: subject }]);
      for (const wrong of [full, full.headers])
        assert.match(Selector.compile("region = 'EU'").explain(wrong).help, /natsHeaders/);
    });
  }
});

test("a record that has been through kafkajs's own codec gives its headers", async () => {
  const internal = (path) => createRequire(import.meta.url)(`kafkajs/src/protocol/${path}`);
  const [Decoder, { RecordBatch }] = [internal('decoder'), internal('recordBatch/v0')];
  const sent = [{ region: ['US', 'EU'], name: Buffer.from('é'), empty: '' }, undefined];
  const records = sent.map((headers) => internal('recordBatch/record/v0')({ key: null, value: 'order', headers }));
  const batch = await RecordBatch({ records });
  const [full, bare] = (await internal('recordBatch/v0/decoder')(new Decoder(batch.buffer))).records;
  assert.deepEqual([full, { message: full }, bare].map(kafkaHeaders), [
    { region: 'EU', name: 'é', empty: '' },
    { region: 'EU', name: 'é', empty: '' },
    {},
  ]);
  for (const wrong of [full, full.headers])
    assert.match(Selector.compile("name = 'é'").explain(wrong).help, /kafkaHeaders/);
});
