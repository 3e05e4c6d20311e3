// HCL's quoted strings and heredocs. The grammar drops white space from their text, so that is cut from the source.
import type { Source } from '../../input/source.js';
import { childOf, childrenOf, type SyntaxNode } from '../../input/syntax-node.js';

export type Piece<Expression, Loop> =
  | string
  | { readonly value: Expression }
  | { readonly test: Expression; readonly yes: Piece<Expression, Loop>[]; readonly no: Piece<Expression, Loop>[] }
  | { readonly loop: Loop; readonly body: Piece<Expression, Loop>[] };

interface Parts<Expression, Loop> {
  expression(node: SyntaxNode): Expression;
  loop(node: SyntaxNode): Loop;
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };

export function readTemplate<Expression, Loop>(source: Source, node: SyntaxNode, parts: Parts<Expression, Loop>) {
  const { text } = source;
  const isHeredoc = node.type === 'heredoc_template';
  const marker = childrenOf(node, 'heredoc_identifier').at(-1) ?? node;
  const [start, end] = isHeredoc
    ? [text.indexOf('\n', node.start) + 1, text.lastIndexOf('\n', marker.end - 1) + 1]
    : [text.indexOf('"', node.start) + 1, node.end - 1];
  const margin = /^\s*<<-/.test(text.slice(node.start, start)) ? marginOf(text.slice(start, end)) : 0;

  const literal = (from: number, to: number): string => {
    let piece = text.slice(from, to);
    if (margin > 0) piece = piece.replace(new RegExp(`(${from === start ? '^|' : ''}\n)[ \t]{0,${margin}}`, 'g'), '$1');
    if (from > start && /~\s*\}$/.test(text.slice(from - 3, from))) piece = piece.trimStart();
    if (to < end && /^[$%]\{\s*~/.test(text.slice(to, to + 4))) piece = piece.trimEnd();
    const escapes = isHeredoc ? /([$%])\1\{/g : /([$%])\1\{|\\(u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/gs;
    return piece.replace(escapes, (written, sign: string | undefined, code: string) => {
      if (sign) return `${sign}{`;
      const point = Number.parseInt(code.slice(1), 16);
      const character = point <= 0x10ffff ? String.fromCodePoint(point) : ESCAPES[code];
      if (character === undefined) throw source.error({ start: from }, `invalid HCL: \`${written}\` is no escape`);
      return character;
    });
  };

  const between = (parent: SyntaxNode, from: number, to: number): Piece<Expression, Loop>[] => {
    const pieces: Piece<Expression, Loop>[] = [];
    let at = from;
    for (const child of childrenOf(parent, 'template_interpolation', 'template_directive')) {
      if (child.start < from || child.end > to) continue;
      pieces.push(literal(at, opening(child)), special(child));
      at = child.end;
    }
    return [...pieces, literal(at, to)].filter((piece) => piece !== '');
  };
  const opening = (tag: SyntaxNode) => text.indexOf('{', tag.start) - 1;

  const special = (child: SyntaxNode): Piece<Expression, Loop> => {
    if (child.type === 'template_interpolation') {
      if (!childOf(child, 'expression')) throw source.error(child, 'invalid HCL: there is nothing between the braces');
      return { value: parts.expression(child) };
    }
    const directive = child.children[0] as SyntaxNode;
    const [first, last] = [directive.children[0], directive.children.at(-1)] as [SyntaxNode, SyntaxNode];
    const otherwise = childOf(directive, 'template_else_intro');
    const body = between(directive, first.end, opening(otherwise ?? last));
    if (directive.type === 'template_for') return { loop: parts.loop(first), body };
    return {
      test: parts.expression(first),
      yes: body,
      no: otherwise ? between(directive, otherwise.end, opening(last)) : [],
    };
  };
  return between(node, start, Math.max(start, end));
}

function marginOf(text: string): number {
  const indents = text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => line.length - line.trimStart().length);
  return indents.reduce((least, indent) => Math.min(least, indent), indents[0] ?? 0);
}
