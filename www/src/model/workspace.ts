// What the views share, and all that a link holds.
import type { Syntax } from './syntaxes';

export const VIEWS = ['try', 'channel', 'check', 'translate'] as const;
export const CHANNEL_KINDS = ['queue', 'topic'] as const;
export const FILTERS = ['all', 'unmatched', 'shared'] as const;
export const TARGETS = [
  'jms',
  'where',
  'sns',
  'sns-body',
  'eventbridge',
  'pubsub',
  'amqp',
  'postgres',
  'sqlite',
] as const;

export const VIEW_TITLES: Record<View, string> = {
  try: 'Try',
  channel: 'Channel',
  check: 'Check',
  translate: 'Translate',
};

export type View = (typeof VIEWS)[number];
export type Filter = (typeof FILTERS)[number];
export type Target = (typeof TARGETS)[number];

/** A selector as it is typed. In the Channel view it is also a consumer. */
export interface Draft {
  name: string;
  syntax: Syntax;
  source: string;
  sequential: boolean;
  /** The header whose values each get a lane. Empty for a single lane. */
  orderBy: string;
}

export interface ChannelSettings {
  kind: (typeof CHANNEL_KINDS)[number];
  /** 0 for never. */
  ttlSeconds: number;
}

export interface TranslationSettings {
  to: Target;
  /** From headers to an event: the dotted path under which they are found. */
  under: string;
}

/** What the user has written. */
export interface Content {
  selectors: Draft[];
  /** JSON or JSON Lines, as typed. */
  messages: string;
  /** JSON Schemas of the headers and of the events, as typed. Blank for none. */
  schema: string;
  eventSchema: string;
  channel: ChannelSettings;
}

/** What the user is looking at. */
export interface Outlook {
  view: View;
  filter: Filter;
  /** A cell of the grid, by positions. */
  picked?: { message: number; selector: number } | undefined;
  translation: TranslationSettings;
}

export type Workspace = Content & Outlook;

export const FIRST_OUTLOOK: Outlook = { view: 'try', filter: 'all', translation: { to: 'sns', under: '' } };

export const MOST_SELECTORS = 50;
export const LONGEST_NAME = 60;
export const LONGEST_SELECTOR = 20_000;
export const LONGEST_TTL_SECONDS = 3600;

export function draft(name: string, source: string, rest: Partial<Draft> = {}): Draft {
  return { name, syntax: 'jms', source, sequential: false, orderBy: '', ...rest };
}

/** The editor keeps only `\n`, and a span must mean the same to it as to the library. */
export function plainLineBreaks(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
