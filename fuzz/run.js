// @ts-check
// Runs fuzz targets one after another: `node fuzz/run.js [--minutes N] [TARGET...]`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { print, randomTree } from '../pkg-tests/events/support/generate.js';
import { randomJson } from '../pkg-tests/events/support/json-text.js';
import { arrayPattern } from '../pkg-tests/support/arrays.js';
import { conformanceCases, readFixture } from '../pkg-tests/support/cases.js';
import { randomFilter } from '../pkg-tests/support/policies.js';
import { seeded } from '../pkg-tests/support/random.js';
import { fail, root, run } from '../scripts/run.js';
import { rustTool } from '../scripts/tools.js';

/** What these read is parsed in JavaScript. */
const SCRIPTS = ['snapshot', 'durable', 'files', 'pasted'];

const TARGETS = [
  'jms',
  'where',
  'json',
  'sns',
  'eventbridge',
  'pubsub',
  'topic',
  'amqp',
  'evaluate',
  'check',
  'restore',
  'stored',
  'schema',
  'translate',
  ...SCRIPTS,
];

/** @param {(random: ReturnType<typeof seeded>) => string} make */
const generated = (make) => Array.from({ length: 300 }, (_, seed) => make(seeded(seed)));

const SCHEMAS = [
  {
    properties: { a: { type: 'integer', minimum: 0, exclusiveMaximum: 5 }, b: { enum: ['x', null] } },
    required: ['a'],
  },
  { properties: { a: { $ref: '#/$defs/a' } }, $defs: { a: { anyOf: [{ const: 1 }, { $ref: '#' }], nullable: true } } },
  {
    properties: {
      a: { properties: { b: { multipleOf: 2 } } },
      b: { type: 'array', items: { oneOf: [{}] }, maxItems: 1 },
    },
  },
  {
    allOf: [{ required: ['b'] }],
    additionalProperties: { type: 'string', format: 'uuid', minLength: 1, pattern: 'x' },
  },
  { $id: 'a', patternProperties: { '\\.': false }, properties: { a: { $anchor: 'a', not: {} }, b: { $ref: '#a' } } },
];

/**
 * The targets that read text start from the conformance cases, or from what the tests generate.
 * @type {Record<string, (() => string[]) | undefined>}
 */
const SEEDS = {
  jms: () => conformanceCases('jms').map(({ selector }) => selector),
  where: () => generated((random) => print(randomTree(random, 2))),
  json: () => generated(randomJson),
  sns: () => conformanceCases('sns').map(({ policy }) => JSON.stringify(policy)),
  eventbridge: () => [
    ...conformanceCases('eventbridge').map(({ pattern }) => JSON.stringify(pattern)),
    ...generated((random) => JSON.stringify(arrayPattern(random))),
  ],
  pubsub: () => generated((random) => randomFilter(random).text),
  topic: () => conformanceCases('topics').map(({ pattern }) => pattern),
  amqp: () => conformanceCases('amqp').map(({ binding }) => JSON.stringify(binding)),
  stored: () =>
    ['selectors-v1.json', 'selectors-v2.json', 'where-v1.json']
      .flatMap((name) => JSON.parse(readFixture(name)))
      .map(({ stored }) => JSON.stringify(stored ?? {})),
  schema: () => SCHEMAS.map((schema) => JSON.stringify(schema)),
  translate: () => [...(SEEDS.jms?.() ?? []), ...(SEEDS.where?.() ?? [])],
};

/** @param {string} target */
function seedCorpus(target) {
  const corpus = join(root, 'fuzz', 'corpus', target);
  mkdirSync(corpus, { recursive: true });
  for (const [at, text] of (SEEDS[target]?.() ?? []).entries()) writeFileSync(join(corpus, `case-${at}`), text);
}

const { values, positionals } = parseArgs({ options: { minutes: { type: 'string' } }, allowPositionals: true });
const seconds = Math.round(Number(values.minutes ?? 10) * 60);
if (!(seconds > 0)) fail('--minutes takes a number above 0');
if (positionals.some((target) => !TARGETS.includes(target))) fail(`the targets are ${TARGETS.join(', ')}`);

for (const target of positionals.length > 0 ? positionals : TARGETS) {
  if (SCRIPTS.includes(target)) {
    run(process.execPath, target === 'pasted' ? ['scripts/www.js', 'build'] : ['scripts/build.js']);
    run(process.execPath, [`fuzz/${target}.js`, String(seconds)]);
    continue;
  }
  seedCorpus(target);
  const flags = [
    `-max_total_time=${seconds}`,
    '-max_len=1024',
    '-len_control=0',
    '-timeout=20',
    '-print_final_stats=1',
  ];
  // A sanitizer needs a nightly compiler, and would find nothing in safe Rust. Overflow checks stay on.
  rustTool('cargo', ['fuzz', 'run', '--sanitizer', 'none', target, '--', ...flags], { runner: run });
}
