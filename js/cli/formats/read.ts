// Reads the files and folders that were named into a project.
import { basename, dirname, resolve } from 'node:path';
import { isFolder } from '../input/files.js';
import { type Exclusions, type Listing, listFolder } from '../input/folder.js';
import { readFileSource, readSource, type Source } from '../input/source.js';
import { BadInput, type Problem } from '../problem.js';
import { type Stray, selects } from '../project/model.js';
import type { Project } from '../project/project.js';
import { NotText } from '../shared/decode.js';
import { readAws } from './aws/read.js';
import { type Identified, identify, isWorthOpening } from './identify.js';
import { readJms } from './jms/read.js';
import { readMap } from './map.js';
import { readDefinitions } from './rabbitmq/definitions.js';
import { cdkStray, isCdkApp, straysIn, unusedValuesIn } from './signs.js';
import { Sorted } from './sorted.js';

export interface Reading {
  readonly exclusions: readonly Exclusions[];
  /** Whether the selectors of a map are conditions on nested JSON. */
  readonly isWhere: boolean;
  /** The schemas and tests, which may lie among the rest. */
  readonly ownFiles: readonly string[];
}

export async function readProject(project: Project, paths: readonly string[], reading: Reading): Promise<void> {
  const sorted = new Sorted();
  const passedOver: Problem[] = [];
  const unread: [string, Stray[]][] = [];
  const cdkApps: Source[] = [];
  const take = (file: Identified, isNamed: boolean) => {
    const { source } = file;
    if (file.kind !== 'other') return sorted.add(file, isNamed);
    if (isCdkApp(source)) cdkApps.push(source);
    else unread.push([source.name, straysIn(source)]);
    project.notes.push(...unusedValuesIn(source));
    if (isNamed) passedOver.push(noSelectors(source.name, file.why, file.help));
  };

  const seen = new Set<string>();
  const isNew = (path: string) => !seen.has(resolve(path)) && seen.add(resolve(path));
  for (const path of paths.filter((one) => !isFolder(one) && isNew(one))) {
    const source = await project.attemptAsync(() => readSource(path));
    if (source) project.attempt(source.name, () => take(identify(source, true), true));
  }
  for (const path of reading.ownFiles) isNew(path);
  for (const folder of paths.filter(isFolder)) {
    project.hasSearched = true;
    const listing = project.attempt(folder, () => listFolder(folder, reading.exclusions));
    const files = listing ? [...listing.files, ...hiddenInModules(listing)] : [];
    project.notes.push(...(listing?.notes ?? []));
    for (const path of files) sorted.found.push(path);
    for (const path of files.filter((one) => isWorthOpening(one) && isNew(one))) {
      const source = openFound(project, path);
      if (source) project.attempt(path, () => take(identify(source, false), false));
    }
  }

  await readJms(project, sorted);
  await readAws(project, sorted);
  readDefinitions(project, sorted.data('definitions'));
  for (const { source, root } of sorted.data('map')) {
    // Another file may have taken it for its settings.
    if (!sorted.isNamed(source) && project.hasRead(source.name)) continue;
    project.attempt(source.name, () => readMap(project, source, root, reading.isWhere));
  }
  for (const [path, strays] of unread) if (!project.hasRead(path)) project.strays.push(...strays);
  for (const app of cdkApps) project.strays.push(...cdkStray(project, app));

  const unused = passedOver.filter(({ place }) => !project.hasRead(place?.file ?? ''));
  if (project.errors.length > 0 || project.subscriptions.some(({ consumer }) => selects(consumer))) {
    project.notes.push(...unused);
  } else project.errors.push(...unused, ...emptyPaths(paths, sorted));
}

/** Terraform loads every file of a module, whatever Git makes of it. Override files are often ignored. */
function hiddenInModules({ files, gitignored }: Listing): string[] {
  const isOfTerraform = (path: string) => /^[^.].*\.(tf|tofu|tf\.json)$/.test(basename(path));
  const modules = new Set(files.filter(isOfTerraform).map(dirname));
  return gitignored.filter((path) => isOfTerraform(path) && modules.has(dirname(path)));
}

/** A video may end in `.ts`, and macOS keeps a file's attributes under its name with `._` before it. */
const mayBeBinary = (path: string) => path.endsWith('.ts') || basename(path).startsWith('._');

function openFound(project: Project, path: string): Source | undefined {
  try {
    return readFileSource(path);
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    if (!(error.cause instanceof NotText && mayBeBinary(path))) project.missFile(path, error.message);
    return undefined;
  }
}

function noSelectors(file: string, why: string, help?: string): Problem {
  return { message: `it holds no selectors: ${why}`, place: { file }, help };
}

function emptyPaths(paths: readonly string[], sorted: Sorted): Problem[] {
  const help = 'a folder that .gitignore lists is read only if you name it';
  return [
    ...sorted.named.map(({ name }) => noSelectors(name, 'it has no consumer with a filter')),
    ...paths.filter(isFolder).map((folder) => noSelectors(folder, 'no file in it has a consumer with a filter', help)),
  ];
}
