// What the tests of the four stores share: the suite as one script, and processes that are killed at random.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import { seeded } from '../../support/random.js';
import { root } from '../../support/tarball.js';
import { Project } from './project.js';

export const KILLS = Number(process.env.KILLS ?? 40);

/** A project with the tarball, in which `suite.js` is the suite, and imports nothing else. */
export function durableProject(name) {
  const project = Project.fromTemplate('durable', name);
  const suite = (file) => JSON.stringify(join(root, 'pkg-tests', 'durable', 'suite', file));
  buildSync({
    stdin: {
      contents: ['index.js', 'stored.js', 'ledger.js', 'world.js']
        .map((file) => `export * from ${suite(file)};`)
        .join(''),
      resolveDir: root,
    },
    outfile: project.path('suite.js'),
    bundle: true,
    format: 'esm',
    external: ['message-selector'],
    alias: { 'node:assert/strict': project.path('assert.js') },
    tsconfigRaw: {},
  });
  return project;
}

/** Makes a subtest of each case's outcome. */
export async function reportCases(t, outcomes) {
  assert.ok(Object.keys(outcomes).length > 30);
  for (const [name, error] of Object.entries(outcomes))
    await t.test(name, () => assert.ifError(error && new Error(error)));
}

/** `place` is a runtime, a driver, and a file or a URL. Gives what the role of `roles.js` prints. */
export async function play(project, [runtime, ...place], ...role) {
  const options = { cwd: project.folder, timeout: 400_000 };
  return JSON.parse((await promisify(execFile)(runtime, ['roles.js', ...place, ...role], options)).stdout);
}

/**
 * Runs two senders and three workers, killing one or calling `disturb` now and then, and lets one more worker finish.
 * Gives the ledger that they wrote, and the queue's counts.
 */
export async function underKills(project, place, disturb) {
  const [random, ledger] = [seeded(1), project.path(`ledger ${place[1]}`)];
  writeFileSync(ledger, '');
  const roles = [['send', 'a'], ['send', 'b'], ['work'], ['work'], ['work']];
  const faults = [];
  const begin = ([role, ...rest]) => {
    const child = spawn(place[0], ['roles.js', ...place.slice(1), role, ledger, ...rest], {
      cwd: project.folder,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let stderr = '';
    child.stderr.on('data', (chunk) => {
      stderr += chunk;
    });
    const ended = once(child, 'close').then(
      ([code]) => code === null || faults.push(`${role} ended by itself: ${stderr}`),
    );
    return () => child.kill('SIGKILL') && ended;
  };
  const kills = roles.map(begin);
  try {
    for (let count = 1; count <= KILLS; count++) {
      await setTimeout(random.below(500));
      if (disturb && count % 10 === 5) await disturb();
      const at = random.below(roles.length);
      await kills[at]();
      kills[at] = begin(roles[at]);
    }
  } finally {
    await Promise.all(kills.map((kill) => kill()));
  }
  assert.deepEqual(faults, []);
  const stats = await play(project, place, 'finish', ledger);
  return { lines: readFileSync(ledger, 'utf8').trim().split('\n'), stats };
}
