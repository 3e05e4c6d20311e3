import { type Schema, Selector, SelectorError, type Span } from 'message-selector';
import { JsonError, JsonReader, SCHEMA_DIGITS } from '../../../js/cli/shared/json-reader';
import { jsonText } from '../../../js/cli/shared/json-text';
import { exactValue, type Node, spanAt } from '../../../js/cli/shared/tree';
import { isRecord, PASTED_JSON } from '../messages/sample';
import { forThePage } from './advice';
import type { Problem } from './compile';
import type { Part } from './syntaxes';
import { shorten } from './words';

export interface ReadSchema {
  /** Absent if the text is blank or has an error. */
  schema?: Schema;
  problems: Problem[];
}

/** The keywords by which a schema says what an object holds, and those that may stand beside or in place of them. */
const DESCRIBES =
  /^(properties|patternProperties|additionalProperties|required|\$ref|allOf|anyOf|oneOf|not|if|enum|const|items)$/;
const ACCOMPANIES =
  /^(\$.*|x-.*|type|title|description|default|examples|definitions|(min|max)Properties|propertyNames)$/;

/** Unknown keywords are ignored, so any other JSON would pass as a schema that allows everything. */
function mistakeIn(json: unknown, part: Part): Pick<Problem, 'message' | 'help'> | undefined {
  const keys = isRecord(json) ? Object.keys(json) : [];
  const format = keys.find((key) => ['asyncapi', 'openapi', 'swagger'].includes(key));
  if (format) {
    const help = `paste only the schema of one message's \`${part === 'headers' ? 'headers' : 'payload'}\``;
    return {
      message: `this is a whole ${format === 'asyncapi' ? 'AsyncAPI' : 'OpenAPI'} document, not a schema`,
      help,
    };
  }
  const stray = keys.find((key) => !ACCOMPANIES.test(key));
  if (stray === undefined || keys.some((key) => DESCRIBES.test(key))) return undefined;
  return {
    message: `\`${shorten(stray, 40)}\` is no keyword of JSON Schema, so this would allow everything`,
    help: 'put names under `properties`; or if this is a message, paste it in Try and press Infer here',
  };
}

export function readSchema(text: string, part: Part): ReadSchema {
  const failure = (problem: Pick<Problem, 'code' | 'message' | 'help'>, span: Span): ReadSchema => {
    const line = text.slice(0, span.start).split('\n').length;
    return { problems: [{ ...problem, severity: 'error', span, line }] };
  };
  const reader = new JsonReader(text, { ...PASTED_JSON, exactDigits: SCHEMA_DIGITS });
  if (reader.peek() === undefined) return { problems: [] };
  let root: Node;
  try {
    root = reader.document();
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const { message, offset } = error;
    return failure({ code: 'json', message }, { start: offset, end: Math.min(offset + 1, text.length) });
  }
  try {
    const schema = exactValue(root) as Schema;
    const mistake = mistakeIn(schema, part);
    if (mistake) return failure({ code: 'schema', ...mistake }, { start: root.start, end: root.start + 1 });
    // Compiling anything under a schema makes the library check it.
    Selector[part === 'headers' ? 'compile' : 'where']('', { schema });
    return { schema, problems: [] };
  } catch (error) {
    if (!(error instanceof SelectorError)) throw error;
    // Its span counts in the library's own text of the schema, not in the editor's.
    const { path = [] } = error as { path?: readonly string[] };
    const { code, message, help } = error.toJSON();
    return failure({ code, message, help: forThePage(help) }, spanAt(root, path));
  }
}

export const writeSchema = (schema: Schema) =>
  // A list of plain values reads best on one line.
  jsonText(schema, { indent: true }).replace(/\[\n[^[\]{}]*?\n *\]/g, (list) =>
    list.replace(/,\n */g, ', ').replace(/\n */g, ''),
  );
