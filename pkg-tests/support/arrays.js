// Patterns and events on so few names and values that arrays of objects often decide the match.
import { times } from './selectors.js';

const NAMES = ['a', 'b', 'c'];

const some = (random, least, most, make) => times(least + random.below(most - least + 1), make);
const keyOf = (random, dots) =>
  random.chance(dots) ? times(2, () => random.pick(NAMES)).join('.') : random.pick(NAMES);

/** `absence` and `dots` are the odds of `exists: false` in a list, and of a dotted key. */
export function arrayPattern(random, { absence = 0.2, dots = 0.1 } = {}, depth = 2) {
  const inner = () => arrayPattern(random, { absence, dots }, depth - 1);
  const list = () =>
    random.chance(absence)
      ? [...random.pick([[], [], [1]]), { exists: false }]
      : random.pick([[1], [2], [1, 2], [{ 'anything-but': 1 }], [{ exists: true }]]);
  const entry = () => (depth > 0 && random.chance(depth / 2.2) ? inner() : list());
  const pattern = Object.fromEntries(
    some(random, depth === 2 ? 1 : 2, depth === 2 ? 1 : 3, () => [keyOf(random, dots), entry()]),
  );
  const branch = () => arrayPattern(random, { absence, dots }, Math.min(depth, 1) - random.below(2));
  return depth >= 0 && random.chance(0.12) ? { ...pattern, $or: times(2, branch) } : pattern;
}

export function arrayEvent(random, dots = 0.1, depth = 2) {
  const value = (levels) => {
    if (levels > 0 && random.chance(depth > 0 ? 0.5 : 0.1))
      return some(random, 0, 3, () => value(levels - 1 - random.below(2)));
    return depth > 0 && random.chance(depth / 2.2) ? arrayEvent(random, dots, depth - 1) : random.pick([1, 1, 2, 3]);
  };
  return Object.fromEntries(some(random, 2, 5, () => [keyOf(random, dots), value(2)]));
}
