// Lists a whole message for a tree of places, as `wasm/src/listing.rs` reads it.
import {
  FROM_ANY_HEADER,
  FROM_BODY,
  FROM_EVENT,
  FROM_HEADERS,
  FROM_LOOSE_EVENT,
  TAG_NO_BODY,
} from '../generated/constants.js';
import type { Source } from '../headers.js';
import { type JsonText, jsonTextOf } from '../json-text.js';
import { tagOf } from '../values.js';
import { label, putRange, top } from './frame.js';
import { listJson } from './json-area.js';
import { UNREADABLE } from './live.js';
import { walkLoosely } from './loose-walk.js';
import type { Place, Places } from './places.js';
import { walk } from './walk.js';

const HEADERS = (1 << FROM_HEADERS) | (1 << FROM_ANY_HEADER);
const EVENT = (1 << FROM_EVENT) | (1 << FROM_LOOSE_EVENT);
const IN_BODY = [FROM_BODY, FROM_EVENT, FROM_LOOSE_EVENT];

/**
 * Lists a message's values in the cells from `top.cell` on, and gives how many. They are good until the next message
 * is written, so the call that reads them must come next.
 */
export function list(places: Places, source: Source, isOfHeaders = false): number {
  const { version } = places;
  const count = listOnce(places, source, isOfHeaders);
  // A getter has added or removed a selector, so some cells may be missing or name the wrong column.
  return version === places.version ? count : listOnce(places, frozenCopy(source), isOfHeaders);
}

/** Whether the places lead into a body that this message has apart from its headers. */
export function readsOwnBody({ roots }: Places, source: Source): boolean {
  return leadsIntoBody(roots) && source.json === undefined && source.event !== undefined;
}

function leadsIntoBody(roots: Places['roots']): boolean {
  return (roots[FROM_BODY] ?? roots[FROM_EVENT] ?? roots[FROM_LOOSE_EVENT]) !== undefined;
}

function listOnce(places: Places, source: Source, isOfHeaders: boolean): number {
  const { cell: first, unit } = top;
  try {
    if (isOfHeaders) walkHeaders(places.roots, source);
    else listAbove(places, source);
    return top.cell - first;
  } finally {
    top.cell = first;
    top.unit = unit;
  }
}

/** As `list`, but it leaves `top` above what it has written. Gives how many bytes of JSON text that includes. */
export function listAbove({ roots }: Places, source: Source): number {
  const { json, body, event } = source;
  let inHeaders = event === undefined ? HEADERS | EVENT : HEADERS;
  if (json === undefined) walkHeaders(roots, source);
  let [unreadable, inBody, bodyText] = [0, 0, undefined as JsonText | undefined];

  for (let at = leadsIntoBody(roots) ? 0 : IN_BODY.length; at < IN_BODY.length; at++) {
    const from = IN_BODY[at] as number;
    const root = roots[from];
    const part = 1 << from;
    const value = from === FROM_BODY ? body : event;
    if (root === undefined || (inHeaders & part) !== 0) continue;
    if (isLiveJson(value)) (from === FROM_EVENT ? walk : walkLoosely)(root, value);
    else if (jsonTextOf(value) === undefined) unreadable |= part;
    else if (jsonTextOf(value) === json) inHeaders |= part;
    else [inBody, bodyText] = [inBody | part, jsonTextOf(value)];
  }

  // No code of a user's runs from here on, so the text needs no stack.
  let end = json === undefined ? 0 : listJson(json, inHeaders, 0);
  if (bodyText !== undefined) end = listJson(bodyText, inBody, end);
  if (unreadable !== 0) {
    putRange(top.cell, TAG_NO_BODY, 0, 0);
    label(top.cell++, unreadable);
  }
  return end;
}

function isLiveJson(body: unknown): boolean {
  if (typeof body !== 'object') return typeof body === 'number' || typeof body === 'boolean';
  try {
    if (body === null || Object.getPrototypeOf(body) === Object.prototype) return true;
    return jsonTextOf(body) === undefined && ['Object', 'Array'].includes(tagOf(body));
  } catch {
    return false;
  }
}

function walkHeaders(roots: (Place | undefined)[], source: Source): void {
  const [headers, anyHeader, event] = [roots[FROM_HEADERS], roots[FROM_ANY_HEADER], roots[FROM_EVENT]];
  if (headers !== undefined) walkNames(headers, source, headerOf);
  if (anyHeader !== undefined && hasHeader(source)) walk(anyHeader, true);
  if (source.event !== undefined) return;
  const looseEvent = roots[FROM_LOOSE_EVENT];
  if (looseEvent !== undefined) walkLoosely(looseEvent, source.object ?? sentHeaders(source));
  if (event === undefined) return;
  if (source.object === undefined) walkNames(event, source, memberOf);
  else walk(event, source.object);
}

function sentHeaders(source: Source): object {
  const names = Array.from(source.names()).filter((name) => typeof name === 'string' && !source.isImplied?.(name));
  return Object.fromEntries((names as string[]).map((name) => [name, memberOf(source, name)]));
}

/** What a header's getter throws is the caller's to see. */
const headerOf = (source: Source, name: string) => source.get(name);

function memberOf(source: Source, name: string): unknown {
  try {
    return source.get(name);
  } catch {
    return UNREADABLE;
  }
}

function walkNames(root: Place, source: Source, read: typeof headerOf): void {
  const probes = root.probes === undefined ? root.findProbes(false) : root.probes;
  if (probes !== null) {
    for (const { key, place } of probes) {
      const value = read(source, key.name);
      if (value !== undefined) walkHeader(place, value, source, key.name);
    }
    return;
  }
  for (const name of source.ignoresCase ? spellingsIn(root, source) : source.names()) {
    const place = root.members?.get(name as string);
    const value = place && read(source, name as string);
    if (place && value !== undefined) walkHeader(place, value, source, name as string);
  }
}

/** The names that are read and that the message has, for one whose own names are in lower case. */
function spellingsIn(root: Place, source: Source): string[] {
  // Set-Cookie is listed once for each value.
  return [...new Set(source.names())].flatMap((name) => root.spellingsOf(name as string));
}

function walkHeader(place: Place, value: unknown, source: Source, name: string): void {
  walk(place, value);
  if (place.sent !== undefined && !source.isImplied?.(name)) walk(place.sent, value);
}

function hasHeader(source: Source): boolean {
  for (const name of source.names()) {
    if (!source.isImplied?.(name as string) && source.get(name as string) !== undefined) return true;
  }
  return false;
}

/** The same headers, with no getters left to run. */
function frozenCopy(source: Source): Source {
  if (source.ignoresCase || source.json !== undefined) return source;
  const values = new Map(Array.from(source.names(), (name) => [name, source.get(name as string)]));
  return {
    get: (name) => values.get(name),
    names: () => values.keys(),
    body: source.body,
    event: source.event,
    isImplied: (name) => source.isImplied?.(name) ?? false,
  };
}
