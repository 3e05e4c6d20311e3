// A policy, a pattern or a binding as JSON text. `JSON.stringify` would drop an undefined key and turn NaN into null, either
// of which changes what matches, and it knows no limits.

import { decoded } from '../clients/bytes.js';
import { checkSize } from '../engine/compiler.js';
import type { Bounds } from '../engine/crossing.js';
import { SelectorError } from '../errors/error.js';
import { shorten } from '../errors/words.js';
import { describe, isRecord, numberLiteral, timeOf } from '../values.js';

type Code = 'policy' | 'pattern' | 'binding';

export function jsonSource(input: unknown, code: Code, bounds: Bounds): string {
  if (typeof input === 'string') return input;
  if (!isRecord(input)) {
    const message = `a ${code} must be an object or JSON text, not ${describe(input)}`;
    throw new SelectorError({ code, message, help: 'write `{ name: … }`' });
  }
  let text = '';
  const add = (piece: string) => {
    text += piece;
    checkSize(text.length, 0, bounds);
  };
  const write = (given: unknown, key: string, depth: number): void => {
    const value = code === 'binding' ? decoded(given) : given;
    if (Array.isArray(value)) {
      checkSize(text.length + value.length, depth + 1, bounds);
      add('[');
      for (const [at, item] of value.entries()) {
        if (at > 0) add(',');
        write(item, key, depth + 1);
      }
      add(']');
    } else if (isRecord(value)) {
      checkSize(0, depth + 1, bounds);
      add('{');
      // The mode of a binding is an option, and an undefined option is an absent one.
      const option = code === 'binding' && depth === 0 ? 'x-match' : undefined;
      const entries = Object.entries(value).filter(([name, inner]) => inner !== undefined || name !== option);
      for (const [at, [name, inner]] of entries.entries()) {
        add(`${at > 0 ? ',' : ''}${JSON.stringify(name)}:`);
        write(inner, name, depth + 1);
      }
      add('}');
    } else {
      if (typeof value === 'string') checkSize(value.length, 0, bounds);
      add(scalar(timeOf(value) ?? value) ?? refuse(code, key, value));
    }
  };
  write(input, '', 0);
  return text;
}

function scalar(value: unknown): string | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? numberLiteral(value) : undefined;
  if (typeof value === 'string') return JSON.stringify(value);
  return value === null || typeof value === 'boolean' || typeof value === 'bigint' ? String(value) : undefined;
}

function refuse(code: Code, key: string, value: unknown): never {
  const held = timeOf(value) === undefined ? describe(value) : 'an invalid Date';
  const message = `\`${shorten(key)}\` holds ${held}, which JSON has no way to write`;
  throw new SelectorError({
    code,
    message,
    help: 'give it a string, a finite number, a boolean or null, or remove it',
  });
}
