// Folders, the configuration, `test`, and the formats for pull requests.
import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { sampleIn } from '../support/markdown.js';
import { brief, cli, descriptor, folderWith, messagesOf, project, root, SERVICES, template } from './support.js';

const MAP = "van: service IN ('economy', 'express')\nlorry: service = 'freight'\n";
const TEMPLATE = template({
  Van: 'FilterPolicy: {service: [economy, express]}',
  Lorry: 'FilterPolicy: {service: [express]}',
});
const filesOf = ({ files }) => files.map(({ file }) => file).sort();

describe('a folder', { concurrency: 2 }, () => {
  test('is searched, less what is ignored, downloaded, built or of no concern', async () => {
    const result = await project({
      '.gitignore': 'out/\n*.local.yaml\n',
      'message-selector.yaml': 'ignore: [old]',
      'a/routes.yaml': MAP,
      'a/routes.local.yaml': MAP,
      'b/.gitignore': '!kept.local.yaml',
      'b/kept.local.yaml': MAP,
      'out/routes.yaml': MAP,
      'old/routes.yaml': MAP,
      'node_modules/x/routes.yaml': MAP,
      'j/pom.xml': '<project/>',
      'j/target/ejb-jar.xml': descriptor({ A: { messageSelector: 'a = 1' } }),
      'package.json': '{"name": "a", "version": "1.0.0", "engines": ">=20"}',
      'chart/deployment.yaml': 'metadata:\n  {{- include "labels" . }}\n',
      'function.json': '{"bindings": [{"type": "httpTrigger"}]}',
      'logo.json': Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]),
    });
    assert.deepEqual([result.errors, filesOf(result)], [[], ['a/routes.yaml', 'b/kept.local.yaml']]);
  });

  test("the repository's .gitignore holds in a subfolder, and a link to a folder is named", async () => {
    const cwd = folderWith({ '.git/HEAD': '', '.gitignore': 'gone.yaml', 'a/gone.yaml': MAP, 'a/here.yaml': MAP });
    symlinkSync('..', join(cwd, 'a', 'up'));
    const { stdout } = await cli(['check', 'a'], { cwd });
    assert.match(stdout, /^Read 1 file:\n {2}a map of selectors: a\/here.yaml\n.*a\/up: note: this link/s);
  });

  test('a CDK app is undecided until its output is named', async () => {
    const files = {
      '.git/HEAD': '',
      '.gitignore': 'cdk.out',
      'cdk.json': '{"app": "node app.js"}',
      'own.yaml': 'Resources: {Own: {Type: "AWS::Events::Rule", Properties: {EventPattern: {source: [a]}}}}',
      'cdk.out/Shop.template.json': JSON.stringify({
        Resources: { R: { Type: 'AWS::Events::Rule', Properties: { EventPattern: { source: ['b'] } } } },
      }),
      'cdk.out/manifest.json': '{"version": "36.0.0", "artifacts": {"Shop": {"type": "AWS::Events::Rule"}}}',
    };
    assert.deepEqual(brief(await project(files)), ['bus default: Own: undecided undecided']);
    assert.deepEqual(brief(await project(files, 'cdk.out')), ['bus default: Own,R: refuted proved']);
    assert.equal((await cli(['check', 'cdk.out/manifest.json', 'cdk.out/Shop.template.json'], { files })).code, 0);
  });

  const rule = (source) =>
    JSON.stringify({
      Resources: { R: { Type: 'AWS::Events::Rule', Properties: { EventPattern: { source: [source] } } } },
    });

  test("the CDK's manifest keeps accounts apart, and leaves stale templates out", async () => {
    const stack = (name, account) => ({
      type: 'aws:cloudformation:stack',
      environment: `aws://${account}/eu-west-1`,
      properties: { templateFile: `${name}.template.json` },
    });
    const result = await project({
      'manifest.json': JSON.stringify({
        version: '36.0.0',
        artifacts: { Dev: stack('Dev', 1), Prod: stack('Prod', 2) },
      }),
      ...Object.fromEntries(['Dev', 'Old', 'Prod'].map((name) => [`${name}.template.json`, rule(name)])),
    });
    assert.deepEqual(brief(result), Array(2).fill('bus default: R: refuted proved'));
    assert.match(messagesOf(result.notes), /manifest.json has no stack for it/);
  });

  test('files with the same rule may be environments, and values that are not used are named', async () => {
    const result = await project({
      'dev.json': rule('a'),
      'prod.json': rule('b'),
      'samconfig.toml': 'parameter_overrides = "A=1"',
    });
    assert.match(brief(result)[0], /undecided undecided$/);
    assert.equal(result.notes[0].file, 'samconfig.toml');
  });

  test('a template that is broken is an error, and a folder with no filters too', async () => {
    const broken = await project({ 'a.yaml': MAP, 't.yaml': `${TEMPLATE}  : [` });
    assert.deepEqual([broken.code, broken.errors[0].file], [2, 't.yaml']);
    assert.match(
      messagesOf((await project({ 'package.json': '{}' })).errors),
      /no file in it has a consumer with a filter/,
    );
  });
});

