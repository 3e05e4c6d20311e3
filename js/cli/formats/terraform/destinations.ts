// The types of resource, and of data source, that can be consumed from.
import type { Text } from '../../project/text.js';
import { asText, fromText, type Origin, stringOf, unknown, type Value } from '../../project/value.js';
import { type Account, arnOf, BUS, QUEUE, type Service, STREAM, TABLE, TOPIC } from '../aws/arn.js';

interface DestinationType {
  readonly service: Service;
  /** The attribute that has the ARN to consume from. */
  readonly arn: string;
  /** Which of the two its `id` is, if either. */
  readonly id?: 'name' | 'arn';
}

export const DESTINATION_TYPES = new Map<string, DestinationType>([
  ['aws_sns_topic', { service: TOPIC, arn: 'arn', id: 'arn' }],
  ['aws_cloudwatch_event_bus', { service: BUS, arn: 'arn', id: 'name' }],
  ['aws_sqs_queue', { service: QUEUE, arn: 'arn' }],
  ['aws_kinesis_stream', { service: STREAM, arn: 'arn', id: 'arn' }],
  ['aws_dynamodb_table', { service: TABLE, arn: 'stream_arn', id: 'name' }],
]);

export interface Configured {
  readonly type: string;
  readonly id: string;
  readonly address: string;
  readonly origin: Origin;
  get(name: string): Value | undefined;
  home(): Account;
}

function nameOf({ id, address, origin, get }: Configured): Text {
  const name = get('name');
  if (name && stringOf(name) !== '') return asText(name);
  const prefix = get('name_prefix');
  const madeUpAround = prefix ? (asText(prefix).find((part) => typeof part === 'string') ?? '') : 'terraform-';
  return unknown({ id: `name of ${id}`, label: `\${${address}.name}`, madeUpAround }, origin).text;
}

export function destinationAttribute(resource: Configured, attribute: string): Value | undefined {
  const type = DESTINATION_TYPES.get(resource.type);
  const wanted =
    attribute === 'id' ? type?.id : attribute === type?.arn ? 'arn' : attribute === 'name' ? 'name' : undefined;
  if (!type || !wanted) return undefined;
  const name = nameOf(resource);
  return fromText(wanted === 'name' ? name : arnOf(type.service, resource.home(), name), resource.origin);
}
