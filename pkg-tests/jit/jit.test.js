// `toFunction` against the VM. Every conformance case goes through both as well, by way of `assertTruth`.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { jsonEvent, Selector } from 'message-selector';
import { toFunction } from 'message-selector/jit';
import { outputOf } from '../channels/support/process.js';
import { hardShapes, oddValues } from '../channels/support/set-generators.js';
import { print, randomEvent, randomTree } from '../events/support/generate.js';
import { seeded } from '../support/random.js';

const isGenerated = (matches) => String(matches).includes('isRare');

const GENERATORS = {
  'odd values': (random) => oddValues(random, ['a', 'b', 'c']),
  'every syntax': hardShapes,
  'nested events': (random) => ({
    selector: () => Selector.where(print(randomTree(random, random.below(3)))),
    headers: () => randomEvent(random),
  }),
};

for (const [name, generator] of Object.entries(GENERATORS)) {
  test(`it agrees with the VM: ${name}`, () => {
    const random = seeded(1);
    const { selector, headers } = generator(random);
    let generated = 0;
    for (let round = 0; round < Number(process.env.ROUNDS ?? 1500); round++) {
      const made = selector();
      const plain = typeof made === 'string' ? Selector.compile(made) : made;
      const compiled = random.chance(0.3) ? Selector.not(plain) : plain;
      const matches = toFunction(compiled);
      generated += isGenerated(matches);
      for (let at = 0; at < 20; at++) {
        const message = random.chance(0.2) ? [headers(), random.pick([headers(), null, 3, '{}'])] : [headers()];
        if (matches(...message) !== compiled.matches(...message)) assert.fail(`${compiled} on ${inspect(message)}`);
      }
    }
    assert.ok(generated > 100, `only ${generated} were generated`);
  });
}

test('it takes every kind of message, and refuses what `matches` refuses', () => {
  const matches = toFunction("a = 'x' AND n > 1");
  const headers = { a: 'x', n: 2 };
  for (const message of [
    headers,
    { a: 'x', n: 2n },
    { a: 'x', n: new Date(5) },
    new Map(Object.entries(headers)),
    jsonEvent('{"a":"x","n":2}'),
  ]) {
    assert.equal(matches(message), true);
  }
  assert.deepEqual([headers, {}].filter(matches), [headers]);
  assert.throws(() => matches(undefined), TypeError);
  assert.throws(() => toFunction(5), TypeError);
});

test('names and values stay data, and nothing is inherited', () => {
  const hostile = '`);globalThis.breached=1;//\\\n\u2028*/';
  const selector = Selector.where(`"${hostile}" = '${hostile}' AND constructor IS NULL AND "__proto__".x IS NULL`);
  const matches = toFunction(selector);
  assert.ok(isGenerated(matches));
  assert.doesNotMatch(String(matches), /breached|constructor|__proto__/);
  assert.equal(matches({ [hostile]: hostile }), true);
  assert.equal(matches({ [hostile]: hostile, constructor: 1 }), false);
});

test("a header's getter throws to the caller, and an event's makes its path unknown", () => {
  const broken = Object.defineProperty({ b: 1 }, 'a', { enumerable: true, get: () => assert.fail('broken') });
  assert.throws(() => toFunction('a = 1')(broken), /broken/);
  const nested = Selector.where('x.a = 1 OR x.b = 1');
  assert.equal(toFunction(nested)({ x: broken }), nested.matches({ x: broken }));
});

test('a proxy is read as the VM reads it', () => {
  const proxy = new Proxy({}, { get: (_, name) => (name === 'a' ? 1 : undefined) });
  for (const selector of [Selector.compile('a = 1'), Selector.where('a = 1'), Selector.where('x.a = 1')]) {
    for (const message of [[proxy], [{}, proxy], [{ x: proxy }], [{}, { x: proxy }]]) {
      assert.equal(toFunction(selector)(...message), selector.matches(...message), String(selector));
    }
  }
});

test('a selector that is very long or very deep is left to the VM', () => {
  const long = Array.from({ length: 5000 }, (_, at) => `a = ${at}`).join(' OR ');
  const deep = Selector.compile(`${'NOT ('.repeat(480)}a = 4999${')'.repeat(480)}`, { limits: { maxDepth: 1000 } });
  for (const selector of [long, deep]) assert.equal(toFunction(selector)({ a: 4999 }), true);
});

test('where code may not be generated, the VM answers', async () => {
  const source = `
    const { toFunction } = await import('message-selector/jit');
    console.log(toFunction('a = 1')({ a: 1 }), toFunction('a = 1')({ a: 2 }));`;
  assert.equal(await outputOf(source, '', ['--disallow-code-generation-from-strings']), 'true false');
});

test('no other file of the package can make code', () => {
  const dist = new URL('../../dist/', import.meta.url);
  const scripts = readdirSync(dist, { recursive: true }).filter((name) => /\.c?js$/.test(name));
  const makers = scripts.filter((name) => /\b(eval|Function)\s*\(/.test(readFileSync(new URL(name, dist), 'utf8')));
  assert.deepEqual(new Set(makers.map((name) => name.replace(/.*[\\/]|\.c?js$/g, ''))), new Set(['jit']));
});
