// One item of an array must meet all the keys under it, in EventBridge and in an SNS body.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonEvent, Selector, SelectorSet } from 'message-selector';
import { arrayEvent, arrayPattern } from '../support/arrays.js';
import { patternTruth, policyTruth } from '../support/policy-model.js';
import { seeded } from '../support/random.js';
import { assertTruth, errorOf, eventPattern, snsBody, times } from '../support/selectors.js';

const SEEDS = Number(process.env.SEEDS ?? 1);
const BOTH = { d: { a: [1], b: [2] } };

for (const compile of [eventPattern, snsBody]) {
  const assertTakes = (pattern, event, expected) => {
    for (const body of [event, JSON.stringify(event)]) assertTruth(compile(pattern), {}, expected, body);
  };

  test(`${compile.name}: keys under one array need one item, and those under two arrays do not`, () => {
    assertTakes(BOTH, { d: [{ a: 1 }, { b: 2 }] }, false);
    assertTakes(BOTH, { d: [[{ a: 1 }], [{ b: 2 }]] }, false);
    assertTakes(BOTH, { d: [{ a: 1 }, [{ a: [0, 1], b: 2 }]] }, true);
    assertTakes({ 'd.a': [1], 'd.b': [2] }, { d: [{ a: 1 }, { b: 2 }] }, false);
    assertTakes(BOTH, { 'd.a': 1, d: [{ a: 0 }, { b: 2 }] }, true);
    assertTakes({ d: { a: { x: [1] }, b: { x: [2] } } }, { d: { a: [{}, { x: 1 }], b: [{ x: 2 }, {}] } }, true);
    assertTakes({ d: { a: [1], $or: [{ b: [2] }, { c: [3] }] } }, { d: [{ a: 1 }, { b: 2, c: 3 }] }, false);
  });

  test(`${compile.name}: \`exists: false\` looks at the item that earlier keys have chosen`, () => {
    assertTakes({ d: { a: [1], b: [{ exists: false }] } }, { d: [{ a: 1 }, { b: 2 }] }, true);
    assertTakes({ d: { b: [1], a: [{ exists: false }] } }, { d: [{ b: 1 }, { a: 2 }] }, false);
    assertTakes({ d: { a: [1], b: [{ exists: false }] } }, { d: [{ a: 1, b: 2 }, {}] }, false);
  });

  test(`${compile.name}: a part that items share counts in each, and an array may hold itself`, () => {
    const shared = { x: 1 };
    const d = times(1000, (b) => ({ a: shared, b }));
    d.push(d);
    assertTruth(compile({ d: { a: { x: [1] }, b: [999] } }), {}, true, { d });
    assertTruth(compile({ d: { a: { x: [2] }, b: [999] } }), {}, false, { d });
  });

  test(`${compile.name}: the work does not multiply with nesting`, () => {
    let [pattern, event] = [{ x: [1], y: [1] }, [{ x: 1 }, { y: 1 }]];
    for (let level = 0; level < 100; level++) {
      pattern = { a: { x: [1], y: [1] }, k: pattern };
      event = [{ a: times(50, () => ({ x: 1, y: 1 })), k: event }, { a: { x: 1, y: 1 } }];
    }
    assertTakes({ k: pattern }, { k: event }, false);
  });
}

test('`$or`s that make too many alternatives are refused in a pattern, and keep working in a policy', () => {
  const choices = (count) => Object.fromEntries(times(count, (at) => [`k${at}`, { $or: [{ a: [1] }, { b: [1] }] }]));
  const event = { d: Object.fromEntries(times(40, (at) => [`k${at}`, { b: 1 }])) };
  assertTruth(eventPattern({ d: choices(10) }), event, true);
  assert.equal(errorOf(() => eventPattern({ d: choices(40) })).code, 'limit');
  const limits = { maxLength: 1000 };
  assertTruth(Selector.fromEventPattern({ d: choices(7) }, { limits }), event, true);
  assert.equal(errorOf(() => Selector.fromEventPattern({ d: choices(10) }, { limits })).code, 'limit');
  const dotted = Selector.fromSnsPolicy(
    { 'a.b.c.x': [1], 'a.b.c.y': [2] },
    { scope: 'MessageBody', limits: { maxDepth: 2 } },
  );
  assertTruth(dotted, {}, false, { a: { b: { c: [{ x: 1 }, { y: 2 }] } } });
  const policy = snsBody({ d: choices(10) });
  assertTruth(policy, {}, true, event);
  assert.match(policy.warnings[0].message, /different items of an array may meet its keys/);
});

test('explain names the array', () => {
  const why = eventPattern({ detail: BOTH }).explain({ detail: { d: [{ a: 1 }, { b: 2 }] } });
  const array = why.children[0].children[0];
  assert.deepEqual(
    [why, why.children[0], array, array.children[0]].map(({ result }) => result),
    [false, false, false, true],
  );
  assert.equal(array.reason, why.reason);
  assert.equal(why.reason, 'each key is met, but no one item of detail.d meets all the keys under it');
  const absent = eventPattern({ d: { a: [1], b: [{ exists: false }] } }).explain({ d: [{ a: 1 }, { b: 2 }] });
  assert.deepEqual([absent.result, absent.children[0].result], [true, true]);
  assert.match(absent.children[0].reason, /looks only at the item of d/);
});

for (const dots of [0, 0.2]) {
  test(`every form of an event agrees with the model, alone and in a set: ${dots} of the keys dotted`, () => {
    let decidedByItems = 0;
    for (let seed = 1; seed <= SEEDS; seed++) {
      const random = seeded(seed);
      const patterns = times(150, () => arrayPattern(random, { dots }));
      const cases = patterns.flatMap((pattern) => [
        { selector: eventPattern(pattern), truth: (event) => patternTruth(pattern, event) },
        { selector: snsBody(pattern), truth: (event) => policyTruth(pattern, 'MessageBody', {}, event) },
      ]);
      const set = new SelectorSet(cases.map(({ selector }, at) => [at, selector])).set(
        -1,
        Selector.where('a.b[0] = 9'),
      );
      for (const event of times(30, () => arrayEvent(random, dots))) {
        const [text, expected] = [JSON.stringify(event), cases.map(({ truth }) => truth(event))];
        for (const [at, { selector }] of cases.entries()) {
          for (const body of [event, text]) assertTruth(selector, {}, expected[at], body);
          if (at % 10 > 0) continue;
          const { result, reason } = selector.explain(event);
          assert.equal(result, expected[at]);
          if (reason) decidedByItems++;
        }
        const keys = [...expected.keys()].filter((at) => expected[at]);
        for (const message of [[{}, event], [{}, text], [jsonEvent(text)]])
          assert.deepEqual(set.match(...message), keys, text);
      }
    }
    assert.ok(decidedByItems > 3, `only ${decidedByItems}`);
  });
}
