import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector, SelectorSet } from 'message-selector';
import { conformanceCases } from '../support/cases.js';
import { amqp, assertTruth, errorOf, sns } from '../support/selectors.js';

const SUITES = [
  {
    name: 'sns',
    count: 800,
    code: 'policy',
    compile: ({ policy, scope }, write) => sns(write(policy), { scope }),
    message: ({ scope, input }) => (scope === 'MessageBody' ? [{}, input] : [input]),
  },
  {
    name: 'amqp',
    count: 400,
    code: 'binding',
    compile: ({ binding }, write) => amqp(write(binding)),
    message: ({ headers }) => [headers],
  },
  {
    name: 'eventbridge',
    count: 1020,
    code: 'pattern',
    compile: ({ pattern }, write) => Selector.fromEventPattern(write(pattern)),
    message: ({ event }) => [event, event],
  },
  {
    name: 'topics',
    count: 500,
    code: 'pattern',
    compile: ({ pattern, protocol }) => Selector.fromTopicPattern(pattern, { protocol }),
    message: ({ topic }) => [{ topic }],
  },
];
const asGiven = (value) => value;
const asText = (value) => JSON.stringify(value, null, 2);

for (const { name, count, code, compile, message } of SUITES) {
  const cases = conformanceCases(name);
  const valid = cases.filter(({ expect }) => expect !== 'error');

  test(`${name}: every case holds, as objects and as JSON text`, () => {
    assert.equal(new Set(cases.map(({ id }) => id)).size, count);
    for (const item of valid) {
      const [headers, body] = message(item);
      assertTruth(compile(item, asGiven), headers, item.expect === 'true', body);
      assertTruth(compile(item, asText), new Map(Object.entries(headers)), item.expect === 'true', asText(body));
    }
  });

  test(`${name}: every bad case is refused, with help`, () => {
    for (const item of cases.filter(({ expect }) => expect === 'error')) {
      for (const write of [asGiven, asText]) {
        const error = errorOf(() => compile(item, write));
        assert.equal(error.code, code, item.id);
        assert.ok(error.help, item.id);
      }
    }
  });

  test(`${name}: every case holds in one SelectorSet of them all, and in explain`, () => {
    const set = new SelectorSet(valid.map((item) => [item.id, compile(item, asGiven)]));
    for (const item of valid) {
      assert.equal(set.match(...message(item)).includes(item.id), item.expect === 'true', item.id);
      assert.equal(set.get(item.id).explain(...message(item)).result, item.expect === 'true', item.id);
    }
  });
}
