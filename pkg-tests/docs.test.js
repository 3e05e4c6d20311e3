// The README, the docs and the examples' pages: their samples run, and their links lead somewhere.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { after, before, test } from 'node:test';
import { brokenLinks, linksOf, pagesIn, runSamples, sessionOf } from './support/markdown.js';
import { install, pack, root } from './support/tarball.js';

const read = (path) => readFileSync(join(root, path), 'utf8');

const project = mkdtempSync(join(tmpdir(), 'message-selector-'));
const installed = join(project, 'node_modules', 'message-selector');
before(() => install(project, pack(project)));
after(() => rmSync(project, { recursive: true, force: true }));

for (const page of pagesIn(root)) {
  test(`the samples of ${page} give what they say`, () => {
    const { status, stderr } = runSamples(read(page));
    assert.equal(status, 0, stderr.replaceAll(/file:\S*\[eval1\]/g, page));
  });

  test(`the links of ${page} lead somewhere`, () => {
    assert.deepEqual([brokenLinks(root, page), brokenLinks(installed, page)], [[], []]);
  });

  const session = sessionOf(read(page));
  if (session.length === 0) continue;
  test(`the commands of ${page} print what it shows`, () => {
    const cwd = join(project, basename(page, '.md'));
    mkdirSync(cwd);
    if (basename(page) === 'cli.md') cpSync(join(root, 'pkg-tests', 'samples'), cwd, { recursive: true });
    const env = { ...process.env, GITHUB_WORKSPACE: cwd, npm_config_update_notifier: 'false' };
    for (const { file, text, command, output } of session) {
      if (file) writeFileSync(join(cwd, file), text);
      else assert.equal(spawnSync(`${command} 2>&1`, { cwd, env, shell: true, encoding: 'utf8' }).stdout, output);
    }
  });
}

test('no page has the package fetched from a registry, where it is not published', () => {
  const fetches =
    /(npx|bunx|dlx|npm (i|install|add|exec)|(yarn|pnpm|bun|cargo) add|cargo install)( -\w)* message-selector|npm:message-selector/;
  assert.deepEqual(
    pagesIn(root).filter((page) => fetches.test(read(page))),
    [],
  );
});

test('a sample that says something untrue fails, at its line', () => {
  const run = (line) => runSamples(`Text\n\n\`\`\`js\n${line}\n\`\`\`\n\n\`\`\`ts\nnot run\n\`\`\`\n`);
  assert.equal(run('({ a: [1] }); // => { a: [1] }\nnull.a; // throws TypeError').status, 0);
  for (const line of ["1 + 1; // => '2'", '1 + 1; // throws TypeError', 'null.a; // throws RangeError', '1 // => 2']) {
    const { status, stderr } = run(line);
    assert.equal(status, 1, line);
    assert.match(stderr, /\[eval1\]:4/);
  }
});

test('a link to a missing page or heading is found', () => {
  const links = linksOf('[a](jms.md#grammar) [b](jms.md#none) [c](none.md) [d](https://example.com) `[e](code)`');
  assert.deepEqual(brokenLinks(root, 'docs/api.md', links), ['jms.md#none', 'none.md']);
});
