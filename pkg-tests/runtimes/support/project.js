// Small projects with the tarball installed. They sit under this folder, and so find its tools.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildSync } from 'esbuild';
import { readFixture } from '../../support/cases.js';
import { sampleIn } from '../../support/markdown.js';
import { install, outputOf, root } from '../../support/tarball.js';

const runtimes = join(root, 'pkg-tests', 'runtimes');

export const tarball = process.env.MESSAGE_SELECTOR_TARBALL;
if (!tarball) throw new Error('run these tests with `npm run test:runtimes`');

/** A file in one of the tools' packages. */
export const toolFile = (...path) => join(runtimes, 'node_modules', ...path);

export const versionOf = (name) => JSON.parse(readFileSync(toolFile(name, 'package.json'), 'utf8')).version;

export const TSC = join(root, 'node_modules', 'typescript', 'bin', 'tsc');

export class Project {
  constructor(name) {
    this.folder = join(runtimes, 'installed', name);
    mkdirSync(this.folder);
  }

  /** A copy of projects/`template`, with the scenario beside it. */
  static fromTemplate(template, name = template, source = tarball) {
    const project = new Project(name);
    for (const part of ['shared', template]) project.#copy(join(runtimes, 'projects', part));
    const corpus = ['jms', 'sns', 'amqp', 'eventbridge', 'topics'].map((syntax) => [
      syntax,
      readFixture(`conformance/${syntax}.jsonl`),
    ]);
    writeFileSync(project.path('corpus.js'), `export default ${JSON.stringify(Object.fromEntries(corpus))};`);
    // The same scenario for `require`. The package itself is left as it was installed.
    const [entry, outfile] = [project.path('run.js'), project.path('run.cjs')];
    buildSync({ entryPoints: [entry], outfile, bundle: true, packages: 'external', format: 'cjs' });
    install(project.folder, source);
    if (template === 'browser') project.#addImportMap('plain.html');
    return project;
  }

  /** A copy of examples/`name`, with the tarball in place of its link to the checkout. */
  static fromExample(name) {
    const project = new Project(name);
    project.#copy(join(root, 'examples', name));
    install(project.folder, tarball);
    return project;
  }

  path(...parts) {
    return join(this.folder, ...parts);
  }

  /** What a program prints, which must succeed. */
  run(command, ...args) {
    return outputOf(this.#spawn(command, args));
  }

  /** As `run`, with the program's warnings too. */
  log(command, ...args) {
    const result = this.#spawn(command, args);
    return outputOf(result) + result.stderr;
  }

  node(...args) {
    return this.run(process.execPath, ...args);
  }

  #spawn(command, args) {
    return spawnSync(command, args, { cwd: this.folder, encoding: 'utf8', timeout: 300_000 });
  }

  #addImportMap(page) {
    const map = sampleIn('docs/runtimes.md', 'importmap');
    writeFileSync(this.path(page), readFileSync(this.path(page), 'utf8').replace(/<!--.*-->/, map));
  }

  #copy(source) {
    const isLocal = (path) => ['node_modules', '.wrangler', '.dev.vars', 'package-lock.json'].includes(basename(path));
    cpSync(source, this.folder, { recursive: true, filter: (path) => !isLocal(path) });
  }
}
