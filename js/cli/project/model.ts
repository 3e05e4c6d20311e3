// What every kind of file is read into.
import type { Span } from 'message-selector';
import type { Source } from '../input/source.js';
import type { Place, Problem } from '../problem.js';
import type { Syntax } from '../syntax.js';
import type { Default, When } from './cases.js';
import type { Hole, Text } from './text.js';

/** Names in different systems are never one destination. */
export type System = 'jms' | 'sns' | 'eventbridge' | 'lambda' | 'rabbitmq' | 'map';
export type Kind = 'queue' | 'topic' | 'exchange' | 'map' | 'bus' | 'stream' | 'address';

export const AWS: readonly System[] = ['sns', 'eventbridge', 'lambda'];
/** Those in which one file can add to a destination of another. */
export const SYSTEMS: readonly System[] = [...AWS, 'jms', 'rabbitmq'];

/** The header that stands for the routing key on a topic or a direct exchange. */
export const ROUTING_KEY = 'routingKey';

/** One selector, policy or binding, and the region of the file that it came from. */
export interface Rule {
  readonly syntax: Syntax;
  readonly text: string;
  readonly source: Source;
  readonly region: Span;
}

/** What a consumer takes. */
export interface Filter {
  /** It takes what any of these selects. With none, it takes everything. */
  readonly rules: readonly Rule[];
  /** Something in the filter that is filled in only at deployment. */
  readonly unresolved?: Hole | undefined;
}

/** One whose filter depends on a condition is listed once for each case, under one name. */
export interface Consumer extends Filter {
  readonly name: string;
  /** What else a test may call it. */
  readonly aliases?: readonly string[] | undefined;
  readonly place: Place;
  readonly when: When;
  readonly defaults: readonly Default[];
  /** Whether its messages come from a JMS provider, which sets their header fields. */
  readonly isJmsListener?: boolean;
  /**
   * An exclusive divert takes its messages before the others, and any other divert takes a copy beside them. An
   * alternate exchange gets what they leave.
   */
  readonly stage?: 'before' | 'beside' | 'after' | undefined;
  /** Its name at the service, as a key, where deploying a second of that name replaces the first. */
  readonly slot?: string | undefined;
  /** Why it may be more or less than was read. */
  readonly doubt?: Doubt | undefined;
  readonly notes?: readonly Problem[] | undefined;
}

/** A destination as one file names it. */
export interface Target {
  readonly system: System;
  /** Undefined for a JMS name that is not said to be a queue or a topic. */
  readonly kind: Kind | undefined;
  /** Targets of one system and kind are one destination if they have one key. */
  readonly key: string;
  /** They may be one if a shape of each can be equal in every part. The last part is the name itself. */
  readonly shapes: readonly (readonly Text[])[];
  /** Whether it has a wildcard, and so takes in other destinations. */
  readonly isPattern?: boolean;
  /** What the report calls it. Undefined if the file does not say. */
  readonly name: string | undefined;
  /** What else a user may call it. */
  readonly aliases?: readonly string[];
  /** A RabbitMQ virtual host other than the default. */
  readonly vhost?: string | undefined;
  readonly place: Place;
  /** The stack, root module or application whose file this is. */
  readonly deployment: string;
  /** The case in which the file has this name. */
  readonly when: When;
  readonly defaults?: readonly Default[];
  readonly notes?: readonly Problem[];
  /** If the service makes up its name: a part that the name is sure to have. */
  readonly madeUpAround?: string | undefined;
}

/** A reason why the consumers that were read may not be all. It leaves the verdicts undecided. */
export interface Doubt extends Problem {
  readonly kind: 'unread' | 'namesake';
  readonly place: Place;
}

/** Something that was not understood, and may consume. */
export interface Stray {
  /** What `notConsumers` in the configuration calls it. */
  readonly subject: string;
  readonly systems: readonly System[];
  readonly place: Place;
  readonly message: string;
  readonly help?: string | undefined;
  /** If given, it can consume only from a destination that is named in these. */
  readonly handed?: readonly Text[] | undefined;
  /** It is not worth a note unless it bears on a destination. */
  readonly isQuiet?: boolean;
}

export interface Destination {
  readonly system: System;
  readonly kind: Kind;
  readonly name: string | undefined;
  readonly aliases: readonly string[];
  readonly vhost?: string | undefined;
  readonly place: Place;
  /** It exists in any of these cases. */
  readonly exists: readonly When[];
  readonly consumers: readonly Consumer[];
  readonly doubts: readonly Doubt[];
  readonly notes: readonly Problem[];
}

export const selects = ({ rules, unresolved }: Filter) => rules.length > 0 || unresolved !== undefined;

/** On SQS one poller gets each message, and Lambda deletes it if that poller's filter misses. */
export const deletesMisses = ({ system, kind }: Destination) => system === 'lambda' && kind === 'queue';

export function titleOf({ kind, name, vhost, place }: Pick<Destination, 'kind' | 'name' | 'vhost' | 'place'>): string {
  if (kind === 'map') return place.file;
  if (name === undefined) return `unnamed ${kind} of ${place.file}`;
  return `${kind} ${name}${vhost === undefined ? '' : ` in vhost ${vhost}`}`;
}
