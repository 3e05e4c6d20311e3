// A syntax tree of Java or HCL, and ways through it.
import type { Span } from 'message-selector';
import type { Source } from './source.js';

export interface SyntaxNode extends Span {
  /** The grammar's name for it. A keyword's or a sign's is its text. */
  readonly type: string;
  /** Its role in its parent, if the grammar names that. */
  readonly field: string | undefined;
  readonly children: readonly SyntaxNode[];
}

export type Parse = (source: Source) => SyntaxNode;

export const spelling = ({ text }: Source, node: Span | undefined) => (node ? text.slice(node.start, node.end) : '');

export const childrenOf = (node: SyntaxNode | undefined, ...types: string[]) =>
  node?.children.filter(({ type }) => types.includes(type)) ?? [];

export const childOf = (node: SyntaxNode | undefined, ...types: string[]) =>
  node?.children.find(({ type }) => types.includes(type));

export const fieldOf = (node: SyntaxNode | undefined, name: string) =>
  node?.children.find(({ field }) => field === name);

/** The node and all under it, in the order written. */
export function* walk(root: SyntaxNode): Generator<SyntaxNode> {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    for (const child of node.children.toReversed()) pending.push(child);
  }
}
