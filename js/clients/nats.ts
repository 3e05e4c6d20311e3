// NATS's headers, as `nats` and `@nats-io/*` give them.
import { describe, setOwn } from '../values.js';

interface NatsMessage {
  subject?: unknown;
  headers?: Partial<Iterable<[name: string, values: string[]]>> | null;
}

/**
 * Plain headers from a core or JetStream message, which may have none. A repeated header becomes its last value. The
 * subject is added as `topic`, unless that is a header.
 */
export function natsHeaders(message: object): Record<string, unknown> {
  if (typeof message !== 'object' || message === null || Symbol.iterator in message) {
    throw new TypeError(`natsHeaders takes a whole NATS message, not ${describe(message)}`);
  }
  const { subject, headers: given } = message as NatsMessage;
  if (given && typeof given[Symbol.iterator] !== 'function') {
    throw new TypeError(`a NATS message's headers must be MsgHdrs, not ${describe(given)}`);
  }
  const headers: Record<string, unknown> = typeof subject === 'string' ? { topic: subject } : {};
  for (const [name, values] of (given || []) as Iterable<[string, string[]]>) {
    const last = Array.isArray(values) ? values.at(-1) : values;
    if (last !== undefined) setOwn(headers, name, last);
  }
  return headers;
}
