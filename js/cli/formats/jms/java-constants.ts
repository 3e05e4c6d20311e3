// Works out Java's constant expressions, following names into the other files of a project.

import { basename, dirname, join } from 'node:path';
import type { Source } from '../../input/source.js';
import { childOf, childrenOf, fieldOf, type Parse, type SyntaxNode, spelling } from '../../input/syntax-node.js';
import type { Project } from '../../project/project.js';
import { joinText } from '../../project/text.js';
import { asText, fromText, known, unknown, type Value } from '../../project/value.js';
import { addUnder } from '../../shared/lists.js';
import { shorten } from '../../shared/shorten.js';
import { literalValue } from './java-literals.js';

export interface JavaFile {
  readonly source: Source;
  readonly root: SyntaxNode;
  readonly packageName: string;
  readonly imports: readonly { readonly names: string[]; readonly isStatic: boolean }[];
}

/** A class, an interface, an enum or a record. */
export interface JavaType {
  readonly file: JavaFile;
  readonly node: SyntaxNode;
  readonly name: string;
  readonly outer: JavaType | undefined;
}

const DECLARATIONS = ['class', 'interface', 'enum', 'record', 'annotation_type'].map((kind) => `${kind}_declaration`);

export function membersOf({ node }: JavaType): readonly SyntaxNode[] {
  const body = fieldOf(node, 'body');
  return (childOf(body, 'enum_body_declarations') ?? body)?.children ?? [];
}

export function typesIn(file: JavaFile, outer?: JavaType): JavaType[] {
  const nodes = (outer ? membersOf(outer) : file.root.children).filter(({ type }) => DECLARATIONS.includes(type));
  return nodes.map((node) => ({ file, node, name: spelling(file.source, fieldOf(node, 'name')), outer }));
}

const namesIn = (source: Source, node: SyntaxNode | undefined) =>
  spelling(source, node)
    .replace(/<.*|\s/gs, '')
    .split('.');

export class Constants {
  readonly #files = new Map<Source, JavaFile>();
  readonly #byName = new Map<string, Source[]>();
  readonly #values = new Map<SyntaxNode, Value | undefined>();
  readonly #supertypes = new Map<SyntaxNode, JavaType[]>();

  constructor(
    private readonly project: Project,
    private readonly parse: Parse,
    sources: readonly Source[],
  ) {
    for (const source of sources) {
      const name = basename(source.name, '.java');
      addUnder(this.#byName, name, source);
    }
  }

  fileOf(source: Source): JavaFile {
    const earlier = this.#files.get(source);
    if (earlier) return earlier;
    const root = this.parse(source);
    const nameIn = (node: SyntaxNode | undefined) => namesIn(source, childOf(node, 'scoped_identifier', 'identifier'));
    const imports = childrenOf(root, 'import_declaration').map((node) => ({
      names: [...nameIn(node), ...(childOf(node, 'asterisk') ? ['*'] : [])],
      isStatic: childOf(node, 'static') !== undefined,
    }));
    const file = { source, root, packageName: nameIn(childOf(root, 'package_declaration')).join('.'), imports };
    this.#files.set(source, file);
    return file;
  }

  typeOf(name: SyntaxNode, scope: JavaType): JavaType | undefined {
    return this.#type(namesIn(scope.file.source, name), scope);
  }

  /** Integers are bigints. */
  evaluate(node: SyntaxNode, scope: JavaType): Value {
    const { source } = scope.file;
    const origin = { source, start: node.start, end: node.end };
    const inner = (name: string) => this.evaluate(fieldOf(node, name) as SyntaxNode, scope);
    const literal = literalValue(node.type, spelling(source, node));
    let value = literal === undefined ? undefined : (known(literal, origin) as Value);
    if (node.type === 'parenthesized_expression') value = this.evaluate(node.children[1] as SyntaxNode, scope);
    else if (node.type === 'identifier' || node.type === 'field_access')
      value = this.#named(namesIn(source, node), scope);
    else if (node.type === 'binary_expression' || node.type === 'unary_expression') {
      const [a, b] =
        node.type === 'binary_expression' ? [inner('left'), inner('right')] : [known(0n, origin), inner('operand')];
      const hasCharacter = node.children.some(({ type }) => type === 'character_literal');
      value = combine(spelling(source, fieldOf(node, 'operator')), a, b, origin, hasCharacter);
    }
    this.project.spend(value?.size ?? 1, origin);
    if (value) return value;

    const label = shorten(spelling(source, node).replace(/\s+/g, ' '));
    const given = this.project.param(label);
    if (given !== undefined) return known(given, origin);
    // Two files that both write Names.QUEUE mean one constant, unless they import it from different places.
    const [first = '', ...rest] = namesIn(source, node);
    const imported = scope.file.imports.find(({ names }) => names.at(-1) === first)?.names;
    const id = imported
      ? [...imported, ...rest].join('.')
      : `${rest.length > 0 ? scope.file.packageName : source.name} ${spelling(source, node)}`;
    return unknown({ id: `constant ${id}`, label, param: /^[\w.$]+$/.test(label) ? label : undefined }, origin);
  }

  #named(names: readonly string[], scope: JavaType): Value | undefined {
    const name = names.at(-1) as string;
    if (names.length > 1) return this.#field(this.#type(names.slice(0, -1), scope), name);
    for (let type: JavaType | undefined = scope; type; type = type.outer) {
      const value = this.#field(type, name);
      if (value) return value;
    }
    const imports = scope.file.imports.filter(({ isStatic }) => isStatic);
    const exact = imports.filter(({ names: path }) => path.at(-1) === name);
    for (const { names: path } of exact.length > 0 ? exact : imports.filter((one) => one.names.at(-1) === '*')) {
      const value = this.#field(this.#qualified(path.slice(0, -1), scope.file), name);
      if (value) return value;
    }
    return undefined;
  }

