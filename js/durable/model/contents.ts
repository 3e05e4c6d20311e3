// A message's headers and body, on their way into the store and out.
import codecs from '#codecs';
import { privateHeaders } from '../../channels/copy-headers.js';
import { ChannelError } from '../../channels/error.js';
import { type Envelope, messageId, PublicMessage } from '../../channels/message.js';
import { publicLetter } from '../../channels/queue/dead-letters.js';
import { decodeHeaders, encodeHeaders } from '../../channels/queue/snapshot-headers.js';
import type { DeadLetter } from '../../channels/queue/types.js';
import { readSendOptions, type Sending } from '../../channels/send-options.js';
import type { HeaderSource } from '../../headers.js';
import { checkOptions } from '../../options.js';
import type { Backend, Bodies } from '../backend.js';
import { storeError } from '../errors.js';
import { storableName } from '../names.js';
import type { DurableSendOptions } from '../send-options.js';
import type { Kept } from './ledger.js';
import type { Letter, Standing } from './standing.js';

/** A message that has been checked and copied, so that nothing its sender does can change it. */
export interface Parcel extends Sending {
  readonly headerText: string;
  readonly packed: unknown;
  readonly size: number;
  readonly dedupeKey?: string | undefined;
}

const KEYS = ['headers', 'priority', 'ttlMs', 'delayMs', 'dedupeKey'];

const bytesIn = (value: unknown, size: number) =>
  typeof value === 'string' ? new (codecs().TextEncoder)().encode(value).length : size;

/** A unit of text takes one to three bytes, so few messages need encoding to be measured. */
function isTooLarge({ packed, size, headerText }: Pick<Parcel, 'packed' | 'size' | 'headerText'>, largest: number) {
  const units = size + headerText.length;
  if (3 * units <= largest) return false;
  return units > largest || bytesIn(packed, size) + bytesIn(headerText, 0) > largest;
}

export function pack<T>(
  where: string,
  backend: Backend,
  body: T,
  options: DurableSendOptions | undefined,
  headersOf: ((body: T) => HeaderSource) | undefined,
): Parcel {
  const { headers, priority, ttlMs, delayMs, dedupeKey } = checkOptions(options, where, KEYS);
  const sending = readSendOptions(where, body, { headers, priority, ttlMs, delayMs }, headersOf, privateHeaders);
  const { packed, size } = backend.bodies.pack(body);
  const headerText = JSON.stringify(encodeHeaders(sending.headers));
  if (isTooLarge({ packed, size, headerText }, backend.largest)) {
    throw storeError(new RangeError(`the message is too large: it has over ${backend.largest} bytes`));
  }
  return {
    ...sending,
    headerText,
    packed,
    size,
    dedupeKey: dedupeKey === undefined ? undefined : storableName(dedupeKey, 'dedupeKey'),
  };
}

export function headersIn(text: string): Sending['headers'] {
  return decodeHeaders(JSON.parse(text), (problem) => {
    throw new ChannelError('store', `a stored message is damaged: ${problem}`);
  });
}

export function envelopeOf<T>(
  sequence: number,
  { timestamp, priority, expiresAt = Infinity }: Pick<Standing, 'timestamp' | 'priority' | 'expiresAt'>,
  headers: Sending['headers'],
  body: unknown,
): Envelope<T> {
  return { id: messageId(sequence), body: body as T, headers, timestamp, priority, expiresAt };
}

/** With its body, if that has been read. */
export function unpack<T>({ sequence, standing, headers, body }: Kept, bodies: Bodies): Envelope<T> {
  return envelopeOf(sequence, standing, headersIn(headers), body && bodies.unpack(body.packed));
}

export const messageOf = <T>(kept: Kept, bodies: Bodies) => new PublicMessage(unpack<T>(kept, bodies));

export function letterOf<T>(kept: Kept, bodies: Bodies): DeadLetter<T> {
  const { letter, reason, attempts } = kept.standing;
  return publicLetter({
    ...unpack<T>(kept, bodies),
    sequence: kept.sequence,
    cause: (letter as Letter).cause,
    reason,
    attempts,
  });
}
