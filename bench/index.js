// Runs the benchmarks and prints their table. `npm run bench -- set queue` runs only those.
import { cpus } from 'node:os';
import { printTable } from './harness/table.js';

/** Each module's `report()` gives lines of the table. */
const USUAL = {
  'one-selector': './matches/report.js',
  jit: './matches/jit.js',
  json: './events/json.js',
  'json-set': './events/json-set.js',
  nested: './events/nested.js',
  filter: './events/filter.js',
  set: './sets/mixed.js',
  grid: './sets/grid.js',
  upkeep: './sets/upkeep.js',
  million: './sets/million.js',
  'hard-sets': './sets/slow.js',
  topics: './sets/topics.js',
  queue: './queues/throughput.js',
  backlog: './queues/backlog.js',
  check: './check.js',
  size: './startup.js',
  churn: './churn.js',
};
const BENCHMARKS = {
  ...USUAL,
  chromium: './matches/chromium.js',
  'json-chromium': './events/chromium.js',
  'json-workerd': './events/workerd.js',
  'million-workerd': './sets/workerd.js',
  sqlite: './durable/sqlite.js',
  postgres: './durable/postgres.js',
  'durable-backlog': './durable/backlog.js',
  'object-rows': './durable/rows.js',
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(USUAL);
const unknown = chosen.filter((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown.length > 0) {
  console.error(`no such benchmark: ${unknown.join(', ')}\nhelp: choose among ${Object.keys(BENCHMARKS).join(', ')}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
const lines = [];
for (const name of chosen) {
  console.error(`measuring ${name}`);
  for (const { work, ours, theirs, ratio } of await (await import(BENCHMARKS[name])).report()) {
    lines.push([
      name,
      work,
      ours ?? '',
      theirs ?? '',
      ratio === undefined ? '' : `${ratio.toFixed(ratio < 100 ? 2 : 0)}×`,
    ]);
  }
}
printTable(['Benchmark', 'Work', 'Measured', 'Against', 'Ratio'], lines);
