// Translations of generated selectors: every verdict is held against the VM.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector } from 'message-selector';
import { check } from 'message-selector/check';
import { translate } from 'message-selector/translate';
import * as nested from '../events/support/generate.js';
import { arrayEvent, arrayPattern } from '../support/arrays.js';
import * as flat from '../support/generate.js';
import { randomAttributes, randomBinding, randomFilter, randomPolicy } from '../support/policies.js';
import { print } from '../support/print.js';
import { seeded } from '../support/random.js';
import { amqp, eventPattern, pubSub, sns, snsBody, times } from '../support/selectors.js';

const SEEDS = Number(process.env.SEEDS ?? 1);
const SYNTAXES = ['jms', 'where', 'sns', 'sns-body', 'eventbridge', 'pubsub', 'amqp'];
const maxSteps = 300_000;

const SOURCES = [
  ['jms', (random) => Selector.compile(print(flat.randomTree(random, 2), random)), flat.randomHeaders],
  ['where', (random) => Selector.where(nested.print(nested.randomTree(random, 2))), nested.randomEvent],
  ['sns', (random) => sns(randomPolicy(random, 'MessageAttributes')), randomAttributes],
  ['sns-body', (random) => snsBody(randomPolicy(random, 'MessageBody')), randomAttributes],
  [
    'eventbridge',
    (random) => eventPattern(random.chance(0.5) ? arrayPattern(random) : randomPolicy(random, 'EventBridge')),
    arrayEvent,
  ],
  ['pubsub', (random) => pubSub(randomFilter(random).text), randomAttributes],
  ['amqp', (random) => amqp(randomBinding(random)), randomAttributes],
];

/** The message is both the headers and the event, so that every syntax finds it. */
const takes = (selector, message) => selector.matches(Array.isArray(message) ? {} : message, message);

function attempt(selector, target, options) {
  try {
    return translate(selector, target, { maxSteps, ...options });
  } catch (error) {
    assert.equal(error.code, 'untranslatable', `${selector} to ${target}: ${error.stack}`);
  }
}

function assertVerdictHolds(from, { selector, verdict, witness }, messages) {
  const label = `${from} became ${selector}`;
  if (verdict === 'equivalent') {
    assert.deepEqual(
      messages.filter((message) => takes(from, message) !== takes(selector, message)).slice(0, 1),
      [],
      label,
    );
  } else if (verdict === 'different' && !from.source.includes('$headers')) {
    const message = witness.body ?? witness.headers;
    assert.notEqual(takes(from, message), takes(selector, message), label);
  }
}

for (const [syntax, makeSelector, makeMessage] of SOURCES) {
  test(`from ${syntax}: no verdict is false, and its own syntax is never different`, () => {
    const random = seeded(7);
    const messages = times(150, () => makeMessage(random));
    const verdicts = new Set();
    for (const from of times(40 * SEEDS, () => makeSelector(random))) {
      for (const target of SYNTAXES) {
        const result = attempt(from, target);
        if (result) assertVerdictHolds(from, result, messages);
        verdicts.add(result?.verdict);
        if (target !== syntax) continue;
        assert.notEqual(result.verdict, 'different', `${from} became ${result.source}`);
        assertVerdictHolds(from, { ...result, verdict: 'equivalent' }, messages);
      }
    }
    assert.ok(verdicts.has('equivalent') && verdicts.has('different'));
  });
}

const TYPED = {
  properties: { s: { type: 'string' }, t: { type: 'string' }, n: { type: 'number' }, b: { type: 'boolean' } },
  required: ['t'],
};

function typedSelector(random, depth = 3) {
  if (depth > 0 && random.chance(0.7)) {
    const parts = times(2, () => typedSelector(random, depth - 1));
    return `${random.pick(['', '', 'NOT '])}(${parts.join(random.pick([' AND ', ' OR ']))})`;
  }
  const [name, not, text, number] = [
    random.pick('st'),
    random.pick(['', 'NOT ']),
    random.pick(['a', 'ab', 'b']),
    random.below(4),
  ];
  return random.pick([
    `${name} ${random.pick(['=', '<>'])} '${text}'`,
    `${name} ${not}IN ('${text}', 'c')`,
    `${name} ${not}LIKE '${random.pick([`${text}%`, `%${text}`])}'`,
    `n ${random.pick(['=', '<>', '<', '>='])} ${number}`,
    `n ${not}BETWEEN 1 AND ${number}`,
    `${random.pick('snb')} IS ${not}NULL`,
    `${not}b`,
  ]);
}

function typedMessage(random) {
  const text = () => random.pick(['', 'a', 'ab', 'b', 'c', 'ba', 'abab', 'x']);
  const optional = Object.entries({ s: text(), n: random.below(9) / 2 - 0.5, b: random.chance(0.5) });
  return { t: text(), ...Object.fromEntries(optional.filter(() => random.chance(0.8))) };
}

test('logic over typed headers reaches SNS and EventBridge with a proof, unless they cannot say it', () => {
  const random = seeded(11);
  const messages = times(200, () => typedMessage(random));
  for (const from of times(150 * SEEDS, () => Selector.compile(typedSelector(random)))) {
    for (const target of ['sns', 'eventbridge']) {
      let result;
      try {
        result = translate(from, target, { schema: TYPED });
      } catch (error) {
        assert.match(error.message, /takes no valid message|ask for a pattern and exclude a part of it/);
        continue;
      }
      assert.equal(result.verdict, 'equivalent', `${from} became ${result.source}`);
      assertVerdictHolds(from, result, messages);
      assert.equal(translate(result.selector, 'jms', { schema: TYPED }).verdict, 'equivalent', result.source);
    }
  }
});

test("a gap's cover takes its witness, and nothing that a consumer takes", () => {
  const compilers = {
    sns,
    'sns-body': snsBody,
    eventbridge: eventPattern,
    pubsub: pubSub,
    amqp,
    where: Selector.where,
  };
  const random = seeded(13);
  const messages = times(200, () => typedMessage(random));
  for (const [syntax, compile] of Object.entries(compilers)) {
    let covers = 0;
    const options = ['sns', 'pubsub', 'amqp'].includes(syntax) ? { schema: TYPED } : { eventSchema: TYPED };
    for (let round = 0; round < 40 * SEEDS; round++) {
      const consumers = times(2, () => attempt(typedSelector(random, 1), syntax, { schema: TYPED })?.selector).filter(
        Boolean,
      );
      for (const { cover, headers, body } of check({ ...consumers }, options).coverage.gaps.filter(
        (gap) => gap.cover,
      )) {
        assert.equal(cover.syntax, syntax);
        const selector = compile(cover.source);
        assert.ok(selector.matches(headers, body), cover.source);
        assert.ok(
          !messages.some((message) => takes(selector, message) && consumers.some((one) => takes(one, message))),
          cover.source,
        );
        covers++;
      }
    }
    assert.ok(covers > 0, syntax);
  }
});
