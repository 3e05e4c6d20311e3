// @ts-check
// Work at a usual size and at ten times that. Linear work grows about tenfold, quadratic a hundredfold.
import { duration, megabytes } from '../harness/table.js';

/** Room for a logarithm and for colder caches. */
const MOST_GROWTH = 30;

/** @type {<T>(count: number, make: (at: number) => T) => T[]} */
export const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** @typedef {{ ns: number, bytes: number }} Cost */

/** @type {(work: string, usual: number, small: Cost, large: Cost) => import('./index.js').Finding} */
export function growthOf(work, usual, small, large) {
  const slower = large.ns / small.ns;
  const took = `${duration(small.ns)} to ${duration(large.ns)} (${slower.toFixed(1)}×)`;
  return {
    work: `${work}, from ${usual.toLocaleString('en-US')}`,
    found: `${took}, ${megabytes(small.bytes)} to ${megabytes(large.bytes)}`,
    // Below a megabyte the reading is mostly noise.
    passed: slower < MOST_GROWTH && large.bytes < MOST_GROWTH * Math.max(small.bytes, 1e6),
  };
}
