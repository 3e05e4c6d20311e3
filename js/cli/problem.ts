// Errors and warnings about the user's input, and how they are shown.

/** What of an `Output` this needs. */
interface Painter<Piece> {
  paint(text: string, style: 'red' | 'yellow' | 'bold'): Piece;
}

export const EXIT = { fine: 0, findings: 1, badInput: 2 } as const;

export interface Place {
  readonly file: string;
  readonly line?: number | undefined;
}

export interface Problem {
  readonly message: string;
  readonly place?: Place | undefined;
  /** The text at fault, and carets under it. */
  readonly excerpt?: readonly string[] | undefined;
  readonly help?: string | undefined;
}

export class BadInput extends Error implements Problem {
  declare readonly place?: Place;
  declare readonly excerpt?: readonly string[];
  declare readonly help?: string;

  constructor(message: string, details: Omit<Problem, 'message'> = {}) {
    super(message);
    Object.assign(this, details);
  }
}

/** `file:line`, which editors and CI logs turn into a link. */
export function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function describeProblem<Piece>(problem: Problem, level: 'error' | 'warning' | 'note', output: Painter<Piece>) {
  const { message, place, excerpt = [], help } = problem;
  const label = output.paint(level, ({ error: 'red', warning: 'yellow', note: 'bold' } as const)[level]);
  const head = [`${place ? describePlace(place) : 'message-selector'}: `, label, `: ${message}`];
  return [head, ...excerpt, ...(help ? [`  help: ${forCommandLine(help)}`] : [])];
}

/** The library's advice names options that only code can set. */
export function forCommandLine(advice: string): string {
  return advice
    .replace(/, or use (`coerce`|the `coerce` option)$/, '')
    .replace(/^use the option `coerce`$/, 'compare it with a number, and send it as one')
    .replace(/^pass (its \S+|the attributes) through `snsAttributes`$/, 'give only $1')
    .replace(/say so in the option `types` of `snsAttributes`$/, 'give it as a JSON array')
    .replace(/compile the text with `Selector.where`/, 'add --where')
    .replace(/raise `maxSteps`, or narrow/, 'narrow');
}

/** A selector that was written over several lines, on one. */
export function oneLine(text: string): string {
  return text.trim().replace(/\s+/g, (space) => (/[\r\n\t]/.test(space) ? ' ' : space));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
