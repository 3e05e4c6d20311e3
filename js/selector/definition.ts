// Builds the definitions that the engine reads, from what callers pass.
import { type Definition, type Part, type WireText, wire } from '../engine/crossing.js';
import { describe, isRecord } from '../values.js';

/** The definition of JMS or `where` text. */
export function textDefinition(kind: 'jms' | 'where', source: string, coerce: unknown): Definition {
  return withCoercions(kind === 'jms' ? source : { kind, source: wire(source) }, coerce);
}

/** A definition with a checked copy of `coerce`. */
export function withCoercions(plain: Definition, coerce: unknown): Definition {
  if (coerce === undefined) return plain;
  if (!isRecord(coerce)) throw new TypeError(`coerce must be an object of names and types, not ${describe(coerce)}`);
  const copy = new Map<WireText, string>();
  for (const [name, type] of Object.entries(coerce)) {
    if (type === undefined) continue;
    if (type !== 'number' && type !== 'boolean') {
      throw new TypeError(`coerce[${describe(name)}] must be 'number' or 'boolean', not ${describe(type)}`);
    }
    copy.set(wire(name), type);
  }
  return copy.size > 0 ? { ...asPart(plain), coerce: copy } : plain;
}

export function asPart(definition: Definition): Part {
  return typeof definition === 'string' ? { kind: 'jms', source: wire(definition) } : definition;
}

const identities = new WeakMap<Part, string>();

/** A string that two definitions share only if they are the same. For plain JMS text it is mostly that text. */
export function identityOf(definition: Definition): string {
  if (typeof definition === 'string' && !definition.startsWith('{')) return definition;
  const part = asPart(definition);
  const identity =
    identities.get(part) ?? JSON.stringify(part, (_, value) => (value instanceof Map ? [...value] : value));
  identities.set(part, identity);
  return identity;
}
