// Reads YAML into a tree. CloudFormation's short tags become their long forms, so `!Ref A` is `Ref: A`.
import {
  isAlias,
  isMap,
  isScalar,
  Lexer,
  type ParsedNode,
  parseAllDocuments,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { shorten } from '../shared/shorten.js';
import { DEEPEST, entriesOf, type Mapping, type Node, narrow, type Scalar, TOO_DEEP, textOf } from '../shared/tree.js';
import { ensureMemory, watchMemory } from './memory.js';
import type { Source } from './source.js';

// With either of these set, the parser prints its tokens to standard output.
delete process.env.LOG_STREAM;
delete process.env.LOG_TOKENS;

/** The parser needs some hundred times a file's size in memory. */
const LONGEST = 4 * 2 ** 20;
const BYTES_PER_TOKEN = 400;
/** How much aliases may add, in values and characters. */
const MOST_REPEATED = 4_000_000;

/** A line's indentation, list dashes and key, with the space after them. */
const LINE_LEAD = /^[ \u00a0-]*(?:\w[\w$./:-]*:[ \u00a0]+)?/gm;

const QUOTE_IT = 'if a value starts with a quote or a symbol, or holds `: `, put it on the next line after `>-`';

export function readYaml(source: Source): Node | undefined {
  const [root, second] = readYamlDocuments(source);
  if (second) throw source.error(second, 'a second YAML document starts here', 'give each one a file of its own');
  return root;
}

export function readYamlDocuments(source: Source): Node[] {
  if (source.text.length > LONGEST) {
    throw source.error({ start: 0 }, `it is too large to read as YAML: over ${LONGEST / 2 ** 20} MiB`);
  }
  // Text pasted from a web page has no-break spaces, which YAML would take for part of a name.
  const text = source.text.replace(LINE_LEAD, (lead) => lead.replaceAll('\u00a0', ' '));
  survey(source, text);
  const options = {
    schema: 'core',
    intAsBigInt: true,
    uniqueKeys: false,
    resolveKnownTags: false,
    prettyErrors: false,
  } as const;
  const roots: Node[] = [];
  for (const { errors, contents } of parse(source, () => parseAllDocuments(text, options))) {
    if (errors[0]) throw syntaxError(source, errors[0]);
    const root = new Converter(source).convert(contents, 0, 0);
    if (root.kind !== 'scalar' || root.value !== null) roots.push(root);
  }
  return roots;
}

/** Refuses what is too deep or too large before a tree is built of it. */
function survey(source: Source, text: string): void {
  let [tokens, brackets, dashes] = [0, 0, 0];
  for (const token of new Lexer().lex(text)) {
    tokens++;
    // These are the two ways to nest without ever longer lines.
    if (token === '[' || token === '{') brackets++;
    else if (token === ']' || token === '}') brackets--;
    else if (token === '-' || token === '?') dashes++;
    else if (token === '\n') dashes = 0;
    if (Math.max(brackets, dashes) > DEEPEST + 1) throw source.error({ start: 0 }, `invalid YAML: ${TOO_DEEP}`);
  }
  ensureMemory(source.name, tokens * BYTES_PER_TOKEN);
}

function parse<T>(source: Source, parser: () => T): T {
  try {
    return parser();
  } catch (error) {
    throw error instanceof RangeError ? source.error({ start: 0 }, `invalid YAML: ${TOO_DEEP}`) : error;
  }
}

function syntaxError(source: Source, { code, message, pos: [start] }: YAMLError) {
  if (code === 'RESOURCE_EXHAUSTION') return source.error({ start }, `invalid YAML: ${TOO_DEEP}`);
  const help = code === 'UNEXPECTED_TOKEN' || code === 'BLOCK_AS_IMPLICIT_KEY' ? QUOTE_IT : undefined;
  return source.error({ start }, `invalid YAML: ${shorten(message, 200)}`, help);
}

/** An alias shares its anchor's node, and is charged what a walk through that node will cost. */
class Converter {
  readonly #anchors = new Map<string, { node: Node; weight: number; height: number }>();
  #weight = 0;
  #repeated = 0;
  #deepest = 0;

  constructor(private readonly source: Source) {}

  convert(yaml: ParsedNode | null, depth: number, near: number): Node {
    if (yaml === null) return { kind: 'scalar', value: null, start: near, end: near };
    const [start, end] = yaml.range;
    if (isAlias(yaml)) {
      const anchor = this.#anchors.get(yaml.source);
      if (!anchor) throw this.#invalid(start, `the alias *${shorten(yaml.source)} has no finished anchor before it`);
      this.#repeated += anchor.weight;
      if (this.#repeated > MOST_REPEATED) throw this.#invalid(start, 'its aliases expand to too much data');
      this.#charge(anchor.weight, depth + anchor.height, start);
      return anchor.node;
    }

    const [weight, deepest] = [this.#weight, this.#deepest];
    this.#deepest = 0;
    this.#charge(isScalar(yaml) ? end - start + 1 : 1, depth, start);
    let node: Node;
    if (isScalar(yaml)) {
      // The core schema knows a float only by its point or exponent.
      if (yaml.tag === 'tag:yaml.org,2002:float' && /^[-+]?\d+$/.test(yaml.source)) yaml.value = Number(yaml.source);
      const value = typeof yaml.value === 'bigint' ? narrow(yaml.value) : (yaml.value as Scalar['value']);
      const bare = yaml.type === 'PLAIN' && !yaml.tag ? yaml.source : undefined;
      node = { kind: 'scalar', value, bare, start, end };
    } else if (isMap(yaml)) node = { kind: 'map', entries: this.#entries(yaml, depth + 1), start, end };
    else node = { kind: 'list', items: yaml.items.map((item) => this.convert(item, depth + 1, start)), start, end };

    const name = /^!(\w.*)/.exec(yaml.tag ?? '')?.[1];
    if (name) {
      const key = name === 'Ref' || name === 'Condition' ? name : `Fn::${name}`;
      node = { kind: 'map', entries: new Map([[key, { start, value: node }]]), start, end };
    }
    if (yaml.anchor) {
      this.#anchors.set(yaml.anchor, { node, weight: this.#weight - weight, height: this.#deepest - depth });
    }
    this.#deepest = Math.max(deepest, this.#deepest);
    return node;
  }

  #entries(map: YAMLMap.Parsed, depth: number): Mapping['entries'] {
    const entries = new Map<string, { start: number; value: Node }>();
    const merged: Node[] = [];
    for (const pair of map.items) {
      const key = this.convert(pair.key, depth, map.range[0]);
      const value = this.convert(pair.value, depth, key.end);
      if (key.kind !== 'scalar') {
        throw this.source.error(key, 'invalid YAML: a name must be text', 'put a {{placeholder}} in quotes');
      }
      const name = textOf(key) ?? key.bare ?? '';
      const earlier = entries.get(name);
      if (earlier) {
        const { line } = this.source.place(earlier.start);
        throw this.#invalid(key.start, `\`${shorten(name)}\` is given twice, first on line ${line}`);
      }
      if (key.bare === '<<') merged.push(value);
      else entries.set(name, { start: key.start, value });
    }
    for (const base of merged.flatMap((node) => (node.kind === 'list' ? node.items : [node]))) {
      if (base.kind !== 'map') throw this.#invalid(base.start, '`<<` can merge only maps');
      for (const [name, entry] of entriesOf(base)) if (!entries.has(name)) entries.set(name, entry);
    }
    return entries;
  }

  #charge(weight: number, depth: number, start: number): void {
    if (depth > DEEPEST) throw this.#invalid(start, TOO_DEEP);
    watchMemory(this.source.name);
    this.#weight += weight;
    this.#deepest = Math.max(this.#deepest, depth);
  }

  #invalid(start: number, message: string) {
    return this.source.error({ start }, `invalid YAML: ${message}`);
  }
}
