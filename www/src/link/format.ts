// What a link holds. Links are kept for years: add only what an older release may ignore, or else start a new version.
import { isRecord } from '../messages/sample';
import { SYNTAXES } from '../model/syntaxes';
import {
  CHANNEL_KINDS,
  type Draft,
  FILTERS,
  FIRST_OUTLOOK,
  LONGEST_NAME,
  LONGEST_TTL_SECONDS,
  MOST_SELECTORS,
  plainLineBreaks,
  TARGETS,
  VIEWS,
  type Workspace,
} from '../model/workspace';

export const LATEST_VERSION = 2;

const SYNTAXES_OF_VERSION_1 = ['jms', 'sns', 'sns-body', 'amqp'];

/** The earliest that can hold a workspace, so that older releases open all that they can. */
export function versionFor({ view, selectors, eventSchema }: Workspace): number {
  const fits = view !== 'translate' && eventSchema === '';
  return fits && selectors.every(({ syntax }) => SYNTAXES_OF_VERSION_1.includes(syntax)) ? 1 : 2;
}

/** Its message finishes the sentence "This link could not be opened: …". */
export class LinkError extends Error {}

function refuse(field: string): never {
  throw new LinkError(`its ${field} is not valid`);
}

const record = (value: unknown, field: string) => (isRecord(value) ? value : refuse(field));

const text = (value: unknown, field: string, longest = Infinity) =>
  typeof value === 'string' && value.length <= longest ? plainLineBreaks(value) : refuse(field);

const choice = <T>(value: unknown, field: string, choices: readonly T[]) =>
  choices.includes(value as T) ? (value as T) : refuse(field);

const isCount = (value: unknown): value is number => Number.isInteger(value) && (value as number) >= 0;

function readDraft(json: unknown): Draft {
  const { name, syntax = 'jms', source, sequential = false, orderBy = '' } = record(json, 'list of selectors');
  return {
    name: text(name, 'name for a selector', LONGEST_NAME),
    syntax: choice(syntax, 'syntax for a selector', SYNTAXES),
    source: text(source, 'source for a selector'),
    sequential: choice(sequential, 'ordering for a consumer', [true, false]),
    orderBy: text(orderBy, 'ordering for a consumer'),
  };
}

/** These are never refused: the first release ignored them, whatever they held, and none is the user's work. */
function readPlace({ filter, picked, translation }: Record<string, unknown>) {
  const { message, selector } = isRecord(picked) ? picked : ({} as Record<string, unknown>);
  const { to, under } = isRecord(translation) ? translation : ({} as Record<string, unknown>);
  return {
    filter: FILTERS.find((known) => known === filter) ?? FIRST_OUTLOOK.filter,
    picked: isCount(message) && isCount(selector) ? { message, selector } : undefined,
    translation: {
      to: TARGETS.find((known) => known === to) ?? FIRST_OUTLOOK.translation.to,
      under: typeof under === 'string' ? under : '',
    },
  };
}

export function readWorkspace(json: unknown, version: number): Workspace {
  const fields = record(json, 'content');
  const { view = 'try', selectors, messages = '', schema = '', eventSchema = '', channel = {} } = fields;
  if (!Array.isArray(selectors)) refuse('list of selectors');
  if (selectors.length > MOST_SELECTORS) throw new LinkError(`it has more than ${MOST_SELECTORS} selectors`);
  const { kind = 'queue', ttlSeconds = 0 } = record(channel, 'channel');
  if (!isCount(ttlSeconds) || ttlSeconds > LONGEST_TTL_SECONDS) refuse('expiry time');
  return {
    view: choice(view, 'view', VIEWS),
    ...readPlace(fields),
    selectors: selectors.map(readDraft),
    messages: text(messages, 'text for the messages'),
    schema: text(schema, 'text for the schema'),
    eventSchema: version === 1 ? '' : text(eventSchema, 'text for the schema of events'),
    channel: { kind: choice(kind, 'channel', CHANNEL_KINDS), ttlSeconds },
  };
}
