// The package as a user gets it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** What a finished program printed, once it is known to have succeeded. */
export function outputOf({ status, stdout, stderr, error }) {
  assert.equal(status, 0, error ?? stdout + stderr);
  return stdout;
}

export function npm(folder, args) {
  // On Windows npm is a script, which only a shell can run.
  const options = { cwd: folder, encoding: 'utf8', shell: process.platform === 'win32' };
  return outputOf(spawnSync('npm', [...args, '--no-audit', '--no-fund', '--no-update-notifier'], options));
}

/** Packs what has been built into `folder`, and gives the tarball's path. */
export function pack(folder) {
  // From a copy: some versions of npm run `prepare` despite --ignore-scripts, which could rebuild dist/ under a test.
  const copy = mkdtempSync(join(folder, 'source-'));
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const filter = (path) => basename(path) !== 'node_modules';
  for (const name of ['README.md', ...manifest.files.filter((name) => !name.startsWith('!'))]) {
    cpSync(join(root, name), join(copy, name), { recursive: true, filter });
  }
  writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest));
  const [{ filename }] = JSON.parse(npm(folder, ['pack', copy, '--ignore-scripts', '--json']));
  rmSync(copy, { recursive: true });
  return join(folder, filename);
}

/** Makes `folder` a project whose one dependency is the package, from a tarball or a git URL. */
export function install(folder, source) {
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  npm(folder, ['install', source, '--prefer-offline']);
}
