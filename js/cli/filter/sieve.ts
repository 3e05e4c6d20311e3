// Sorts the lines of one file after another into those that pass and those that are bad.
import { MessageFilter, type Selector } from 'message-selector';
import type { Batch, LineJudge } from '../../channels/lines.js';
import { BAD_LINE, BLANK_LINE, LONG_LINE } from '../../generated/constants.js';
import type { Problem } from '../problem.js';
import { shorten } from '../shared/shorten.js';
import { TYPE_KEY } from '../sns-message.js';
import { asMessage, type Syntax } from '../syntax.js';
import { readLine } from './slow-line.js';

const LONGEST_LINE = 16 * 2 ** 20;
const ONE_A_LINE = "each line must be one whole JSON object; `jq -c .` makes such lines, or `jq -c '.[]'` from a list";
const MOST_NOTES = 10;

export interface Sifted {
  /** Runs of whole lines. */
  readonly passed: Uint8Array[];
  readonly complaints: Problem[];
}

export class Sieve {
  passed = 0;
  bad = 0;
  #scanned = 0;
  /** Whether some line was not strict JSON, so that the scanner does not know what it had. */
  #hasSlowLine = false;
  #file = '';
  #line = 0;
  readonly #judge: LineJudge;
  readonly #unseen: () => string[];

  constructor(
    private readonly selector: Selector,
    private readonly syntax: Syntax,
    private readonly wanted: boolean,
    private readonly keepsLines: boolean,
  ) {
    const { judge, unseen } = new MessageFilter(selector).judgeLines({ longest: LONGEST_LINE, endAtLoneCr: true });
    [this.#judge, this.#unseen] = [judge, unseen];
  }

  open(file: string): void {
    // What is left of a file that could not be read to its end is no whole line.
    this.#judge.forget();
    [this.#file, this.#line] = [file, 0];
  }

  push(chunk: Uint8Array): Sifted {
    return this.#sift(this.#judge.push(chunk));
  }

  end(): Sifted {
    return this.#sift(this.#judge.end());
  }

  /** About the names that no line had, which are likely misspelt. */
  notes(): Problem[] {
    const unseen = this.#scanned > 0 && !this.#hasSlowLine ? this.#unseen() : [];
    return unseen.slice(0, MOST_NOTES).map((name) => ({
      message: `no line had \`${shorten(name)}\``,
      help:
        this.syntax === 'jms' && name.includes('.') ? 'a dotted name is one key; for a path, add --where' : undefined,
    }));
  }

  #sift(batches: Iterable<Batch>): Sifted {
    const sifted: Sifted = { passed: [], complaints: [] };
    for (const { bytes, marks } of batches) {
      // Where the run of lines that pass began.
      let [start, run] = [0, 0];
      for (let at = 0; at < marks.length; at += 2) {
        const end = marks[at] as number;
        if (this.#passes(marks[at + 1] as number, bytes, start, end, sifted.complaints)) this.passed++;
        else {
          if (start > run && this.keepsLines) sifted.passed.push(bytes.subarray(run, start));
          run = end;
        }
        start = end;
      }
      if (start > run && this.keepsLines) sifted.passed.push(bytes.subarray(run, start));
    }
    return sifted;
  }

  #passes(verdict: number, bytes: Uint8Array, start: number, end: number, complaints: Problem[]): boolean {
    this.#line++;
    if (verdict === BLANK_LINE) return false;
    const mayBeTyped =
      this.syntax === 'sns' && Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).includes(TYPE_KEY);
    if (verdict !== BAD_LINE && verdict !== LONG_LINE && !mayBeTyped) {
      this.#scanned++;
      return (verdict === 1) === this.wanted;
    }
    const json =
      verdict !== LONG_LINE
        ? readLine(bytes.subarray(start, end))
        : `the line is longer than ${LONGEST_LINE / 2 ** 20} MiB`;
    if (typeof json === 'string') {
      // A file of the wrong kind fails on every line, and once is enough for the advice.
      const help = this.bad++ === 0 ? ONE_A_LINE : undefined;
      complaints.push({ message: json, place: { file: this.#file, line: this.#line }, help });
    }
    if (typeof json !== 'object') return false;
    this.#hasSlowLine = true;
    return this.selector.matches(...asMessage(this.syntax, json)) === this.wanted;
  }
}
