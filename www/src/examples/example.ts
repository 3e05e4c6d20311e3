import { writeSchema } from '../model/schema';
import type { Content, Draft, Outlook, View } from '../model/workspace';

export interface Example {
  title: string;
  about: string;
  /** What to look at in each view. */
  hints?: Partial<Record<View, string>>;
  /** Where it opens, if not in the view on show. */
  outlook?: Partial<Outlook>;
  content: Content;
}

export function content(selectors: Draft[], rest: Partial<Content>): Content {
  return { selectors, messages: '', schema: '', eventSchema: '', channel: { kind: 'queue', ttlSeconds: 0 }, ...rest };
}

export const lines = (...messages: object[]) => messages.map((message) => `${JSON.stringify(message)}\n`).join('');

export function object(properties: Record<string, object>, optional: string[] = []) {
  return { type: 'object', properties, required: Object.keys(properties).filter((name) => !optional.includes(name)) };
}

export const schema = (...parts: Parameters<typeof object>) => writeSchema(object(...parts));
