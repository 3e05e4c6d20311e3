// The properties of each type of consumer, as a resource and as one of SAM's events.

import { BadInput } from '../../problem.js';
import type { Scenario } from '../../project/cases.js';
import {
  derived,
  itemsOf,
  member,
  membersOf,
  originOfKey,
  placeOf,
  stringOf,
  type Value,
} from '../../project/value.js';
import { shorten } from '../../shared/shorten.js';
import { addMapping, addRule, addSubscription, type Resource, switched } from '../aws/consumers.js';
import { isMisspeltFilter } from '../signs.js';
import { callOf, macroIn } from './calls.js';
import type { Stack } from './stack.js';

type Reader = (stack: Stack, resource: Resource, properties: Value | undefined) => void;

const setting =
  (stack: Stack, properties: Value | undefined, ...keys: string[]) =>
  (scenario: Scenario) =>
    stack.get(properties, keys, scenario);

/** The first of the keys that is there. */
function required(stack: Stack, { name, place }: Resource, properties: Value | undefined, ...keys: string[]) {
  const key = keys.find((one) => member(properties, one)) ?? (keys[0] as string);
  if (!properties || !(member(properties, key) || callOf(properties) || macroIn(properties))) {
    throw new BadInput(`${shorten(name)} has no ${key} in its Properties`, { place });
  }
  // It is AWS::NoValue only in a case where the resource is not made.
  return (scenario: Scenario) =>
    stack.get(properties, [key], scenario) ?? derived(key, [properties], properties.origin);
}

export function refuseTypos(properties: Value | undefined, what: string, ...keys: string[]): void {
  for (const key of membersOf(properties).keys()) {
    if (!isMisspeltFilter(key, keys)) continue;
    const origin = originOfKey(properties as Value, key);
    throw origin.source.error(origin, `${what} has no \`${shorten(key)}\``, `write ${keys.join(' or ')}`);
  }
}

/** A topic that the template does not create goes by the name of its parameter. */
function parameterIn(value: Value | undefined): string | undefined {
  const call = callOf(value);
  const text = stringOf(call?.argument) ?? '';
  if (call?.name === 'Ref') return text || undefined;
  if (call?.name === 'GetAtt') return /^(\w+)\.TopicArn$/.exec(itemsOf(call.argument).map(stringOf).join('.'))?.[1];
  return call?.name === 'Sub' ? /^\$\{(\w+)(\.TopicArn)?\}$/.exec(text)?.[1] : undefined;
}

const subscription =
  (key: string): Reader =>
  (stack, resource, properties) => {
    refuseTypos(properties, 'a subscription', 'FilterPolicy', 'FilterPolicyScope');
    addSubscription(resource, {
      topic: required(stack, resource, properties, key),
      title: parameterIn(member(properties, key)),
      policy: setting(stack, properties, 'FilterPolicy'),
      scope: setting(stack, properties, 'FilterPolicyScope'),
    });
  };

const rule =
  (key: string): Reader =>
  (stack, resource, properties) => {
    refuseTypos(properties, 'a rule', key);
    required(stack, resource, properties, key, 'ScheduleExpression');
    const get = (name: string) => setting(stack, properties, name);
    const isIdle = key === 'EventPattern' && !member(properties, 'Targets') && !macroIn(properties);
    const notes = isIdle
      ? [{ message: `${resource.name} counts as a consumer, though it has no Targets`, place: resource.place }]
      : [];
    addRule(switched({ ...resource, notes }, get('Enabled'), get('State')), get('EventBusName'), get(key));
  };

function patternsIn(stack: Stack, criteria: Value | undefined, scenario: Scenario): Value[] {
  refuseTypos(stack.find(criteria, [], scenario), 'FilterCriteria', 'Filters');
  return itemsOf(stack.get(criteria, ['Filters'], scenario)).map((filter) => {
    const pattern = member(filter, 'Pattern');
    if (!pattern) throw filter.origin.source.error(filter.origin, 'this filter has no Pattern');
    return pattern;
  });
}

