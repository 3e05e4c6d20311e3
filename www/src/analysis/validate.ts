// Why a schema rules out a sample.
import { type OutputUnit, Validator } from '@cfworker/json-schema';
import type { Schema } from 'message-selector';
import { childrenOf } from '../messages/paths';
import { isRecord } from '../messages/sample';

/** The validator knows no bigints, and would find `toString` in any object. */
function plain(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (Array.isArray(value)) return value.map(plain);
  if (!isRecord(value)) return value;
  return Object.assign(
    Object.create(null),
    Object.fromEntries(childrenOf(value).map(([key, item]) => [key, plain(item)])),
  );
}

/** What the library reads of OpenAPI and of draft 4, in today's words. A `format` is no constraint to a proof. */
function modern(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(modern);
  if (!isRecord(schema)) return schema;
  const node = Object.fromEntries(
    childrenOf(schema).map(([key, item]) => [key, key === 'enum' || key === 'const' ? item : modern(item)]),
  );
  if (node.nullable === true && node.type !== undefined) node.type = [node.type, 'null'].flat();
  if (typeof node.format === 'string') delete node.format;
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (typeof node[flag] === 'boolean') node[flag] = node[flag] ? node[bound] : undefined;
  }
  return node;
}

function reason(errors: OutputUnit[]): string | undefined {
  // The errors of a holder come before those of what it holds, and say less.
  const isOfHolder = ({ keyword }: OutputUnit) =>
    /^((additional|pattern)?properties|items|\$ref|allOf)$/i.test(keyword);
  const found = errors.find((error) => !isOfHolder(error)) ?? errors[0];
  if (!found) return undefined;
  const place = decodeURI(found.instanceLocation).slice(2).replaceAll('/', '.');
  const subject = place ? `\`${place}\`` : 'it';
  if (found.keyword === 'false') return `${subject} is not allowed`;
  const words = found.error
    .replace(/^Instance type ("\w+") is invalid\. Expected/, 'is of type $1, not')
    .replace(/^Instance |\.$/g, '');
  return /^(is|does) /.test(words) ? `${subject} ${words}` : `in ${subject}, ${words}`;
}

/** The function gives undefined for a value that is valid, or of which it cannot tell. */
export function validatorFor(schema: Schema | undefined): (value: unknown) => string | undefined {
  let validator: Validator | undefined;
  return (value) => {
    try {
      validator ??= new Validator(modern(plain(schema ?? {})) as object, '2019-09');
      return reason(validator.validate(plain(value)).errors);
    } catch {
      // It throws on what the library only leaves unread, such as a reference to another document.
      return undefined;
    }
  };
}
