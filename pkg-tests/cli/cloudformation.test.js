// CloudFormation, SAM and the CDK: one topic under any spelling, conditions, and all that is not understood.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { brief, cli, found, messagesOf, parcels, project } from './support.js';

const subscription = (id, topic, services, more = '') => `  ${id}:
    Type: AWS::SNS::Subscription
    Properties:
      TopicArn: ${topic}
      FilterPolicy: {service: ${services}}
    ${more}
`;
const OWNER = `Resources:
  T: {Type: "AWS::SNS::Topic", Properties: {TopicName: parcels}}
${subscription('A', '!Ref T', '[economy, express]')}`;
const REST = subscription('B', '!Ref T', '[freight]');
const IS_PROD =
  'Parameters: {Stage: {Type: String}}\nConditions: {Prod: !Equals [!Ref Stage, prod], Dev: !Not [!Condition Prod]}\n';

describe('one topic, however it is named', { concurrency: 2 }, () => {
  for (const topic of [
    `!Sub 'arn:aws:sns:\${AWS::Region}:\${AWS::AccountId}:\${T.TopicName}'`,
    `!Join ['', ['arn:', !Ref AWS::Partition, ':sns:', !Ref AWS::Region, ':', !Ref AWS::AccountId, ':parcels']]`,
    `!Sub ['\${X}', {X: !Ref T}]`,
    '!If [Prod, !Ref T, !GetAtt T.TopicArn]',
    '!Select [1, [a, !Ref T]]',
  ]) {
    test(topic, async () => {
      const result = await parcels({ 't.yaml': IS_PROD + OWNER + subscription('B', topic, '[express, freight]') });
      assert.deepEqual(brief(result), ['topic T: A,B: proved refuted']);
    });
  }

  test('by an import, and by the same text in a second file', async () => {
    const result = await parcels({
      'a.yaml': `${OWNER}Outputs: {O: {Value: !Ref T, Export: {Name: !Join ['-', [parcels, arn]]}}}`,
      'b.yaml': `Resources:\n${subscription('B', '!ImportValue parcels-arn', '[express]')}`,
      'c.yaml': `Resources:\n${subscription('C', `!Sub arn:aws:sns:\${AWS::Region}:\${AWS::AccountId}:parcels`, '[freight]')}`,
    });
    assert.deepEqual(brief(result), ['topic T: A,B,C: proved refuted']);
  });

  test('names that may be one are undecided, until parameters or the configuration settle them', async () => {
    const files = {
      'a.yaml': OWNER + REST,
      'b.yaml': `Resources:\n${subscription('C', 'arn:aws:sns:eu-west-1:111122223333:parcels', '[express]')}`,
    };
    const open = await parcels(files, '--require', 'exclusivity');
    assert.equal(open.code, 1);
    assert.equal(brief(open)[0], 'topic T: A,B: undecided undecided');
    assert.match(found(open.destinations[0], 'namesake')[0].help, /AWS::Region and AWS::AccountId/);
    const at = (region) => ['--param', `AWS::Region=${region}`, '--param', 'AWS::AccountId=111122223333'];
    assert.deepEqual(brief(await parcels(files, ...at('eu-west-1'))), ['topic T: A,B,C: proved refuted']);
    assert.equal(brief(await parcels(files, ...at('us-east-1')))[0], 'topic T: A,B: proved proved');

    const configured = (settings) => parcels({ ...files, 'message-selector.yaml': `destinations: {T: ${settings}}` });
    const aliased = await configured('{aliases: ["arn:aws:sns:eu-west-1:111122223333:parcels"]}');
    assert.deepEqual(brief(aliased), ['topic T: A,B,C: proved refuted']);
    assert.equal(brief(await configured('{distinct: true}'))[0], 'topic T: A,B: proved proved');
  });

  test("a made-up name may be passed to another stack, but is never its own stack's parameter", async () => {
    const owner = OWNER.replace(', Properties: {TopicName: parcels}', '') + REST;
    const other = subscription('C', '!Ref Arn', '[express]');
    assert.equal(brief(await parcels({ 'a.yaml': owner + other }))[0], 'topic T: A,B: proved proved');
    const apart = await parcels({ 'a.yaml': owner, 'b.yaml': `Resources:\n${other}` });
    assert.equal(brief(apart)[0], 'topic T: A,B: undecided undecided');
  });

  test('two environments that each create the topic do not cover for each other', async () => {
    const result = await parcels({ 'dev.yaml': OWNER, 'prod.yaml': OWNER.replace('economy, express', 'freight') });
    assert.deepEqual(brief(result), ['topic T: A: undecided undecided', 'topic T: A: undecided undecided']);
  });
});

