// Reads sample messages: JSON Lines, a JSON array, pretty-printed objects, or a mix. A bad one spoils no other.

import { JsonError, JsonReader } from '../../../js/cli/shared/json-reader';
import { exactValue } from '../../../js/cli/shared/tree';
import type { Problem } from '../model/compile';
import { formatCount } from '../model/words';
import { isRecord, PASTED_JSON, type Sample, toSample } from './sample';
import { endOfLine, endOfObject } from './skip';

export const MOST_MESSAGES = 100_000;
const MOST_PROBLEMS = 100;

const NO_OBJECT = 'a message must be a JSON object, such as `{"region": "EU"}`';

export interface Messages {
  samples: Sample[];
  problems: Problem[];
}

export function readMessages(text: string): Messages {
  return new MessageReader(text).read();
}

class MessageReader {
  readonly #json: JsonReader;
  readonly #samples: Sample[] = [];
  readonly #problems: Problem[] = [];
  /** The line that reading has reached. */
  #line = { number: 1, start: 0, end: 0 };
  #openList: { offset: number; line: number } | undefined;

  constructor(private readonly text: string) {
    this.#json = new JsonReader(text, PASTED_JSON);
    this.#line.end = endOfLine(this.text, 0);
  }

  read(): Messages {
    const json = this.#json;
    while (json.peek() !== undefined) {
      const start = json.offset;
      const line = this.#lineAt(start);
      const limit = this.#limitReached();
      if (limit) {
        this.#report(`reading stops here, after ${limit}`, start, line);
        return { samples: this.#samples, problems: this.#problems };
      }
      if (!this.#openList && json.take('[')) this.#openList = { offset: start, line };
      else if (this.#openList && json.take(']')) this.#openList = undefined;
      else if (!json.take(',')) this.#message(start, line);
    }
    if (this.#openList) this.#report('this list is never closed', this.#openList.offset, this.#openList.line);
    return { samples: this.#samples, problems: this.#problems };
  }

  #limitReached(): string | undefined {
    if (this.#samples.length === MOST_MESSAGES) return `${formatCount(MOST_MESSAGES)} messages`;
    return this.#problems.length === MOST_PROBLEMS ? `${MOST_PROBLEMS} bad lines` : undefined;
  }

  #message(start: number, line: number): void {
    const json = this.#json;
    try {
      const value = this.text[start] === '{' ? exactValue(json.value()) : undefined;
      if (!isRecord(value)) throw new JsonError(NO_OBJECT, start);
      if (!this.#openList && this.#junkFollows()) {
        this.#report(
          'there is stray text after this message, which is left out',
          json.offset,
          this.#lineAt(json.offset),
        );
        json.offset = this.#line.end;
      } else this.#samples.push(toSample(value, line));
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      const next = this.#after(start);
      // A list on one line must not stay open for the lines after it.
      if (this.#openList?.line === line && next >= this.#line.end && this.text[this.#line.end - 1] !== ',')
        this.#openList = undefined;
      // A message that is cut short runs on into the next, which is not to blame.
      const [message, offset] =
        error.offset >= next ? ['this message is never closed', start] : [error.message, error.offset];
      const lineAtFault = this.#lineAt(offset);
      const last = this.#lineAt(start + this.text.slice(start, next).trimEnd().length);
      const rest =
        /}\s*,?\s*{/.test(this.text.slice(start, next)) && next >= this.#line.end
          ? 'the rest of the line is left out'
          : undefined;
      this.#report(message, offset, lineAtFault, last > line ? `lines ${line} to ${last} are left out` : rest);
      json.offset = next;
    }
  }

  /** Whether the line goes on with something that is no message. Reading is left there. */
  #junkFollows(): boolean {
    const end = this.#json.offset;
    this.#json.take(',');
    const next = this.#json.peek();
    return (
      next !== undefined && next !== '{' && next !== '[' && !this.text.slice(end, this.#json.offset).includes('\n')
    );
  }

  /** Where to go on after something bad. */
  #after(start: number): number {
    if (this.text[start] === '{') {
      const end = endOfObject(this.text, start, this.#line.start);
      const goesOn = this.#openList || this.text[end - 1] === '\n' || /^[\s,]*{/.test(this.text.slice(end, end + 80));
      return goesOn ? end : endOfLine(this.text, end);
    }
    const item =
      this.#openList && /^("(?:[^"\\\n]|\\.)*"|[^,[\]{}"\n])+(?=[,\]])/.exec(this.text.slice(start, start + 1000));
    return item ? start + item[0].length : Math.max(this.#line.end, start + 1);
  }

  #report(message: string, offset: number, line: number, help?: string): void {
    const last = this.#problems.at(-1);
    if (message === NO_OBJECT && last?.line === line && last.message === message) return;
    const span = { start: offset, end: Math.min(endOfLine(this.text, offset), offset + 200) };
    this.#problems.push({ severity: 'error', code: 'json', message, span, line, help });
  }

  /** Offsets must be asked in ascending order. */
  #lineAt(offset: number): number {
    while (this.#line.end < offset) {
      const start = this.#line.end + 1;
      this.#line = { number: this.#line.number + 1, start, end: endOfLine(this.text, start) };
    }
    return this.#line.number;
  }
}
