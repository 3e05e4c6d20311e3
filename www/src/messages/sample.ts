import { type Dialect, JsonError, JsonReader } from '../../../js/cli/shared/json-reader';
import { jsonText } from '../../../js/cli/shared/json-text';
import { exactValue } from '../../../js/cli/shared/tree';

export const PASTED_JSON: Dialect = { lenient: true, uniqueKeys: false, deepest: 32, exactDigits: 19 };

export type Headers = Record<string, unknown>;

export interface Message {
  headers: Headers;
  body?: unknown;
}

export interface Sample extends Message {
  /** Where it starts in the text, from 1. */
  line: number;
}

export const isRecord = (value: unknown): value is Headers =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isEnvelope = (json: Headers) =>
  isRecord(json.headers) && Object.keys(json).every((key) => key === 'headers' || key === 'body');

/** An object is its own headers and its own body, unless it gives them apart as `{ headers, body }`. */
export function toSample(json: Headers, line: number): Sample {
  return isEnvelope(json)
    ? { headers: json.headers as Headers, body: json.body, line }
    : { headers: json, body: json, line };
}

export const hasBodyApart = ({ headers, body }: Message) => body !== undefined && body !== headers;

/** What a selector of events reads: the body, which may be JSON text, or else the headers. */
export function eventOf({ headers, body }: Message): unknown {
  if (typeof body !== 'string') return body === undefined ? headers : body;
  try {
    return exactValue(new JsonReader(body, { ...PASTED_JSON, lenient: false }).document());
  } catch (error) {
    if (error instanceof JsonError) return body;
    throw error;
  }
}

/** The line that `toSample` reads as this message. A flat one is both parts, which matters only if both are read. */
export function writeSample({ headers, body }: Message, isRead: { headers: boolean; events: boolean }): string {
  if (body === undefined) return writeJson(isRead.events || isEnvelope(headers) ? { headers } : headers);
  const isFlat = !isRead.headers && Object.keys(headers).length === 0 && isRecord(body) && !isEnvelope(body);
  return writeJson(isFlat ? body : { headers, body });
}

/** As JSON.stringify, but keeps bigints, NaN and the infinities. */
export const writeJson = (value: unknown): string => jsonText(value);

const fitsHeader = (value: unknown): boolean => (Array.isArray(value) ? value.every(fitsHeader) : !isRecord(value));

/** A channel refuses a header that holds an object. */
export function sendableHeaders(headers: Headers): Headers {
  if (Object.values(headers).every(fitsHeader)) return headers;
  return Object.fromEntries(Object.entries(headers).filter(([, value]) => fitsHeader(value)));
}
