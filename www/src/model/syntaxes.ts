// What the page must know of each syntax.

const SYNTAX_TABLE = {
  jms: { title: 'JMS', language: 'sql', reads: 'headers', method: 'compile', everything: '' },
  where: { title: 'Where', language: 'sql', reads: 'events', method: 'where', everything: '' },
  sns: { title: 'SNS', language: 'json', reads: 'headers', method: 'fromSnsPolicy', everything: '{}' },
  'sns-body': {
    title: 'SNS body',
    language: 'json',
    reads: 'events',
    method: 'fromSnsPolicy',
    options: { scope: 'MessageBody' },
    everything: '{}',
  },
  eventbridge: {
    title: 'EventBridge',
    language: 'json',
    reads: 'events',
    method: 'fromEventPattern',
    everything: '{"source": [{"prefix": ""}]}',
  },
  pubsub: { title: 'Pub/Sub', language: 'pubsub', reads: 'headers', method: 'fromPubSubFilter', everything: '' },
  amqp: { title: 'AMQP', language: 'json', reads: 'headers', method: 'fromAmqpBinding', everything: '{}' },
  'amqp-topic': topics('AMQP topic', 'amqp', '#'),
  'mqtt-topic': topics('MQTT topic', 'mqtt', '#'),
  'nats-topic': topics('NATS subject', 'nats', '>'),
} satisfies Record<string, SyntaxFacts>;

export type Syntax = keyof typeof SYNTAX_TABLE;

/** The parts of a message that a selector can read, and a schema can describe. */
export type Part = 'headers' | 'events';

export interface SyntaxFacts {
  title: string;
  language: 'sql' | 'json' | 'pubsub' | 'topic';
  reads: Part;
  /** The method of `Selector` that compiles it, and what that needs beside the text. */
  method: 'compile' | 'where' | `from${'SnsPolicy' | 'EventPattern' | 'PubSubFilter' | 'AmqpBinding' | 'TopicPattern'}`;
  options?: Record<string, string>;
  /** The shortest text that selects every message. */
  everything: string;
}

function topics(title: string, protocol: string, everything: string): SyntaxFacts {
  return { title, language: 'topic', reads: 'headers', method: 'fromTopicPattern', options: { protocol }, everything };
}

export const SYNTAXES = Object.keys(SYNTAX_TABLE) as Syntax[];

export const factsOf = (syntax: Syntax): SyntaxFacts => SYNTAX_TABLE[syntax];

export const SYNTAX_TITLES = Object.fromEntries(SYNTAXES.map((syntax) => [syntax, factsOf(syntax).title])) as Record<
  Syntax,
  string
>;

export const isBlank = (syntax: Syntax, source: string) => ['', factsOf(syntax).everything].includes(source.trim());