describe('the configuration', { concurrency: 2 }, () => {
  const FILES = { 'app/t.yaml': TEMPLATE, 'app/routes.yaml': MAP, 'app/s.json': SERVICES };
  const run = async (config, ...args) => {
    const { code, stdout } = await cli(['check', 'app', '--json', ...args], {
      files: { ...FILES, 'app/message-selector.yaml': config },
    });
    return { code, ...JSON.parse(stdout) };
  };

  test('gives each destination its own settings, and flags win', async () => {
    const config = 'schema: s.json\ndestinations:\n  T: {require: [coverage]}';
    const result = await run(config);
    assert.deepEqual(
      result.destinations.map(({ required, ok }) => [required.length, ok]),
      [
        [1, false],
        [2, true],
      ],
    );
    assert.equal((await run(config, '--require', 'none')).code, 0);
  });

  for (const [config, cause] of [
    ['version: 2\nnovel: true', /only 1 can be read/],
    ['requires: both', /has no `requires`/],
    ['require:', /`require` has no value/],
    ['require: all', /takes coverage/],
    ['destinations:\n  Tt: {require: both}', /no destination `Tt`/],
    ['destinations:\n  T: {schema: gone.json}', /no such file/],
    ['destinations:\n  T: {within: "a ="}', /within: invalid selector/],
  ]) {
    test(`refuses ${JSON.stringify(config)}`, async () => {
      const { code, errors } = await run(config);
      assert.equal(code, 2);
      assert.match(messagesOf(errors), cause);
    });
  }

  test('version 1 of it, and of the tests, keeps its meaning', async () => {
    const { code, stdout } = await cli(['check', '--json'], { cwd: join(root, 'pkg-tests', 'fixtures', 'project-v1') });
    const result = JSON.parse(stdout);
    assert.deepEqual(brief(result), [
      'topic Parcels: Van,Lorry: proved proved',
      'bus default: Late: proved proved',
      'exchange amq.topic: eu: proved proved',
    ]);
    assert.deepEqual([code, result.tests.map(({ ok }) => ok)], [0, [true, true, true, true]]);
  });
});

