// Text of which some parts are known only at deployment, such as `orders-${Stage}`.
import type { Place } from '../problem.js';

export interface Hole {
  /** Holes with one id have one value, within their scope. */
  readonly id: string;
  /** The deployment in which the id holds, if it is not the whole project. */
  readonly scope?: string | undefined;
  /** As the file has it. */
  readonly label: string;
  readonly place: Place;
  /** The name under which `--param` fills it. */
  readonly param?: string | undefined;
  /** All the values that it can have, if the file lists them. */
  readonly domain?: readonly string[] | undefined;
  /** The texts that it is worked out from, by a function that could not be applied. */
  readonly from?: readonly Text[] | undefined;
  /** If it is a name that the service makes up: a part that the name is sure to have. */
  readonly madeUpAround?: string | undefined;
  /** Whether it stands for a whole resource or module, with all its attributes. */
  readonly isWhole?: boolean;
  /** The module or stack that gives it, if that was not read. */
  readonly unreadOwner?: string | undefined;
}

/** No string in it is empty, and no two are neighbours. */
export type Text = readonly (string | Hole)[];

export function joinText(...pieces: readonly (string | Hole | Text)[]): Text {
  return concatText(pieces.flat());
}

export function concatText(parts: Text): Text {
  const text: (string | Hole)[] = [];
  for (const part of parts) {
    const last = text.at(-1);
    if (typeof part === 'string' && typeof last === 'string') text[text.length - 1] = last + part;
    else if (part !== '') text.push(part);
  }
  return text;
}

export const holesOf = (text: Text) => text.filter((part) => typeof part !== 'string');
export const firstHoleIn = (...texts: Text[]): Hole | undefined => texts.flatMap(holesOf)[0];
export const literalOf = (text: Text) => (holesOf(text).length > 0 ? undefined : text.join(''));
export const showText = (text: Text) => text.map((part) => (typeof part === 'string' ? part : part.label)).join('');

/** The first thing that would have to be given for it to be known. */
export function rootOf(hole: Hole): Hole {
  const inner = firstHoleIn(...(hole.from ?? []));
  return inner ? rootOf(inner) : hole;
}

/** Equal keys mean equal values. No file holds a NUL, so no text can pass for a hole. */
export function keyOf(text: Text): string {
  return text.map((part) => (typeof part === 'string' ? part : `\0${part.id}\0${part.scope ?? ''}\0`)).join('');
}

/**
 * The key of a destination's name. Two files that both write `orders-${Stage}` mean one topic, while two parameters
 * that are both called `TopicArn` need not.
 */
export function nameKeyOf(text: Text): string {
  if (text.length === 1) return keyOf(text);
  return keyOf(text.map((part) => (typeof part === 'string' ? part : { ...part, scope: undefined })));
}

/** Replaces each match of a global pattern in the known parts. */
export function replaceIn(text: Text, pattern: RegExp, replace: (match: RegExpExecArray) => string | Text): Text {
  const parts: (string | Hole)[] = [];
  for (const part of text) {
    if (typeof part !== 'string') {
      parts.push(part);
      continue;
    }
    let from = 0;
    for (const match of part.matchAll(pattern)) {
      parts.push(part.slice(from, match.index), ...joinText(replace(match)));
      from = match.index + match[0].length;
    }
    parts.push(part.slice(from));
  }
  return concatText(parts);
}

export function splitText(text: Text, separator: string): Text[] {
  const pieces: (string | Hole)[][] = [[]];
  for (const part of text) {
    const [first = '', ...rest] = typeof part === 'string' ? part.split(separator) : [part];
    pieces.at(-1)?.push(first);
    for (const piece of rest) pieces.push([piece]);
  }
  return pieces.map(concatText);
}

/** False only if no values of the holes make the two equal. */
export function mayEqual(first: Text, second: Text): boolean {
  if (differAtAnEnd(first, second)) return false;
  const spell = (text: Text) => text.flatMap<string | Hole>((part) => (typeof part === 'string' ? [...part] : part));
  const [a, b] = [spell(first), spell(second)];
  // What both have at an end cancels out, a hole too: `${stage}-a` is never `${stage}-big-a`.
  for (let end = 0; end < 2; end++) {
    for (let [x, y] = [a.at(-1), b.at(-1)]; x !== undefined && y !== undefined; [x, y] = [a.at(-1), b.at(-1)]) {
      if (typeof x === 'string' && typeof y === 'string') {
        if (x !== y) return false;
      } else if (typeof x === 'string' || typeof y === 'string' || x.id !== y.id) break;
      a.pop();
      b.pop();
    }
    a.reverse();
    b.reverse();
  }
  const [restOfA, restOfB] = [concatText(a), concatText(b)];
  const [knownA, knownB] = [literalOf(restOfA), literalOf(restOfB)];
  if (knownA !== undefined && knownB !== undefined) return knownA === knownB;
  if (knownA !== undefined) return fits(knownA, restOfB);
  return knownB === undefined || fits(knownB, restOfA);
}

/** Settles most pairs, and quickly. */
function differAtAnEnd(first: Text, second: Text): boolean {
  const [a, b, y, z] = [first[0], second[0], first.at(-1), second.at(-1)];
  if (typeof a === 'string' && typeof b === 'string' && !a.startsWith(b) && !b.startsWith(a)) return true;
  return typeof y === 'string' && typeof z === 'string' && !y.endsWith(z) && !z.endsWith(y);
}

function fits(known: string, pattern: Text): boolean {
  const [only] = pattern;
  if (pattern.length === 1 && typeof only === 'object' && only.domain) return only.domain.includes(known);
  let from = 0;
  for (const part of pattern) {
    if (typeof part !== 'string') continue;
    const index = known.indexOf(part, from);
    if (index < 0) return false;
    from = index + part.length;
  }
  return true;
}
