/** @internal */
export const SYNTAXES = ['jms', 'where', 'sns', 'sns-body', 'eventbridge', 'pubsub', 'amqp'] as const;

/** A syntax that can be written, as well as read. */
export type Syntax = 'jms' | 'where' | 'sns' | 'sns-body' | 'eventbridge' | 'pubsub' | 'amqp';