describe('test', { concurrency: 2 }, () => {
  const run = (tests, files, ...args) =>
    cli(['test', 'tests.yaml', ...args], { files: { ...files, 'tests.yaml': `tests:\n${tests}` } });

  test('a miss is explained at the line of its filter, and so is a delivery too many', async () => {
    const { code, stdout } = await run(
      `- {name: fine, headers: {service: economy}, consumers: [Van]}
- {name: lost, headers: {Service: express}, consumers: [Lorry]}
- {name: twice, headers: {service: {Type: String, Value: express}}, consumers: [Van]}`,
      { 't.yaml': TEMPLATE },
    );
    assert.equal(code, 1);
    assert.match(
      stdout,
      /ok +fine\nFAILED +lost \(tests.yaml:3\), on topic T\n {2}t.yaml:3: missed: Lorry does not get it\n.*the message has Service/s,
    );
    assert.match(stdout, /t.yaml:3: unexpected: Lorry gets it too.*2 of 3 tests failed/s);
  });

  test('it must hold in every case, unless its parameters choose one', async () => {
    const files = {
      't.yaml': `Conditions: {Prod: !Equals [!Ref Stage, prod]}\n${TEMPLATE.replace('Lorry: {', 'Lorry: {Condition: Prod, ')}`,
    };
    const tests = '- {headers: {service: express}, consumers: [Van, Lorry]}';
    assert.match((await run(tests, files)).stdout, /Lorry does not exist, when !Ref Stage is not "prod"/);
    assert.equal((await run(`${tests}\nparams: {Stage: prod}`, files)).code, 0);
  });

  test('what was not read keeps it from passing', async () => {
    const { code, stdout } = await run('- {headers: {service: economy}, consumers: [Van]}', {
      't.yaml': `${TEMPLATE}Transform: Mine`,
    });
    assert.equal(code, 1);
    assert.match(stdout, /undecided: Mine could not be expanded/);
  });

  test('on SQS the body is parsed, and a rival filter may delete the message', async () => {
    const mapping = (id) =>
      `  ${id}: {Type: "AWS::Lambda::EventSourceMapping", Properties: {EventSourceArn: !GetAtt Q.Arn, FilterCriteria: {Filters: [{Pattern: '{"body": {"to": ["${id}"]}}'}]}}}\n`;
    const tests = `- {event: {body: '{"to": "A"}'}, consumers: [A]}`;
    const queue = `Resources:\n  Q: {Type: "AWS::SQS::Queue"}\n${mapping('A')}`;
    assert.equal((await run(tests, { 't.yaml': queue })).code, 0);
    assert.match(
      (await run(tests, { 't.yaml': queue + mapping('B') })).stdout,
      /B polls the same queue, and deletes it/,
    );
  });

  for (const [tests, cause] of [
    ['  []', /no tests in it/],
    ['- {destination: T, headers: {}}', /has no `consumers`/],
    ['- {destination: T, header: {}, consumers: []}', /has no `header`/],
    ['- {headers: {}, consumers: []}', /no `destination`, and there are several/],
    ['- {destination: U, consumers: []}', /no destination `U`/],
    ['- {destination: m.yaml, event: {a: 1}, consumers: []}', /read headers only/],
  ]) {
    test(`refuses ${JSON.stringify(tests)}`, async () => {
      const { code, stderr } = await run(tests, { 't.yaml': TEMPLATE, 'm.yaml': MAP });
      assert.equal(code, 2);
      assert.match(stderr, cause);
    });
  }
});

describe('annotations', { concurrency: 2 }, () => {
  const files = { 'a, b/m: 1.json': JSON.stringify({ 'x\n::error::y': "a LIKE '1%'", '[z](u)': "a = '10'" }) };

  test('for GitHub, each is one line from which no text can break out', async () => {
    const cwd = folderWith(files);
    const { code, stdout } = await cli(['check', '.', '--format', 'github'], {
      cwd: join(cwd, 'a, b'),
      env: { GITHUB_WORKSPACE: cwd },
    });
    const lines = stdout.trimEnd().split('\n');
    assert.deepEqual([code, lines.pop()], [1, '1 of 1 destination failed.']);
    assert.ok(lines.length >= 2);
    for (const line of lines) assert.match(line, /^::error file=a%2C b\/m%3A 1.json,line=1,title=[^,:]+::/);
    assert.match(stdout, /LIKE '1%25'/);
  });

  test('as SARIF, with a rule for each result, and for bad input too', async () => {
    const sarif = async (path) =>
      JSON.parse((await cli(['check', path, '--format', 'sarif'], { files })).stdout).runs[0];
    const { results, tool } = await sarif('.');
    assert.deepEqual(
      tool.driver.rules.map(({ id }) => id),
      ['gap', 'overlap'],
    );
    const { level, locations, message } = results.at(-1);
    assert.deepEqual(
      [level, locations[0].physicalLocation],
      ['error', { artifactLocation: { uri: 'a%2C%20b/m%3A%201.json' }, region: { startLine: 1 } }],
    );
    assert.doesNotMatch(message.text, /[^\\]\]\(/);
    const failed = await sarif('gone.xml');
    assert.deepEqual([failed.invocations[0].executionSuccessful, failed.results[0].ruleId], [false, 'bad-input']);
  });
});