describe('conditions and parameters', { concurrency: 2 }, () => {
  test('opposite conditions neither overlap nor cover for each other', async () => {
    const both = (services) =>
      IS_PROD +
      OWNER +
      subscription('P', '!Ref T', '[freight]', 'Condition: Prod') +
      subscription('D', '!Ref T', services, 'Condition: Dev');
    assert.deepEqual(brief(await parcels({ 't.yaml': both('[freight]') })), ['topic T: A,P,D: proved proved']);
    const [topic] = (await parcels({ 't.yaml': both('[express]') })).destinations;
    assert.deepEqual(
      topic.findings.map(({ kind, when, witness }) => [kind, when, witness.headers.service]),
      [
        ['gap', ['!Ref Stage is not "prod"'], 'freight'],
        ['overlap', ['!Ref Stage is not "prod"'], 'express'],
      ],
    );
    const settled = await parcels({ 't.yaml': both('[express]') }, '--param', 'Stage=prod');
    assert.deepEqual(brief(settled), ['topic T: A,P: proved proved']);
  });

  test('forty independent conditions are no burden if they do not matter', async () => {
    const optional = Array.from({ length: 40 }, (_, n) =>
      subscription(`S${n}`, '!Ref T', '[express]', `Condition: C${n}`),
    );
    const [topic] = (await parcels({ 't.yaml': OWNER + REST + optional.join('') })).destinations;
    assert.deepEqual([topic.coverage.verdict, topic.exclusivity.verdict], ['proved', 'refuted']);
  });

  test('a default is used and noted, and --param overrides it', async () => {
    const files = {
      't.yaml': `Parameters: {Rest: {Type: CommaDelimitedList, Default: "freight"}}\n${OWNER}${subscription('B', '!Ref T', '!Ref Rest')}`,
    };
    const result = await parcels(files);
    assert.deepEqual(brief(result), ['topic T: A,B: proved proved']);
    assert.match(messagesOf(result.destinations[0].notes), /Rest=freight/);
    const given = await parcels(files, '--param', 'Rest=express, freight', '--param', 'Typo=1');
    assert.deepEqual(brief(given), ['topic T: A,B: proved refuted']);
    assert.match(messagesOf(given.notes), /uses the parameter Typo/);
  });

  test('True and yes without quotes are "true", and a consumer that a default leaves out is named', async () => {
    const run = (value) =>
      parcels({
        't.yaml': `Parameters: {On: {Default: ${value}}}\nConditions: {C: !Equals [!Ref On, "true"]}\n${OWNER}${subscription('B', '!Ref T', '[express]', 'Condition: C')}`,
      });
    for (const value of ['True', 'yes']) assert.deepEqual(brief(await run(value)), ['topic T: A,B: refuted refuted']);
    assert.match(messagesOf((await run('"yes"')).notes), /B is left out, with what the files give for On=yes/);
  });

  test('a default that is no ARN names no topic', async () => {
    const other = `Parameters: {Arn: {Default: ""}}\nResources:\n${subscription('C', '!Ref Arn', '[express]')}`;
    assert.equal(
      brief(await parcels({ 'a.yaml': OWNER + REST, 'b.yaml': other }))[0],
      'topic T: A,B: undecided undecided',
    );
  });

  test('a mapping with an open key is checked for each of its keys', async () => {
    const mappings = 'Mappings: {M: {dev: {rest: [freight]}, prod: {rest: [express]}}}\n';
    const result = await parcels({
      't.yaml': mappings + OWNER + subscription('B', '!Ref T', '!FindInMap [M, !Ref Stage, rest]'),
    });
    assert.deepEqual(brief(result), ['topic T: A,B: refuted refuted']);
  });

  test('outside !Sub a dollar sign is text, and the default of an SSM parameter is no value', async () => {
    const plain = await project({ 't.yaml': OWNER + subscription('B', '!Ref T', `['\${a}']`) });
    assert.deepEqual([plain.code, found(plain.destinations[0], 'placeholder')], [0, []]);
    const parameters = 'Parameters: {P: {Type: "AWS::SSM::Parameter::Value<String>", Default: freight}}\n';
    const kept = await parcels({ 't.yaml': parameters + OWNER + subscription('B', '!Ref T', '[!Ref P]') });
    assert.deepEqual(brief(kept), ['topic T: A,B: undecided undecided']);
  });
});

