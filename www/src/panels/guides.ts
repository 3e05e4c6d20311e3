import type { Syntax } from '../model/syntaxes';

interface SyntaxGuide {
  about: string;
  forms: [source: string, meaning: string][];
}

export const SYNTAX_GUIDES: Record<Syntax, SyntaxGuide> = {
  jms: {
    about: 'A condition on the headers, as in SQL. A test of an absent header is unknown, and only true is a match.',
    forms: [
      ["region = 'EU'", 'Strings take single quotes. Also `<>`, `<`, `<=`, `>` and `>=`.'],
      ['urgent AND NOT (size > 5 OR test)', '`NOT` binds tightest, then `AND`, then `OR`.'],
      ["region IN ('EU', 'UK')", 'One of a list. Also `NOT IN`.'],
      ['amount BETWEEN 100 AND 999', 'Both ends are included.'],
      ["sku LIKE 'A_-%'", '`_` is one character, and `%` is any run.'],
      ["code LIKE '50!%' ESCAPE '!'", 'The escape makes a wildcard literal.'],
      ['coupon IS NULL', 'Absent or null. Also `IS NOT NULL`.'],
      ['price * quantity > 1000', 'Arithmetic, with `+`, `-`, `*` and `/`.'],
      ['"tenant-id" = 7', 'Double quotes hold an unusual name.'],
    ],
  },
  where: {
    about:
      'JMS with paths, arrays, letter case and times. It reads a nested event: the body, or else the message itself.',
    forms: [
      ["customer.tier = 'gold' AND total > 100", 'A path. Anything missing on the way gives NULL.'],
      ['lines[0].price < 10', 'An item, from 0. Arrays are never opened unasked.'],
      ["'bug' IN labels[*].name", 'Some item has this value. Also `NOT IN`.'],
      ["ANY line IN lines SATISFIES line.sku = 'A' AND line.price > 9 END", 'One item passes all of it. Also `EVERY`.'],
      ["title ILIKE '%urgent%'", 'LIKE in any letter case. Also `LOWER`, `UPPER` and `LENGTH`.'],
      ["created >= TIMESTAMP '2030-01-31'", 'Compares times, given as text or as epoch milliseconds.'],
      ["$headers.kind = 'order'", 'A header, where the message gives `headers` and `body` apart.'],
    ],
  },
  sns: {
    about: 'An SNS filter policy on message attributes. Every key must match, by any one condition in its list.',
    forms: [
      ['{ "region": ["EU", "UK"] }', 'One of these values.'],
      ['{ "region": [{ "anything-but": "EU" }] }', 'Present, with another value.'],
      ['{ "amount": [{ "numeric": [">", 0, "<=", 99] }] }', 'A range, or a single comparison.'],
      ['{ "sku": [{ "prefix": "A-" }] }', 'Also `suffix` and `equals-ignore-case`.'],
      ['{ "file": [{ "wildcard": "*.png" }] }', '`*` is any run.'],
      ['{ "ip": [{ "cidr": "10.0.0.0/24" }] }', 'An address in a network.'],
      ['{ "coupon": [{ "exists": false }] }', 'Absent.'],
      ['{ "$or": [{ "a": [1] }, { "b": [2] }] }', 'Either policy.'],
    ],
  },
  'sns-body': {
    about: 'An SNS filter policy of scope MessageBody, with the same conditions. A sample message is its own body.',
    forms: [['{ "customer": { "tier": ["gold"] } }', 'Keys nest as the body does.']],
  },
  eventbridge: {
    about:
      'An EventBridge event pattern. Every key must match, by any one condition in its list. Arrays are looked inside.',
    forms: [
      ['{ "source": ["depot.scanner"], "detail": { "state": ["lost", "late"] } }', 'Keys nest as the event does.'],
      ['{ "detail": { "kg": [{ "numeric": [">", 0, "<=", 30] }] } }', 'A range, or a single comparison.'],
      ['{ "source": [{ "prefix": "depot." }] }', 'Also `suffix`, `wildcard`, `equals-ignore-case` and `cidr`.'],
      ['{ "detail": { "state": [{ "anything-but": "ok" }] } }', 'Present, with another value.'],
      ['{ "detail": { "error": [{ "exists": true }] } }', 'Has a value that is no object.'],
      ['{ "$or": [{ "source": ["a"] }, { "region": ["b"] }] }', 'Either pattern.'],
    ],
  },
  pubsub: {
    about: 'A Google Pub/Sub subscription filter. The headers are the attributes, which are all strings.',
    forms: [
      ['attributes.region = "EU"', 'Also `!=`, which is true if the attribute is absent.'],
      ['attributes:coupon', 'Is there.'],
      ['hasPrefix(attributes.sku, "A-")', 'Starts with.'],
      ['attributes:urgent AND NOT (attributes:test OR attributes:demo)', 'AND and OR need brackets to meet.'],
    ],
  },
  amqp: {
    about: 'The arguments of a binding to a RabbitMQ headers exchange. Values must be equal, and of the same type.',
    forms: [
      ['{ "x-match": "all", "format": "pdf", "pages": 1 }', 'Every header must match. This is the default.'],
      ['{ "x-match": "any", "format": "pdf", "pages": 1 }', 'One is enough.'],
      ['{ "x-match": "all-with-x", "x-tenant": "a" }', 'Also tests names that start with `x-`. So does `any-with-x`.'],
    ],
  },
  'amqp-topic': {
    about: 'The binding key of a RabbitMQ topic exchange. The routing key is the header `topic`.',
    forms: [
      ['orders.*.paid', '`*` is one word.'],
      ['orders.#.paid', '`#` is any number of words, or none.'],
    ],
  },
  'mqtt-topic': {
    about:
      'An MQTT topic filter, on the header `topic`. A wildcard at the start matches no topic that starts with `$`.',
    forms: [
      ['plant/+/temperature', '`+` is one level.'],
      ['plant/#', '`#` comes last, and is any number of levels, or none.'],
    ],
  },
  'nats-topic': {
    about: 'A NATS subscription. The subject is the header `topic`.',
    forms: [
      ['orders.*.paid', '`*` is one token.'],
      ['orders.>', '`>` comes last, and is one token or more.'],
    ],
  },
};
