// What a path leads to.
import { statSync } from 'node:fs';

function statOf(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export const isFile = (path: string) => statOf(path)?.isFile() === true;
export const isFolder = (path: string) => statOf(path)?.isDirectory() === true;
