// RabbitMQ's headers, as amqplib gives them.
import { DEEPEST_ARRAY } from '../channels/copy-headers.js';
import { describe, isRecord, setOwn, timeOf } from '../values.js';
import { decoded } from './bytes.js';

/**
 * Plain headers from an amqplib message, which may have none, fit to send to a channel. Bytes become UTF-8 text, a
 * timestamp epoch milliseconds and a decimal a number. A header that holds a table, such as `x-death`, becomes JSON text. The
 * routing key is added as `topic`, unless that is a header.
 */
export function amqpHeaders(message: object): Record<string, unknown> {
  if (!isRecord(message)) throw new TypeError(`amqpHeaders takes an amqplib message, not ${describe(message)}`);
  const { fields, properties } = message as { fields?: { routingKey?: unknown }; properties?: { headers?: unknown } };
  const given = properties?.headers ?? {};
  if (!isRecord(given)) throw new TypeError(`an amqplib message's headers must be an object, not ${describe(given)}`);
  const headers: Record<string, unknown> = typeof fields?.routingKey === 'string' ? { topic: fields.routingKey } : {};
  for (const [name, field] of Object.entries(given)) {
    if (field === undefined) continue;
    const value = plainValue(field, 0);
    setOwn(headers, name, value === undefined ? JSON.stringify(field) : value);
  }
  return headers;
}

/** Undefined for a table, and for what holds one. `src/syntax/amqp.rs` reads a binding's typed values likewise. */
function plainValue(field: unknown, depth: number): unknown {
  if (typeof field !== 'object' || field === null || timeOf(field) !== undefined) return field;
  if (depth === DEEPEST_ARRAY) return undefined;
  if (Array.isArray(field)) {
    const items = Array.from(field, (item) => plainValue(item, depth + 1));
    return items.includes(undefined) ? undefined : items;
  }
  const text = decoded(field);
  if (typeof text === 'string') return text;
  const { '!': type, value } = field as { '!'?: unknown; value?: unknown };
  if (type === 'timestamp') return Number(value) * 1000;
  if (type === 'float') return Math.fround(Number(value));
  if (type === 'decimal' && isRecord(value)) return Number(`${value.digits}e-${value.places}`);
  return type === undefined ? undefined : plainValue(value, depth + 1);
}
