// The files of a project, by kind.
import type { Source } from '../input/source.js';
import type { XmlElement } from '../input/xml.js';
import type { Mapping } from '../shared/tree.js';
import type { DataKind, Identified, XmlKind } from './identify.js';

export interface Parsed<Root> {
  readonly source: Source;
  readonly root: Root;
}

export class Sorted {
  /** The paths of all the files in the folders, whether they were opened or not. */
  readonly found: string[] = [];
  readonly #files: Identified[] = [];
  readonly #named = new Set<Source>();

  add(file: Identified, isNamed: boolean): void {
    this.#files.push(file);
    if (isNamed) this.#named.add(file.source);
  }

  /** Those that the user named, and that were not just found in a folder. */
  get named(): Source[] {
    return [...this.#named];
  }

  isNamed(source: Source): boolean {
    return this.#named.has(source);
  }

  sources(kind: Identified['kind']): Source[] {
    return this.#of(kind).map(({ source }) => source);
  }

  data(kind: DataKind): Parsed<Mapping>[] {
    return this.#of(kind) as Parsed<Mapping>[];
  }

  xml(kind: XmlKind): Parsed<XmlElement>[] {
    return this.#of(kind) as Parsed<XmlElement>[];
  }

  #of(kind: Identified['kind']): { source: Source }[] {
    return this.#files.filter((file) => file.kind === kind);
  }
}
