// What every runtime must do. It reports what it saw, and support/expected.js says what that should be.
import corpus from './corpus.js';

function errorOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

function selectors({ Selector, SelectorError, SelectorSet, selector }) {
  const large = selector`region = ${'EU'} AND total >= ${1000} AND name LIKE 'é%'`;
  const error = errorOf(() => Selector.compile('region = NULL'));
  const set = new SelectorSet(Object.entries({ large, any: '', american: "region = 'US'" }));
  // As deep as the default limit allows, since stacks differ.
  const deepest = Selector.compile(`${'('.repeat(256)}a = 1${')'.repeat(256)}`);
  // Long text is copied by `Buffer` where there is one, and each runtime has its own.
  const ending = Selector.compile("text LIKE '%é語\ud800%'");
  return {
    truths: [1500, 5, undefined].map((total) => large.evaluate({ region: 'EU', total, name: 'élan' })),
    reason: Selector.compile('total > 1').explain({ total: '12' }).reason,
    error: [error instanceof SelectorError, error.line, error.column],
    keys: set.match({ region: 'EU', total: 1000n, name: 'é' }),
    deepest: deepest.matches({ a: 1 }),
    long: ['語\ud800', '語\ufffd'].map((end) => ending.matches({ text: `${'é'.repeat(5000)}${end}.` })),
  };
}

/** Engines differ in how they read numbers and fold case, and the package leaves both to them. */
function conformance({ Selector, SelectorError }) {
  const revive = (_, value) => {
    if (value?.$bigint !== undefined) return BigInt(value.$bigint);
    return value?.$number !== undefined ? Number(value.$number) : value;
  };
  const evaluators = {
    jms: ({ selector, headers }) => Selector.compile(selector).evaluate(headers),
    sns: ({ policy, scope, input }) => Selector.fromSnsPolicy(policy, { scope }).evaluate(input, input),
    amqp: ({ binding, headers }) => Selector.fromAmqpBinding(binding).evaluate(headers),
    eventbridge: ({ pattern, event }) => Selector.fromEventPattern(pattern).evaluate(event),
    topics: ({ pattern, protocol, topic }) => Selector.fromTopicPattern(pattern, { protocol }).evaluate({ topic }),
  };
  const result = { passed: 0, failed: [] };
  for (const [syntax, evaluate] of Object.entries(evaluators)) {
    for (const line of corpus[syntax].trim().split('\n')) {
      const item = JSON.parse(line, revive);
      let outcome;
      try {
        outcome = String(evaluate(item) ?? 'unknown');
      } catch (error) {
        if (!(error instanceof SelectorError)) throw error;
        outcome = 'error';
      }
      if (outcome === item.expect) result.passed++;
      else result.failed.push(item.id);
    }
  }
  return result;
}

/** A retry needs a timer, and a long run of messages needs a turn of the event loop. */
async function channels({ Queue, Topic }) {
  const queue = new Queue({ retryDelayMs: 1 });
  const topic = new Topic({ headers: (order) => order });
  topic.subscribe('total > 0', queue);
  const attempts = [];
  let small = 0;
  queue.consume('total < 100', () => small++);
  queue.consume('total = 500', (delivery) => {
    attempts.push(delivery.attempts);
    if (delivery.attempts === 1) delivery.retry();
  });
  for (const total of [0, 500, 9000, ...Array(3000).fill(5)]) topic.publish({ total });
  await queue.idle();
  const left = queue.unmatched().map(({ body }) => body.total);
  const timedOut = (await queue.receive('total = 7', { timeoutMs: 1 })) === undefined;
  await queue.close();
  return { attempts, small, left, timedOut, dropped: topic.stats().unmatched };
}

function analysis({ Selector, SelectorError, check, toSql, translate }) {
  const schema = { properties: { total: { type: 'integer' } }, required: ['total'] };
  const report = check({ small: Selector.compile('total < 100'), large: 'total > 100' }, { schema });
  return {
    gaps: report.coverage.gaps.map(({ headers }) => headers),
    exclusivity: report.exclusivity.verdict,
    translated: translate('total < 100', 'sns', { schema }).selector.matches({ total: 5 }),
    parameters: toSql('total < 100', { dialect: 'sqlite', column: 'event' }).values,
    sharesErrors: errorOf(() => check({ bad: 'total >' })) instanceof SelectorError,
  };
}

function events({ jsonEvent, Selector }) {
  const bug = Selector.where("'bug' IN issue.labels[*].name AND issue.title ILIKE '%É語%'");
  const text = '{"issue": {"labels": [{"name": "b\\u0075g"}], "title": "longer than sixteen bytes: é語"}}';
  const bytes = Uint8Array.from('{"issue": {"labels": []}}', (letter) => letter.charCodeAt(0));
  return [
    ...[JSON.parse(text), jsonEvent(text), jsonEvent(bytes)].map((event) => bug.evaluate(event)),
    errorOf(() => bug.matches(jsonEvent(bytes.subarray(0, 9)))).offset,
  ];
}

/** Where code may not be generated, the VM gives the same answers. */
function generated({ Selector, toFunction }) {
  const isLarge = toFunction(Selector.where('order.total > 100'));
  return [250, 5].map((total) => isLarge({ order: { total } }));
}

/** No database is on every runtime, so this one only fails. The real ones have tests of their own. */
async function durable({ ChannelError, DurableQueue, sqliteStore }) {
  const fail = () => {
    throw new Error('no disk');
  };
  const error = await DurableQueue.open(sqliteStore({ exec: fail, prepare: fail }), 'q').catch((error) => error);
  return [error instanceof ChannelError, error.code, error.cause.message];
}

async function webApis({ MessageFilter, Selector }) {
  const large = Selector.compile('"X-Total" > 100', { coerce: { 'X-Total': 'number' } });
  const { readable, writable } = new MessageFilter(large).stream();
  const writer = writable.getWriter();
  for (const total of ['5', 'many', '250']) writer.write(new Headers({ 'x-total': total }));
  writer.close();
  const { value } = await readable.getReader().read();
  return [value.get('x-total'), errorOf(() => large.matches(new Request('https://example.com'))).name];
}

/** `web: false` is for jsdom, which has neither `Headers` nor streams. */
export async function scenario(library, { web = true } = {}) {
  return {
    selectors: selectors(library),
    conformance: conformance(library),
    events: events(library),
    channels: await channels(library),
    analysis: analysis(library),
    generated: generated(library),
    durable: await durable(library),
    ...(web && { streamed: await webApis(library) }),
  };
}
