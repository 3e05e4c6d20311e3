// The forms in which bodies are stored.
import { savedBody } from '../json-event.js';
import { jsonTextOf } from '../json-text.js';
import { describe, isRecord } from '../values.js';
import type { Bodies } from './backend.js';

/** Its prototype may be another realm's `Object.prototype`. */
function isPlain(value: unknown): boolean {
  if (!isRecord(value)) return false;

  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A replacer that refuses what `JSON.stringify` would change. An undefined member is an absent one. */
function onlyJson(this: unknown, key: string): unknown {
  const value = (this as Record<string, unknown>)[key];
  const isScalar = value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
  const isAbsent = value === undefined && !Array.isArray(this);
  if (isScalar || isAbsent || Array.isArray(value) || isPlain(value)) return value;
  const what = isRecord(value) ? 'an instance of a class' : describe(value);
  throw new TypeError(`a body must be a JSON value or bytes, but ${key === '' ? 'it' : describe(key)} is ${what}`);
}

function jsonOf(body: unknown): string {
  let text: string | undefined;
  try {
    text = JSON.stringify(body, onlyJson);
  } catch (cause) {
    if (cause instanceof RangeError) throw new TypeError('the body is too deep or too long for JSON', { cause });
    throw cause;
  }
  if (text === undefined)
    throw new TypeError('a body must be a JSON value or bytes, not undefined; for none, send null');
  return text;
}

/** For SQL: JSON text, which escapes the NULs and lone surrogates that drivers mangle; or bytes. */
export const JSON_OR_BYTES: Bodies = {
  pack(given) {
    const body = savedBody(given);
    const bytes = typeof body === 'string' ? undefined : jsonTextOf(body);
    const packed = typeof bytes === 'object' ? new Uint8Array(bytes) : jsonOf(body);
    return { packed, size: packed.length };
  },
  unpack: (packed) => (typeof packed === 'string' ? JSON.parse(packed) : new Uint8Array((packed ?? []) as Uint8Array)),
};

/** For IndexedDB. */
export const CLONES: Bodies = {
  pack(given) {
    try {
      // biome-ignore lint/style/noRestrictedGlobals: whatever has IndexedDB has this
      const packed = structuredClone(savedBody(given));
      return { packed, size: jsonTextOf(packed)?.length ?? 0 };
    } catch (cause) {
      throw new TypeError(`the body cannot be cloned: ${(cause as Error).message}`, { cause });
    }
  },
  unpack: (packed) => packed,
};
