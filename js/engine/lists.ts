// Lists of numbers on their way into the runner, and out of it.
import { MOST_NUMBERS } from '../generated/constants.js';
import { reserved, wasm } from './instances.js';

/** Views of its memory, which go empty when that grows. */
let words = new Int32Array(0);
let numbers = new Float64Array(0);

function memoryWords(): Int32Array {
  if (words.length === 0) words = new Int32Array(wasm.memory.buffer);
  return words;
}

/** Hands over a filing, and perhaps a note after it, for the next call to take. */
export function putInbox(filing: Uint32Array, note?: Uint32Array): void {
  const start = reserved(wasm.reserve_inbox(filing.length + (note?.length ?? 0))) >>> 2;
  memoryWords().set(filing, start);
  if (note) memoryWords().set(note, start + filing.length);
}

/** The items under the `count` ids that the last call gave. */
export function readPicked<T>(count: number, items: readonly T[]): T[] {
  const picked = new Array<T>(count);
  if (count === 0) return picked;
  const [memory, start] = [memoryWords(), wasm.output_address() >>> 2];
  for (let at = 0; at < count; at++) picked[at] = items[memory[start + at] as number] as T;
  return picked;
}

/** A copy of the `count` words that the last call gave. */
export function readWords(count: number): Int32Array {
  const start = wasm.output_address() >>> 2;
  return memoryWords().slice(start, start + count);
}

/** The few numbers that the last call gave, good until the next. */
export function givenNumbers(): Float64Array {
  if (numbers.length === 0) numbers = new Float64Array(wasm.memory.buffer, wasm.numbers_address() >>> 0, MOST_NUMBERS);
  return numbers;
}
