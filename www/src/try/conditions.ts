// Adds to a selector the condition that some place has a value, in the selector's own syntax.
import { JsonError, JsonReader } from '../../../js/cli/shared/json-reader';
import { exactValue } from '../../../js/cli/shared/tree';
import { EACH, keysOf, type Path, spellPath } from '../messages/paths';
import { isRecord, type Message, PASTED_JSON, writeJson } from '../messages/sample';
import { compile, type Source } from '../model/compile';
import { writeSchema } from '../model/schema';
import { factsOf, isBlank, type Part } from '../model/syntaxes';
import { jmsLiteral, jmsName, pubSubKey, type Scalar } from '../model/words';

export interface Condition {
  /** Undefined where the message is its own headers and its own event. */
  part: Part | undefined;
  path: Path;
  value: Scalar | null;
}

const equals = (name: string, value: Scalar | null) =>
  value === null ? `${name} IS NULL` : `${name} = ${jmsLiteral(value)}`;

/** In an array, any item will do: its position is seldom what is meant. */
export function asWhere({ part, path, value }: Condition): string {
  const spell = (steps: Path) => (part === 'headers' ? '$headers.' : '') + spellPath(steps);
  if (value === null || keysOf(path).length === path.length) return equals(spell(path), value);
  const items = path.map((step) => (typeof step === 'number' ? EACH : step));
  const isPlainList = items.indexOf(EACH) === items.length - 1;
  return `${jmsLiteral(value)} IN ${spell(isPlainList ? items.slice(0, -1) : items)}`;
}

function withAnd(source: string, clause: string, quoted: RegExp): string {
  if (source === '') return clause;
  let [depth, hasOr] = [0, false];
  for (const [token] of source.replace(quoted, ' ').matchAll(/[()]|\bor\b/gi)) {
    depth += Number(token === '(') - Number(token === ')');
    hasOr ||= depth === 0 && token.length > 1;
  }
  return `${hasOr ? `(${source})` : source} AND ${clause}`;
}

/** Undefined if the text is no object, or already has something else where the keys lead. */
function withMember(source: string, keys: string[], member: unknown): string | undefined {
  const put = (holder: unknown, [key, ...deeper]: string[]): unknown => {
    if (key === undefined) return holder === undefined ? member : undefined;
    if (holder !== undefined && !isRecord(holder)) return undefined;
    const inner = put(holder && Object.hasOwn(holder, key) ? holder[key] : undefined, deeper);
    return inner === undefined ? undefined : { ...holder, [key]: inner };
  };
  try {
    const object = put(exactValue(new JsonReader(source || '{}', PASTED_JSON).document()), keys);
    return isRecord(object) ? writeSchema(object) : undefined;
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}

function write({ syntax, source: typed }: Source, condition: Condition): string | undefined {
  const { part, path, value } = condition;
  const source = isBlank(syntax, typed) ? '' : typed.trim();
  const sqlStrings = /'[^']*'|"[^"]*"/g;
  if (syntax === 'where') return withAnd(source, asWhere(condition), sqlStrings);
  const { reads } = factsOf(syntax);
  if (part !== undefined && part !== reads) return undefined;
  if (reads === 'events') return withMember(source, keysOf(path), [value]);
  const [name] = path;
  if (typeof name !== 'string' || keysOf(path).length > 1) return undefined;
  if (syntax === 'sns') return withMember(source, [name], [value]);
  if (path.length > 1) return undefined;
  if (syntax === 'jms') return withAnd(source, equals(jmsName(name), value), sqlStrings);
  // To a binding null means any value, and one more key under `any` would widen it.
  if (syntax === 'amqp')
    return value === null || /"any(-with-x)?"/.test(source) || name.startsWith('x-')
      ? undefined
      : withMember(source, [name], value);
  if (typeof value !== 'string') return undefined;
  if (syntax === 'pubsub')
    return withAnd(source, `attributes.${pubSubKey(name)} = ${writeJson(value)}`, /"(?:[^"\\]|\\.)*"/g);
  return source === '' && name === 'topic' && !/[#*+>]/.test(value) ? value : undefined;
}

/** The selector's new text, unless its syntax cannot say that of the message that the condition came from. */
export function withCondition(
  selector: Source,
  condition: Condition,
  { headers, body = headers }: Message,
): string | undefined {
  const { syntax } = selector;
  const [alone, source] = [write({ syntax, source: '' }, condition), write(selector, condition)];
  if (alone === undefined || source === undefined || !compile({ syntax, source }).selector) return undefined;
  return compile({ syntax, source: alone }).selector?.matches(headers, body) ? source : undefined;
}
