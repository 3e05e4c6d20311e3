import type { Selector } from 'message-selector';
import { inferEventSchema, inferSchema } from 'message-selector/check';
import { eventOf, isRecord, type Sample } from '../messages/sample';
import type { Schemas } from '../model/compile';
import type { Part } from '../model/syntaxes';

/** Schemas of what the selectors read, under which the samples are valid. */
export function infer(selectors: ReadonlyMap<string, Selector>, samples: Sample[], parts: Part[]): Schemas {
  const inferrers = {
    headers: () => inferSchema(selectors, { messages: samples.map(({ headers }) => headers) }),
    events: () => inferEventSchema(selectors, { messages: samples.map(eventOf).filter(isRecord) }),
  };
  return Object.fromEntries(parts.map((part) => [part, inferrers[part]()]));
}
