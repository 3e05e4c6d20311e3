// The values of a message that a selector reads.
import type { Selector } from 'message-selector';
import { factsOf, type Part, type Syntax } from '../model/syntaxes';
import { type Found, follow, followLoosely, keysOf, parsePath } from './paths';
import { eventOf, type Message } from './sample';

export interface Reader {
  syntax: Syntax;
  selector?: Selector | undefined;
}

export interface Reading extends Found {
  part: Part;
}

export function* readingsOf({ syntax, selector }: Reader, message: Message): Generator<Reading> {
  for (const name of selector?.names ?? []) {
    for (const found of follow(message.headers, [name])) yield { ...found, part: 'headers' };
  }
  for (const path of selector?.paths.map(parsePath) ?? []) {
    const event = eventOf(message);
    const values =
      factsOf(syntax).language === 'json' ? followLoosely(event, keysOf(path).join('.')) : follow(event, path);
    for (const found of values) yield { ...found, part: 'events' };
  }
}
