// SNS's typed attributes, as the AWS SDK and Lambda give them.
import { parseNumber } from '../engine/compiler.js';
import { checkOptions, choiceOption } from '../options.js';
import { describe, isRecord, setOwn } from '../values.js';

const TYPES = ['String', 'Number', 'String.Array', 'Number.Array'] as const;

/** A JSON string or number. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/**
 * Plain headers from the typed attributes of the AWS SDK (`DataType`, `StringValue`) or of a Lambda event (`Type`,
 * `Value`; or `dataType`, `stringValue` from SQS). Binary attributes are left out, as filter policies ignore them.
 * SNS gives Lambda every other attribute as a `String`: `types` says what those were sent as.
 */
export function snsAttributes(
  attributes: object | undefined,
  options?: { types?: Record<string, (typeof TYPES)[number]> | undefined } | number,
): Record<string, unknown> {
  // `list.map(snsAttributes)` passes an index.
  const { types = {} } = checkOptions(typeof options === 'number' ? undefined : options, 'snsAttributes', ['types']);
  if (!isRecord(types)) throw new TypeError(`types must be an object of names and types, not ${describe(types)}`);
  const sentAs = new Map(
    Object.entries(types).map(([name, type]) => [name, choiceOption(type, `types[${describe(name)}]`, TYPES)]),
  );
  const headers: Record<string, unknown> = {};
  if (attributes === undefined || attributes === null) return headers;
  if (!isRecord(attributes)) throw new TypeError(`attributes must be an object, not ${describe(attributes)}`);
  for (const [name, attribute] of Object.entries(attributes)) {
    const value = attribute === undefined ? undefined : plainValue(name, attribute, sentAs.get(name));
    if (value !== undefined) setOwn(headers, name, value);
  }
  return headers;
}

function plainValue(name: string, attribute: unknown, sentAs: string | undefined): unknown {
  const refuse = (problem: string): never => {
    throw new TypeError(`attribute ${describe(name)} ${problem}`);
  };
  const fields = isRecord(attribute) ? attribute : {};
  const ownType = fields.DataType ?? fields.Type ?? fields.dataType;
  const text = fields.StringValue ?? fields.Value ?? fields.stringValue;
  if (typeof ownType !== 'string') {
    return refuse(isRecord(attribute) ? 'has no DataType or Type' : `is ${describe(attribute)}, not a typed attribute`);
  }
  const type = ownType === 'String' ? (sentAs ?? ownType) : ownType;
  // Senders may add a label of their own, as in Number.float.
  const [base] = type.split('.');
  if (base === 'Binary') return undefined;
  if (base === 'Number' && typeof text === 'number') return text;
  if (typeof text !== 'string') return refuse(`has ${describe(text)} where its value should be a string`);
  if (base !== 'String' && base !== 'Number') return refuse(`has the unknown type ${describe(type)}`);
  const number = base === 'Number' ? parseNumber(text.trim()) : undefined;
  if (number === undefined && type === `${base}.Array`) {
    return parseArray(text) ?? refuse(`is of type ${type}, and ${describe(text)} is not a JSON array`);
  }
  return base === 'String' ? text : (number ?? refuse(`is of type Number, and ${describe(text)} is not one`));
}

/** With its integers exact to 64 bits. */
function parseArray(text: string): unknown[] | undefined {
  let array: unknown;
  try {
    array = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (!Array.isArray(array)) return undefined;
  if (!array.some((item) => typeof item === 'number' && Math.abs(item) > Number.MAX_SAFE_INTEGER)) return array;
  const spellings = JSON.parse(text.replace(TOKEN, (token) => (token.startsWith('"') ? token : `"${token}"`)));
  return array.map((item, at) => (typeof item === 'number' ? parseNumber(spellings[at]) : item));
}
