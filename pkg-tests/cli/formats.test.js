// How each kind of file becomes destinations and consumers, and how the report shows them.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { cli, descriptor, found, namesOf, report, template, verdicts } from './support.js';

const outline = ({ destinations }) =>
  destinations.map(({ kind, name, consumers }) => `${kind} ${name}: ${namesOf(consumers)}`);

describe('destinations', { concurrency: 2 }, () => {
  test('beans of two modules share a queue, and a bean with no type follows its topic', async () => {
    const result = await report([], {
      'a.xml': descriptor({
        A: { destination: 'q', MessageSelector: 'x = 1' },
        B: { destinationLookup: 't', messageSelector: 'x = 1' },
        C: { destinationLookup: 't', destinationType: 'jakarta.jms.Topic' },
      }),
      'b.xml': descriptor({ A: { destinationLookup: 'q' } }),
    });
    assert.deepEqual(outline(result), ['queue q: A of a.xml:2,A of b.xml:2', 'topic t: B,C']);
    assert.deepEqual(
      result.destinations.map(({ ok }) => ok),
      [false, true],
    );
  });

  test('--destination checks one, and a file given twice is read once', async () => {
    const result = await report([
      'ejb-jar-3.2.xml',
      './ejb-jar-3.2.xml',
      '--destination',
      'jms/Invoices',
      '--require=coverage',
    ]);
    assert.deepEqual([result.code, outline(result)], [0, ['queue jms/Invoices: InvoiceArchive,EuInvoices']]);
  });

  test('a template in all its spellings', async () => {
    const result = await report([], {
      'sam.yaml': `Resources:
  T: {Type: AWS::SNS::Topic, Properties: {TopicName: orders, Subscription: [{Protocol: sqs, Endpoint: x}]}}
  Idle: {Type: AWS::SNS::Topic}
  Text: &base
    Type: AWS::SNS::Subscription
    Properties: {TopicArn: !Sub "\${T}", FilterPolicy: '{"a": ["x"]}'}
  ByArn:
    <<: *base
    Condition: IsProd
    Properties:
      TopicArn: !Sub arn:aws:sns:\${AWS::Region}:\${AWS::AccountId}:orders
      FilterPolicy: {b: [1.0, !Join ["-", [x, y]], {numeric: [">", 2.50]}], z: !Ref AWS::NoValue}
  Fn:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        Sns: {Type: SNS, Properties: {Topic: !GetAtt [T, TopicArn], FilterPolicy: {c: [!!str NO]}}}
        Api: {Type: Api}
`,
      'cdk.json': JSON.stringify({
        Resources: {
          S: { Type: 'AWS::SNS::Subscription', Properties: { TopicArn: { Ref: 'T' }, FilterPolicy: { Ref: ['x'] } } },
        },
      }),
    });
    assert.deepEqual(outline(result), ['topic T: T.Subscription[0],Text,ByArn,Fn.Sns', 'topic T: S']);
    assert.deepEqual(
      result.destinations.map(({ headers }) => headers.sort()),
      [['a', 'b', 'c'], ['Ref']],
    );
    assert.deepEqual(result.destinations[0].consumers[2].when, ['IsProd is true']);
    assert.match(result.notes.map(({ message }) => message).join('\n'), /^YAML reads `1.0` as the number 1\n.*Idle.*$/);
  });

  test('exchanges go by virtual host and name, built-in ones too', async () => {
    const bind = (vhost, source, destination_type) => ({
      vhost,
      source,
      destination: 'd',
      destination_type,
      arguments: { a: 1 },
    });
    const definitions = JSON.stringify({
      exchanges: [
        { vhost: '/', name: 'x', type: 'headers' },
        { vhost: 'v', name: 'x', type: 'fanout' },
      ],
      bindings: [
        bind('/', 'x', 'queue'),
        bind('/', 'x', 'exchange'),
        bind('v', 'x'),
        bind('v', 'amq.headers'),
        bind('v', 'lost'),
      ],
    });
    const result = await report([], { definitions });
    assert.deepEqual(outline(result), ['exchange x: d,d (exchange)', 'exchange amq.headers: d']);
    assert.equal(result.destinations[1].vhost, 'v');
    assert.match(result.notes[0].message, /lost is not checked/);
  });
});

