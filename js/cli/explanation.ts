// A selector's clauses as a tree, each with its result for one message.
import type { Explanation } from 'message-selector';
import { forCommandLine, oneLine } from './problem.js';
import { shorten } from './shared/shorten.js';
import { type Line, stdout } from './terminal.js';

const LABEL_WIDTH = 'UNKNOWN  '.length;

/** `branch` leads to this clause, and `trunk` runs beside what is under it. */
export function treeLines({ text, result, reason, help, children }: Explanation, branch = '', trunk = ''): Line[] {
  const word = result === null ? 'UNKNOWN' : result ? 'TRUE' : 'FALSE';
  const label = stdout.paint(word.padEnd(LABEL_WIDTH), result === null ? 'yellow' : result ? 'green' : 'red');
  const clause = oneLine(text) || '(an empty selector)';
  // The children spell out a long clause, so it need not be shown whole.
  const lines: Line[] = [[label, branch, children.length > 0 ? shorten(clause, 100) : clause]];
  const margin = `${' '.repeat(LABEL_WIDTH)}${trunk}${children.length > 0 ? '│ ' : '  '}`;
  if (reason) lines.push(margin + reason);
  if (help) lines.push(`${margin}help: ${forCommandLine(help)}`);
  return lines.concat(
    children.flatMap((child, at) =>
      at < children.length - 1
        ? treeLines(child, `${trunk}├─ `, `${trunk}│  `)
        : treeLines(child, `${trunk}└─ `, `${trunk}   `),
    ),
  );
}
