// A file's text, and the way from an offset in it to a line number.
import type { Span } from 'message-selector';
import { BadInput, type Place, type Problem } from '../problem.js';
import { decode } from '../shared/decode.js';
import { blamingFile, nameOf, readBytes, readFileBytes } from './bytes.js';
import { ensureMemory } from './memory.js';

export class Source {
  /** What the user should know about how the file was read, and about what in it was passed over. */
  readonly notes: Problem[] = [];
  #lineStarts: Uint32Array | undefined;

  constructor(
    readonly name: string,
    readonly text: string,
    /** Less than 1 if lines were put before those of the file. */
    private readonly firstLine = 1,
  ) {}

  place(offset: number): Place {
    this.#lineStarts ??= lineStartsOf(this.text);
    let [low, high] = [0, this.#lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if ((this.#lineStarts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return { file: this.name, line: Math.max(1, low + this.firstLine) };
  }

  /**
   * Where `span` of `value` is, when `value` was read from `region`. Quoting, folding and entities lie between
   * the two, so this counts occurrences of the span's first word, and settles for the region's start.
   */
  placeWithin(region: Span, value: string, span: Span | undefined): Place {
    const match = span && /[\p{L}\p{N}_]+|[^\s"]/u.exec(value.slice(span.start));
    if (!span || !match) return this.place(region.start);
    const [word] = match;
    const earlier = value.slice(0, span.start + match.index).split(word).length - 1;
    const pieces = this.text.slice(region.start, region.end).split(word);
    return this.place(
      region.start + (pieces.length > earlier + 1 ? pieces.slice(0, earlier + 1).join(word).length : 0),
    );
  }

  /** The same file with other text, whose lines are where these are. */
  rewritten(text: string): Source {
    return new Source(this.name, text);
  }

  error(at: { start: number }, message: string, help?: string): BadInput {
    return new BadInput(message, { place: this.place(at.start), help });
  }

  note(at: { start: number }, message: string, help?: string): void {
    this.notes.push({ message, place: this.place(at.start), help });
  }
}

/** Outside the heap, as a file may be nothing but line ends. */
function lineStartsOf(text: string): Uint32Array {
  let count = 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  const starts = new Uint32Array(count);
  for (let line = 1; line < count; line++) starts[line] = text.indexOf('\n', starts[line - 1]) + 1;
  return starts;
}

export const readSource = async (path: string) => sourceOf(nameOf(path), await readBytes(path));
export const readFileSource = (path: string) => sourceOf(path, readFileBytes(path));

function sourceOf(file: string, bytes: Uint8Array): Source {
  // Two bytes a character, and a second copy while line ends are mended.
  ensureMemory(file, 4 * bytes.length);
  const { text, guessed } = blamingFile(file, () => decode(bytes));
  // Some tools add a second byte-order mark, and `copy` on Windows ends a file with Ctrl-Z.
  const trimmed = (text.endsWith('\x1a') ? text.slice(0, -1) : text).replace(/^\ufeff+/, '');
  const source = new Source(file, unfenced(trimmed.replace(/\r\r?\n|\r/g, '\n')));
  if (guessed) {
    const start = source.text.search(/\P{ASCII}/u);
    source.note({ start }, `the file is not UTF-8, so it was read as ${guessed}`, 'if that is wrong, save it as UTF-8');
  }
  return source;
}

/** Text copied from a chat or a wiki may come with its Markdown fence. Dropping that moves no line. */
function unfenced(text: string): string {
  const body = text.trimEnd();
  const opening = /^(\s*)```\w*(?=\n)/.exec(body);
  return opening && body.endsWith('\n```') ? opening[1] + body.slice(opening[0].length, -3) : text;
}