describe('findings', { concurrency: 2 }, () => {
  test('a placeholder leaves its group undecided, whatever is required', async () => {
    const { code, destinations } = await report(['--require', 'none'], {
      'a.xml': descriptor({ A: { messageSelector: `region = '\${region}'` }, B: {} }),
      'b.yaml': template({ A: 'FilterPolicy: {a: [!Ref Stage]}', B: `FilterPolicy: !Sub '{"a": ["\${Stage}"]}'` }),
      'c.json': '{"A": "x > @limit@", "B": "mail LIKE \'%@a@%\'", "C": ""}',
    });
    assert.equal(code, 1);
    const placeholders = destinations.flatMap((destination) => found(destination, 'placeholder'));
    assert.deepEqual(
      placeholders.map(({ file, line, consumers, placeholder }) => `${file}:${line} ${consumers} ${placeholder}`),
      [`a.xml:2 A \${region}`, 'b.yaml:2 A !Ref Stage', `b.yaml:3 B \${Stage}`, 'c.json:1 A @limit@'],
    );
    assert.deepEqual(destinations.map(verdicts), [
      ['undecided', 'undecided'],
      ['undecided', 'undecided'],
      ['undecided', 'refuted'],
    ]);
  });

  test('an unreachable selector fails even when nothing is required', async () => {
    const { code, stdout } = await cli(['check', '-', '--require', 'none'], { input: 'a: x = 1\nb: x > 2 AND x < 1' });
    assert.equal(code, 1);
    assert.match(stdout, /\(standard input\):2: unreachable: b /);
  });

  test('a witness keeps its 64-bit integer and its NaN', async () => {
    const files = {
      big: 'a: n > 9007199254740992 AND n < 9007199254740994\nb: n > 0',
      nan: 'a: n <> n\nb: n IS NOT NULL',
    };
    const [text, json] = [
      await cli(['check', 'big', 'nan'], { files }),
      await cli(['check', 'big', 'nan', '--json'], { files }),
    ];
    assert.match(text.stdout, /\{"n":9007199254740993\}.*\{"n":NaN\}/s);
    assert.match(json.stdout, /"n": 9007199254740993\n/);
    assert.deepEqual(found(JSON.parse(json.stdout).destinations[1], 'overlap')[0].witness.headers, {
      n: { $number: 'NaN' },
    });
  });

  test('the witness for a long ID is that ID, not the nearest double', async () => {
    const { stdout } = await cli(['check', '-'], { input: 'a: id = 9007199254740993\nb: id > 0' });
    assert.match(stdout, /\{"id":9007199254740993\}/);
  });

  test('the selector that is printed for a gap closes it', async () => {
    const files = { map: 'low: n < 100\nhigh: n > 100\n', schema: 'properties: {n: {type: number}}\nrequired: [n]' };
    const { stdout } = await cli(['check', 'map', '--schema', 'schema'], { files });
    assert.match(stdout, /map:1: gap: .*\n +headers: +\{"n":100\}\n/);
    const map = `${files.map}rest: ${/to cover it: (.*)/.exec(stdout)[1]}`;
    assert.equal((await cli(['check', 'map', '--schema', 'schema'], { files: { ...files, map } })).code, 0);
  });

  test('control characters in a file are shown as escapes, and a pipe gets no colour', async () => {
    const input = JSON.stringify({ 'a\x1b[2J\nb': "x = '\x9b\u202e'", c: '' });
    const { stdout } = await cli(['check', '-'], { input });
    assert.match(stdout, /a\\u001b\[2J\\u000ab.*\{"x":"\\u009b\\u202e"\}/s);
    assert.doesNotMatch(stdout, /[^\P{Cc}\n]|\u202e/u);
  });
});