const mapping =
  (...keys: string[]): Reader =>
  (stack, resource, properties) => {
    refuseTypos(properties, 'an event source', 'FilterCriteria');
    const get = (name: string) => setting(stack, properties, name);
    addMapping(switched(resource, get('Enabled')), {
      source: required(stack, resource, properties, ...keys),
      part: (scenario) => get('Topics')(scenario) ?? get('Queues')(scenario),
      patterns: (scenario) => patternsIn(stack, stack.find(properties, ['FilterCriteria'], scenario), scenario),
      isStream: () => ['StartingPosition', 'Topics', 'Stream', 'Cluster'].some((key) => member(properties, key)),
    });
  };

const pipe: Reader = (stack, resource, properties) => {
  const parameters = member(properties, 'SourceParameters');
  const own = [...membersOf(parameters)].filter(([key]) => key.endsWith('Parameters'));
  refuseTypos(parameters, 'a pipe', 'FilterCriteria');
  addMapping(
    switched(resource, () => undefined, setting(stack, properties, 'DesiredState')),
    {
      source: required(stack, resource, properties, 'Source'),
      part: (scenario) =>
        ['TopicName', 'QueueName'].map((key) => stack.get(own[0]?.[1], [key], scenario)).find(Boolean),
      patterns: (scenario) =>
        patternsIn(stack, stack.find(properties, ['SourceParameters', 'FilterCriteria'], scenario), scenario),
      isStream: () => own.some(([key]) => /Stream|Kafka/.test(key)),
    },
  );
};

export const CONSUMER_TYPES = new Map<string, Reader>([
  ['AWS::SNS::Subscription', subscription('TopicArn')],
  ['AWS::Events::Rule', rule('EventPattern')],
  ['AWS::Lambda::EventSourceMapping', mapping('EventSourceArn', 'SelfManagedEventSource')],
  ['AWS::Pipes::Pipe', pipe],
]);

export const EVENT_TYPES = new Map<string | undefined, Reader>([
  ['SNS', subscription('Topic')],
  ['EventBridgeRule', rule('Pattern')],
  ['CloudWatchEvent', rule('Pattern')],
  ['SQS', mapping('Queue')],
  ['Kinesis', mapping('Stream')],
  ['DynamoDB', mapping('Stream')],
  ['MSK', mapping('Stream')],
  ['MQ', mapping('Broker')],
  ['DocumentDB', mapping('Cluster')],
  ['SelfManagedKafka', mapping('KafkaBootstrapServers')],
]);

/** These have only a protocol and an endpoint, so each takes everything. */
export function readInlineSubscriptions(
  stack: Stack,
  id: string,
  topic: Resource,
  properties: Value | undefined,
): void {
  stack.project.eachCase({ ...topic, systems: ['sns'] }, [], (outer) => {
    for (const [index, item] of itemsOf(stack.find(properties, ['Subscription'], outer)).entries()) {
      if (item.kind === 'map' && member(item, 'FilterPolicy')) {
        const message = "a subscription in a topic's own list cannot have a FilterPolicy";
        throw item.origin.source.error(
          originOfKey(item, 'FilterPolicy'),
          message,
          'make it an AWS::SNS::Subscription resource',
        );
      }
      const entry = (scenario: Scenario) => stack.find(item, [], scenario);
      const exists = (scenario: Scenario) => topic.exists(scenario) && entry(scenario) !== undefined;
      const resource = {
        ...topic,
        name: `${topic.name}.Subscription[${index}]`,
        place: placeOf(item.origin),
        when: outer.when,
        exists,
      };
      addSubscription(resource, {
        topic: (scenario) => stack.attribute(id, '', item.origin, scenario),
        // Something unknown in its place may be any number of subscriptions.
        policy: (scenario) => (entry(scenario)?.kind === 'unknown' ? entry(scenario) : undefined),
        scope: () => undefined,
      });
    }
  });
}
