// Terraform: expressions, variables, modules and plans.
import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { brief, cli, folderWith, found, messagesOf, parcels, project, root, SERVICES } from './support.js';

const subscription = (name, policy, more = '') => `
resource "aws_sns_topic_subscription" "${name}" {
  ${more.includes('topic_arn') ? '' : 'topic_arn = aws_sns_topic.t.arn'}
  filter_policy = ${policy}
  ${more}
}
`;
const services = (list) => `jsonencode({ service = ${list} })`;
const OWNER = `resource "aws_sns_topic" "t" { name = "parcels" }${subscription('a', services('["economy", "express"]'))}`;
const REST = subscription('b', services('["freight"]'));
const short = (result) => brief(result).map((line) => line.replace(/aws_\w+\./g, ''));

/** What Terraform gives for each, under these declarations. */
const DECLARATIONS = `
variable "codes" {
  type    = list(string)
  default = [1, true]
}
variable "shape" {
  type    = object({ a = optional(number, 4), b = optional(set(string), ["z", "y", "z"]), c = string })
  default = { c = 5 }
}
locals {
  m = { b = 2, a = 1 }
  l = [{ n = "x" }, { n = "y" }]
}`;
const EXPRESSIONS = [
  ['var.codes', ['1', 'true']],
  ['concat([var.shape.a, var.shape.c], tolist(var.shape.b))', [4, '5', 'y', 'z']],
  ['[false ? "a" : true ? "b" : "c", true ? "a" : false ? "b" : "c"]', ['b', 'a']],
  ['[1 + 2 * 3, -local.m.a, 7 % 4, 0.1 + 0.2, 10 - 2 - 3]', [7, -1, 3, 0.3, 5]],
  ['[!(1 < 2) || 2 >= 2 && "1" != 1]', [true]],
  [`[for k, v in local.m : "\${k} = \${v}" if v > 0]`, ['a = 1', 'b = 2']],
  ['concat(local.l[*].n, local.l.*.n, [local.l.0.n])', ['x', 'y', 'x', 'y', 'x']],
  ['{ for v in ["ab", "cd", "ab"] : v => upper(v)... }["ab"]', ['AB', 'AB']],
  [`[" a\\t\\u00e9 $\${x} %%{y} \${~ "b" ~} c "]`, [` a\té \${x} %{y}bc `]],
  [`["%{ for v in local.l }\${v.n}, %{ endfor }%{ if false }no%{ else } yes%{ endif }"]`, ['x, y,  yes']],
  [`[<<-EOT\n    a \${local.m.a}\n      b\\n\n    EOT\n]`, ['a 1\n  b\\n\n']],
  ['[try(local.m.z, local.l[5], "none"), can(local.m.a), lookup(local.m, "z", 0)]', ['none', true, 0]],
  ['(true ? { a = ["x"], b = [1] } : {}).b', ['1']],
  ['concat(true ? [">=", 100] : [], true ? [1] : [2])', ['>=', '100', 1]],
  ['tomap({ a = { n = [1] }, b = { n = ["x"] } }).a.n', ['1']],
  [
    '[try(jsondecode(""), "a"), try(jsondecode("{a: 1}"), "b"), try(slice([1], 0, 2)[0], "c"), 1e3]',
    ['a', 'b', 'c', 1000],
  ],
  ['[[{ a = [1] }, { a = [2] }].*.a[1][0]]', [2]],
  ['concat(var.codes, tolist([2]), tolist([lookup(tomap({ a = "x" }), "b", 3)]))', ['1', 'true', '2', '3']],
  ['toset([2, "10", 2])', ['10', '2']],
  ['[true ? 1 : "a", format("%s-%d%%", "a", 2), join("+", keys(merge(local.m, { c = 3 })))]', ['1', 'a-2%', 'a+b+c']],
  ['flatten([compact(["", "a"]), [split(",", "b,c")], range(2), slice([1, 2, 3], 1, 2)])', ['a', 'b', 'c', 0, 1, 2]],
  [
    '[max([1, 5]...), element(["a", "b"], 3), coalesce("", "x"), length("héé"), replace("a.b", ".", "$")]',
    [5, 'b', 'x', 3, 'a$b'],
  ],
  ['concat(jsondecode("[1, \\"a\\"]"), yamldecode("- b\\n- 2"))', [1, 'a', 'b', 2]],
];

