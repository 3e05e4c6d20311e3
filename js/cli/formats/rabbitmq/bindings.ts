// What one binding takes, by the type of its exchange.
import { typedValue } from '../../input/data.js';
import type { Question, Scenario } from '../../project/cases.js';
import { type Filter, ROUTING_KEY } from '../../project/model.js';
import { filterOf } from '../../project/placeholders.js';
import { firstHoleIn, literalOf, type Text } from '../../project/text.js';
import { jsonText } from '../../shared/json-text.js';
import { at } from '../../shared/tree.js';
import type { Entry } from './entries.js';

export const ROUTED_TYPES = ['headers', 'topic', 'direct'];

export function filterOfBinding(binding: Entry, type: Text, scenario: Scenario): Filter {
  const unresolved = firstHoleIn(type);
  if (unresolved) return { rules: [], unresolved };
  if (literalOf(type) === 'headers') return headersFilter(binding, scenario);

  const { start, end } = at(binding.node, 'routing_key') ?? binding.node;
  const [origin, key] = [{ source: binding.source, start, end }, binding.optional('routing_key') ?? []];
  const literal = literalOf(key);
  if (literalOf(type) === 'topic' || literal === undefined) return filterOf('amqp-topic', key, origin);
  return filterOf('jms', [`${ROUTING_KEY} = '${literal.replaceAll("'", "''")}'`], origin);
}

/** RabbitMQ exports a test for presence as this text, and imports the text as text. */
const IS_PRESENCE: Question = {
  variable: 'undefined',
  value: 'presence',
  yes: '"undefined" stands for any value, as on the broker that exported it',
  no: '"undefined" is text, as on a broker that imports it',
};

function headersFilter(binding: Entry, scenario: Scenario): Filter {
  const { source, node } = binding;
  const table = at(node, 'arguments') ?? node;
  const origin = { source, start: table.start, end: table.end };
  // Old versions export an empty table as an empty list.
  if (table === node || (table.kind === 'list' && table.items.length === 0)) return filterOf('amqp', ['{}'], origin);

  const written = typedValue(source, table);
  if (table.kind !== 'map') return filterOf('amqp', [jsonText(written)], origin);
  const members = Object.entries(written as object).map(([name, value]) => [
    name,
    value === 'undefined' && scenario.holds(IS_PRESENCE) ? null : value,
  ]);
  return filterOf('amqp', binding.fill(jsonText(Object.fromEntries(members)), table), origin);
}
