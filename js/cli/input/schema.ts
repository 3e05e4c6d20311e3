// Reads the file of --schema or of --event-schema.
import { SelectorError } from 'message-selector';
import { check } from 'message-selector/check';
import { BadInput, describeProblem, type Problem } from '../problem.js';
import { SCHEMA_DIGITS } from '../shared/json-reader.js';
import { at, describeNode, spanAt } from '../shared/tree.js';
import { stderr } from '../terminal.js';
import { readData, typedValue } from './data.js';
import { JSON_FILE } from './json.js';
import { readSource } from './source.js';

const EXAMPLE = 'a schema looks like {"properties": {"region": {"enum": ["EU", "US"]}}, "required": ["region"]}';
const KEYWORDS = [
  'properties',
  'required',
  'type',
  'additionalProperties',
  '$schema',
  '$ref',
  'allOf',
  'anyOf',
  'oneOf',
];

export async function readSchema(
  path: string,
  option: 'schema' | 'eventSchema',
): Promise<{ schema: object; notes: Problem[] }> {
  const source = await readSource(path);
  const wrong = (message: string) => new BadInput(message, { place: { file: source.name }, help: EXAMPLE });
  if (source.text.trimStart().startsWith('<')) throw wrong('this is XML, not a JSON Schema');
  const root = readData(source, { ...JSON_FILE, exactDigits: SCHEMA_DIGITS });
  if (root?.kind !== 'map') throw wrong(`this is ${root ? describeNode(root) : 'empty'}, not a JSON Schema`);
  // Any map is a valid schema that allows everything, so the wrong file would go unnoticed.
  if (root.entries.size > 0 && !KEYWORDS.some((key) => at(root, key))) {
    throw wrong(`this is not a JSON Schema of ${option === 'schema' ? 'headers' : 'events'}: it has no \`properties\``);
  }
  const schema = typedValue(source, root) as object;
  try {
    // Tried alone, so that its faults are laid at this file and not at a selector's.
    check({ all: '' }, { [option]: schema });
  } catch (error) {
    if (!(error instanceof SelectorError)) throw error;
    const { message, help } = error.toJSON();
    // Its span counts in the library's own text of the schema, not in the file.
    const { path: keys = [] } = error as { path?: readonly string[] };
    throw source.error(spanAt(root, keys), `invalid schema: ${message}`, help);
  }
  return { schema, notes: source.notes };
}

/** The schema in a file that an option may name, with its notes printed. */
export async function schemaArgument(path: string | undefined, option: 'schema' | 'eventSchema') {
  if (path === undefined) return undefined;
  const { schema, notes } = await readSchema(path, option);
  await stderr.print(notes.flatMap((note) => describeProblem(note, 'note', stderr)));
  return schema;
}
