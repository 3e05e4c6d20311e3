// serverless.yml: its variables, its events and its resources.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { brief, messagesOf, parcels, project } from './support.js';

const HEAD = `service: parcels\nprovider:\n  name: aws\n  stage: \${opt:stage, 'dev'}\n`;
const sns = (name, topic, services) => `  ${name}:
    events:
      - http: GET /
      - sns:
          ${topic}
          filterPolicy:
            service: ${services}
`;
const NAMED = `topicName: \${self:service}-\${sls:stage}`;
const COVERED = `${HEAD}functions:\n${sns('van', NAMED, '[economy, express]')}${sns('lorry', NAMED, '[freight]')}`;

describe('serverless.yml', { concurrency: 2 }, () => {
  test('variables come from the file itself, from other files, and from --param', async () => {
    const files = {
      'serverless.yml': `${HEAD}params: {default: {rest: freight}, prod: {rest: express}}
custom: \${file(./settings.yml)}
functions:
  - \${file(./van.yml)}
  - \${file(./lorry.yml):functions}`,
      'settings.yml': 'light: {dev: [economy, express], prod: [economy, express]}',
      'van.yml': sns('van', NAMED, `\${self:custom.light.\${self:provider.stage}}`),
      'lorry.yml': `functions:\n${sns('lorry', NAMED, `["\${param:rest}"]`)}`,
    };
    assert.deepEqual(brief(await parcels(files)), ['topic parcels-dev: van,lorry: proved proved']);
    assert.deepEqual(brief(await parcels(files, '--param', 'stage=prod')), [
      'topic parcels-prod: van,lorry: refuted refuted',
    ]);
  });

  test('a topic is one by its name, its ARN and its logical ID', async () => {
    const result = await parcels({
      'serverless.yml': `${HEAD}functions:
${sns('van', NAMED, '[economy]')}${sns('lorry', `arn: arn:aws:sns:\${aws:region}:\${aws:accountId}:parcels-dev`, '[freight]')}${sns('bike', 'arn: !Ref SNSTopicParcelsdev', '[express]')}
resources:
  - \${file(more.yml)}`,
      'more.yml': `Resources:
  Audit: {Type: "AWS::SNS::Subscription", Properties: {TopicArn: !Sub "\${SNSTopicParcelsdev}"}}`,
    });
    assert.deepEqual(brief(result), ['topic parcels-dev: Audit,van,lorry,bike: proved refuted']);
  });

  for (const [name, text] of Object.entries({
    'a value kept in AWS': COVERED.replace('[freight]', `["\${ssm:/rest, 'freight'}"]`),
    'a function from a script': `${COVERED}  more: \${file(./more.js)}`,
    "a plugin's event": `${COVERED}  more: {events: [{snsSqs: {topicArn: x}}]}`,
    'resources from a missing file': `${COVERED}resources: \${file(./gone.yml)}`,
    "a change to an event's subscription": `${COVERED}resources: {extensions: {VanSnsSubscriptionParcelsdev: {Properties: {FilterPolicy: {a: [1]}}}}}`,
  })) {
    test(`${name} leaves it undecided`, async () => {
      assert.match(brief(await parcels({ 'serverless.yml': text }))[0], /undecided undecided$/);
    });
  }

  test('buses, queues and streams', async () => {
    const result = await project({
      'serverless.yml': `${HEAD}functions:
  a:
    events:
      - eventBridge: {eventBus: orders, pattern: {source: [shop]}}
      - eventBridge: {schedule: rate(1 day)}
      - sqs: {arn: !GetAtt Q.Arn, filterPatterns: [{body: {n: [1]}}, {body: {n: [2]}}]}
      - stream: {type: dynamodb, arn: !GetAtt Table.StreamArn, filterPatterns: [{eventName: [INSERT]}]}
  b:
    events:
      - eventBridge: {eventBus: orders, pattern: {source: [{prefix: s}]}}
      - sqs: arn:aws:sqs:eu-west-1:111122223333:plain
resources:
  Resources: {Q: {Type: "AWS::SQS::Queue"}, Table: {Type: "AWS::DynamoDB::Table"}}`,
    });
    assert.deepEqual(brief(result), [
      'bus orders: a.events[0],b: refuted refuted',
      'queue Q: a: refuted proved',
      'stream Table: a: refuted proved',
    ]);
    assert.match(messagesOf(result.destinations[1].warnings), /deleted from the queue/);
  });
});
