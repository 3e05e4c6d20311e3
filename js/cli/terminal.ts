// All output goes through here, so that text from a file stays text and a slow reader slows the writer.
import { BadInput } from './problem.js';

const STYLES = { bold: 1, red: 31, green: 32, yellow: 33 };
export type Style = keyof typeof STYLES;

/** Text with its colour kept apart, so that the only escape sequences written are ours. */
export type Piece = string | { readonly text: string; readonly style: Style };
export type Line = Piece | readonly Piece[];

/** Shows characters that would move the cursor or reorder the line as `\u` escapes, which JSON reads too. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export const indent = (line: Line): Line => ['  ', ...[line].flat()];

/** Without its colours. */
export const plainText = (line: Line) =>
  printable(
    [line]
      .flat()
      .map((piece) => (typeof piece === 'string' ? piece : piece.text))
      .join(''),
  );

export class Output {
  /** Set once the reader has gone, as `head` does. That is no error, but there is no reason to go on. */
  closed = false;
  readonly isTerminal: boolean;
  readonly #stream: NodeJS.WriteStream;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.isTerminal = stream.isTTY === true;
    // Each write's callback deals with its error; without a listener Node would crash as well.
    stream.on('error', () => {});
  }

  paint(text: string, style: Style): Piece {
    return this.isTerminal && !process.env.NO_COLOR && process.env.TERM !== 'dumb' ? { text, style } : text;
  }

  print(lines: readonly Line[]): Promise<void> {
    const show = (piece: Piece) =>
      typeof piece === 'string' ? printable(piece) : `\x1b[${STYLES[piece.style]}m${printable(piece.text)}\x1b[0m`;
    return this.write(lines.map((line) => `${[line].flat().map(show).join('')}\n`).join(''));
  }

  /** Writes as is, and resolves when the reader has taken it. */
  write(data: string | Uint8Array): Promise<void> {
    if (this.closed || data.length === 0) return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.#stream.write(data, (error?: NodeJS.ErrnoException | null) => {
        if (error) this.closed = true;
        if (!error || ['EPIPE', 'ECONNRESET', 'EOF'].includes(error.code ?? '')) resolve();
        else reject(new BadInput(`cannot write the output: ${error.message}`));
      });
    });
  }
}

export const stdout = new Output(process.stdout);
export const stderr = new Output(process.stderr);
