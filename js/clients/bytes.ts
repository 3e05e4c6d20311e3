// Header values that clients give as bytes.
import codecs, { type Decoder } from '#codecs';
import { tagOf } from '../values.js';

let decoder: Decoder | undefined;

/** Bytes as UTF-8 text, with U+FFFD for what is not that. Any other value stays as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'object' || tagOf(value) !== 'Uint8Array') return value;
  // A byte-order mark is part of the value, since brokers compare bytes.
  decoder ??= new (codecs().TextDecoder)('utf-8', { ignoreBOM: true });
  return decoder.decode(value as Uint8Array);
}
