// A Java module's settings, which fill its placeholders: Spring's properties and profiles, and Maven's properties.
import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parse as parseProperties } from 'dot-properties';
import { isFile, isFolder } from '../../input/files.js';
import { readFileSource, type Source } from '../../input/source.js';
import { childElements, elements, localName, readXml } from '../../input/xml.js';
import { readYamlDocuments } from '../../input/yaml.js';
import type { Scenario } from '../../project/cases.js';
import { filled, type Placeholder } from '../../project/placeholders.js';
import type { Project } from '../../project/project.js';
import { joinText, showText, type Text } from '../../project/text.js';
import { type Origin, placeOf } from '../../project/value.js';
import { entriesOf, type Node, textOf } from '../../shared/tree.js';

interface Layer {
  readonly source: Source;
  /** It counts only while this is active. */
  readonly profile: string | undefined;
  readonly values: ReadonlyMap<string, string>;
}

const BUILD_FILES = ['pom.xml', 'build.gradle', 'build.gradle.kts'];
const DEEPEST_PLACEHOLDER = 16;
const ACTIVE = 'spring.profiles.active';

/** The folder of the module that a file belongs to. */
export function moduleOf({ name }: Source): string {
  for (let folder = dirname(name); resolve(folder) !== resolve(folder, '..'); folder = join(folder, '..')) {
    if (BUILD_FILES.some((file) => isFile(join(folder, file))) || isFolder(join(folder, 'src', 'main'))) return folder;
    if (isFolder(join(folder, '.git'))) break;
  }
  return /^(META|WEB)-INF$/.test(basename(dirname(name))) ? dirname(dirname(name)) : dirname(name);
}

/** Spring takes `max-size`, `maxSize` and `max_size` for one name. */
const relaxed = (name: string) => name.toLowerCase().replace(/[-_]/g, '');

export class Settings {
  #layers: Layer[] | undefined;

  constructor(
    private readonly project: Project,
    readonly module: string,
  ) {}

  fill(text: Text, origin: Origin, scenario: Scenario, depth = 0): Text {
    const fill = ({ name, fallback }: Placeholder) => {
      const value = depth < DEEPEST_PLACEHOLDER ? this.get(name, scenario) : undefined;
      if (value === undefined && fallback !== undefined)
        scenario.defaults.push({ name, value: fallback, place: placeOf(origin) });
      const found = value ?? fallback;
      this.project.spend(16 + (found?.length ?? 0), origin);
      return found === undefined ? undefined : this.fill(joinText(found), origin, scenario, depth + 1);
    };
    return filled(text, origin, { fill, scope: this.module });
  }

  get(name: string, scenario: Scenario): string | undefined {
    const given = this.project.param(name);
    if (given !== undefined) return given;
    this.#layers ??= [...this.#springLayers(), ...this.#mavenLayers(join(this.module, 'pom.xml'))];
    for (const { source, profile, values } of this.#layers) {
      const value = values.get(relaxed(name));
      if (value === undefined || (profile !== undefined && (name === ACTIVE || !this.isActive([profile], scenario))))
        continue;
      this.project.record(source, 'properties');
      scenario.defaults.push({ name, value, place: source.place(Math.max(0, source.text.indexOf(value))) });
      return value;
    }
    return undefined;
  }

