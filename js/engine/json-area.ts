// Copies JSON text into the runner, where it is scanned.
import codecs, { type Encoder } from '#codecs';
import { OutOfMemory } from '../errors/error.js';
import { FROM_HEADERS, KEPT_JSON, NOT_JSON, TAG_JSON } from '../generated/constants.js';
import type { JsonText } from '../json-text.js';
import { label, putRange, top } from './frame.js';
import { granted, reserved, runner, wasm } from './instances.js';

/** The longest text, in bytes. */
const LONGEST = 2 ** 30;

/** A view of the area, which goes empty when memory grows. A large area is freed by the call that reads it. */
let area = new Uint8Array(0);
let encoder: Encoder | undefined;

function areaUpTo(length: number): Uint8Array {
  if (length < area.length) return area;
  if (length > LONGEST) throw new OutOfMemory();
  const capacity = length > KEPT_JSON ? length : Math.min(length * 2 + 1024, KEPT_JSON);
  const address = reserved(wasm.reserve_json(capacity));
  const view = new Uint8Array(wasm.memory.buffer, address, capacity);
  area = capacity > KEPT_JSON ? new Uint8Array(0) : view;
  return view;
}

/** Writes bytes at `start`, and gives where they end. */
function writeBytes(bytes: Uint8Array, start: number): number {
  const end = start + bytes.length;
  const view = areaUpTo(end);
  // A view of a buffer that has been transferred is empty, and cannot be copied.
  if (end > start) view.set(bytes, start);
  return end;
}

/** UTF-8 has a replacement character for each lone surrogate. */
function writeUtf8(text: string, start: number): number {
  encoder ??= new (codecs().TextEncoder)();
  const view = areaUpTo(start + text.length);
  const { read, written } = encoder.encodeInto(text, start === 0 ? view : view.subarray(start));
  if (read === text.length) return start + written;
  const rest = areaUpTo(start + written + 3 * (text.length - read)).subarray(start + written);
  return start + written + encoder.encodeInto(text.slice(read), rest).written;
}

const LONE_SURROGATE = /\p{Surrogate}/u;
const ESCAPE_OR_LONE_SURROGATE = /\\.|\p{Surrogate}/gsu;
const escaped = (found: string) => (found.length === 1 ? JSON.stringify(found).slice(1, -1) : found);

/** The method, where there is one, is several times quicker. */
function isWellFormed(text: string): boolean {
  return (text as { isWellFormed?(): boolean }).isWellFormed?.() ?? !LONE_SURROGATE.test(text);
}

function writeText(text: string, start: number): number {
  const end = writeUtf8(text, start);
  return end - start === text.length || isWellFormed(text)
    ? end
    : writeUtf8(text.replace(ESCAPE_OR_LONE_SURROGATE, escaped), start);
}

/** Writes it at `start`, and gives where it ends. */
export function writeJson(json: JsonText, start: number): number {
  return typeof json === 'string' ? writeText(json, start) : writeBytes(json, start);
}

/** As `writeJson`, and lists it as where these sources start. */
export function listJson(json: JsonText, sources: number, start: number): number {
  const end = writeJson(json, start);
  putRange(top.cell, TAG_JSON, start, end - start);
  label(top.cell++, sources);
  return end;
}

/** The first `length` bytes that have been written. */
export function writtenJson(length: number): Uint8Array {
  return areaUpTo(length).slice(0, length);
}

/** Throws a `SyntaxError` unless it is a JSON object. Its `offset` counts bytes, or in a string UTF-16 units. */
export function checkJson(json: JsonText): void {
  runner();
  const end = typeof json === 'string' ? writeUtf8(json, 0) : writeBytes(json, 0);
  putRange(top.cell, TAG_JSON, 0, end);
  label(top.cell, 1 << FROM_HEADERS);
  if ((granted(wasm.json_check(top.cell, 1)) | 0) !== NOT_JSON) return;
  const byte = wasm.json_error_offset();
  const offset = typeof json === 'string' ? (encoder as Encoder).encodeInto(json, new Uint8Array(byte)).read : byte;
  const message = `invalid JSON at offset ${offset}: ${runner().json_error_message()}`;
  throw Object.assign(new SyntaxError(message), { offset });
}

/** Checks the result of a call that was given this text as headers, if any. */
export function accepted(answer: number, json: JsonText | undefined): number {
  if ((answer | 0) !== NOT_JSON) return granted(answer);
  checkJson(json as JsonText);
  throw new SyntaxError('the JSON text changed while it was being read');
}

/** Without its byte-order mark. */
export function decodeJson(json: JsonText): string {
  return typeof json === 'string'
    ? json.replace(/^\ufeff/, '')
    : new (codecs().TextDecoder)('utf-8', { fatal: true }).decode(json);
}
