// The events of a Serverless function that have filters.
import type { Scenario } from '../../project/cases.js';
import { AWS } from '../../project/model.js';
import { showText, splitText } from '../../project/text.js';
import { asText, fromText, itemsOf, known, mapOf, member, type Origin, type Value } from '../../project/value.js';
import { shorten } from '../../shared/shorten.js';
import { arnOf, TOPIC } from '../aws/arn.js';
import { addMapping, addRule, addSubscription, switched } from '../aws/consumers.js';
import { callOf } from '../cloudformation/calls.js';
import { refuseTypos } from '../cloudformation/consumers.js';
import { resourceIn } from '../cloudformation/resources.js';
import type { Stack } from '../cloudformation/stack.js';

export interface Event {
  readonly name: string;
  /** The function. */
  readonly owner: string;
  readonly type: string;
  readonly condition: Value | undefined;
  readonly origin: Origin;
  settings(): Value;
}

const SOURCES = ['sqs', 'stream', 'msk', 'kafka', 'activemq', 'rabbitmq'];
const WITHOUT_FILTERS =
  /^(http|httpApi|websocket|schedule|s3|alb|alexa\w+|iot\w*|cloudwatchLog|cognitoUserPool|cloudFront)$/;

/** An event may be just a name or an ARN. */
const isShort = (settings: Value) => settings.kind !== 'map' || callOf(settings) !== undefined;

/** A lone variable may turn out to be either, and is taken for an ARN, which claims less. */
function isName(value: Value | undefined): value is Value {
  if (value?.kind !== 'scalar' && (value?.kind !== 'unknown' || value.text.length === 1)) return false;
  return splitText(asText(value), ':').length === 1;
}

function topicName(settings: Value): Value | undefined {
  if (isShort(settings)) return isName(settings) ? settings : undefined;
  return member(settings, 'arn') ? undefined : member(settings, 'topicName');
}

/** The topic or the bus that the framework creates for an event, under the logical ID that it gives a topic. */
export function createdBy(event: Event): { id: string; title: string; resource: Value } | undefined {
  if (event.type !== 'sns' && event.type !== 'eventBridge') return undefined;
  const { origin } = event;
  const make = (prefix: string, type: string, key: string, name: Value) => {
    const title = showText(asText(name));
    const id = prefix + title.replace(/[^A-Za-z\d]/g, '').replace(/^./, (first) => first.toUpperCase());
    const entries = { Type: known(type, origin), Properties: mapOf([[key, name]], origin) };
    return { id, title, resource: mapOf(Object.entries(entries), origin) };
  };
  const name = event.type === 'sns' ? topicName(event.settings()) : member(event.settings(), 'eventBus');
  if (event.type === 'sns') return name && make('SNSTopic', 'AWS::SNS::Topic', 'TopicName', name);
  return isName(name) && showText(asText(name)) !== 'default'
    ? make('Bus', 'AWS::Events::EventBus', 'Name', name)
    : undefined;
}

export function readEvent(stack: Stack, event: Event): void {
  const { name, owner, type, condition, origin } = event;
  if (WITHOUT_FILTERS.test(type)) return;
  const entry = condition && mapOf([['Condition', condition]], origin);
  const plain = { ...resourceIn(stack, name, origin, entry), aliases: [owner] };
  const settings = event.settings();
  const get = (key: string) => (scenario: Scenario) =>
    isShort(settings) ? undefined : stack.get(settings, [key], scenario);
  // One variable in place of all the settings may hold a filter too.
  const filter = (key: string) => (settings.kind === 'unknown' && isUnreadFile(settings) ? () => settings : get(key));
  const source = (scenario: Scenario) => {
    const value = isShort(settings)
      ? stack.evaluate(settings, scenario)
      : (get('arn')(scenario) ?? get('bootstrapServers')(scenario));
    if (!value) throw origin.source.error(origin, `this ${type} event of ${shorten(owner)} names no source`);
    return value;
  };
  const resource = switched(plain, get('enabled'));

  if (type === 'sns') {
    refuseTypos(settings, 'an sns event', 'filterPolicy', 'filterPolicyScope');
    const created = topicName(settings);
    const topic = (scenario: Scenario) =>
      created
        ? fromText(arnOf(TOPIC, stack.home(), asText(stack.evaluate(created, scenario) ?? created)), origin)
        : source(scenario);
    addSubscription(plain, { topic, policy: filter('filterPolicy'), scope: get('filterPolicyScope') });
  } else if (type === 'eventBridge' || type === 'cloudwatchEvent') {
    const [pattern, bus] = type === 'eventBridge' ? ['pattern', 'eventBus'] : ['event', 'eventBusName'];
    refuseTypos(settings, `an ${type} event`, pattern);
    const whole = (key: string) => (settings.kind === 'unknown' ? () => settings : get(key));
    addRule(
      resource,
      (scenario) => whole(bus)(scenario) ?? get('eventBusName')(scenario),
      (scenario) => whole(pattern)(scenario) ?? get('event')(scenario),
    );
  } else if (SOURCES.includes(type)) {
    refuseTypos(settings, `an ${type} event`, 'filterPatterns');
    addMapping(resource, {
      source,
      part: (scenario) => get('topic')(scenario) ?? get('queue')(scenario),
      patterns: (scenario) => itemsOf(filter('filterPatterns')(scenario)),
      isStream: () => ['stream', 'msk', 'kafka'].includes(type),
    });
  } else {
    const message = `${owner} has an event of type ${shorten(type)}, which is not read`;
    stack.project.strays.push({ subject: owner, systems: AWS, place: plain.place, message });
  }
}

const isUnreadFile = (value: Value) => /^\$\{\s*(file|self)\b/.test(showText(asText(value)));