  /** Whether any of the profile expressions holds. */
  isActive(expressions: readonly string[], scenario: Scenario): boolean {
    const has = (profile: string) => {
      const active = this.get(ACTIVE, scenario);
      const isSettled =
        active !== undefined &&
        !/[$@(]/.test(active + profile) &&
        this.get('spring.profiles.include', scenario) === undefined;
      if (isSettled) return (active.trim() || 'default').split(',').some((one) => one.trim() === profile);
      const [yes, no] = [`the profile ${profile} is active`, `the profile ${profile} is not active`];
      return scenario.holds({ variable: `profile ${profile} of ${this.module}`, value: 'active', yes, no });
    };
    const holds = (term: string) => (term.startsWith('!') ? !has(term.slice(1).trim()) : has(term));
    return expressions.some((expression) =>
      expression.includes('(')
        ? has(expression)
        : expression.split(/[|,]/).some((all) => all.split('&').every((term) => holds(term.trim()))),
    );
  }

  /** The one that wins comes first. */
  #springLayers(): Layer[] {
    const folders = ['config', '.', 'src/main/resources/config', 'src/main/resources'].map((one) =>
      join(this.module, one),
    );
    const files = folders.filter(isFolder).flatMap((folder) =>
      readdirSync(folder)
        .sort()
        .map((name) => join(folder, name)),
    );
    const layers = files.flatMap((path) => {
      const [, isOwn, profile] =
        /^(?:(application)(?:-(.+))?\.(?:properties|ya?ml)|.+\.properties)$/.exec(basename(path)) ?? [];
      if (!isOwn && !path.endsWith('.properties')) return [];
      return documentsOf(readFileSource(path))
        .toReversed()
        .map(({ source, values }) => {
          const own = values.get(relaxed('spring.config.activate.on-profile')) ?? values.get('spring.profiles');
          return { source, values, profile: [profile, own].filter(Boolean).join(' & ') || undefined, isOwn };
        });
    });
    const others = layers.filter(({ isOwn }) => !isOwn);
    // Which of the other files are loaded is said in code, so one counts only where none contradicts it.
    const agreed = others.map((layer) => {
      const agrees = ([name, value]: [string, string]) =>
        others.every(({ values }) => (values.get(name) ?? value) === value);
      return { ...layer, values: new Map([...layer.values].filter(agrees)) };
    });
    const own = layers.filter(({ isOwn }) => isOwn);
    return [...own.filter(({ profile }) => profile), ...own.filter(({ profile }) => !profile), ...agreed];
  }

  #mavenLayers(path: string): Layer[] {
    if (!isFile(path)) return [];
    const source = readFileSource(path);
    const root = readXml(source);
    const propertiesAt = (...names: string[]) => elements(root, ...names).flatMap(childElements);
    // What a Maven profile may change is left open.
    const varying = new Set(propertiesAt('profiles', 'profile', 'properties').map(localName));
    const own = propertiesAt('properties').filter((one) => !varying.has(localName(one)));
    const values = new Map(own.map((one) => [relaxed(localName(one)), one.text.trim()]));
    const outer =
      elements(root, 'parent').length > 0 && resolve(path) !== resolve(path, '../../pom.xml')
        ? this.#mavenLayers(join(path, '../../pom.xml'))
        : [];
    const inherited = outer.map((layer) => ({
      ...layer,
      values: new Map([...layer.values].filter(([name]) => ![...varying].some((one) => relaxed(one) === name))),
    }));
    return [{ source, profile: undefined, values }, ...inherited];
  }
}

function documentsOf(source: Source): Pick<Layer, 'source' | 'values'>[] {
  const documents = source.name.endsWith('.properties')
    ? source.text.split(/^[#!]---$/m).map((part) => Object.entries(parseProperties(part)) as [string, string][])
    : // Maven fills in `@name@` before Spring reads the file, and YAML allows no value to start so.
      readYamlDocuments(source.rewritten(source.text.replace(/(:[ \t]+)(@[\w.-]+@)[ \t]*$/gm, '$1"$2"'))).map((root) =>
        flattened(root, ''),
      );
  return documents.map((entries) => ({
    source,
    values: new Map(entries.map(([name, value]) => [relaxed(name), value])),
  }));
}

function flattened(node: Node, name: string): [string, string][] {
  if (node.kind === 'scalar') return [[name, textOf(node) ?? '']];
  if (node.kind === 'list') return [[name, node.items.map(textOf).join()]];
  return [...entriesOf(node)].flatMap(([key, { value }]) => flattened(value, name ? `${name}.${key}` : key));
}

export const isTrueText = (text: Text | undefined) =>
  text !== undefined && showText(text).trim().toLowerCase() === 'true';
