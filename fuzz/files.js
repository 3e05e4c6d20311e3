// @ts-check
// A project with one damaged file: the command gives a report, and does not crash or hang.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { root } from '../scripts/run.js';
import { damaged, fuzz } from './damage.js';

const folder = mkdtempSync(join(tmpdir(), 'message-selector-fuzz-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
for (const seeds of ['pkg-tests/samples', 'fuzz/projects']) cpSync(join(root, seeds), folder, { recursive: true });

const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .map((name) => join(folder, name))
  .filter((file) => statSync(file).isFile() && !/\.(md|jsonl|gz)$/.test(file))
  .sort();

await fuzz((random) => {
  const file = random.pick(files);
  const original = readFileSync(file);
  writeFileSync(file, damaged(original.toString(), random));
  // The samples at the top are no project together.
  const args = [join(root, 'dist', 'cli.js'), 'check', '--json', dirname(file) === folder ? file : dirname(file)];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    encoding: 'utf8',
    timeout: 60_000,
    maxBuffer: 2 ** 28,
  });
  writeFileSync(file, original);
  assert.ok(status !== null && status <= 2, `${file}: exit ${status}: ${stderr}`);
  assert.doesNotMatch(stderr, /\n\s+at .*:\d+:\d+|could not finish/, file);
  assert.equal(JSON.parse(stdout).ok, status === 0, file);
  return status !== 2;
});
