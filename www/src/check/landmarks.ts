// The values at which a drawing is cut. They only place the cuts: the analyser then decides each cell,
// so a spare value costs a column and a missed one leaves a cell marked "some".
import type { Explanation, Schema } from 'message-selector';
import { isRecord } from '../messages/sample';
import { compile, type Source } from '../model/compile';
import { factsOf } from '../model/syntaxes';
import { isSame, messageWith, type Subject, subjectsOf } from './subjects';
import { turningPoints } from './turning-points';

const TOKEN =
  /'(?:[^']|'')*'|"(?:[^"\\]|\\.|"")*"|[\p{L}_$][\p{L}\p{N}_$.]*|(?:-\s*)?(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)|[<>=!]+|\S/giu;

export type Numeric = number | bigint;

export const isNumeric = (value: unknown): value is Numeric => typeof value === 'number' || typeof value === 'bigint';

/** One form for each number, so that equal ones make one cut. Past 64 bits a selector can only write a double. */
export function canonical(value: Numeric): Numeric {
  const double = Number(value);
  if (!Number.isInteger(double) || Number.isSafeInteger(double)) return double;
  return BigInt.asIntN(64, BigInt(value)) === BigInt(value) ? BigInt(value) : double;
}

function numberOf(token: string): Numeric {
  const digits = token.replace(/^-\s*/, '').replace(/^0(?=[0-7]+$)/, '0o');
  if (/^(\d+|0o[0-7]+|0x[\da-f]+)$/i.test(digits)) return token.startsWith('-') ? -BigInt(digits) : BigInt(digits);
  return token.startsWith('-') ? 0 - Number(digits) : Number(digits);
}

const leaves = (node: Explanation): string[] =>
  node.children.length > 0 ? node.children.flatMap(leaves) : [node.text];

const numbersIn = (tokens: string[]) => tokens.map(numberOf).filter((number) => Number.isFinite(Number(number)));

/** An operator after an operand, a sign before a name, or a function. A sign before digits is part of their token. */
function hasArithmetic(tokens: string[]): boolean {
  const followsOperand = (at: number) => at > 0 && !/^([<>=!(,]+|and|between)$/i.test(tokens[at - 1] ?? '');
  return tokens.some((token, at) => /^([-+*/%]|length)$/i.test(token) || (token.startsWith('-') && followsOperand(at)));
}

/** The numbers at which one of a selector's tests of the subject alone may change. */
export function boundariesOf(source: Source, subject: Subject): Numeric[] {
  const tests = compile(source).selector?.explain({}, {});
  return (tests ? leaves(tests) : []).flatMap((text) => {
    const tokens = text.match(TOKEN) ?? [];
    // A test in a policy is a key with its list.
    if (factsOf(source.syntax).language !== 'sql')
      return tokens[0] === JSON.stringify(subject.keys.at(-1)) ? numbersIn(tokens) : [];
    const test = compile({ ...source, source: text }).selector;
    const read = test ? subjectsOf(test) : [];
    if (!test || read.length === 0 || !read.every((other) => isSame(other, subject))) return [];
    if (!hasArithmetic(tokens)) return numbersIn(tokens);
    return turningPoints((value) => test.matches(...messageWith(subject, value)), numbersIn(tokens).map(Number));
  });
}

export interface Declared {
  values: unknown[];
  bounds: Numeric[];
}

const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'];
const MOST_NODES = 200;

const member = (node: unknown, key: string) => (isRecord(node) && Object.hasOwn(node, key) ? node[key] : undefined);

/** The values and bounds that a schema names for a place. */
export function declared(schema: Schema | undefined, keys: string[]): Declared {
  const follow = (node: unknown) => {
    const reference = member(node, '$ref');
    return typeof reference === 'string' ? reference.split('/').slice(1).reduce<unknown>(member, schema) : node;
  };
  const found: Declared = { values: [], bounds: [] };
  const nodes = [keys.reduce<unknown>((node, key) => member(member(follow(node), 'properties'), key), schema)];
  for (let at = 0; at < nodes.length && at < MOST_NODES; at++) {
    const node = nodes[at];
    if (!isRecord(node)) continue;
    if (node.$ref !== undefined) nodes.push(follow(node));
    if (Array.isArray(node.anyOf)) nodes.push(...node.anyOf.slice(0, MOST_NODES));
    const booleans = [node.type].flat().includes('boolean') ? [true, false] : [];
    found.values = found.values.concat(node.enum ?? [], node.const ?? [], booleans);
    found.bounds.push(...BOUNDS.map((key) => node[key]).filter(isNumeric));
  }
  return found;
}
