// HCL's blocks and expressions, from the grammar's tree.
import { watchMemory } from '../../input/memory.js';
import type { Source } from '../../input/source.js';
import { childOf, childrenOf, fieldOf, type SyntaxNode, spelling } from '../../input/syntax-node.js';
import type { Known, Origin } from '../../project/value.js';
import { shorten } from '../../shared/shorten.js';
import { narrow } from '../../shared/tree.js';
import { type Piece, readTemplate } from './template.js';

export interface Loop {
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
}

export type Step = { readonly key: Expression } | { readonly splat: readonly Step[] };

export type Expression = { readonly origin: Origin } & (
  | { readonly kind: 'literal'; readonly value: Known['value'] }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'template'; readonly pieces: readonly Piece<Expression, Loop>[] }
  | { readonly kind: 'path'; readonly base: Expression; readonly steps: readonly Step[] }
  | { readonly kind: 'call'; readonly name: string; readonly args: readonly Expression[]; readonly spreads: boolean }
  | { readonly kind: 'operation'; readonly sign: string; readonly args: readonly Expression[] }
  | { readonly kind: 'choice'; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  | { readonly kind: 'tuple'; readonly items: readonly Expression[] }
  | { readonly kind: 'object'; readonly entries: readonly (readonly [Expression, Expression])[] }
  | ({
      readonly kind: 'for';
      readonly key?: Expression;
      readonly value: Expression;
      readonly test?: Expression;
      readonly groups: boolean;
    } & Loop)
);

export interface Block {
  readonly type: string;
  readonly labels: readonly string[];
  readonly origin: Origin;
  readonly attributes: ReadonlyMap<string, Expression>;
  readonly blocks: readonly Block[];
}

const STEPS = ['get_attr', 'index', 'splat'];
const WRAPPERS = ['literal_value', 'collection_value', 'template_expr', 'operation', 'for_expr'];

/** A whole file is a block with no type. */
export const readFile = (source: Source, root: SyntaxNode): Block => new Reader(source).block(root);

class Reader {
  constructor(private readonly source: Source) {}

  block(node: SyntaxNode): Block {
    const heading = childrenOf(node, 'identifier', 'string_lit').map((one) => this.#text(one).replace(/^"|"$/g, ''));
    const [type = '', ...labels] = heading;
    const body = childOf(node, 'body');
    const attributes = new Map<string, Expression>();
    for (const attribute of childrenOf(body, 'attribute')) {
      const name = this.#text(attribute.children[0]);
      if (attributes.has(name)) throw this.source.error(attribute, `invalid HCL: \`${shorten(name)}\` is given twice`);
      attributes.set(name, this.#inside(attribute));
    }
    const blocks = childrenOf(body, 'block').map((inner) => this.block(inner));
    return { type, labels, origin: this.#origin(node), attributes, blocks };
  }

  #text(node: SyntaxNode | undefined): string {
    return spelling(this.source, node);
  }

  #origin(first: SyntaxNode, last = first): Origin {
    return { source: this.source, start: first.start, end: last.end };
  }

  #inside(node: SyntaxNode | undefined): Expression {
    return this.#term(childOf(node, 'expression') as SyntaxNode);
  }

  #all(node: SyntaxNode | undefined): Expression[] {
    return childrenOf(node, 'expression').map((one) => this.#term(one));
  }

  /** The grammar leaves a term and the steps that follow it side by side. */
  #sequence(nodes: readonly SyntaxNode[]): Expression {
    const base = this.#term(nodes.find(({ type }) => type !== '(') as SyntaxNode);
    const steps = this.#steps(nodes);
    return steps.length > 0
      ? { kind: 'path', base, steps, origin: this.#origin(nodes[0] as SyntaxNode, nodes.at(-1)) }
      : base;
  }

