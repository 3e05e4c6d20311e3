import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { outputOf } from '../channels/support/process.js';
import { SCENARIOS } from './scenarios.js';

const script = fileURLToPath(new URL('scenarios.js', import.meta.url));
const capAt = (mebibytes) => `--wasm-max-mem-pages=${mebibytes * 16}`;

describe('with 10 MiB of WebAssembly memory', { concurrency: 2 }, () => {
  for (const name of Object.keys(SCENARIOS)) {
    test(name, async () => {
      const { stderr } = await promisify(execFile)(process.execPath, [capAt(10), script, name], { timeout: 120_000 });
      assert.equal(stderr, '');
    });
  }
});

test('the longest sum that the default limits allow compiles, matches and is explained within 128 MiB', async () => {
  const source = `
    const { Selector } = await import('message-selector');
    const sum = Selector.compile('(' + 'a+'.repeat(524_000) + 'a) BETWEEN 1 AND 2');
    console.log(sum.matches({ a: 1 }), sum.warnings.length, sum.explain({ a: 1 }).result);`;
  assert.equal(await outputOf(source, '', [capAt(128)]), 'false 0 false');
});

test('the memory for a large event is used again, and one that is too large is refused', async () => {
  const source = `
    const { jsonEvent, Selector } = await import('message-selector');
    const eventOf = (mebibytes) => jsonEvent(Buffer.from('{"pad": "' + 'x'.repeat(mebibytes * 2 ** 20) + '", "a": 1}'));
    const [selector, tooLarge, results] = [Selector.where('a = 1'), eventOf(40), new Set()];
    for (let round = 0; round < 40; round++) {
      results.add(selector.matches(eventOf(5 + (round % 4)))).add(selector.matches(eventOf(0)));
      try { results.add(!selector.matches(tooLarge)); } catch (error) { results.add(error.code); }
    }
    console.log(...results);`;
  assert.equal(await outputOf(source, '', [capAt(32)]), 'true memory');
});

test('hundreds of polled selectors that each take the whole backlog hold no more than a few do', async () => {
  const source = `
    const queue = new Queue();
    const send = (count) => { for (let n = 0; n < count; n++) queue.send(0, { headers: { due: 0 } }); };
    const poll = (from) => { for (let now = from; now < from + 600; now += 0.5) queue.tryReceive('due <= ' + Math.floor(now)).ack(); };
    const before = process.memoryUsage().external;
    for (const step of [() => send(3000), () => poll(0), () => send(20_000)]) step();
    console.log(process.memoryUsage().external - before < 60e6);`;
  assert.equal(await outputOf(source, ''), 'true');
});
