import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Selector, SelectorSet } from 'message-selector';
import { randomAttributes, randomBinding, randomBody, randomMixed, randomPolicy } from '../support/policies.js';
import { bindingTruth, policyTruth } from '../support/policy-model.js';
import { seeded } from '../support/random.js';
import { amqp, assertTruth, sns, times } from '../support/selectors.js';

for (const scope of ['MessageAttributes', 'MessageBody']) {
  test(`policies agree with the model: ${scope}`, () => {
    const random = seeded(1);
    let hits = 0;
    for (const policy of times(500, () => randomPolicy(random, scope))) {
      const selector = sns(policy, { scope });
      for (const [headers, body] of times(12, () => [randomAttributes(random), randomBody(random)])) {
        const expected = policyTruth(policy, scope, headers, body);
        assertTruth(selector, headers, expected, body);
        if (expected) hits++;
      }
    }
    assert.ok(hits > 300, `only ${hits} matches`);
  });
}

test('bindings agree with the model', () => {
  const random = seeded(2);
  for (const binding of times(500, () => randomBinding(random))) {
    const selector = amqp(binding);
    for (const headers of times(10, () => ({ ...binding, ...randomAttributes(random, ['a', 'b']) }))) {
      assertTruth(selector, headers, bindingTruth(binding, headers));
    }
    assertTruth(selector, {}, bindingTruth(binding, {}));
  }
});

test('joined syntaxes agree with the models, after a trip through JSON too', () => {
  const random = seeded(3);
  for (const { selector, truth } of times(300, () => randomMixed(random))) {
    const copy = Selector.fromJSON(JSON.stringify(selector));
    assert.deepEqual([copy.source, copy.toJSON()], [selector.source, selector.toJSON()]);
    for (const [headers, body] of times(8, () => [randomAttributes(random), randomBody(random)])) {
      assertTruth(selector, headers, truth(headers, body), body);
      assertTruth(copy, headers, truth(headers, body), body);
    }
  }
});

// Past 16 fields a set goes through the message's names instead of its own.
for (const count of [1, 3, 40]) {
  test(`a set of several syntaxes agrees with a plain scan: ${count} header names`, () => {
    const random = seeded(count);
    const keys = times(count, (at) => `h${at}`);
    const [set, plain] = [new SelectorSet(), new Map()];
    for (let step = 0; step < 600; step++) {
      const key = random.below(300);
      if (random.chance(0.15)) {
        assert.equal(set.delete(key), plain.delete(key));
      } else {
        plain.set(key, randomMixed(random, keys).selector);
        set.set(key, plain.get(key));
      }
      if (step % 3 > 0) continue;
      const [headers, body] = [randomAttributes(random, keys), randomBody(random)];
      const expected = [...plain.keys()].filter((name) => plain.get(name).matches(headers, body));
      assert.deepEqual(set.match(headers, body), expected, `step ${step}`);
      assert.equal(set.first(headers, body), expected[0], `step ${step}`);
    }
  });
}

test('in a set, two tests on one key may be met by different values, and a repeated value matches once', () => {
  const apart = (at) => Selector.and(sns({ n: [{ numeric: ['>', 100 + at] }] }), sns({ n: [{ numeric: ['<', 0] }] }));
  const set = new SelectorSet(times(50, (at) => [at, apart(at)]));
  set.set('between', sns({ n: [{ numeric: ['>', 0, '<', 100] }] })).set('listed', sns({ n: [-1, 102] }));
  assert.deepEqual(set.match({ n: [-1, 102, -1, 102] }), [0, 1, 'listed']);
});
