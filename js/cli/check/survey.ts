// What `check` and `test` both start from: the configuration, and the destinations in the files.
import { resolve } from 'node:path';
import { type Args, usageError } from '../args.js';
import { type Config, findConfig, readConfig } from '../config/config.js';
import { readProject } from '../formats/read.js';
import { exclusionsOf } from '../input/folder.js';
import { destinationsOf } from '../project/destinations.js';
import type { Destination } from '../project/model.js';
import { Project } from '../project/project.js';

export interface Survey {
  readonly project: Project;
  readonly config: Config | undefined;
  readonly destinations: readonly Destination[];
  /** Whether the files are those that the configuration is for, and not just some of them. */
  readonly isWhole: boolean;
}

export function configOf(args: Args, paths: readonly string[]): Config | undefined {
  const file = args.one('config') ?? findConfig(paths);
  return file === undefined ? undefined : readConfig(file);
}

export function paramsOf(command: string, args: Args): Map<string, string> {
  const pairs = args.all('param').map((pair): [string, string] => {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw usageError(command, `--param takes NAME=VALUE, not \`${pair}\``);
    return [name.trim(), value];
  });
  return new Map(pairs);
}

export interface Request {
  readonly paths: readonly string[];
  readonly params: ReadonlyMap<string, string>;
  readonly isWhere: boolean;
  readonly ownFiles: readonly (string | undefined)[];
}

export async function survey(
  config: Config | undefined,
  { paths, params, isWhere, ownFiles }: Request,
): Promise<Survey> {
  const project = new Project(new Map([...(config?.params ?? []), ...params]));
  const isWhole = config !== undefined && paths.every((path) => resolve(path) === resolve(config.folder));
  const schemas = [config, ...(config?.destinations ?? [])].flatMap((one) => [one?.schema, one?.eventSchema]);
  await readProject(project, isWhole ? config.files : paths, {
    exclusions: config ? [exclusionsOf(config.folder, config.ignore)] : [],
    isWhere: isWhere || config?.isWhere === true,
    ownFiles: [...ownFiles, ...schemas, config?.file, ...(config?.tests ?? [])].filter((path) => path !== undefined),
  });
  const destinations = destinationsOf(project, config);
  for (const name of project.errors.length > 0 ? [] : project.unusedParams) {
    // The configuration also has those of the files that are left out.
    if (!isWhole && !params.has(name)) continue;
    project.notes.push({ message: `nothing that was checked uses the parameter ${name}` });
  }
  return { project, config, destinations, isWhole };
}
