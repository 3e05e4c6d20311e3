// Runs the built command line as a child process, on the samples or on files that a test writes.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const samples = join(root, 'pkg-tests', 'samples');
export const sample = (name) => readFileSync(join(samples, name), 'utf8');

const scratch = mkdtempSync(join(tmpdir(), 'message-selector-cli-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that holds `files`, a map of names to contents. */
export function folderWith(files) {
  const folder = mkdtempSync(join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function start(args, { files, cwd, env, program = join(root, 'dist', 'cli.js') } = {}) {
  const child = spawn(process.execPath, [program, ...args], {
    cwd: cwd ?? (files ? folderWith(files) : samples),
    env: { ...process.env, GITHUB_WORKSPACE: '', ...env },
  });
  // A command may end before it has read its input.
  child.stdin.on('error', () => {});
  return child;
}

/** Every run is also held to two rules: no stack trace, and no control character on standard error. */
export async function cli(args, options = {}) {
  const child = start(args, options);
  child.stdin.end(options.input);
  const [bytes, stderr, [code]] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, 'close')]);
  assert.doesNotMatch(stderr, /\n\s+at .*:\d+:\d+|could not finish|[^\P{Cc}\n]/u);
  return { code, bytes, stdout: bytes.toString(), stderr };
}

/** Runs `check --json` on `files`, or without them on the samples that `args` names. */
export async function report(args, files) {
  const names = Object.keys(files ?? {}).filter((name) => !args.includes(name));
  const { code, stdout } = await cli(['check', '--json', ...names, ...args], { files });
  return { code, ...JSON.parse(stdout) };
}

/** Runs `check . --json` in a folder of `files`. */
export async function project(files, ...args) {
  const { code, stdout } = await cli(['check', '.', '--json', ...args], { files });
  return { code, ...JSON.parse(stdout) };
}

/** A line for each destination: its name, its consumers, and its two verdicts. */
export function brief({ destinations, errors }) {
  assert.deepEqual(errors, []);
  const line = (one) => `${one.kind} ${one.name}: ${[...new Set(namesOf(one.consumers))]}: ${verdicts(one).join(' ')}`;
  return destinations.map(line);
}

/** Its `service` is always one of three. */
export const SERVICES = JSON.stringify({
  properties: { service: { enum: ['economy', 'express', 'freight'] } },
  required: ['service'],
});

/** Like `project`, under that schema. */
export const parcels = (files, ...args) => project({ ...files, 's.json': SERVICES }, '--schema', 's.json', ...args);

export const messagesOf = (problems) => problems.map(({ message }) => message).join('\n');

/** A destination's findings of one kind, with consumers as sorted names. */
export function found({ findings }, kind) {
  return findings
    .filter((finding) => finding.kind === kind)
    .map((finding) => ({ ...finding, consumers: finding.consumers.map(({ name }) => name).sort() }));
}

export const verdicts = ({ coverage, exclusivity }) => [coverage.verdict, exclusivity.verdict];
export const namesOf = (list) => list.map(({ name }) => name);

export const utf16 = (text) => Buffer.from(text, 'utf16le');

/** An EJB 3 descriptor with one bean a line from line 2, given each bean's activation properties. */
export function descriptor(beans) {
  const tag = (name, content) => `<${name}>${content}</${name}>`;
  const property = ([name, value]) =>
    tag(
      'activation-config-property',
      tag('activation-config-property-name', name) + tag('activation-config-property-value', value),
    );
  const bean = ([name, properties]) =>
    tag(
      'message-driven',
      tag('ejb-name', name) + tag('activation-config', Object.entries(properties).map(property).join('')),
    );
  return tag('ejb-jar', tag('enterprise-beans', `\n${Object.entries(beans).map(bean).join('\n')}\n`));
}

/** A template with one subscription to the topic T a line from line 2, given each one's other properties. */
export function template(subscriptions) {
  const line = ([name, rest]) =>
    `  ${name}: {Type: "AWS::SNS::Subscription", Properties: {TopicArn: !Ref T, ${rest}}}\n`;
  return `Resources:\n${Object.entries(subscriptions).map(line).join('')}`;
}
