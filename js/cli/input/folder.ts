// Lists the files of a project: those that Git would keep, less what tools download or generate.
import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { Problem } from '../problem.js';
import { unreadable } from './bytes.js';
import { isBrokenLink, isFile, isFolder } from './files.js';
import { readFileSource } from './source.js';

/** Patterns in the manner of .gitignore, and the folder that they start from. */
export interface Exclusions {
  readonly folder: string;
  readonly patterns: Ignore;
}

export interface Listing {
  readonly files: string[];
  /** The files that only a .gitignore keeps out, in the folders that were searched. */
  readonly gitignored: string[];
  /** About what was left out, though one might expect it. */
  readonly notes: Problem[];
}

const OF_TOOLS =
  /^(node_modules|\.git|\.terraform|\.terragrunt-cache|\.serverless|\.aws-sam|archetype-resources|asset\.[\da-f]{64})$/;

export function exclusionsOf(folder: string, patterns: string | readonly string[]): Exclusions {
  return { folder: resolve(folder), patterns: ignore({ ignoreCase: false }).add(patterns) };
}

function gitignoreIn(folder: string): Exclusions[] {
  const file = join(folder, '.gitignore');
  return isFile(file) ? [exclusionsOf(folder, readFileSource(file).text)] : [];
}

const isInside = (path: string) => path !== '' && path.split(sep)[0] !== '..';

/** The last one that has a say decides. */
function isExcluded(all: readonly Exclusions[], path: string, ending: '' | '/'): boolean {
  for (const { folder, patterns } of all.toReversed()) {
    const inner = relative(folder, path);
    if (!isInside(inner) || !ignore.isPathValid(inner)) continue;
    const { ignored, unignored } = patterns.test(inner.replaceAll(sep, '/') + ending);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** From the top of the repository down. */
function gitignoresAbove(folder: string): Exclusions[] {
  const found: Exclusions[] = [];
  for (let current = resolve(folder); !existsSync(join(current, '.git')); current = dirname(current)) {
    if (dirname(current) === current) return [];
    found.unshift(...gitignoreIn(dirname(current)));
  }
  return found;
}

/** A build's copies would count each consumer twice, and those of tests are never deployed. */
function isOfBuild(parent: string, name: string): boolean {
  const has = (...files: string[]) => files.some((file) => isFile(join(parent, file)));
  if (name === 'target') return has('pom.xml');
  if (name === 'build') return has('build.gradle', 'build.gradle.kts');
  return /^(test|it|test[A-Z]\w*|\w+Test)$/.test(name) && basename(resolve(parent)) === 'src';
}

export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    throw unreadable(folder, error);
  }
}

export function listFolder(top: string, own: readonly Exclusions[]): Listing {
  const listing: Listing = { files: [], gitignored: [], notes: [] };
  const note = (file: string, message: string) => listing.notes.push({ message, place: { file } });
  // A folder that is asked for by name is read even if it is ignored, as cdk.out is.
  const inForce = (all: readonly Exclusions[]) => (isExcluded(all, top, '/') ? [] : all);
  const configured = inForce(own);
  const visit = (folder: string, outer: readonly Exclusions[]) => {
    const gitignores = [...outer, ...gitignoreIn(folder)];
    for (const entry of entriesIn(folder)) {
      const path = join(folder, entry.name);
      const leadsToFolder = entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path));
      const ending = leadsToFolder ? '/' : '';
      if (isExcluded([...gitignores, ...configured], path, ending)) {
        if (isExcluded(configured, path, ending)) continue;
        if (!leadsToFolder) listing.gitignored.push(path);
        // A pattern such as `out/` also hides a package of that name, which Git may well be tracking.
        else if (/src[\\/]main[\\/](java|kotlin)[\\/]/.test(path))
          note(path, '.gitignore hides this package; name it too, to have it read');
        continue;
      }
      if (!leadsToFolder) {
        // A broken link is listed, since its file may be there at deployment. Editors leave hidden ones as locks.
        const isBroken = entry.isSymbolicLink() && isBrokenLink(path) && !entry.name.startsWith('.');
        if (entry.isFile() || isFile(path) || isBroken) listing.files.push(path);
      } else if (OF_TOOLS.test(entry.name) || isOfBuild(folder, entry.name)) continue;
      else if (entry.isSymbolicLink()) note(path, 'this link to a folder is not followed');
      else visit(path, gitignores);
    }
  };
  visit(top, inForce(gitignoresAbove(top)));
  return listing;
}
