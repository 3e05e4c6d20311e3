// One exchange, binding or policy of the definitions, with its placeholders filled in.
import type { Source } from '../../input/source.js';
import type { Place } from '../../problem.js';
import { type Filler, filled, fromParams } from '../../project/placeholders.js';
import type { Project } from '../../project/project.js';
import { joinText, keyOf, type Text } from '../../project/text.js';
import { at, describeNode, type Mapping, type Node, textOf } from '../../shared/tree.js';

export class Entry {
  readonly vhost: Text;

  constructor(
    readonly source: Source,
    readonly node: Node,
    private readonly noun: string,
    private readonly filler: Filler,
    fileVhost: string,
  ) {
    this.vhost = this.optional('vhost') ?? joinText(fileVhost);
  }

  get place(): Place {
    return this.source.place(this.node.start);
  }

  fill(text: string, { start, end }: Node): Text {
    return filled(joinText(text), { source: this.source, start, end }, this.filler);
  }

  optional(...keys: string[]): Text | undefined {
    const node = at(this.node, ...keys);
    const text = textOf(node);
    return node && text !== undefined ? this.fill(text, node) : undefined;
  }

  text(key: string): Text {
    const text = this.optional(key);
    if (!text) throw this.source.error(this.node, `this ${this.noun} has no \`${key}\``);
    return text;
  }
}

export function entriesIn(project: Project, source: Source, root: Mapping, key: string, noun: string): Entry[] {
  const list = at(root, key);
  if (list && list.kind !== 'list') throw source.error(list, `\`${key}\` is ${describeNode(list)}, not a list`);
  // The export of a single virtual host names it only at the top, and older ones not at all.
  const vhost = textOf(at(root, 'original_vhost_name')) ?? '/';
  const filler = fromParams((name) => project.param(name));
  return (list?.items ?? []).map((node) => new Entry(source, node, noun, filler, vhost));
}

export interface Name {
  readonly vhost: Text;
  readonly text: Text;
  readonly key: string;
}

export function nameOf({ vhost }: { vhost: Text }, text: Text): Name {
  return { vhost, text, key: JSON.stringify([keyOf(vhost), keyOf(text)]) };
}
