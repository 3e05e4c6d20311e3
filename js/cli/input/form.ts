// Reads a map in one of our own formats, in which a misspelt key must not go unnoticed.
import type { Place } from '../problem.js';
import { shorten } from '../shared/shorten.js';
import { at, describeNode, entriesOf, type Node, textOf } from '../shared/tree.js';
import type { Source } from './source.js';

export class Form {
  constructor(
    readonly source: Source,
    readonly node: Node,
    what: string,
    keys: readonly string[],
  ) {
    if (node.kind !== 'map') throw source.error(node, `${what} is ${describeNode(node)}, not a map`);
    for (const [key, entry] of node.entries) {
      if (!keys.includes(key) && key !== '$schema') {
        throw source.error(entry, `${what} has no \`${shorten(key)}\``, `it may have ${keys.join(', ')}`);
      }
      if (!at(node, key)) throw source.error(entry, `\`${key}\` has no value`, 'give it one, or remove it');
    }
  }

  /** The top of a file. A later version is refused before its keys are looked at. */
  static ofFile(source: Source, root: Node | undefined, what: string, keys: readonly string[]): Form {
    const version = at(root, 'version');
    if (version && textOf(version) !== '1') {
      const help = 'write `version: 1`, or update message-selector';
      throw source.error(version, `the version is ${describeNode(version)}, and only 1 can be read`, help);
    }
    return new Form(source, root ?? { kind: 'map', entries: new Map(), start: 0, end: 0 }, what, ['version', ...keys]);
  }

  get place(): Place {
    return this.source.place(this.node.start);
  }

  get(key: string): Node | undefined {
    return at(this.node, key);
  }

  text(key: string): string | undefined {
    const node = this.get(key);
    return node && this.#textOf(node, key);
  }

  /** One value counts as a list of one. */
  items(key: string): readonly Node[] | undefined {
    const node = this.get(key);
    return node && (node.kind === 'list' ? node.items : [node]);
  }

  texts(key: string): string[] | undefined {
    return this.items(key)?.map((item) => this.#textOf(item, key));
  }

  flag(key: string): boolean {
    const node = this.get(key);
    if (node && (node.kind !== 'scalar' || typeof node.value !== 'boolean'))
      throw this.#wrong(node, key, 'true or false');
    return node?.value === true;
  }

  entries(key: string): ReturnType<typeof entriesOf> {
    const node = this.get(key);
    if (node && node.kind !== 'map') throw this.#wrong(node, key, 'a map');
    return entriesOf(node);
  }

  /** A list is given as on the command line, with commas. */
  params(): Map<string, string> {
    const text = (node: Node, name: string): string =>
      node.kind === 'list' ? node.items.map((item) => this.#textOf(item, name)).join() : this.#textOf(node, name);
    return new Map(Array.from(this.entries('params'), ([name, { value }]) => [name, text(value, name)]));
  }

  #textOf(node: Node, key: string): string {
    const text = textOf(node);
    if (text === undefined) throw this.#wrong(node, key, 'text');
    return text;
  }

  #wrong(node: Node, key: string, wanted: string) {
    return this.source.error(node, `\`${shorten(key)}\` takes ${wanted}, not ${describeNode(node)}`);
  }
}