describe('macros and nested stacks', { concurrency: 2 }, () => {
  const LOOP = (list) => `  F:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        Fn::ForEach::Each:
          - S
          - ${list}
          - On\${S}: {Type: SNS, Properties: {Topic: !Ref T, FilterPolicy: {service: [!Ref S]}}}
`;
  test('a loop is expanded', async () => {
    const result = await parcels({ 't.yaml': OWNER + LOOP('[express, freight]') });
    assert.deepEqual(brief(result), ['topic T: A,F.Onexpress,F.Onfreight: proved refuted']);
  });

  for (const [name, more] of Object.entries({
    'a loop over an open list': LOOP('!Ref Open'),
    'a macro among the resources': '  Fn::Transform: {Name: AWS::Include, Parameters: {Location: "s3://a/b"}}\n',
    'a macro in a subscription':
      '  C: {Type: "AWS::SNS::Subscription", Properties: {TopicArn: !Ref T, "Fn::Transform": {Name: M}}}\n',
    'a macro on the template': 'Transform: [AWS::Serverless-2016-10-31, Count]\n',
    'a nested stack that is handed the topic':
      '  N: {Type: "AWS::CloudFormation::Stack", Properties: {TemplateURL: "https://a/b", Parameters: {P: !Ref T}}}\n',
    'a custom resource that is handed the topic':
      '  N: {Type: "Custom::Join", Properties: {Name: !GetAtt T.TopicName}}\n',
  })) {
    test(`${name} leaves it undecided`, async () => {
      const result = await parcels({ 't.yaml': OWNER + REST + more }, '--require', 'both');
      assert.equal(result.code, 1);
      assert.match(brief(result)[0], /undecided undecided$/);
    });
  }

  test('a nested stack that is handed nothing is only noted, and one can be vouched for', async () => {
    const nested = (parameters) =>
      `${OWNER}${REST}  N: {Type: "AWS::CloudFormation::Stack", Properties: {TemplateURL: "https://a/b", Parameters: ${parameters}}}`;
    const result = await parcels({ 't.yaml': nested('{P: 1}') });
    assert.deepEqual(brief(result), ['topic T: A,B: proved proved']);
    assert.match(messagesOf(result.notes), /nested stack N/);
    const vouched = await parcels({ 't.yaml': nested('{P: !Ref T}'), 'message-selector.yaml': 'notConsumers: [N]' });
    assert.deepEqual(brief(vouched), ['topic T: A,B: proved proved']);
  });

  test('local nested stacks and includes are read, each once for each use', async () => {
    const nested = (id, service) =>
      `  ${id}: {Type: "AWS::Serverless::Application", Properties: {Location: a/child.yaml, Parameters: {Arn: !Ref T, S: ${service}}}}\n`;
    const result = await parcels({
      't.yaml': `${OWNER}${nested('One', 'freight')}${nested('Two', 'express')}`,
      'a/child.yaml':
        'Parameters: {Arn: {Type: String}, S: {Type: String}}\nResources:\n  Fn::Transform: {Name: AWS::Include, Parameters: {Location: part.yaml}}',
      'a/part.yaml': subscription('C', '!Ref Arn', '[!Ref S]'),
    });
    assert.deepEqual(brief(result), ['topic T: A,One/C,Two/C: proved refuted']);
    assert.equal(found(result.destinations[0], 'overlap')[0].file, 'a/part.yaml');
  });
});

