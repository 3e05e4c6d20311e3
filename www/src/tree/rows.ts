// A message as the rows of a tree: only those whose holders are open.
import { childrenOf, keysOf, type Path } from '../messages/paths';
import type { Reading } from '../messages/readings';
import { eventOf, hasBodyApart, type Message } from '../messages/sample';
import type { Part } from '../model/syntaxes';

/** How many of a holder's children show at first, and how many more each time that is asked for. */
export const PAGE = 100;
const MOST_MARKS = 300;

export interface Row {
  /** The same for a place in every message. */
  id: string;
  /** Undefined where the message is its own headers and its own event. */
  part: Part | undefined;
  path: Path;
  value: unknown;
  depth: number;
  /** Undefined if it holds nothing. */
  isOpen: boolean | undefined;
  isRead: boolean;
  /** On the row that stands for the rest of a long list: how many those are. */
  rest?: number;
}

export interface Shape {
  /** What the user has opened or closed, by id. */
  toggled: ReadonlyMap<string, boolean>;
  /** How many children show, where that is more than at first. */
  lengths: ReadonlyMap<string, number>;
  /** Text to look for in keys and values. */
  search: string;
}

const idOf = (part: Part | undefined, path: Path) => JSON.stringify([part, ...path]);

/** The ids of some places, and of all that hold them. */
function trace(found: Iterable<{ part: Part | undefined; path: Path }>) {
  const [ends, holders] = [new Set<string>(), new Set<string>()];
  for (const { part, path } of found) {
    if (ends.add(idOf(part, path)).size > MOST_MARKS) break;
    for (let length = 0; length < path.length; length++) holders.add(idOf(part, path.slice(0, length)));
  }
  return { ends, holders };
}

function* find(
  text: string,
  part: Part | undefined,
  holder: unknown,
  above: Path = [],
): Generator<Pick<Row, 'part' | 'path'>> {
  for (const [key, value] of childrenOf(holder)) {
    const path = [...above, key];
    const words = [typeof key === 'string' ? key : '', typeof value === 'object' && value !== null ? '' : `${value}`];
    const isAtPath =
      text.includes('.') && typeof key === 'string' && keysOf(path).join('.').toLowerCase().endsWith(text);
    if (isAtPath || words.some((word) => word.toLowerCase().includes(text))) yield { part, path };
    yield* find(text, part, value, path);
  }
}

function* chain<T>(lists: Iterable<T>[]): Generator<T> {
  for (const list of lists) yield* list;
}

function* merged(readings: Iterable<Reading>): Generator<Pick<Row, 'part' | 'path'>> {
  for (const { path } of readings) yield { part: undefined, path };
}

export function rowsOf(message: Message, readings: Iterable<Reading>, { toggled, lengths, search }: Shape) {
  const isApart = hasBodyApart(message);
  const roots: [Part | undefined, unknown][] = isApart
    ? [
        ['headers', message.headers],
        ['events', eventOf(message)],
      ]
    : [[undefined, message.headers]];
  const read = trace(isApart ? readings : merged(readings));
  const text = search.trim().toLowerCase();
  const found = text ? trace(chain(roots.map(([part, value]) => find(text, part, value)))) : undefined;
  const opened = (found ?? read).holders;

  const rows: Row[] = [];
  const add = (part: Part | undefined, path: Path, value: unknown, isInFind: boolean) => {
    const [id, children, depth] = [idOf(part, path), childrenOf(value), path.length - Number(!isApart)];
    const isOpen = children.length > 0 ? (toggled.get(id) ?? (path.length === 0 || opened.has(id))) : undefined;
    if (depth >= 0) rows.push({ id, part, path, value, depth, isOpen, isRead: read.ends.has(id) });
    if (!isOpen) return;
    const showsAll = !found || isInFind || found.ends.has(id);
    let rest = 0;
    for (const [at, [key, child]] of children.entries()) {
      const childId = idOf(part, [...path, key]);
      const isWanted = (found ?? read).ends.has(childId) || opened.has(childId);
      if (isWanted || (showsAll && at < (lengths.get(id) ?? PAGE))) add(part, [...path, key], child, showsAll);
      else if (showsAll) rest++;
    }
    if (rest > 0)
      rows.push({ id: `${id}+`, part, path, value, depth: depth + 1, isOpen: undefined, isRead: false, rest });
  };
  for (const [part, value] of roots) add(part, [], value, false);
  return { rows, isFindCutShort: (found?.ends.size ?? 0) > MOST_MARKS };
}