  #steps(nodes: readonly SyntaxNode[]): Step[] {
    return nodes
      .filter(({ type }) => STEPS.includes(type))
      .flatMap((node): Step[] => {
        const [inner, origin] = [node.children[0] as SyntaxNode, this.#origin(node)];
        if (node.type === 'splat') {
          // After the old `.*`, an index in brackets is into the whole result.
          const at = inner.type === 'attr_splat' ? inner.children.findIndex((one) => childOf(one, 'new_index')) : -1;
          const end = at < 0 ? inner.children.length : at;
          return [{ splat: this.#steps(inner.children.slice(0, end)) }, ...this.#steps(inner.children.slice(end))];
        }
        if (inner.type === 'new_index') return [{ key: this.#inside(inner) }];
        return [{ key: { kind: 'literal', value: this.#text(node).slice(1).trim(), origin } }];
      });
  }

  #term(node: SyntaxNode): Expression {
    const { type, children } = node;
    const origin = this.#origin(node);
    watchMemory(this.source.name);
    if (type === 'expression') return this.#sequence(children);
    if (WRAPPERS.includes(type)) return this.#term(children[0] as SyntaxNode);
    switch (type) {
      case 'numeric_lit': {
        const text = this.#text(node);
        return { kind: 'literal', value: /^\d+$/.test(text) ? narrow(BigInt(text)) : Number(text), origin };
      }
      case 'bool_lit':
      case 'null_lit':
        return { kind: 'literal', value: JSON.parse(this.#text(node)), origin };
      case 'variable_expr':
        return { kind: 'name', name: this.#text(node), origin };
      case 'string_lit':
      case 'quoted_template':
      case 'heredoc_template': {
        const parts = {
          expression: (one: SyntaxNode) => this.#inside(one),
          loop: (one: SyntaxNode) => this.#loop(one),
        };
        return { kind: 'template', pieces: readTemplate(this.source, node, parts), origin };
      }
      case 'function_call': {
        const list = childOf(node, 'function_arguments');
        const spreads = childOf(list, 'ellipsis') !== undefined;
        return { kind: 'call', name: this.#text(children[0]), args: this.#all(list), spreads, origin };
      }
      case 'unary_operation':
        return { kind: 'operation', sign: this.#text(children[0]), args: [this.#sequence(children.slice(1))], origin };
      case 'binary_operation': {
        const at = children.findIndex((child) => /^[-+*/%<>=!&|]+$/.test(child.type));
        const args = [this.#sequence(children.slice(0, at)), this.#sequence(children.slice(at + 1))];
        return { kind: 'operation', sign: this.#text(children[at]), args, origin };
      }
      case 'conditional':
        return this.#choice(node);
      case 'tuple':
        return { kind: 'tuple', items: this.#all(node), origin };
      case 'object':
        return { kind: 'object', entries: childrenOf(node, 'object_elem').map((one) => this.#entry(one)), origin };
      case 'for_tuple_expr':
      case 'for_object_expr': {
        const [value, key] = this.#all(node).toReversed() as [Expression, Expression?];
        const [test] = this.#all(childOf(node, 'for_cond'));
        const loop = this.#loop(childOf(node, 'for_intro') as SyntaxNode);
        return { kind: 'for', ...loop, key, value, test, groups: childOf(node, 'ellipsis') !== undefined, origin };
      }
      default:
        throw this.source.error(node, `cannot read \`${shorten(this.#text(node))}\``);
    }
  }

  #entry(node: SyntaxNode): [Expression, Expression] {
    const [key, value] = ['key', 'val'].map((name) => fieldOf(node, name)) as [SyntaxNode, SyntaxNode];
    const isBare = key.children.length === 1 && key.children[0]?.type === 'variable_expr';
    return [
      isBare ? { kind: 'literal', value: this.#text(key), origin: this.#origin(key) } : this.#term(key),
      this.#term(value),
    ];
  }

  #loop(intro: SyntaxNode): Loop {
    const [valueName = '', keyName] = childrenOf(intro, 'identifier')
      .map((one) => this.#text(one))
      .toReversed();
    return { keyName, valueName, collection: this.#inside(intro) };
  }

  /** The grammar reads `a ? b : c ? d : e` from the left, and Terraform from the right. */
  #choice(node: SyntaxNode): Expression {
    const operands = (one: SyntaxNode): SyntaxNode[] => {
      const [test, ...rest] = childrenOf(one, 'expression') as [SyntaxNode, ...SyntaxNode[]];
      const [inner] = test.children;
      return inner?.type === 'conditional' ? [...operands(inner), ...rest] : [test, ...rest];
    };
    const all = operands(node).map((one) => this.#term(one));
    let result = all.pop() as Expression;
    while (all.length > 0) {
      const [test, yes] = all.splice(-2) as [Expression, Expression];
      result = { kind: 'choice', test, yes, no: result, origin: this.#origin(node) };
    }
    return result;
  }
}
