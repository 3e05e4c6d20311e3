// What can be drawn: a header, or a place in the event that is under no array.
import { Selector } from 'message-selector';
import { keysOf, parsePath } from '../messages/paths';
import type { Part } from '../model/syntaxes';
import { jmsName } from '../model/words';

export interface Subject {
  part: Part;
  keys: string[];
  title: string;
  /** As a condition on it must spell it. */
  name: string;
  isPlain: boolean;
}

export function subjectsOf({ names, paths }: Selector): Subject[] {
  const ofHeaders = names.map(
    (title): Subject => ({ part: 'headers', keys: [title], title, name: jmsName(title), isPlain: true }),
  );
  const ofEvent = paths.map((name): Subject => {
    const path = parsePath(name);
    return { part: 'events', keys: keysOf(path), title: name, name, isPlain: keysOf(path).length === path.length };
  });
  return [...ofHeaders, ...ofEvent];
}

export const isSame = (one: Subject, other: Subject) => one.part === other.part && one.name === other.name;

export const conditionOn = ({ part }: Subject, text: string) =>
  part === 'headers' ? Selector.compile(text) : Selector.where(text);

/** A message that has nothing but this value. */
export function messageWith(
  { part, keys }: Subject,
  value: unknown,
): [headers: Record<string, unknown>, body: unknown] {
  const object = keys.reduceRight((inner, key) => ({ [key]: inner }), value) as Record<string, unknown>;
  return part === 'headers' ? [object, {}] : [{}, object];
}
