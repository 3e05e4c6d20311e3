// Adds to a JSON Schema a field that is known to hold of every message.
//
// The field goes into each subschema that describes an object. That needs no reference to be followed, and is sound
// wherever the subschema is used: a message meets the addition anyway, and a header's plain value ignores it.
import { unescape as percentDecoded } from 'node:querystring';
import { isRecord, type Json } from '../shared/record.js';

export interface Field {
  readonly name: string;
  readonly schema: object;
  readonly isRequired: boolean;
}

/** Keywords that hold values, and keywords that hold subschemas under names of the user's choosing. */
const DATA = ['enum', 'const', 'default', 'examples'];
const MAPS = ['properties', 'patternProperties', 'dependentSchemas', 'dependencies', '$defs', 'definitions'];
const OF_OBJECTS = ['properties', 'required', 'additionalProperties', 'unevaluatedProperties'];

const mapValues = (json: Json, change: (value: unknown, key: string) => unknown): Json =>
  Object.fromEntries(Object.entries(json).map(([key, value]) => [key, change(value, key)]));

/** Once listed, the field is no longer an additional property, so a closed schema does not rule it out. */
export function withField(schema: object, field: Field): object {
  return extend('$ref' in schema ? schema : { properties: {}, ...schema }, field) as object;
}

function extend(node: unknown, field: Field): unknown {
  if (Array.isArray(node)) return node.map((item) => extend(item, field));
  if (!isRecord(node)) return node;
  const copy = mapValues(node, (value, keyword) => {
    if (DATA.includes(keyword)) return value;
    if (MAPS.includes(keyword) && isRecord(value)) return mapValues(value, (member) => extend(member, field));
    return /^\$(ref|dynamicRef)$/.test(keyword) && typeof value === 'string'
      ? redirected(value, field.name)
      : extend(value, field);
  });
  const { properties = {}, required = [] } = copy;
  if (!OF_OBJECTS.some((keyword) => keyword in copy) || !isRecord(properties) || !Array.isArray(required)) return copy;

  const { name, schema, isRequired } = field;
  const own = properties[name];
  return {
    ...copy,
    properties: { ...properties, [name]: own === undefined ? schema : { ...schema, anyOf: [own] } },
    required: isRequired && !required.includes(name) ? [...required, name] : required,
  };
}

/** Another header may borrow the user's own schema of the field, and must not get the addition with it. */
function redirected(reference: string, name: string): string {
  const keys = percentDecoded(reference).split('/');
  const isField = (at: number) => keys[at] === name && keys[at - 1] === 'properties';
  if (!keys.some((_, at) => isField(at))) return reference;
  return keys.map((key, at) => (isField(at) ? `${key}/anyOf/0` : key.replaceAll('%', '%25'))).join('/');
}
