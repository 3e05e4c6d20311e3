// @ts-check
// Seeded damage to a text, and the loop of a fuzzer that is written in JavaScript.
import { seeded } from '../pkg-tests/support/random.js';

const PIECES = [
  ...'{}[]()<>"\'`\\,:;=$#&*!@%|-.\n\t 0',
  '${',
  '#{',
  '/*',
  'null',
  '1e999',
  '-1',
  '__proto__',
  '\ud800',
  '😀',
  '\0',
];

/**
 * @param {string} text
 * @param {ReturnType<typeof seeded>} random
 */
export function damaged(text, { below, pick }) {
  let result = text;
  for (let edits = 1 + below(3); edits > 0; edits--) {
    const [at, from] = [below(result.length + 1), below(result.length + 1)];
    const inserted = pick([
      () => '',
      () => pick(PIECES),
      () => result.slice(from, from + below(60)),
      () => pick(PIECES).repeat(below(300)),
    ])();
    result = result.slice(0, at) + inserted + result.slice(at + pick([0, 0, 1, 1, below(40)]));
  }
  return result;
}

/**
 * Tries one seed after another, for the arguments `SECONDS [FIRST_SEED]`.
 * @param {(random: ReturnType<typeof seeded>, seed: number) => unknown} attempt Throws on a fault, and gives whether the input was accepted.
 */
export async function fuzz(attempt) {
  const [seconds = 60, first = 1] = process.argv.slice(2).map(Number);
  const end = performance.now() + seconds * 1000;
  let [seed, accepted] = [first, 0];
  for (; performance.now() < end; seed++) {
    try {
      if (await attempt(seeded(seed), seed)) accepted++;
    } catch (cause) {
      throw new Error(`seed ${seed} fails`, { cause });
    }
  }
  console.log(`${seed - first} inputs: ${accepted} accepted, and the rest refused`);
}
