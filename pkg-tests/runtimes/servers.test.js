// Node, Deno and Bun, running the package as it was installed and after bundling.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { EXPECTED } from './support/expected.js';
import { Project, toolFile, versionOf } from './support/project.js';

const project = Project.fromTemplate('node');
const reportOf = (...command) => JSON.parse(project.run(...command));
const bun = toolFile('bun', 'bin', 'bun.exe');

const RUNTIMES = [
  ...['node-20', 'node-22', 'node-24'].map((name) => [`Node ${versionOf(name)}`, toolFile(name, 'bin', 'node')]),
  [`Node ${process.versions.node}`, process.execPath],
  [`Bun ${versionOf('bun')}`, bun, '--no-install'],
  // For the project's own `require` calls: the package needs no permission.
  [`Deno ${versionOf('deno')}`, toolFile('deno', 'deno'), 'run', '--allow-read=.'],
];

const ONE_INSTANCE = {
  // None at import, the engine's workshop and runner, and one more for the analyser.
  counts: [0, 2, 3],
  received: 'order',
  relations: ['narrower', 'wider'],
  main: [
    ...['ChannelError', 'MessageFilter', 'Queue', 'Selector', 'SelectorError', 'SelectorSet', 'Topic'],
    ...['amqpHeaders', 'escapeLike', 'jsonEvent', 'kafkaHeaders', 'natsHeaders', 'selector', 'snsAttributes', 'where'],
  ],
  check: ['check', 'compare', 'inferEventSchema', 'inferSchema'],
};

for (const [name, ...command] of RUNTIMES) {
  test(`${name}: import`, () => assert.deepEqual(reportOf(...command, 'print.js'), EXPECTED));
  test(`${name}: require`, () => assert.deepEqual(reportOf(...command, 'print.cjs'), EXPECTED));
  test(`${name}: import and require share one instance`, () => {
    assert.deepEqual(reportOf(...command, 'shared-instance.js'), ONE_INSTANCE);
  });
}

test('Deno needs no permission', () => {
  assert.deepEqual(reportOf(toolFile('deno', 'deno'), 'run', '--no-prompt', 'print.js'), EXPECTED);
});

test('Node needs no eval', () => {
  assert.deepEqual(reportOf(process.execPath, '--disallow-code-generation-from-strings', 'print.js'), EXPECTED);
});

// Naming any conditions turns off esbuild's `module`, and so bundles the CommonJS files.
for (const [format, extension] of Object.entries({ esm: 'mjs', cjs: 'cjs' })) {
  for (const conditions of [undefined, ['production']]) {
    test(`esbuild for Node, as ${format}, with ${conditions ?? 'default'} conditions`, async (t) => {
      // Far from any node_modules, as when it is deployed.
      const outdir = mkdtempSync(join(tmpdir(), 'message-selector-'));
      t.after(() => rmSync(outdir, { recursive: true }));
      const entryPoints = ['print.js', 'shared-instance.js'].map((file) => project.path(file));
      const outExtension = { '.js': `.${extension}` };
      const options = { entryPoints, outdir, outExtension, format, conditions };
      assert.deepEqual((await build({ ...options, bundle: true, platform: 'node' })).warnings, []);
      assert.deepEqual(reportOf(process.execPath, join(outdir, `print.${extension}`)), EXPECTED);
      assert.deepEqual(reportOf(process.execPath, join(outdir, `shared-instance.${extension}`)), ONE_INSTANCE);
    });
  }
}
