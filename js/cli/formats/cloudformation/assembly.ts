// The CDK's manifest, which says which of the templates beside it are deployed, and where.
import { basename, dirname, join } from 'node:path';
import { readData } from '../../input/data.js';
import { isFile } from '../../input/files.js';
import { readFileSource, type Source } from '../../input/source.js';
import type { Text } from '../../project/text.js';
import { at, entriesOf, type Node, textOf } from '../../shared/tree.js';

export class Assemblies {
  readonly #stacks = new Map<string, Node[]>();

  /** The pseudo-parameters of its stack, or 'stale' if the manifest has none for it. */
  environmentOf({ name }: Source): Map<string, Text> | 'stale' {
    const stacks = name.endsWith('.template.json') ? this.#stacksIn(join(dirname(name), 'manifest.json')) : [];
    const own = stacks.find((stack) => textOf(at(stack, 'properties', 'templateFile')) === basename(name));
    if (!own && stacks.length > 0) return 'stale';
    const [, account, region] = /^aws:\/\/([^/]+)\/(.+)/.exec(textOf(at(own, 'environment')) ?? '') ?? [];
    const parts = Object.entries({ 'AWS::AccountId': account, 'AWS::Region': region });
    return new Map(parts.flatMap(([key, value]) => (value && !value.startsWith('unknown-') ? [[key, [value]]] : [])));
  }

  #stacksIn(path: string): Node[] {
    if (!this.#stacks.has(path)) {
      const artifacts = entriesOf(at(isFile(path) ? readData(readFileSource(path)) : undefined, 'artifacts'));
      const all = Array.from(artifacts.values(), ({ value }) => value);
      this.#stacks.set(
        path,
        all.filter((one) => textOf(at(one, 'type')) === 'aws:cloudformation:stack'),
      );
    }
    return this.#stacks.get(path) as Node[];
  }
}
