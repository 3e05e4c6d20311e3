// The types of resource that can be consumed from.
import { BUS, QUEUE, type Service, STREAM, TABLE, TOPIC } from '../aws/arn.js';

interface DestinationType {
  readonly service: Service;
  /** The property, and the attribute, that has its name. */
  readonly name: string;
  /** The attribute that has its ARN. */
  readonly arn: string;
  /** Which of the two `Ref` gives, if either. */
  readonly ref?: 'name' | 'arn';
}

const table: DestinationType = { service: TABLE, name: 'TableName', arn: 'StreamArn', ref: 'name' };

export const DESTINATION_TYPES = new Map<string | undefined, DestinationType>([
  ['AWS::SNS::Topic', { service: TOPIC, name: 'TopicName', arn: 'TopicArn', ref: 'arn' }],
  ['AWS::Events::EventBus', { service: BUS, name: 'Name', arn: 'Arn', ref: 'name' }],
  ['AWS::SQS::Queue', { service: QUEUE, name: 'QueueName', arn: 'Arn' }],
  ['AWS::Kinesis::Stream', { service: STREAM, name: 'Name', arn: 'Arn', ref: 'name' }],
  ['AWS::DynamoDB::Table', table],
  ['AWS::DynamoDB::GlobalTable', table],
]);
