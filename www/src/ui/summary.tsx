import { keysOf } from '../messages/paths';
import { type Reader, readingsOf } from '../messages/readings';
import { eventOf, isRecord, type Message, writeJson } from '../messages/sample';
import { shorten } from '../model/words';

const MOST_SHOWN = 12;

export function Value({ value, longest }: { value: unknown; longest: number }) {
  if (isRecord(value)) return <span class="muted">{'{…}'}</span>;
  const isLong = Array.isArray(value) && value.length > MOST_SHOWN;
  const text = writeJson(isLong ? value.slice(0, MOST_SHOWN) : value).replace(/]$/, isLong ? ',…]' : ']');
  return <span class={typeof value === 'string' ? 'token-string' : 'token-constant'}>{shorten(text, longest)}</span>;
}

interface Shown {
  keys: string[];
  /** Those of all the items, if the path goes through an array. */
  values: unknown[];
  isList: boolean;
}

function valuesRead(message: Message, readers: readonly Reader[]): Shown[] {
  const shown = new Map<string, Shown>();
  const seen = new Set<string>();
  for (const { path, value } of readers.flatMap((reader) => [...readingsOf(reader, message)])) {
    if (seen.has(JSON.stringify(path))) continue;
    seen.add(JSON.stringify(path));
    const keys = keysOf(path);
    const place = shown.get(JSON.stringify(keys)) ?? { keys, values: [], isList: keys.length < path.length };
    shown.set(JSON.stringify(keys), place);
    place.values.push(value);
  }
  return [...shown.values()];
}

function valuesOf(message: Message, readers: readonly Reader[]): [string, unknown][] {
  const read = valuesRead(message, readers).slice(0, MOST_SHOWN + 1);
  // A row has little room, and the last key is mostly enough.
  const nameOf = ({ keys }: Shown) =>
    keys.slice(read.filter((other) => other.keys.at(-1) === keys.at(-1)).length > 1 ? 0 : -1).join('.');
  const values = read.map((one): [string, unknown] => [nameOf(one), one.isList ? one.values : one.values[0]]);
  const event = Object.keys(message.headers).length > 0 ? message.headers : eventOf(message);
  const others = Object.entries(isRecord(event) ? event : {}).filter(
    ([name]) => !read.some(({ keys }) => keys[0] === name),
  );
  return [...values, ...others];
}

/** A message on one line, with the values that `readers` read first. */
export function Summary({ message, readers = [] }: { message: Message; readers?: readonly Reader[] }) {
  const values = valuesOf(message, readers);
  return (
    <span class="header-list">
      {values.length === 0 && <span class="muted">no headers</span>}
      {values.slice(0, MOST_SHOWN).map(([name, value], at) => (
        <span key={at} class="header">
          <span class="muted">{shorten(name, 40)}:</span> <Value value={value} longest={80} />{' '}
        </span>
      ))}
      {values.length > MOST_SHOWN && <span class="muted">…</span>}
    </span>
  );
}