  #field(type: JavaType | undefined, name: string, seen = new Set<SyntaxNode>()): Value | undefined {
    if (!type || seen.has(type.node)) return undefined;
    const { source } = type.file;
    for (const member of membersOf(type)) {
      const declarator = childrenOf(member, 'variable_declarator').find(
        (one) => spelling(source, fieldOf(one, 'name')) === name,
      );
      const written = fieldOf(declarator, 'value');
      if (!written) continue;
      // One that refers to itself finds nothing there.
      if (!this.#values.has(written)) {
        const value = this.#values.set(written, undefined) && this.evaluate(written, type);
        const isDouble = /^(double|float)$/.test(spelling(source, fieldOf(member, 'type')));
        const isWhole = value.kind === 'scalar' && typeof value.value === 'bigint';
        this.#values.set(written, isDouble && isWhole ? known(Number(value.value), value.origin) : value);
      }
      this.project.record(source, 'Java');
      return this.#values.get(written);
    }
    seen.add(type.node);
    return this.#supertypesOf(type)
      .map((one) => this.#field(one, name, seen))
      .find(Boolean);
  }

  #supertypesOf(type: JavaType): JavaType[] {
    const { node, file } = type;
    if (!this.#supertypes.has(node)) {
      const clauses = childrenOf(node, 'superclass', 'super_interfaces', 'extends_interfaces');
      const written = clauses
        .flatMap((one) => (childOf(one, 'type_list') ?? one).children)
        .filter((one) => /type/.test(one.type));
      this.#supertypes.set(node, []).set(
        node,
        written.flatMap((one) => this.#type(namesIn(file.source, one), type) ?? []),
      );
    }
    return this.#supertypes.get(node) as JavaType[];
  }

  #type(names: readonly string[], scope: JavaType): JavaType | undefined {
    const [first, ...rest] = names;
    const { file } = scope;
    for (let type: JavaType | undefined = scope; ; type = type.outer) {
      const own = typesIn(file, type).find(({ name }) => name === first);
      if (own) return nested(own, rest);
      if (!type) break;
    }
    const imported = file.imports.find(({ names: path }) => path.at(-1) === first);
    if (imported) return this.#qualified([...imported.names, ...rest], file);
    const packages = file.imports
      .filter(({ names: path }) => path.at(-1) === '*')
      .map(({ names: path }) => path.slice(0, -1));
    for (const prefix of [file.packageName.split('.').filter(Boolean), ...packages, []]) {
      const found = this.#qualified([...prefix, ...names], file);
      if (found) return found;
    }
    return undefined;
  }

  /** Among the files that were given, or else under the same source folder as `from`. */
  #qualified(names: readonly string[], from: JavaFile): JavaType | undefined {
    const up = from.packageName
      .split('.')
      .filter(Boolean)
      .map(() => '..');
    for (const [at, name] of names.entries()) {
      if (!/^[\p{L}\p{N}_$]+$/u.test(name)) return undefined;
      const packageName = names.slice(0, at).join('.');
      const beside = this.project.open(
        `${join(dirname(from.source.name), ...up, ...names.slice(0, at + 1))}.java`,
        'Java',
      );
      const files = (beside ? [beside] : (this.#byName.get(name) ?? [])).map((source) => this.fileOf(source));
      const [only, other] = files.filter((file) => file.packageName === packageName);
      const type = only && !other ? typesIn(only).find((one) => one.name === name) : undefined;
      if (type) return nested(type, names.slice(at + 1));
    }
    return undefined;
  }
}

function nested(outer: JavaType, names: readonly string[]): JavaType | undefined {
  return names.reduce<JavaType | undefined>(
    (type, name) => type && typesIn(type.file, type).find((one) => one.name === name),
    outer,
  );
}

const LARGEST_INT = 2n ** 31n - 1n;

function combine(sign: string, a: Value, b: Value, origin: Value['origin'], hasCharacter: boolean): Value | undefined {
  const [x, y] = [a, b].map((one) => (one.kind === 'scalar' ? one.value : undefined));
  if (typeof x === 'bigint' && typeof y === 'bigint') {
    const result = { '+': x + y, '-': x - y, '*': x * y, '/': y ? x / y : undefined, '%': y ? x % y : undefined }[sign];
    // Beyond this it matters whether they are ints or longs.
    return result !== undefined && result <= LARGEST_INT && -result <= LARGEST_INT ? known(result, origin) : undefined;
  }
  const isString = (one: Value) =>
    one.kind === 'unknown' ? one.text.length > 1 : one.kind === 'scalar' && typeof one.value === 'string';
  const strings = [a, b].filter(isString).length;
  // A character added to a number is a number.
  const isJoin = strings === 2 || (strings === 1 && !hasCharacter) || (a.kind === 'unknown' && b.kind === 'unknown');
  return sign === '+' && isJoin ? fromText(joinText(asJavaText(a), asJavaText(b)), origin) : undefined;
}

/** Java writes a whole double with a point. */
function asJavaText(value: Value) {
  return value.kind === 'scalar' && Number.isInteger(value.value) ? [`${value.value}.0`] : asText(value);
}
