// Refuses a file before its tree would fill the heap, as Node cannot recover from that.
import { getHeapStatistics } from 'node:v8';
import { BadInput } from '../problem.js';

/** The heap's limit includes its young space, in which nothing stays, and a collection needs room too. */
const YOUNG_SPACE = 48 * 2 ** 20;
const USABLE_SHARE = 0.75;
const NODES_BETWEEN_LOOKS = 2048;

export function ensureMemory(file: string, bytes = 0): void {
  const { heap_size_limit: limit, used_heap_size: used } = getHeapStatistics();
  if (used + bytes <= (limit - YOUNG_SPACE) * USABLE_SHARE) return;
  throw new BadInput(`it is too large to read in the ${Math.round(limit / 2 ** 20)} MiB that Node.js may use`, {
    place: { file },
    help: 'check fewer files at a time, or raise --max-old-space-size in NODE_OPTIONS',
  });
}

let nodes = 0;

/** For a loop that builds a tree, to call at each node. */
export function watchMemory(file: string): void {
  if (++nodes % NODES_BETWEEN_LOOKS === 0) ensureMemory(file);
}

export interface Cost {
  /** A global pattern that matches once or more for each node of the tree. */
  readonly marks: RegExp;
  readonly mostMarks: number;
  readonly bytesPerMark: number;
  readonly noun: string;
}

export function ensureRoom({ name, text }: { name: string; text: string }, cost: Cost): void {
  const marks = new RegExp(cost.marks);
  let count = 0;
  while (marks.test(text)) {
    if (++count <= cost.mostMarks) continue;
    const most = cost.mostMarks.toLocaleString('en');
    throw new BadInput(`it is too large: it has over ${most} ${cost.noun}`, { place: { file: name } });
  }
  ensureMemory(name, count * cost.bytesPerMark);
}
