// The files in which a Java module keeps its settings: Spring's, and Maven's pom.xml.
import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parse as parseProperties } from 'dot-properties';
import { isFile, isFolder } from '../../input/files.js';
import { readFileSource, type Source } from '../../input/source.js';
import { childElements, elements, localName, readXml } from '../../input/xml.js';
import { readYamlDocuments } from '../../input/yaml.js';
import { entriesOf, type Node, type Scalar, textOf } from '../../shared/tree.js';

/** One file, or one document of it. */
export interface Layer {
  readonly source: Source;
  /** By [relaxed] name. */
  readonly values: ReadonlyMap<string, string>;
  /** It counts only while this expression of profiles holds, and on this cloud platform. */
  readonly profile?: string | undefined;
  readonly platform?: string | undefined;
  /** The profile in its file's name. */
  readonly fileProfile?: string | undefined;
}

/** In each list, the one that wins comes first. */
export interface Layers {
  readonly application: readonly Layer[];
  readonly others: readonly Layer[];
  readonly maven: readonly Layer[];
}

export const APPLICATION_FILE = /^application(?:-(.+))?\.(?:properties|ya?ml)$/;
const FOLDERS = ['config', '.', 'src/main/resources/config', 'src/main/resources'];

/** Spring takes `max-size`, `maxSize` and `max_size` for one name. */
export const relaxed = (name: string) => name.toLowerCase().replace(/[-_]/g, '');

export function layerOf(source: Source, entries: readonly (readonly [string, string])[]): Layer {
  return { source, values: new Map(entries.map(([name, value]) => [relaxed(name), value])) };
}

export const propertiesIn = (text: string) => Object.entries(parseProperties(text)) as [string, string][];

export function layersOf(module: string): Layers {
  const folders = FOLDERS.map((one) => join(module, one)).filter(isFolder);
  const files = folders.flatMap((folder) =>
    readdirSync(folder)
      .sort()
      .map((name) => join(folder, name)),
  );
  const read = new Set<string>();
  const application = files.flatMap((path) => {
    const match = APPLICATION_FILE.exec(basename(path));
    return match ? withImports(module, path, { profile: match[1], fileProfile: match[1] }, read) : [];
  });
  return {
    application: [...application.filter((one) => one.fileProfile), ...application.filter((one) => !one.fileProfile)],
    others: files.filter((path) => path.endsWith('.properties') && !read.has(path)).flatMap(documentsOf),
    maven: mavenLayers(join(module, 'pom.xml')),
  };
}

/** What a document imports overrides it, and a later document overrides an earlier one. */
function withImports(
  module: string,
  path: string,
  outer: Omit<Layer, 'source' | 'values'>,
  read: Set<string>,
): Layer[] {
  if (read.has(path) || !isFile(path)) return [];
  read.add(path);
  return documentsOf(path)
    .toReversed()
    .flatMap(({ source, values }) => {
      const get = (name: string) => values.get(relaxed(name));
      const own = get('spring.config.activate.on-profile') ?? get('spring.profiles');
      // Each of its alternatives needs the outer profile too.
      const profile =
        own
          ?.split(/[|,]/)
          .map((one) => [outer.profile, one].filter(Boolean).join('&'))
          .join('|') ?? outer.profile;
      const conditions = {
        ...outer,
        profile,
        platform: get('spring.config.activate.on-cloud-platform') ?? outer.platform,
      };
      const imported = (get('spring.config.import')?.split(/[,;]/) ?? []).toReversed().flatMap((location) => {
        const name = location.trim().replace(/^(optional:)?(classpath:|file:)?/, '');
        const folders = [dirname(path), join(module, 'src/main/resources'), module];
        const found = folders
          .map((folder) => join(folder, name))
          .find((file) => /\.(properties|ya?ml)$/.test(file) && isFile(file));
        return found === undefined ? [] : withImports(module, found, conditions, read);
      });
      return [...imported, { source, values, ...conditions }];
    });
}

function documentsOf(path: string): Layer[] {
  const source = readFileSource(path);
  if (path.endsWith('.properties'))
    return source.text.split(/^[#!]---$/m).map((part) => layerOf(source, propertiesIn(part)));
  // Maven fills in `@name@` before Spring reads the file, and YAML allows no value to start so.
  const quoted = source.rewritten(source.text.replace(/(:[ \t]+)(@[\w.-]+@)[ \t]*$/gm, '$1"$2"'));
  return readYamlDocuments(quoted).map((root) => layerOf(source, flattened(root, '')));
}

function flattened(node: Node, name: string): [string, string][] {
  if (node.kind === 'scalar') return [[name, asSpringReads(node)]];
  if (node.kind === 'list') return [[name, node.items.map(textOf).join()]];
  return [...entriesOf(node)].flatMap(([key, { value }]) => flattened(value, name ? `${name}.${key}` : key));
}

/** By YAML 1.1, and then back to text as Java writes it. */
function asSpringReads(scalar: Scalar): string {
  const { bare = '' } = scalar;
  if (/^(yes|no|on|off|true|false)$/i.test(bare)) return String(/^(yes|on|true)$/i.test(bare));
  if (/^0[0-7]+$/.test(bare)) return String(Number.parseInt(bare, 8));
  if (/^[-+]?([1-9][\d_]*|0x[\da-fA-F]+)$/.test(bare))
    return String(BigInt(bare.replace(/_|^[-+]/g, '')) * (bare.startsWith('-') ? -1n : 1n));
  if (/^-?\d+\.\d+$/.test(bare)) return Number.isInteger(Number(bare)) ? Number(bare).toFixed(1) : String(Number(bare));
  return textOf(scalar) ?? '';
}

function mavenLayers(path: string, hidden: readonly string[] = []): Layer[] {
  if (!isFile(path)) return [];
  const source = readFileSource(path);
  const root = readXml(source);
  const propertiesAt = (...names: string[]) => elements(root, ...names).flatMap(childElements);
  // What a Maven profile may change is left open.
  const varying = [...hidden, ...propertiesAt('profiles', 'profile', 'properties').map(localName)];
  const own = propertiesAt('properties').filter((one) => !varying.includes(localName(one)));
  const parent = join(path, '../../pom.xml');
  const hasParent = elements(root, 'parent').length > 0 && resolve(parent) !== resolve(path);
  return [
    layerOf(
      source,
      own.map((one) => [localName(one), one.text.trim()]),
    ),
    ...(hasParent ? mavenLayers(parent, varying) : []),
  ];
}
