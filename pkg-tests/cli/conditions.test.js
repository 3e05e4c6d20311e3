// Verdicts under open conditions, held against trying every value of the parameters and every message.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../support/random.js';
import { parcels, verdicts } from './support.js';

const SERVICES = ['economy', 'express', 'freight'];
const VALUES = ['a', 'b', 'c'];
const WORLDS = VALUES.flatMap((X) => VALUES.flatMap((Y) => ['a', 'b'].map((Z) => ({ X, Y, Z }))));

function randomCondition(random, depth) {
  if (depth === 0 || random.chance(0.4)) {
    const [name, value] = [random.pick(['X', 'Y', 'Z']), random.pick(['a', 'b'])];
    return { json: { 'Fn::Equals': [{ Ref: name }, value] }, holds: (world) => world[name] === value };
  }
  const [a, b] = [randomCondition(random, depth - 1), randomCondition(random, depth - 1)];
  return random.pick([
    { json: { 'Fn::Not': [a.json] }, holds: (world) => !a.holds(world) },
    { json: { 'Fn::And': [a.json, b.json] }, holds: (world) => a.holds(world) && b.holds(world) },
    { json: { 'Fn::Or': [a.json, b.json] }, holds: (world) => a.holds(world) || b.holds(world) },
  ]);
}

function randomTemplate(seed) {
  const random = seeded(seed);
  const [base, other] = [randomCondition(random, 2), randomCondition(random, 2)];
  const opposite = { json: { 'Fn::Not': [base.json] }, holds: (world) => !base.holds(world) };
  const conditions = { base, other, opposite, always: { json: { 'Fn::Equals': [1, 1] }, holds: () => true } };
  const pickCondition = () => random.pick(Object.keys(conditions));
  const pickServices = () => random.pick([SERVICES, SERVICES.slice(0, 2), SERVICES.slice(2), SERVICES.slice(0, 1)]);
  const subscriptions = Array.from({ length: random.pick([2, 3]) }, () => ({
    exists: pickCondition(),
    chooses: pickCondition(),
    lists: [pickServices(), pickServices()],
  }));

  const counts = WORLDS.flatMap((world) => {
    const present = subscriptions.filter(({ exists }) => conditions[exists].holds(world));
    const taken = present.flatMap(({ chooses, lists }) => lists[conditions[chooses].holds(world) ? 0 : 1]);
    return SERVICES.map((service) => taken.filter((one) => one === service).length);
  });
  const resources = subscriptions.map(({ exists, chooses, lists }, at) => [
    `S${at}`,
    {
      Type: 'AWS::SNS::Subscription',
      Condition: exists,
      Properties: { TopicArn: { Ref: 'T' }, FilterPolicy: { service: { 'Fn::If': [chooses, ...lists] } } },
    },
  ]);
  const template = {
    Parameters: { X: {}, Y: {}, Z: { AllowedValues: ['a', 'b'] } },
    Conditions: Object.fromEntries(Object.entries(conditions).map(([name, { json }]) => [name, json])),
    Resources: { T: { Type: 'AWS::SNS::Topic' }, ...Object.fromEntries(resources) },
  };
  const expected = [counts.includes(0), counts.some((count) => count > 1)].map((is) => (is ? 'refuted' : 'proved'));
  return { text: JSON.stringify(template), expected };
}

test('each verdict is what trying every case gives', async () => {
  const cases = Array.from({ length: 300 }, (_, seed) => randomTemplate(seed));
  const { destinations } = await parcels(Object.fromEntries(cases.map(({ text }, seed) => [`${seed}.json`, text])));
  assert.ok(destinations.length > 280);
  for (const one of destinations)
    assert.deepEqual(verdicts(one), cases[Number.parseInt(one.file, 10)].expected, one.file);
  assert.equal(new Set(destinations.map((one) => verdicts(one).join())).size, 4);
});