test('the tests that the docs show pass', async () => {
  const main = `variable "stage" {}
    resource "aws_sns_topic" "parcels" { name = "parcels" }
    resource "aws_sns_topic_subscription" "post" {
      topic_arn = aws_sns_topic.parcels.arn
      filter_policy = jsonencode({ service = ["economy"] })
    }
    resource "aws_cloudwatch_event_rule" "orders" {
      event_pattern = jsonencode({ detail = { test = [false], stage = [var.stage] } })
    }`;
  const files = { 'main.tf': main, 'routing.test.yaml': sampleIn('docs/projects.md', 'tests:') };
  const { code, stdout } = await cli(['test', 'routing.test.yaml'], { files });
  assert.deepEqual([code, stdout.split('\n').at(-2)], [0, '2 tests passed.']);
});

test('the example project fails on its planted gap, and passes once that is mended as its README says', async () => {
  const example = join(root, 'examples', 'ci-check');
  const read = (name) => readFileSync(join(example, name), 'utf8');
  const [, ...args] = /npx --no-install (message-selector .*)/
    .exec(read('.github/workflows/filters.yml'))[1]
    .split(' ');
  const planted = await cli(args, { cwd: example });
  assert.equal(planted.code, 1);
  assert.match(planted.stdout, /^::error file=infra\/parcels.tf,.*"grams":2000/m);

  const [, before, after] = /^-(.*)\n\+(.*)$/m.exec(read('README.md').split('```diff')[1]);
  const names = ['message-selector.yaml', 'routing.test.yaml', 'parcel.schema.json', 'infra/parcels.tf'];
  const mended = Object.fromEntries(names.map((name) => [name, read(name).replace(before, after)]));
  const { code, stdout } = await cli(args, { files: mended });
  assert.deepEqual([code, /^::(error|warning)/m.test(stdout)], [0, false]);
});

test('filter and explain take SNS attributes with their types, and give no advice that needs code', async () => {
  const typed = '{"n": {"Type": "Number", "Value": "5"}}';
  const input = `${typed}\n{"Type": "Notification", "MessageAttributes": ${typed}}\n{"n": 5, "m": {"Type": 1}}\n{"n": "5"}\n`;
  assert.equal((await cli(['filter', '--sns', '{"n": [5]}', '--count'], { input })).stdout, '3\n');
  assert.match((await cli(['explain', '--sns', '{"n": [5]}', typed])).stdout, /The message matches/);
  assert.match((await cli(['explain', 'n = 5', '{"n": "5"}'])).stdout, /send it as a number\n/);
});

test('YAML and XML are read to the letter, whatever is in the environment', async () => {
  const files = {
    't.yaml': template({ A: 'FilterPolicy: {n: [!!float 1]}', B: 'FilterPolicy: {n: [1]}' }),
    'e.xml': `<!DOCTYPE a [<!ENTITY e "&#38;#60;">]>${descriptor({ A: { messageSelector: 'n &e; 1' } })}`,
  };
  const { stdout } = await cli(['check', '.', '--json'], { files, env: { LOG_STREAM: '1', LOG_TOKENS: '1' } });
  assert.deepEqual(brief(JSON.parse(stdout)), ['queue null: A: refuted proved', 'topic T: A,B: refuted refuted']);
});
