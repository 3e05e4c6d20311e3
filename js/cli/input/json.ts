// The JSON that the command line takes.
import { type Dialect, JsonError, JsonReader } from '../shared/json-reader.js';
import { DEEPEST, type Node } from '../shared/tree.js';
import { ensureRoom } from './memory.js';
import type { Source } from './source.js';

const COST = { marks: /[,:[{]/g, mostMarks: 2 ** 23, bytesPerMark: 300, noun: 'keys and values' };

/** What programs write: all that JSON.parse accepts, and NaN and Infinity. */
export const JSON_LINE: Dialect = { lenient: false, uniqueKeys: false, deepest: DEEPEST, exactDigits: 20 };

/** What people write, where a repeated key is seldom meant. */
export const JSON_FILE: Dialect = { ...JSON_LINE, lenient: true, uniqueKeys: true };

export function readJson(source: Source, dialect = JSON_FILE): Node {
  ensureRoom(source, COST);
  try {
    return new JsonReader(source.text, dialect).document();
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    // A file that is cut short is blamed on its last line that has text.
    const start = Math.min(error.offset, source.text.trimEnd().length);
    throw source.error({ start }, `invalid JSON: ${error.message}`);
  }
}
