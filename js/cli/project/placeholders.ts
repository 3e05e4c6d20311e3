// The placeholders of Maven, Spring, application servers and Helm, in any text.

import type { Syntax } from '../syntax.js';
import type { Filter } from './model.js';
import { type Hole, joinText, literalOf, replaceIn, type Text } from './text.js';
import type { Origin } from './value.js';

/** `${name}` may hold one level of others, as in `${a:${b}}`. */
const DOLLAR = /\$\{(?:[^${}]|\$(?!\{)|\$\{[^{}]*\})*\}/;
const OTHERS = /#\{[^{}]*\}|\{\{[^{}]*\}\}|(?<![^\s'"=(,])@[A-Za-z][\w.-]*@(?![^\s'"),])/;

const ALL = new RegExp(`${DOLLAR.source}|${OTHERS.source}`, 'g');
/** To CloudFormation, `${name}` is plain text. */
export const ALL_BUT_DOLLAR = new RegExp(OTHERS.source, 'g');

export interface Placeholder {
  readonly name: string;
  /** What follows the colon in `${name:fallback}`. */
  readonly fallback: string | undefined;
}

export interface Filler {
  fill(placeholder: Placeholder): Text | undefined;
  readonly scope?: string;
  readonly pattern?: RegExp;
}

function parse(written: string): Placeholder {
  if (written.startsWith('@')) return { name: written.slice(1, -1), fallback: undefined };
  if (written.startsWith('{{')) return { name: written.slice(2, -2).trim(), fallback: undefined };
  const inner = written.slice(2, -1);
  const colon = written.startsWith('$') ? /^[^:${}]+:/.exec(inner)?.[0] : undefined;
  return { name: colon?.slice(0, -1) ?? inner.trim(), fallback: colon && inner.slice(colon.length) };
}

/** The text with each placeholder filled in, or left as a hole. */
export function filled(text: Text, origin: Origin, { fill, scope, pattern = ALL }: Filler): Text {
  let hasHole = false;
  return replaceIn(text, pattern, ({ 0: label, index, input }) => {
    const placeholder = parse(label);
    const value = fill(placeholder);
    if (value) return value;
    // Only the first hole is reported, and finding a line takes a pass through the text.
    const span = hasHole ? undefined : { start: index, end: index + label.length };
    hasHole = true;
    const place = origin.source.placeWithin(origin, input, span);
    return [{ id: `placeholder ${placeholder.name}`, scope, label, place, param: placeholder.name }];
  });
}

/** Fills in from `--param` alone. */
export function fromParams(param: (name: string) => string | undefined): Filler {
  return {
    fill({ name }) {
      const value = param(name);
      return value === undefined ? undefined : joinText(value);
    },
  };
}

export function filterOf(syntax: Syntax, text: Text, origin: Origin): Filter {
  const literal = literalOf(text);
  if (literal === undefined)
    return { rules: [], unresolved: text.find((part): part is Hole => typeof part !== 'string') };
  return { rules: [{ syntax, text: literal, source: origin.source, region: origin }] };
}

/** Takes what any of them takes. */
export function anyOf(filters: readonly Filter[]): Filter {
  return {
    rules: filters.flatMap(({ rules }) => rules),
    unresolved: filters.find((one) => one.unresolved)?.unresolved,
  };
}
