// Paths into an event, and how `where` spells them.
import { jmsName } from '../model/words';
import { isRecord } from './sample';

/** Every item of an array. */
export const EACH = -1;

/** Keys and indexes. */
export type Path = readonly (string | number)[];

export function spellPath(path: Path): string {
  const spell = (step: string | number, at: number) => {
    if (typeof step === 'number') return step === EACH ? '[*]' : `[${step}]`;
    // Bare, `$headers` would read the headers.
    return at > 0 ? `.${jmsName(step)}` : step.startsWith('$') ? `"${step.replaceAll('"', '""')}"` : jmsName(step);
  };
  return path.map(spell).join('');
}

export function parsePath(text: string): Path {
  return Array.from(text.matchAll(/"((?:[^"]|"")*)"|\[(\*|\d+)]|[^."[\]]+/g), ([bare, quoted, index]) => {
    if (index !== undefined) return index === '*' ? EACH : Number(index);
    return quoted?.replaceAll('""', '"') ?? bare;
  });
}

export const keysOf = (path: Path) => path.filter((step) => typeof step === 'string');

export function childrenOf(value: unknown): [string | number, unknown][] {
  return Array.isArray(value) ? [...value.entries()] : isRecord(value) ? Object.entries(value) : [];
}

export interface Found {
  path: Path;
  value: unknown;
}

/** What a path leads to. */
export function* follow(value: unknown, rest: Path, path: Path = []): Generator<Found> {
  const [step, ...later] = rest;
  if (step === undefined) return yield { path, value };
  for (const [key, child] of childrenOf(value)) {
    if (key === step || (step === EACH && typeof key === 'number')) yield* follow(child, later, [...path, key]);
  }
}

/** As AWS follows a dotted path: through every array, and by keys that have dots of their own. */
export function* followLoosely(value: unknown, rest: string | undefined, path: Path = []): Generator<Found> {
  if (rest === undefined && !(Array.isArray(value) && value.length > 0)) return yield { path, value };
  for (const [key, child] of childrenOf(value)) {
    if (typeof key === 'number') yield* followLoosely(child, rest, [...path, key]);
    else if (key === rest) yield* followLoosely(child, undefined, [...path, key]);
    else if (rest?.startsWith(`${key}.`)) yield* followLoosely(child, rest.slice(key.length + 1), [...path, key]);
  }
}
