// What a user downloads, and the time from import to first match.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { agree, best, race } from './harness/race.js';
import { duration } from './harness/table.js';
import { CONTENDERS } from './matches/contenders.js';
import { SHAPES } from './matches/workload.js';

export async function measure({ contender }) {
  const shape = SHAPES.find(({ name }) => name === 'equality, range, IN');
  const start = performance.now();
  const compile = await CONTENDERS[contender].load();
  const matched = compile(shape)({ region: 'EU', orderCost: 1500, iface: 'MXPOInterface' });
  return { ns: (performance.now() - start) * 1e6, matched };
}

const kilobytes = (bytes) => `${Math.round(bytes / 1e3)} KB`;

/** As they are shipped, which is not minified. */
function gzipped(...files) {
  const sizeOf = (file) => gzipSync(readFileSync(new URL(`../dist/${file}`, import.meta.url))).length;
  return kilobytes(files.reduce((sum, file) => sum + sizeOf(file), 0));
}

function tarballSize() {
  const listing = execSync('npm pack --dry-run --ignore-scripts --json', {
    cwd: new URL('..', import.meta.url),
    encoding: 'utf8',
  });
  return kilobytes(JSON.parse(listing)[0].size);
}

export function report() {
  const results = race(import.meta.url, { ours: { contender: 'message-selector' }, cel: { contender: 'cel-js' } }, 9);
  agree('first match', results);
  const [ours, cel] = [best(results.ours), best(results.cel)];
  return [
    { work: 'a Worker: the main entry, gzipped', ours: gzipped('engine.wasm', 'workerd/core.js') },
    { work: 'a page, which has the WebAssembly as base64', ours: gzipped('core.js') },
    { work: 'check adds, in a Worker', ours: gzipped('check.wasm', 'workerd/witness.js', 'workerd/check.js') },
    { work: 'check adds, in a page', ours: gzipped('witness.js', 'check.js') },
    { work: 'durable adds', ours: gzipped('durable.js') },
    { work: "the engine's WebAssembly alone", ours: gzipped('engine.wasm') },
    { work: 'the tarball', ours: tarballSize() },
    {
      work: 'import to first match',
      ours: duration(ours),
      theirs: `${duration(cel)}, cel-js`,
      ratio: ours / cel,
    },
  ];
}
