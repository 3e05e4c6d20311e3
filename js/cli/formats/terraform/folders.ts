// The files of each module, parsed once however often it is called.
import { basename, join, resolve } from 'node:path';
import { entriesIn } from '../../input/folder.js';
import { Source } from '../../input/source.js';
import type { Parse } from '../../input/syntax-node.js';
import { describePlace } from '../../problem.js';
import type { Project } from '../../project/project.js';
import { placeOf } from '../../project/value.js';
import { straysIn } from '../signs.js';
import { type Block, type Expression, readFile } from './syntax.js';

export interface Definition {
  readonly folder: string;
  readonly locals: ReadonlyMap<string, Expression>;
  /** By type and labels, as in `resource.aws_sns_topic.orders` and `provider.aws.alias`. */
  readonly blocks: ReadonlyMap<string, Block>;
}

const NAMED_BLOCKS = ['resource', 'data', 'module', 'variable', 'output', 'provider'];
const isOverride = ({ name }: Source) => /(^|_)override\.\w+$/.test(basename(name));

/** The text of a string with nothing to work out. */
export function constantText(expression: Expression | undefined): string | undefined {
  const isConstant = expression?.kind === 'template' && expression.pieces.every((piece) => typeof piece === 'string');
  return isConstant ? expression.pieces.join('') : undefined;
}

export const namesIn = (folder: string) => entriesIn(folder).map(({ name }) => name);

export const isTerraform = (name: string) => /^[^.].*\.(tf|tofu)$/.test(name);

export class Folders {
  readonly #definitions = new Map<string, Definition>();

  constructor(
    readonly project: Project,
    private readonly parse: Parse,
  ) {}

  body(source: Source): Block {
    return readFile(source, this.parse(source));
  }

  /** Parses `text` as the value of an attribute, so that it may begin on a line before the first. */
  expression(name: string, text: string, firstLine = 1): Expression {
    return this.body(new Source(name, `value = ${text}\n`, firstLine)).attributes.get('value') as Expression;
  }

  /** The whole of a module that another one calls. */
  called(folder: string): Definition {
    const known = this.#definitions.get(resolve(folder));
    if (known) return known;
    const open = (name: string) => this.project.open(join(folder, name), 'Terraform') ?? [];
    const names = namesIn(folder);
    this.project.strays.push(
      ...names
        .filter((name) => name.endsWith('.tf.json'))
        .flatMap(open)
        .flatMap((one) => straysIn(one)),
    );
    const definition = this.define(folder, names.filter(isTerraform).flatMap(open));
    this.#definitions.set(resolve(folder), definition);
    return definition;
  }

  define(folder: string, sources: readonly Source[]): Definition {
    const [locals, blocks] = [new Map<string, Expression>(), new Map<string, Block>()];
    // Terraform applies overrides in the order of their names.
    const sorted = sources.toSorted((a, b) => (basename(a.name) < basename(b.name) ? -1 : 1));
    for (const source of [...sorted.filter((one) => !isOverride(one)), ...sorted.filter(isOverride)]) {
      this.project.record(source, 'Terraform');
      for (const block of this.body(source).blocks) {
        const once = (key: string, earlier: { origin: Block['origin'] } | undefined) => {
          if (!earlier || isOverride(source)) return;
          throw source.error(
            block.origin,
            `${key} is declared twice, first at ${describePlace(placeOf(earlier.origin))}`,
          );
        };
        for (const [name, value] of block.type === 'locals' ? block.attributes : []) {
          once(`local.${name}`, locals.get(name));
          locals.set(name, value);
        }
        if (!NAMED_BLOCKS.includes(block.type)) continue;
        const alias = block.type === 'provider' ? constantText(block.attributes.get('alias')) : undefined;
        const key = [block.type, ...block.labels, alias ?? []].flat().join('.');
        const earlier = blocks.get(key);
        once(key, earlier);
        blocks.set(key, earlier ? overridden(earlier, block) : block);
      }
    }
    return { folder, locals, blocks };
  }
}

export const nestedType = ({ type, labels }: Block) => (type === 'dynamic' ? labels[0] : type);

function overridden(base: Block, { attributes, blocks }: Block): Block {
  const kept = base.blocks.filter((one) => !blocks.some((other) => nestedType(other) === nestedType(one)));
  return { ...base, attributes: new Map([...base.attributes, ...attributes]), blocks: [...kept, ...blocks] };
}
