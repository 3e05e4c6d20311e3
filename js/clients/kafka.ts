// Kafka's headers, as kafkajs, node-rdkafka and Confluent's client give them.
import { describe, isRecord, setOwn } from '../values.js';
import { decoded } from './bytes.js';

/**
 * Plain headers from a Kafka message, which may have none. Bytes become UTF-8 text, and a repeated header its last value.
 * It also takes the whole argument of `eachMessage`.
 */
export function kafkaHeaders(message: object): Record<string, unknown> {
  if (!isRecord(message)) throw new TypeError(`kafkaHeaders takes a Kafka message, not ${describe(message)}`);
  const given = (isRecord(message.message) ? message.message : message).headers ?? [];
  const headers: Record<string, unknown> = {};
  // librdkafka's clients have a list with an object for each header. The others have one object, with lists for repeats.
  for (const some of Array.isArray(given) ? given : [given]) {
    if (!isRecord(some)) throw new TypeError(`a Kafka message's headers must be objects, not ${describe(some)}`);
    for (const [name, values] of Object.entries(some)) {
      const last = Array.isArray(values) ? values.at(-1) : values;
      if (last !== undefined) setOwn(headers, name, decoded(last));
    }
  }
  return headers;
}
