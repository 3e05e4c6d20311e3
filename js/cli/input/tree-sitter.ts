// Parses Java and HCL with tree-sitter, into plain objects that need no freeing.
import { readFileSync } from 'node:fs';
import { Language, type Node, Parser, type Tree } from 'web-tree-sitter';
import { shorten } from '../shared/shorten.js';
import { DEEPEST, TOO_DEEP } from '../shared/tree.js';
import { ensureMemory, watchMemory } from './memory.js';
import type { Source } from './source.js';
import type { Parse, SyntaxNode } from './syntax-node.js';

const LONGEST = 2 ** 20;
const BYTES_PER_CHARACTER = 200;
/** The parser reports once in a hundred steps. On bad text its attempts to recover can take quadratic time. */
const REPORTS_AFTER_ERROR = 200;

/** Valid text that a grammar lacks is parsed as other text of the same length. Values are read from the source. */
const RESPELLINGS: Record<'Java' | 'HCL', [RegExp, (found: string) => string]> = {
  Java: [/^import module [\w.]+;/gm, (found) => ' '.repeat(found.length)],
  HCL: [/(?<![\w."\\-])\d+[eE][-+]?\d+\b/g, (found) => '0'.repeat(found.length)],
};

/** Nothing is read from these, and they are where newer Java has its new syntax. */
const JAVA_CODE = ['block', 'constructor_body', 'formal_parameters'];

const wasm = (name: string) => readFileSync(new URL(`./${name}.wasm`, import.meta.url));
let started: Promise<void> | undefined;

export async function parserFor(language: 'Java' | 'HCL'): Promise<Parse> {
  started ??= Parser.init({ wasmBinary: wasm('web-tree-sitter') });
  await started;
  const parser = new Parser().setLanguage(await Language.load(wasm(`tree-sitter-${language.toLowerCase()}`)));
  return (source) => {
    if (source.text.length > LONGEST) {
      throw source.error({ start: 0 }, `it is too large to read as ${language}: over ${LONGEST / 2 ** 20} MiB`);
    }
    refuseDeepBrackets(source);
    ensureMemory(source.name, source.text.length * BYTES_PER_CHARACTER);
    // Text pasted from a web page has no-break spaces.
    const text = source.text.replaceAll('\u00a0', ' ').replace(...RESPELLINGS[language]);
    const failure = { reports: 0, start: 0 };
    const progressCallback = ({ hasError, currentOffset }: { hasError: boolean; currentOffset: number }) => {
      if (hasError && failure.reports++ === 0) failure.start = currentOffset / 2;
      return failure.reports > REPORTS_AFTER_ERROR;
    };
    parser.reset();
    const tree = parser.parse(`${text}\n`, null, { progressCallback });
    if (!tree) throw source.error(failure, `invalid ${language}: the syntax is wrong at or before this line`);
    try {
      const fault = faultIn(tree.rootNode, language === 'Java' ? JAVA_CODE : []);
      if (fault) throw syntaxError(source, fault, language);
      return copy(source, tree);
    } finally {
      tree.delete();
    }
  };
}

/** The parser would run out of stack. Brackets in strings count too, which the generous bound allows for. */
function refuseDeepBrackets(source: Source): void {
  let depth = 0;
  for (const { 0: bracket, index: start } of source.text.matchAll(/[([{}\])]/g)) {
    depth = Math.max(0, depth + ('([{'.includes(bracket) ? 1 : -1));
    if (depth > 4 * DEEPEST) throw source.error({ start }, `this is ${TOO_DEEP}`);
  }
}

/** The innermost node of the first fault that is outside those of the types given. */
function faultIn(root: Node, skipped: readonly string[]): Node | undefined {
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const faulty = node.children.filter((child) => child.hasError || child.isMissing);
    if (faulty.length === 0 || (node.isError && faulty.every((child) => skipped.includes(child.type)))) return node;
    for (const child of faulty.toReversed()) if (!skipped.includes(child.type)) pending.push(child);
  }
  return undefined;
}

function syntaxError(source: Source, node: Node, language: string) {
  const start = Math.min(node.startIndex, source.text.trimEnd().length);
  const [line = ''] = source.text.slice(start, start + 80).split('\n');
  // The grammar of HCL mends any missing value with the start of a heredoc.
  const cause =
    node.isMissing && node.type !== '<<'
      ? `\`${node.type}\` is missing`
      : `cannot read \`${shorten(line, 40)}\` or what follows`;
  return source.error({ start }, `invalid ${language}: ${cause}`);
}

/** Without the comments. */
function copy(source: Source, tree: Tree): SyntaxNode {
  const cursor = tree.walk();
  const read = (depth: number): SyntaxNode => {
    const { nodeType: type, currentFieldName, startIndex: start, endIndex: end } = cursor;
    // A long sum nests once for each term, and each bracket takes a few levels.
    if (depth > 4 * DEEPEST) throw source.error({ start }, `this is ${TOO_DEEP}`);
    watchMemory(source.name);
    const children: SyntaxNode[] = [];
    if (cursor.gotoFirstChild()) {
      do {
        if (!cursor.nodeType.endsWith('comment')) children.push(read(depth + 1));
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    return { type, field: currentFieldName ?? undefined, start, end, children };
  };
  try {
    return read(0);
  } finally {
    cursor.delete();
  }
}
