/// <reference lib="esnext.disposable" preserve="true" />

export type { Clock } from './channels/clock.js';
export { ChannelError } from './channels/error.js';
export { MessageFilter } from './channels/filter.js';
export type { Message } from './channels/message.js';
export { Queue } from './channels/queue/queue.js';
export type {
  ConsumeOptions,
  Consumer,
  DeadLetter,
  Delivery,
  Halt,
  QueueOptions,
  QueueStats,
} from './channels/queue/types.js';
export type { SendOptions } from './channels/send-options.js';
export { type Subscription, Topic } from './channels/topic/topic.js';
export { amqpHeaders } from './clients/amqp.js';
export { kafkaHeaders } from './clients/kafka.js';
export { natsHeaders } from './clients/nats.js';
export { snsAttributes } from './clients/sns.js';
export type { Diagnostic, Span } from './errors/diagnostic.js';
export { SelectorError } from './errors/error.js';
export type { HeaderSource } from './headers.js';
export { jsonEvent } from './json-event.js';
export type { Explanation } from './selector/explanation.js';
export type { Limits } from './selector/limits.js';
export type { Schema } from './selector/schema.js';
export { type CompileOptions, Selector, type SelectorLike } from './selector/selector.js';
export { SelectorSet } from './selector/set.js';
export { escapeLike, selector, where } from './selector/template.js';
