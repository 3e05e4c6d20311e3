// @ts-check
// Long runs that look for faults and not for speed: `node bench/stress/index.js [NAME...]`. Exits with 1 if one fails.
import { fail, run } from '../../scripts/run.js';
import { inChild } from '../harness/race.js';
import { printTable } from '../harness/table.js';

/**
 * A line of the table. Each run is a module whose `measure()` gives these.
 * @typedef {{ work: string, found: string, passed: boolean }} Finding
 */

const RUNS = ['soak', 'lifetimes', 'growth', 'refusals', 'command'];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : RUNS;
if (chosen.some((name) => !RUNS.includes(name))) fail(`choose among ${RUNS.join(', ')}`);

run(process.execPath, ['scripts/build.js']);
for (const name of chosen) {
  /** @type {Finding[]} */
  const findings = inChild(new URL(`${name}.js`, import.meta.url));
  printTable(
    [name, 'Found', 'Passed'],
    findings.map(({ work, found, passed }) => [work, found, passed ? 'yes' : 'NO']),
  );
  if (findings.some(({ passed }) => !passed)) process.exitCode = 1;
}
