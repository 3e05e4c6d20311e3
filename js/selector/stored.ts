// A stored selector as a plain value, to and from the engine, which owns the format: `src/definition/stored.rs`.
import { checkSize, checkVersion, restore, store } from '../engine/compiler.js';
import { type Bounds, type Definition, type Part, revive, wire } from '../engine/crossing.js';
import { SelectorError } from '../errors/error.js';
import { STORED_KEYS } from '../generated/constants.js';
import { describe, isRecord } from '../values.js';

export function toStored(definition: Definition): object {
  return plain(store(definition));
}

function plain(part: Part): object {
  const { source, header, coerce, parts } = part;
  return {
    ...part,
    ...(source && { source: revive(source) }),
    ...(header && { header: revive(header) }),
    ...(coerce && { coerce: Object.fromEntries(Array.from(coerce, ([name, type]) => [revive(name), type])) }),
    ...(parts && { parts: parts.map(plain) }),
  };
}

export function fromStored(json: unknown, bounds: Bounds): Definition {
  const stored = typeof json === 'string' ? parse(json) : json;
  if (isRecord(stored)) checkVersion(stored.version);
  return fromPart(restore(new InertCopy(bounds).of(stored, 0)));
}

/** JMS text with no options stands alone. */
export function fromPart(part: Part): Definition {
  return part.kind === 'jms' && !part.coerce && typeof part.source === 'string' ? part.source : part;
}

function damaged(message: string): never {
  throw new SelectorError({ code: 'syntax', message, help: 'pass what `toJSON` returned, or that as JSON text' });
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ''));
  } catch {
    return damaged(`${describe(text)} is not JSON; selector text goes to \`Selector.compile\``);
  }
}

/** Copies what the engine will read, so that no getter runs under it. */
class InertCopy {
  /** Counted as it goes, so that shared or cyclic parts cannot multiply the work. */
  #length = 0;

  constructor(private readonly bounds: Bounds) {}

  of(part: unknown, depth: number): object {
    if (!isRecord(part))
      damaged(`${depth > 0 ? 'a part of ' : ''}a stored selector is an object, not ${describe(part)}`);
    const copy: Record<string, unknown> = {};
    for (const key of STORED_KEYS) {
      const value = part[key];
      if (key === 'source' && typeof value === 'string') this.#count(value.length, 0);
      if (key === 'parts' && Array.isArray(value)) {
        this.#count(value.length, depth + 1);
        copy[key] = Array.from(value, (inner) => this.of(inner, depth + 1));
      } else if (key === 'coerce' && isRecord(value)) {
        const entries = Object.entries(value).filter(([, type]) => type !== undefined);
        copy[key] = new Map(entries.map(([name, type]) => [wire(name), scalar(key, type)]));
      } else if (value !== undefined) copy[key] = scalar(key, value);
    }
    return copy;
  }

  #count(length: number, depth: number): void {
    this.#length += length;
    checkSize(this.#length, depth, this.bounds);
  }
}

function scalar(key: string, value: unknown): unknown {
  if (typeof value === 'string') return wire(value);
  if (value === null || typeof value === 'number' || typeof value === 'boolean') return value;
  return damaged(`this is not a stored selector: its \`${key}\` cannot hold ${describe(value)}`);
}
