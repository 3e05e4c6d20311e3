// The annotations on a Java class or method, and their arguments.
import { childOf, childrenOf, fieldOf, type SyntaxNode, spelling } from '../../input/syntax-node.js';
import { asText, stringOf } from '../../project/value.js';
import type { Constants, JavaType } from './java-constants.js';
import type { Written } from './listeners.js';

export class Annotation {
  /** Without its package. */
  readonly name: string;

  constructor(
    readonly node: SyntaxNode,
    readonly scope: JavaType,
    private readonly constants: Constants,
  ) {
    this.name = spelling(scope.file.source, fieldOf(node, 'name')).replace(/.*\./s, '').trim();
  }

  static on(declaration: SyntaxNode, scope: JavaType, constants: Constants): Annotation[] {
    const nodes = childrenOf(childOf(declaration, 'modifiers'), 'annotation', 'marker_annotation');
    return nodes.map((node) => new Annotation(node, scope, constants));
  }

  /** One value counts as an array of one. */
  #values(key: string): readonly SyntaxNode[] {
    const given = fieldOf(this.node, 'arguments')?.children.slice(1, -1) ?? [];
    const pair = given.find(
      (one) => one.type === 'element_value_pair' && spelling(this.scope.file.source, fieldOf(one, 'key')) === key,
    );
    const value = pair
      ? fieldOf(pair, 'value')
      : key === 'value' && given[0]?.type !== 'element_value_pair'
        ? given[0]
        : undefined;
    if (value?.type !== 'element_value_array_initializer') return value ? [value] : [];
    return value.children.filter(({ type }) => !/^[{},]$/.test(type));
  }

  /** The annotations on its own declaration, if the project has that. */
  composedOf(): Annotation[] {
    const type = this.constants.typeOf(fieldOf(this.node, 'name') as SyntaxNode, this.scope);
    return type ? Annotation.on(type.node, type, this.constants) : [];
  }

  inner(key: string): Annotation[] {
    return this.#values(key).map((node) => new Annotation(node, this.scope, this.constants));
  }

  /** Placed where the constant is written, if it is one. */
  get(key: string): Written | undefined {
    const [node] = this.#values(key);
    const value = node && this.constants.evaluate(node, this.scope);
    return value && { text: asText(value), origin: value.origin };
  }

  written(key: string): string | undefined {
    const [node] = this.#values(key);
    return node && spelling(this.scope.file.source, node);
  }

  /** One that is not known is given as it is written. */
  texts(key: string): string[] {
    return this.#values(key).map(
      (node) => stringOf(this.constants.evaluate(node, this.scope)) ?? spelling(this.scope.file.source, node),
    );
  }
}
