// The arguments of each type of consumer, whether they come from HCL or from a plan.
import { BadInput } from '../../problem.js';
import type { Scenario } from '../../project/cases.js';
import { AWS, type System } from '../../project/model.js';
import { asText, derived, itemsOf, member, type Origin, type Value } from '../../project/value.js';
import {
  addMapping,
  addRule,
  addSubscription,
  declare,
  type Resource,
  type Setting,
  switched,
} from '../aws/consumers.js';
import { DESTINATION_TYPES } from './destinations.js';

export interface Arguments {
  readonly origin: Origin;
  has(name: string): boolean;
  get(name: string): Setting;
  /** An attribute that the provider works out. */
  result(name: string, scenario: Scenario): Value;
}

type Reader = (resource: Resource, args: Arguments) => void;

function required({ name, place }: Resource, args: Arguments, ...keys: string[]) {
  if (!keys.some((key) => args.has(key))) throw new BadInput(`${name} has no ${keys[0]}`, { place });
  return (scenario: Scenario) =>
    keys.map((key) => args.get(key)(scenario)).find((value) => itemsOf(value).length > 0) ??
    derived(name, [], args.origin);
}

/** What is under a path of nested blocks. */
function within(value: Value | undefined, ...keys: string[]): readonly Value[] {
  return keys.reduce((all, key) => all.flatMap((one) => itemsOf(member(one, key))), itemsOf(value));
}

const CONSUMERS: Record<string, Reader> = {
  aws_sns_topic_subscription(resource, args) {
    const topic = required(resource, args, 'topic_arn');
    addSubscription(resource, { topic, policy: args.get('filter_policy'), scope: args.get('filter_policy_scope') });
  },
  aws_cloudwatch_event_rule(resource, args) {
    addRule(
      switched({ ...resource, slot: args.get('name') }, args.get('is_enabled'), args.get('state')),
      args.get('event_bus_name'),
      args.get('event_pattern'),
    );
  },
  aws_lambda_event_source_mapping(resource, args) {
    addMapping(switched(resource, args.get('enabled')), {
      source: required(resource, args, 'event_source_arn', 'self_managed_event_source'),
      part: (scenario) =>
        ['topics', 'queues'].map((key) => args.get(key)(scenario)).find((value) => itemsOf(value).length > 0),
      patterns: (scenario) => within(args.get('filter_criteria')(scenario), 'filter', 'pattern'),
      isStream: (scenario) => args.get('starting_position')(scenario) !== undefined,
    });
  },
  aws_pipes_pipe(resource, args) {
    const parameters = args.get('source_parameters');
    const own = (scenario: Scenario, key: string) =>
      PIPE_SOURCES.flatMap((source) => within(parameters(scenario), `${source}_parameters`, key)).find(
        ({ kind }) => kind === 'scalar',
      );
    addMapping(
      switched(resource, () => undefined, args.get('desired_state')),
      {
        source: required(resource, args, 'source'),
        part: (scenario) => own(scenario, 'topic_name') ?? own(scenario, 'queue_name'),
        patterns: (scenario) => within(parameters(scenario), 'filter_criteria', 'filter', 'pattern'),
        isStream: (scenario) => own(scenario, 'starting_position') !== undefined,
      },
    );
  },
};

const PIPE_SOURCES = [
  'kinesis_stream',
  'dynamodb_stream',
  'managed_streaming_kafka',
  'self_managed_kafka',
  'activemq_broker',
  'rabbitmq_broker',
];

/** Types that make consumers, or may, and are not read. */
const UNREAD: readonly [RegExp, readonly System[]][] = [
  [/^awscc_sns_(subscription|topic)$|^aws(cc)?_chatbot_\w+_channel_configuration$/, ['sns']],
  [/^awscc_events_rule$/, ['eventbridge']],
  [/^awscc_(lambda_event_source_mapping|pipes_pipe)$/, ['lambda']],
  [/^aws_(serverlessapplicationrepository_)?cloudformation_stack(_set)?$|^aws_cloudcontrolapi_resource$/, AWS],
  [/^rabbitmq_binding$/, ['rabbitmq']],
  [/^(google_pubsub_subscription|azurerm_servicebus_subscription_rule)$/, []],
];

const unreadSystems = (type: string) => UNREAD.find(([pattern]) => pattern.test(type))?.[1];

export const isOfInterest = (type: string) =>
  Object.hasOwn(CONSUMERS, type) || DESTINATION_TYPES.has(type) || unreadSystems(type) !== undefined;

export function readResource(type: string, resource: Resource, args: Arguments): void {
  const { project, name, place } = resource;
  const [destination, systems] = [DESTINATION_TYPES.get(type), unreadSystems(type)];
  if (destination) declare(resource, destination.service, (scenario) => asText(args.result(destination.arn, scenario)));
  else if (systems)
    project.strays.push({ subject: name, systems, place, message: `${name} is of a type that is not read` });
  else CONSUMERS[type]?.(resource, args);
}
