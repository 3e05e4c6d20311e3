// Converts a variable's value to its declared type, and fills in its optional attributes.
import { isNull, known, listOf, mapOf, stringOf, type Value } from '../../project/value.js';
import type { Expression } from './syntax.js';
import { converted, fail, setOf, typedMap, unified } from './values.js';

type Constant = (expression: Expression) => Value;

export function asType(value: Value, type: Expression | undefined, constant: Constant): Value {
  if (!type || value.kind === 'unknown' || isNull(value)) return value;
  if (type.kind === 'name') {
    return type.name === 'string' || type.name === 'number' || type.name === 'bool'
      ? converted(value, type.name)
      : value;
  }
  if (type.kind !== 'call') return value;
  const [inner] = type.args;
  const { origin } = value;
  const convertAll = (items: readonly Value[]) => unified(items.map((item) => asType(item, inner, constant)));

  if (type.name === 'optional') return asType(value, inner, constant);
  if (value.kind === 'list' && type.name === 'list')
    return { ...listOf(convertAll(value.items), origin), isTyped: true };
  if (value.kind === 'list' && type.name === 'set') return setOf(convertAll(value.items), origin);
  if (value.kind === 'list' && inner?.kind === 'tuple') {
    return listOf(
      value.items.map((item, at) => asType(item, inner.items[at], constant)),
      origin,
    );
  }
  if (value.kind !== 'map') fail();
  if (type.name === 'map') {
    return typedMap(value.members.keys(), convertAll([...value.members.values()]), origin);
  }
  if (inner?.kind !== 'object') fail();
  const entries = inner.entries.map(([key, own]) => {
    const name = stringOf(constant(key)) ?? '';
    const given = value.members.get(name) ?? known(null, origin);
    const fallback = own.kind === 'call' && own.name === 'optional' ? own.args[1] : undefined;
    return [name, asType(isNull(given) && fallback ? constant(fallback) : given, own, constant)] as const;
  });
  return mapOf(entries, origin);
}
