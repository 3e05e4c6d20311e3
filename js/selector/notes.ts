// A set keeps most recipes in its index, as *notes*, where those that are alike share their memory.
//
//   [ the number of its form | its text in UTF-8, filled up to a whole word ]
import codecs, { type Encoder } from '#codecs';
import { type Part, type Recipe, wire } from '../engine/crossing.js';
import { DEFAULT_LIMITS } from '../generated/constants.js';

/** A longer text would save nothing there. */
const LONGEST_TEXT = 512;

/** No UTF-8 has this byte. */
const FILLER = 0xff;

/** A form is all of a definition but its text. The first is plain JMS. They are never forgotten, so there are only so many. */
const forms: (Part | undefined)[] = [undefined];
const MOST_FORMS = 64;

const words = new Uint32Array(1 + LONGEST_TEXT);
const bytes = new Uint8Array(words.buffer, Uint32Array.BYTES_PER_ELEMENT);
let encoder: Encoder | undefined;

function formOf(part: Part): number | undefined {
  const { kind, scope, protocol, header } = part;
  if (part.coerce !== undefined || part.parts !== undefined || typeof header === 'object') return undefined;
  const known = forms.findIndex(
    (form) => form?.kind === kind && form.scope === scope && form.protocol === protocol && form.header === header,
  );
  if (known >= 0) return known;
  return forms.length < MOST_FORMS ? forms.push({ ...part, source: '' }) - 1 : undefined;
}

/** The note for a recipe that has compiled, if it can have one. It is good until the next is made. */
export function toNote({ definition, bounds }: Recipe): Uint32Array | undefined {
  const text = typeof definition === 'string' ? definition : definition.source;
  if (bounds !== DEFAULT_LIMITS || typeof text !== 'string' || text.length > LONGEST_TEXT) return undefined;
  const form = typeof definition === 'string' ? 0 : formOf(definition);
  // UTF-8 would lose a lone surrogate.
  if (form === undefined || wire(text) !== text) return undefined;
  encoder ??= new (codecs().TextEncoder)();
  const { written } = encoder.encodeInto(text, bytes);
  const length = Math.ceil(written / words.BYTES_PER_ELEMENT);
  bytes.fill(FILLER, written, length * words.BYTES_PER_ELEMENT);
  words[0] = form;
  return words.subarray(0, 1 + length);
}

export function fromNote(note: Int32Array): Recipe {
  const filled = new Uint8Array(note.buffer, note.byteOffset, note.byteLength).subarray(note.BYTES_PER_ELEMENT);
  const decoder = new (codecs().TextDecoder)('utf-8', { ignoreBOM: true });
  const source = decoder.decode(filled.filter((byte) => byte !== FILLER));
  const form = forms[note[0] as number];
  return { definition: form ? { ...form, source } : source, bounds: DEFAULT_LIMITS };
}