describe('EventBridge and Lambda', { concurrency: 2 }, () => {
  test('rules go by bus, and those that are off or on a schedule take nothing', async () => {
    const rule = (id, rest) => `  ${id}: {Type: "AWS::Events::Rule", Properties: {Targets: [], ${rest}}}\n`;
    const shop = 'EventPattern: {source: [shop]}';
    const result = await project({
      't.yaml': `Resources:
  Bus: {Type: "AWS::Events::EventBus", Properties: {Name: orders}}
${rule('ByRef', `EventBusName: !Ref Bus, ${shop}`)}${rule('ByArn', `EventBusName: !GetAtt Bus.Arn, ${shop}`)}${rule('Default', shop)}${rule('Off', `State: DISABLED, ${shop}`)}${rule('Clock', 'ScheduleExpression: rate(1 day)')}
  F: {Type: "AWS::Serverless::Function", Properties: {Events: {E: {Type: EventBridgeRule, Properties: {EventBusName: orders, Pattern: {source: [bank]}}}}}}`,
    });
    assert.deepEqual(brief(result), [
      'bus Bus: ByRef,ByArn,F.E: refuted refuted',
      'bus default: Default: refuted proved',
    ]);
    assert.equal(result.code, 0);
  });

  const mapping = (id, kind) => `  ${id}:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt Q.Arn
      FilterCriteria: {Filters: [{Pattern: '{"body": {"kind": ${kind}}}'}]}
`;
  const QUEUE = 'Resources:\n  Q: {Type: "AWS::SQS::Queue"}\n';

  test('a lone filter on SQS passes, with a warning', async () => {
    const { code, destinations } = await project({ 't.yaml': QUEUE + mapping('A', '["a"]') });
    assert.deepEqual([code, destinations[0].warnings.map((one) => one.code)], [0, ['miss-deletes']]);
  });

  test("two filters that share out a queue delete each other's messages", async () => {
    const files = {
      't.yaml': QUEUE + mapping('A', '["a"]') + mapping('B', '["b"]'),
      'e.json': JSON.stringify({
        properties: { body: { type: 'object', properties: { kind: { enum: ['a', 'b'] } }, required: ['kind'] } },
        required: ['body'],
      }),
    };
    const { code, stdout } = await cli(['check', 't.yaml', '--event-schema', 'e.json'], { files });
    assert.equal(code, 1);
    assert.match(stdout, /A deletes this message unread.*"kind":"b".*B deletes this message unread.*"kind":"a"/s);
  });
});

test('a topic that passes with gaps says why, and the advice is a policy', async () => {
  const files = {
    't.yaml': OWNER,
    's.json': '{"properties": {"service": {"enum": ["express", "freight"]}}, "required": ["service"]}',
  };
  const { code, stdout } = await cli(['check', 't.yaml', '--schema', 's.json'], { files });
  assert.equal(code, 0);
  assert.match(stdout, /passed, as nothing is required of it.*to cover it: \{"service": \[/s);
});

test('over 200 policies on a topic get a warning', async () => {
  const many = Array.from({ length: 200 }, (_, n) => subscription(`S${n}`, '!Ref T', `[s${n}]`));
  const { destinations } = await project({ 't.yaml': OWNER + many.join('') });
  assert.match(messagesOf(destinations[0].warnings), /201 filter policies/);
});
