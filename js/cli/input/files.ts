// What a path leads to.
import { existsSync, lstatSync, statSync } from 'node:fs';

function statOf(path: string, stat = statSync) {
  try {
    return stat(path);
  } catch {
    return undefined;
  }
}

export const isFile = (path: string) => statOf(path)?.isFile() === true;
export const isFolder = (path: string) => statOf(path)?.isDirectory() === true;
export const isBrokenLink = (path: string) => !existsSync(path) && statOf(path, lstatSync) !== undefined;
