// `filter`: passes the JSON Lines that match, holding one chunk of input at a time.
import { existsSync } from 'node:fs';
import { type Args, readArgs, usageError } from '../args.js';
import { chunksOf, nameOf } from '../input/bytes.js';
import { unzipped } from '../input/gzip.js';
import { asUtf8 } from '../input/utf8-stream.js';
import { BadInput, describeProblem, EXIT } from '../problem.js';
import { chosenSyntax, SYNTAX_FLAGS, SYNTAX_OPTIONS, selectorArgument } from '../syntax.js';
import { printable, stderr, stdout } from '../terminal.js';
import { Progress } from './progress.js';
import { Sieve, type Sifted } from './sieve.js';

const OPERATOR = /^(?:[<>=!]+|AND|OR|NOT|IN|IS|LIKE|BETWEEN)$/i;

export async function run(argv: string[]): Promise<number> {
  const args = readArgs('filter', argv, ['count', 'invert', ...SYNTAX_FLAGS], SYNTAX_OPTIONS);
  const syntax = chosenSyntax('filter', args);
  const paths = pathsIn(args);
  const selector = await selectorArgument('filter', args, syntax);
  const counting = args.has('count');
  const [sieve, progress] = [new Sieve(selector, syntax, !args.has('invert'), !counting), new Progress(paths)];

  // A file's last line may have no ending, and must not run into the next file's first.
  let isInLine = false;
  const emit = async ({ passed, complaints }: Sifted) => {
    if (complaints.length > 0 || (passed.length > 0 && stdout.isTerminal)) await progress.hide();
    if (passed.length > 0) {
      const bytes = Buffer.concat(isInLine ? [Buffer.from('\n'), ...passed] : passed);
      await stdout.write(stdout.isTerminal ? forTerminal(passed) : bytes);
      isInLine = bytes.at(-1) !== 0x0a && bytes.at(-1) !== 0x0d;
    }
    await stderr.print(complaints.flatMap((problem) => describeProblem(problem, 'error', stderr)));
  };

  let hasFailed = false;
  for (const path of paths) {
    const file = nameOf(path);
    sieve.open(file);
    try {
      for await (const chunk of asUtf8(unzipped(progress.counting(chunksOf(path)), file), file)) {
        await emit(sieve.push(chunk));
        await progress.show(sieve.passed);
        if (stdout.closed) break;
      }
      if (!stdout.closed) await emit(sieve.end());
    } catch (error) {
      if (!(error instanceof BadInput) || stdout.closed || paths.length === 1) throw error;
      hasFailed = true;
      await emit({ passed: [], complaints: [error] });
    } finally {
      await progress.hide();
    }
    if (stdout.closed) break;
  }
  if (counting) await stdout.print([String(sieve.passed)]);
  if (!stdout.closed) await stderr.print(sieve.notes().flatMap((note) => describeProblem(note, 'note', stderr)));
  return hasFailed || sieve.bad > 0 ? EXIT.badInput : EXIT.fine;
}

function pathsIn({ words: [first, ...paths] }: Args): string[] {
  if (first === undefined) throw usageError('filter', 'filter needs a selector');
  if (paths.length > 1 && paths.some((word) => OPERATOR.test(word) && !existsSync(word))) {
    throw usageError('filter', 'filter takes one selector and then files; put the whole selector in quotes');
  }
  // A file's name can be a valid selector, and the command would then sit waiting for input, or pass nothing.
  if (/^\S+\.\w+$/.test(first) && existsSync(first)) {
    throw usageError('filter', `filter needs a selector before the file ${first}`);
  }
  return paths.length > 0 ? paths : ['-'];
}

/** A JSON string may hold characters that a terminal would obey. Their escapes mean the same. */
function forTerminal(runs: Uint8Array[]): string {
  const lines = runs.flatMap((run) =>
    Buffer.from(run)
      .toString()
      .trimEnd()
      .split(/\r\n?|\n/),
  );
  return lines.map((line) => `${line.trimEnd().split('\t').map(printable).join('\t')}\n`).join('');
}
