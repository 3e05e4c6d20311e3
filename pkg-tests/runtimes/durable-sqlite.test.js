// The SQLite store on files, through each driver.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertNothingLost } from '../durable/suite/ledger.js';
import { readFixture } from '../support/cases.js';
import { runSamples } from '../support/markdown.js';
import { durableProject, play, reportCases, underKills } from './support/durable.js';
import { toolFile } from './support/project.js';

const project = durableProject('durable-sqlite');
const [node22, node24] = ['node-22', 'node-24'].map((name) => toolFile(name, 'bin', 'node'));
const DRIVERS = { 'better-sqlite3': node24, 'node:sqlite': node22, 'bun:sqlite': toolFile('bun', 'bin', 'bun.exe') };

function writeDatabase(file, sql) {
  const script = `const db = new (require('node:sqlite').DatabaseSync)(process.argv[1]); db.exec(fs.readFileSync(0, 'utf8'))`;
  execFileSync(node24, ['--no-warnings', '-e', script, file], { input: sql });
}

for (const name of ['durable.md', 'guides/durable-queue.md']) {
  test(`the samples of docs/${name} give what they say`, () => {
    const page = readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');
    const cwd = mkdtempSync(project.path('samples-'));
    const { status, stderr } = runSamples(page, { language: 'mjs', node: node24, cwd });
    assert.equal(status, 0, stderr);
    assert.ok(existsSync(join(cwd, 'orders.db')));
  });
}

test("Deno's node:sqlite: the suite", async (t) => {
  const deno = [toolFile('deno', 'deno'), 'run', '--allow-read=.', '--allow-write=.'];
  await reportCases(t, JSON.parse(project.run(...deno, 'roles.js', 'node:sqlite', 'deno.db', 'suite')));
});

for (const [driver, runtime] of Object.entries(DRIVERS)) {
  const at = (name) => [runtime, driver, project.path(`${driver} ${name}.db`)];

  test(`${driver}: the suite`, async (t) => reportCases(t, await play(project, at('suite'), 'suite')));

  test(`${driver}: its settings survive a power cut`, async () => {
    assert.deepEqual(await play(project, at('settings'), 'settings'), ['wal', 2, 5000]);
  });

  test(`${driver}: a full disk and a locked database reject with the cause, and lose nothing`, async () => {
    const { outcomes, kept } = await play(project, at('troubles'), 'troubles');
    assert.match(outcomes.join('\n'), /^store: .*full\ndone\nstore: .*locked\nstore: .*within a transaction\ndone$/);
    assert.deepEqual(kept, ['fits', 'later']);
  });

  test(`${driver}: workers that start together make the tables once`, async () => {
    const time = Date.now() + 2000;
    const ids = await Promise.all([1, 2, 3, 4].map(() => play(project, at('together'), 'together', time)));
    assert.deepEqual(ids.sort(), ['ID:1', 'ID:2', 'ID:3', 'ID:4']);
  });

  test(`${driver}: version 1 opens whole, and a later one is refused untouched`, async () => {
    const [stored, later] = [at('stored'), at('later')];
    writeDatabase(stored[2], readFixture('durable-sqlite-v1.sql'));
    assert.equal(await play(project, stored, 'fixture'), 'whole');
    writeDatabase(later[2], `${readFixture('durable-sqlite-v1.sql')} UPDATE message_selector_version SET version = 2`);
    const before = readFileSync(later[2]);
    assert.match(await play(project, later, 'open'), /^version/);
    assert.deepEqual(readFileSync(later[2]), before);
  });

  test(`${driver}: nothing is lost while senders and workers are killed`, async (t) => {
    t.diagnostic(JSON.stringify(assertNothingLost(await underKills(project, at('kills')))));
  });
}
