// @ts-check
// The command line on a project in each format, at a usual large size and at ten times that; and past its limits.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../../scripts/run.js';
import { duration } from '../harness/table.js';
import { growthOf, times } from './tenfold.js';

/** Starting Node and the parsers is included. */
const AT_ONCE_NS = 3e9;

/** @typedef {Record<string, string>} Files */

/** @type {(size: number, file: (at: number) => [string, string]) => Files} */
const filesOf = (size, file) => Object.fromEntries(times(size, file));

/** @type {(at: number) => string} */
const terraformTopic = (at) => `resource "aws_sns_topic" "t${at}" { name = "t${at}" }
resource "aws_sns_topic_subscription" "s${at}" {
  for_each = toset(["a"])
  topic_arn = aws_sns_topic.t${at}.arn
  filter_policy = jsonencode({ kind = [each.key] })
}
`;

/** @type {(at: number) => string} */
const stackTopic = (at) => `  T${at}: {Type: "AWS::SNS::Topic"}
  S${at}: {Type: "AWS::SNS::Subscription", Properties: {TopicArn: !Ref T${at}, FilterPolicy: {kind: [a]}}}
`;

/** @type {(at: number) => string} */
const listener = (at) => `import org.springframework.jms.annotation.JmsListener;
@Component class L${at} { @JmsListener(destination = "q${at >> 2}", selector = "kind = ${at}") void on() {} }`;

/** @type {(at: number) => object} */
const binding = (at) => ({
  source: 'x',
  vhost: '/',
  destination: `q${at}`,
  destination_type: 'queue',
  routing_key: `k${at}.*`,
});

/**
 * For each project: its usual size, and its files. Each has an exit code of 0.
 * @type {Record<string, [number, (size: number) => Files]>}
 */
const PROJECTS = {
  'Terraform topics': [200, (size) => filesOf(size, (at) => [`t${at}.tf`, terraformTopic(at)])],
  'CloudFormation topics': [200, (size) => ({ 'stack.yaml': `Resources:\n${times(size, stackTopic).join('')}` })],
  'Serverless functions': [
    200,
    (size) => {
      const handlers = times(size, (at) => `  f${at}: {events: [sns: {topicName: t${at}, filterPolicy: {a: [b]}}]}\n`);
      return { 'serverless.yml': `service: shop\nprovider: {name: aws}\nfunctions:\n${handlers.join('')}` };
    },
  ],
  'Java listeners': [500, (size) => filesOf(size, (at) => [`L${at}.java`, listener(at)])],
  'RabbitMQ bindings': [
    100,
    (size) => {
      const exchanges = [{ name: 'x', vhost: '/', type: 'topic' }];
      return { 'definitions.json': JSON.stringify({ exchanges, bindings: times(size, binding) }) };
    },
  ],
};

const doubling = times(60, (at) => `  a${at + 1} = "\${local.a${at}}\${local.a${at}}"\n`).join('');
/** @type {(setting: string) => string} */
const subscription = (setting) => `resource "aws_sns_topic_subscription" "s" {\n  topic_arn = "t"\n  ${setting}\n}\n`;
const entities = times(30, (at) => `<!ENTITY e${at + 1} "&e${at};&e${at};">`).join('');

/**
 * For each: what its error says, the file's name, and its text.
 * @type {Record<string, [RegExp, string, () => string]>}
 */
const TOO_MUCH = {
  'JSON of 100 MB': [/MiB/, 'a.json', () => `{"a": "${'a'.repeat(100e6)}"}`],
  'YAML of 40 MB': [/MiB/, 'a.yaml', () => 'a: b = 1\n'.repeat(4.5e6)],
  'Java of 10 MB': [/MiB/, 'A.java', () => listener(0).repeat(60_000)],
  'HCL of 10 MB': [/MiB/, 'a.tf', () => terraformTopic(0).repeat(50_000)],
  'JSON of 30 million items': [/too large/, 'a.json', () => `{"a": [${'1,'.repeat(30e6)}1]}`],
  'XML of 10 million tags': [/too large/, 'a.xml', () => `<ejb-jar>${'<a/>'.repeat(10e6)}</ejb-jar>`],
  'JSON 100,000 deep': [/nest/, 'a.json', () => '{"a":'.repeat(100_000)],
  'YAML 100,000 deep': [/nest/, 'a.yaml', () => `a: ${'['.repeat(100_000)}`],
  'a value of 2^60 characters': [
    /too (large|long|much)/,
    'a.tf',
    () => `locals {\n  a0 = "a"\n${doubling}}\n${subscription('filter_policy = local.a60')}`,
  ],
  'a count of a billion': [/over 10000 instances/, 'a.tf', () => subscription('count = 1000000000')],
  'entities of 2^30 characters': [
    /entit/,
    'a.xml',
    () => `<!DOCTYPE a [<!ENTITY e0 "a">${entities}]><ejb-jar>&e30;</ejb-jar>`,
  ],
};

const TELL_USAGE = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** @type {(files: Files, path: string) => { status: number | null, said: string, ns: number, bytes: number }} */
function check(files, path) {
  const cwd = mkdtempSync(join(tmpdir(), 'message-selector-stress-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const args = ['--import', TELL_USAGE, join(root, 'dist', 'cli.js'), 'check', path, '--require', 'exclusivity'];
  const stdio = Array(4).fill('pipe');
  const { status, stderr, output } = spawnSync(process.execPath, args, { cwd, stdio, maxBuffer: 2 ** 28 });
  rmSync(cwd, { recursive: true });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(output[3]));
  return { status, said: String(stderr), ns: (userCPUTime + systemCPUTime) * 1e3, bytes: maxRSS * 1024 };
}

/** @returns {import('./index.js').Finding[]} */
export function measure() {
  const grown = Object.entries(PROJECTS).map(([work, [usual, make]]) => {
    const [small, large] = [check(make(usual), '.'), check(make(10 * usual), '.')];
    const finding = growthOf(work, usual, small, large);
    return large.status === 0 ? finding : { work, found: `exit code ${large.status}`, passed: false };
  });
  const refused = Object.entries(TOO_MUCH).map(([work, [wanted, name, make]]) => {
    const { status, said, ns } = check({ [name]: make() }, name);
    const isRefused = status === 2 && wanted.test(said);
    const outcome = isRefused ? 'refused' : `exit code ${status}, ${said.slice(0, 120).split('\n')[0]},`;
    return { work, found: `${outcome} in ${duration(ns)}`, passed: isRefused && ns < AT_ONCE_NS };
  });
  return [...grown, ...refused];
}
