// The Maven and Gradle modules of a project, and which applications each one runs in.
import { basename, dirname, join, resolve } from 'node:path';
import { isFile, isFolder } from '../../input/files.js';
import { readFileSource, type Source } from '../../input/source.js';
import type { Project } from '../../project/project.js';
import { APPLICATION_FILE, type Layer } from './properties.js';
import { Settings } from './settings.js';

const BUILD_FILES = ['pom.xml', 'build.gradle', 'build.gradle.kts'];

/** The folder of the module that a file belongs to. */
export function moduleOf({ name }: Pick<Source, 'name'>): string {
  for (let folder = dirname(name); resolve(folder) !== resolve(folder, '..'); folder = join(folder, '..')) {
    if (BUILD_FILES.some((file) => isFile(join(folder, file))) || isFolder(join(folder, 'src', 'main'))) return folder;
    if (isFolder(join(folder, '.git'))) break;
  }
  return /^(META|WEB)-INF$/.test(basename(dirname(name))) ? dirname(dirname(name)) : dirname(name);
}

/** What its build file calls it, and the names of all that it depends on. */
function buildOf(module: string): { name: string; needs: Set<string> } {
  const files = BUILD_FILES.map((file) => join(module, file)).filter(isFile);
  const text = files
    .map((file) => readFileSource(file).text)
    .join('\n')
    .replace(/<parent>.{0,2000}?<\/parent>/s, '');
  const names = Array.from(
    text.matchAll(/<artifactId>\s*([\w.-]+)|project\(\s*["'][\w:.-]*?([\w.-]+)["']/g),
    (match) => match[1] ?? match[2] ?? '',
  );
  const name = (text.includes('<artifactId>') && names.shift()) || basename(resolve(module));
  return { name, needs: new Set(names) };
}

export class Modules {
  /** Properties that XML files define. */
  readonly inline: Layer[] = [];
  readonly #settings = new Map<string, Settings>();
  readonly #applications: readonly string[];
  readonly #builds = new Map<string, ReturnType<typeof buildOf>>();

  /** `paths` are those of all the files that were found. */
  constructor(
    private readonly project: Project,
    paths: readonly string[],
  ) {
    const files = paths.filter((path) => APPLICATION_FILE.test(basename(path)));
    this.#applications = [...new Set(files.map((name) => moduleOf({ name })))];
  }

  settingsOf(module: string): Settings {
    let hosts: Settings[] | undefined;
    const find = () => {
      hosts ??= this.#hostsOf(module).map((host) => this.settingsOf(host));
      return hosts;
    };
    const applications = () => this.#applications.map((one) => this.settingsOf(one));
    const around = { hosts: find, applications, inline: this.inline };
    const settings = this.#settings.get(module) ?? new Settings(this.project, module, around);
    this.#settings.set(module, settings);
    return settings;
  }

  #hostsOf(module: string): string[] {
    const build = (folder: string) => {
      if (!this.#builds.has(folder)) this.#builds.set(folder, buildOf(folder));
      return this.#builds.get(folder) as ReturnType<typeof buildOf>;
    };
    const dependsOn = (user: string, used: string) => user !== used && build(user).needs.has(build(used).name);
    return this.#applications.filter((host) => dependsOn(host, module) && !dependsOn(module, host));
  }
}
