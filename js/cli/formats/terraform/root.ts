// A root module's surroundings: the values of its variables, its files, and the modules that it has downloaded.
import { dirname, isAbsolute, join } from 'node:path';
import { readData } from '../../input/data.js';
import { isFile, isFolder } from '../../input/files.js';
import { readFileSource, type Source } from '../../input/source.js';
import { known, lift, type Value } from '../../project/value.js';
import { at, entriesOf, textOf } from '../../shared/tree.js';
import { type Folders, namesIn } from './folders.js';
import type { Expression } from './syntax.js';

const END_OF_TEMPLATE = 'END_OF_THE_TEMPLATE_FILE';

export class Root {
  /** From variable files. */
  readonly values = new Map<string, Expression | Value>();
  readonly #templates = new Map<Source, Expression>();
  #downloaded: Map<string | undefined, string | undefined> | undefined;

  /** `named` are the variable files on the command line, which win over those that Terraform loads by itself. */
  constructor(
    readonly folders: Folders,
    readonly folder: string,
    named: readonly Source[],
  ) {
    const { project } = folders;
    const all = namesIn(folder).filter((name) => /\.tfvars(\.json)?$/.test(name));
    const automatic = [
      ...all.filter((name) => /^terraform\.tfvars/.test(name)),
      ...all.filter((name) => name.includes('.auto.tfvars')),
    ];
    for (const source of [
      ...automatic.flatMap((name) => project.open(join(folder, name), 'Terraform') ?? []),
      ...named,
    ]) {
      project.record(source, 'Terraform');
      const values = source.name.endsWith('.json')
        ? Array.from(entriesOf(readData(source)), ([name, { value }]) => [name, lift(source, value)] as const)
        : folders.body(source).attributes;
      for (const [name, value] of values) this.values.set(name, value);
    }
    for (const file of named.length > 0 ? [] : all.filter((name) => !automatic.includes(name))) {
      project.notes.push({
        message: 'these values are not used',
        place: { file: join(folder, file) },
        help: 'name the file too, to use them',
      });
    }
  }

  #open(path: string): Source | undefined {
    return this.folders.project.open(isAbsolute(path) ? path : join(this.folder, path), 'Terraform');
  }

  file(path: string): Value | undefined {
    const source = this.#open(path);
    return source && known(source.text, { source, start: 0, end: source.text.length });
  }

  template(path: string): Expression | undefined {
    const source = this.#open(path);
    if (source && !this.#templates.has(source)) {
      const heredoc = `<<${END_OF_TEMPLATE}\n${source.text.replace(/\n$/, '')}\n${END_OF_TEMPLATE}`;
      this.#templates.set(source, this.folders.expression(source.name, heredoc, 0));
    }
    return source && this.#templates.get(source);
  }

  /** Where `terraform init` has put a module, given the names of the calls that lead to it. */
  downloaded(names: readonly string[]): string | undefined {
    const manifest = join(this.folder, '.terraform', 'modules', 'modules.json');
    if (!this.#downloaded) {
      const list = isFile(manifest) ? at(readData(readFileSource(manifest)), 'Modules') : undefined;
      this.#downloaded = new Map(
        list?.kind === 'list' ? list.items.map((one) => [textOf(at(one, 'Key')), textOf(at(one, 'Dir'))]) : [],
      );
    }
    const folder = this.#downloaded.get(names.join('.'));
    return folder !== undefined && isFolder(join(this.folder, folder)) ? join(this.folder, folder) : undefined;
  }
}

export const folderOf = ({ name }: Source) => dirname(name);
