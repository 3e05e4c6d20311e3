// Builds, then runs every test: Rust natively, Rust in WebAssembly, and the package.
// pkg-tests/runtimes is slow, and is left to test-runtimes.js.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { root, run } from './run.js';

run(process.execPath, ['scripts/build.js']);

run(process.execPath, ['scripts/test-crate.js']);

const files = readdirSync(join(root, 'pkg-tests'), { recursive: true })
  .filter((file) => file.endsWith('.test.js') && !file.startsWith('runtimes'))
  .map((file) => join('pkg-tests', file));
// Node would leave one core idle, which is half of a small machine.
run(process.execPath, ['--test', `--test-concurrency=${availableParallelism()}`, ...files.sort()]);