test('expressions come to what Terraform makes of them', async () => {
  // Each gets a key that can hold nothing, so that the report quotes its policy.
  const all = EXPRESSIONS.map(([text], n) => subscription(`s${n}`, `jsonencode({ k = ${text} })`));
  const files = {
    'main.tf': `resource "aws_sns_topic" "t" {}\n${DECLARATIONS}${all.join('')}`,
    's.json': '{"additionalProperties": false}',
  };
  const { stdout, stderr } = await cli(['check', '.', '--schema', 's.json'], { files });
  const policies = Array.from(stdout.matchAll(/ selects (\{.*)/g), ([, text]) => JSON.parse(text).k);
  assert.equal(stderr, '');
  assert.deepEqual(
    policies,
    EXPRESSIONS.map(([, value]) => value),
  );
});

describe('Terraform', { concurrency: 2 }, () => {
  test('policies in heredocs, files and templates', async () => {
    const result = await parcels({
      'infra/main.tf': `resource "aws_sns_topic" "t" {}
${subscription('a', `<<EOT\n{"service": ["\${lower("ECONOMY")}"]}\nEOT`)}
${subscription('b', `file("\${path.module}/b.json")`)}
${subscription('c', 'templatefile("c.tftpl", { names = ["freight"] })')}`,
      'infra/b.json': '{"service": ["express"]}',
      'infra/c.tftpl': `{"service": \${jsonencode(names)}}\n`,
    });
    assert.deepEqual(short(result), ['topic t: a,b,c: proved proved']);
  });

  test('--param wins over a named variable file, that over an automatic one, and that over the default', async () => {
    const files = {
      'main.tf': `${OWNER}variable "rest" {\n type = list(string)\n default = ["express"]\n}${subscription('b', services('var.rest'))}`,
      'prod.tfvars': 'rest = ["express", "freight"]',
    };
    const automatic = { ...files, 'x.auto.tfvars.json': '{"rest": ["freight"]}' };
    const plain = await parcels(files);
    assert.deepEqual(short(plain), ['topic t: a,b: refuted refuted']);
    assert.equal(plain.notes[0].file, 'prod.tfvars');
    assert.deepEqual(short(await parcels(automatic)), ['topic t: a,b: proved proved']);
    assert.deepEqual(short(await parcels(automatic, 'prod.tfvars')), ['topic t: a,b: proved refuted']);
    assert.deepEqual(short(await parcels(automatic, 'prod.tfvars', '--param', 'rest=["freight"]')), [
      'topic t: a,b: proved proved',
    ]);
  });

  test('a variable with no value is a placeholder, or a condition that is checked both ways', async () => {
    const open = await parcels({ 'main.tf': OWNER + subscription('b', services('[var.rest]')) });
    assert.equal(found(open.destinations[0], 'placeholder')[0].help, 'add --param rest=VALUE');
    const optional = await parcels({
      'main.tf': OWNER + subscription('b', services('["freight"]'), 'count = var.env == "prod" ? 1 : 0'),
    });
    assert.deepEqual(found(optional.destinations[0], 'gap')[0].when, ['var.env is not "prod"']);
  });

  test('a list is not taken to equal [], and `enabled` is obeyed', async () => {
    const compared = `variable "l" {\n type = list(string)\n default = []\n}${subscription('c', services('["express"]'), 'count = var.l == [] ? 0 : 1')}`;
    assert.match(short(await parcels({ 'main.tf': OWNER + REST + compared }))[0], /proved refuted$/);
    const off = subscription('b', services('["freight"]'), 'lifecycle { enabled = false }');
    assert.deepEqual(short(await parcels({ 'main.tf': OWNER + off })), ['topic t: a: refuted proved']);
  });

  test('a topic that is declared elsewhere still has its gap when its only consumer is left out', async () => {
    const more = 'count = var.on ? 1 : 0\n topic_arn = "arn:aws:sns:eu-west-1:111122223333:parcels"';
    const result = await parcels({ 'main.tf': subscription('a', services('["economy", "express", "freight"]'), more) });
    assert.equal(result.destinations[0].coverage.verdict, 'refuted');
  });

  test('modules are read once for each instance, and give their outputs', async () => {
    const result = await parcels({
      'main.tf': `module "hub" { source = "./modules/hub" }
module "route" {
  source   = "./modules/route"
  for_each = { van = ["economy", "express"], lorry = ["express", "freight"] }
  topic    = module.hub.topic
  services = each.value
}`,
      'modules/hub/main.tf': 'resource "aws_sns_topic" "t" {}\noutput "topic" { value = aws_sns_topic.t }',
      'modules/route/main.tf': `variable "topic" {}\nvariable "services" {}${subscription('s', services('var.services'), 'topic_arn = var.topic.arn')}`,
    });
    assert.deepEqual(short(result), [
      'topic module.hub.t: module.route["lorry"].s,module.route["van"].s: proved refuted',
    ]);
  });

  test('a data source, an ARN that is put together, and an override file', async () => {
    const result = await parcels({
      'main.tf': `provider "aws" { region = "eu-west-1" }
data "aws_sns_topic" "same" { name = "parcels" }
data "aws_caller_identity" "me" {}
${OWNER}${subscription('b', services('["express"]'), 'topic_arn = data.aws_sns_topic.same.arn')}
${subscription('c', services('["freight"]'), `topic_arn = "arn:aws:sns:eu-west-1:\${data.aws_caller_identity.me.account_id}:parcels"`)}`,
      'override.tf': `resource "aws_sns_topic_subscription" "a" { filter_policy = ${services('["economy"]')} }`,
    });
    assert.deepEqual(short(result), ['topic t: a,b,c: proved proved']);
  });

  test('topics of one name in two regions are two', async () => {
    const result = await parcels({
      'main.tf': `provider "aws" { region = "eu-west-1" }\nprovider "aws" {\n alias = "us"\n region = "us-east-1"\n}
resource "aws_sns_topic" "us" {\n provider = aws.us\n name = "parcels"\n}
${OWNER}${subscription('b', services('["freight"]'), 'topic_arn = aws_sns_topic.us.arn')}`,
    });
    assert.deepEqual(short(result), ['topic t: a: refuted proved', 'topic us: b: refuted proved']);
  });

  const REMOTE = 'module "more" {\n source = "acme/fanout/aws"\n topics = [aws_sns_topic.t.arn]\n}';
  for (const [name, files] of Object.entries({
    'a module that is not here': { 'more.tf': REMOTE },
    'a module that is handed the whole resource': { 'more.tf': REMOTE.replace('.arn', '') },
    'a count that is not known': {
      'more.tf': subscription('c', 'null', 'for_each = toset(var.emails)').replace('null', services('["x"]')),
    },
    'a module that is handed a topic from elsewhere': {
      'more.tf': REMOTE.replace('aws_sns_topic.t.arn', 'data.aws_ssm_parameter.p.value'),
    },
    'the JSON syntax': { 'more.tf.json': '{"module": {}}' },
    'a function that is not worked out': { 'more.tf': subscription('c', 'base64decode("e30=")') },
    'a command': {
      'more.tf': 'resource "null_resource" "n" {\n provisioner "local-exec" { command = "aws sns subscribe" }\n}',
    },
  })) {
    test(`${name} leaves it undecided`, async () => {
      assert.match(short(await parcels({ 'main.tf': OWNER + REST, ...files }))[0], /undecided undecided$/);
    });
  }

  test('a module that `terraform init` has fetched is read', async () => {
    const result = await parcels({
      'main.tf': OWNER + REMOTE,
      '.terraform/modules/modules.json': '{"Modules": [{"Key": "more", "Dir": ".terraform/modules/more"}]}',
      '.terraform/modules/more/main.tf': `variable "topics" {}${subscription('s', services('["freight"]'), 'topic_arn = var.topics[0]')}`,
    });
    assert.deepEqual(short(result), ['topic t: a,module.more.s: proved proved']);
  });

  test('rules, and filter criteria in dynamic blocks', async () => {
    const result = await project({
      'main.tf': `resource "aws_cloudwatch_event_bus" "b" { name = "orders" }
resource "aws_cloudwatch_event_rule" "r" {
  for_each       = { on = "ENABLED", off = "DISABLED" }
  event_bus_name = aws_cloudwatch_event_bus.b.name
  state          = each.value
  event_pattern  = jsonencode({ source = ["shop"] })
}
resource "aws_sqs_queue" "q" {}
resource "aws_lambda_event_source_mapping" "m" {
  event_source_arn = aws_sqs_queue.q.arn
  filter_criteria {
    dynamic "filter" {
      for_each = ["a", "b"]
      content { pattern = jsonencode({ body = { (filter.value) = [1] } }) }
    }
  }
}`,
    });
    assert.deepEqual(short(result), ['bus b: r["on"]: refuted proved', 'queue q: m: refuted proved']);
    assert.deepEqual(result.destinations[1].paths, ['body.a', 'body.b']);
  });

  test('a plan gives what its files give, and is not counted beside them', async () => {
    const read = (name) => readFileSync(join(root, 'pkg-tests', 'samples', 'terraform', name), 'utf8');
    const files = Object.fromEntries(['main.tf', 'route/main.tf', 'plan.json'].map((name) => [name, read(name)]));
    const sorted = (result) =>
      short(result)
        .map((line) => line.replace(/: (.*): /, (_, names) => `: ${names.split(',').sort()}: `))
        .sort();
    const [fromFiles, fromPlan] = [await parcels(files), await parcels({ 'plan.json': files['plan.json'] })];
    assert.deepEqual(sorted(fromPlan), [
      'bus orders: large: refuted proved',
      'queue labels: print: refuted proved',
      'topic parcels: light["economy"],light["express"],module.heavy.this: proved refuted',
    ]);
    assert.deepEqual(sorted(fromFiles), sorted(fromPlan));
    assert.match(messagesOf(fromFiles.notes), /not this plan/);
  });

  test('expressions that double at each step are refused', async () => {
    const steps = Array.from({ length: 60 }, (_, n) => `l${n + 1} = [local.l${n}, local.l${n}]`);
    const { code, errors } = await project({
      'main.tf': `${OWNER}locals {\nl0 = 1\n${steps.join('\n')}\n}${subscription('b', services('local.l60'))}`,
    });
    assert.equal(code, 2);
    assert.match(messagesOf(errors), /too much/);
  });
});

describe('a file of the module that is not read', { concurrency: 2 }, () => {
  const whole = { 'main.tf': OWNER + REST };
  const extra = subscription('c', 'null');
  const verdictsIn = async (files) => short(await parcels({ ...whole, ...files }));
  const [PROVED, OPEN] = ['proved proved', 'undecided undecided'].map((both) => [`topic t: a,b: ${both}`]);

  test('leaves the verdicts open if it is not text', async () => {
    assert.deepEqual(await verdictsIn({ 'extra.tf': `${extra}\0` }), OPEN);
    assert.deepEqual(await verdictsIn({ '._main.tf': `${extra}\0` }), PROVED);
  });

  test('or a broken link', async () => {
    for (const [name, expected] of Object.entries({
      'extra.tf': OPEN,
      'terraform.tfvars': OPEN,
      '.#main.tf': PROVED,
    })) {
      const cwd = folderWith({ ...whole, 's.json': SERVICES });
      symlinkSync('gone', join(cwd, name));
      const { stdout } = await cli(['check', '.', '--json', '--schema', 's.json'], { cwd });
      assert.deepEqual(short(JSON.parse(stdout)), expected);
    }
  });
});

test('a file of the module that .gitignore hides is read as any other', async () => {
  const main = `locals { slow = "freight" }${OWNER}${subscription('b', 'jsonencode({ service = [local.slow] })')}`;
  const hidden = {
    'extra.tf': subscription('c', 'null'),
    'call.tf': 'module "m" {\n source = "x/y/aws"\n topic = aws_sns_topic.t.arn\n}',
    'override.tf': 'locals { slow = "express" }',
  };
  const verdictsIn = async (files) => short(await parcels({ 'main.tf': main, ...files }));
  const alone = await verdictsIn({});
  for (const [name, text] of Object.entries(hidden)) {
    const ignored = await verdictsIn({ '.gitignore': name, [name]: text });
    assert.deepEqual(ignored, await verdictsIn({ [name]: text }));
    assert.notDeepEqual(ignored, alone);
  }
  assert.deepEqual(await verdictsIn({ ...hidden, 'message-selector.yaml': "ignore: ['*.tf', '!main.tf']" }), alone);
});

test('two rules of one name on a bus leave the verdicts open', async () => {
  const rule = (label, settings) =>
    `resource "aws_cloudwatch_event_rule" "${label}" {\n ${settings}\n event_pattern = "{\\"a\\": [1]}"\n}\n`;
  const isDoubted = async (first, second) => {
    const files = { 'main.tf': `variable "v" {}\n${rule('a', first)}${rule('b', second)}` };
    return (await cli(['check', '.'], { files })).stdout.includes('so one replaces the other');
  };
  const onlyIf = (operator) => `name = "n"\n count = var.v ${operator} "x" ? 1 : 0`;
  assert.equal(await isDoubted('name = "n"', 'name = "n"'), true);
  assert.equal(await isDoubted('name = var.v', 'name = var.v'), true);
  assert.equal(await isDoubted('name = "n"', 'name = "m"'), false);
  assert.equal(await isDoubted('name_prefix = "n"', 'name_prefix = "n"'), false);
  assert.equal(await isDoubted('name = "n"', 'name = "n"\n event_bus_name = "other"'), false);
  assert.equal(await isDoubted(onlyIf('=='), onlyIf('!=')), false);
});

test('a rule that no target names gets a note', async () => {
  const rule = (name) => `resource "aws_cloudwatch_event_rule" "${name}" { event_pattern = "{\\"a\\": [1]}" }\n`;
  const idleBeside = async (reference) => {
    const target = `resource "aws_cloudwatch_event_target" "t" { rule = ${reference} }`;
    const { stdout } = await cli(['check', '.'], { files: { 'main.tf': rule('a') + rule('ab') + target } });
    return stdout.match(/\w+(?= counts as a consumer)/g);
  };
  assert.deepEqual(await idleBeside('aws_cloudwatch_event_rule.ab.name'), ['a']);
  assert.deepEqual(await idleBeside('"by-name"'), null);
});
