// Works out which consumers get one message, and why each does or does not.
import type { Explanation, Selector } from 'message-selector';
import { type Compiled, compileRule } from '../check/compile.js';
import { BadInput, type Place } from '../problem.js';
import { type Consumer, type Destination, deletesMisses, ROUTING_KEY } from '../project/model.js';
import { plainAttributes } from '../sns-message.js';
import type { Sample } from './file.js';

export type Message = [headers: object, body?: unknown];

/** What a provider sets where the sender does not. */
const JMS_DEFAULTS = { JMSPriority: 4, JMSDeliveryMode: 'PERSISTENT' };

export function messageFor(destination: Destination, sample: Sample): Message {
  const { headers, event, routingKey, place } = sample;
  const { system, consumers } = destination;
  const refuse = (message: string, help: string) => new BadInput(message, { place, help });
  if (routingKey !== undefined && system !== 'rabbitmq')
    throw refuse('only an exchange has a routing key', 'remove it');
  if (system === 'rabbitmq') return [{ ...headers, [ROUTING_KEY]: routingKey ?? '' }];
  if (system === 'sns') return [plainAttributes(headers ?? {}), event];

  const isOfEvents = system === 'eventbridge' || system === 'lambda';
  const readsEvent = isOfEvents || consumers.some(({ rules }) => rules[0]?.syntax === 'where');
  if (!readsEvent) {
    if (!headers && event !== undefined) throw refuse('these selectors read headers only', 'give them under `headers`');
    return [{ ...(system === 'jms' && JMS_DEFAULTS), ...headers }];
  }
  // Under an SQS record's own `body`, a test that expects no consumer would pass for the wrong reason.
  if (event === undefined || (sample.isBody && deletesMisses(destination)))
    throw refuse('these filters read an event', 'give all of it under `event`');
  return [{}, deletesMisses(destination) ? withParsedBody(event) : event];
}

/** Lambda filters on what the body of an SQS message holds, if that is JSON. */
function withParsedBody(event: unknown): unknown {
  const { body } = event as { body?: unknown };
  try {
    const parsed = typeof body === 'string' && body.trimStart().startsWith('{');
    return parsed ? { ...(event as object), body: JSON.parse(body) } : event;
  } catch {
    return event;
  }
}

export interface Delivery {
  /** Those whose filters select it. */
  readonly matched: ReadonlySet<Consumer>;
  /** Those of them that get it, if they exist: an earlier stage may take it away. */
  readonly takers: readonly Consumer[];
}

export function deliver(consumers: readonly Consumer[], compiled: Compiled, message: Message): Delivery {
  const matched = consumers.filter((one) => (compiled.get(one) as Selector).matches(...message));
  const inStages = (...stages: Consumer['stage'][]) => matched.filter(({ stage }) => stages.includes(stage));
  const takers = [inStages('before'), inStages(undefined, 'beside'), inStages('after')].find(
    ({ length }) => length > 0,
  );
  return { matched: new Set(matched), takers: takers ?? [] };
}

/** For each of its filters, where that is and what it makes of the message. */
export function explanationsOf({ name, rules }: Consumer, message: Message): { place: Place; tree: Explanation }[] {
  return rules.map((rule) => ({
    place: rule.source.place(rule.region.start),
    tree: compileRule(name, rule).explain(...message),
  }));
}
