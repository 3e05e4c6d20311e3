// Reads a file or standard input, and says in plain words why it cannot.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { BadInput } from '../problem.js';
import { NotText } from '../shared/decode.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EISDIR: 'this is a directory, not a file',
  EACCES: 'there is no permission to read it',
  EPERM: 'there is no permission to read it',
};

export function nameOf(path: string): string {
  return path === '-' ? '(standard input)' : path;
}

/** Into one buffer, which is several times quicker than a stream. */
function* readFile(path: string): Generator<Buffer> {
  const [file, buffer] = [openSync(path, 'r'), Buffer.allocUnsafe(1 << 19)];
  try {
    for (let length = readSync(file, buffer); length > 0; length = readSync(file, buffer))
      yield buffer.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

/** Each chunk is good only until the next is asked for. */
export async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  try {
    // Node reads a directory on standard input as if it were an empty file.
    if (path === '-' && fstatSync(0).isDirectory()) throw { code: 'EISDIR' };
    yield* path === '-' ? process.stdin : readFile(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

export function unreadable(path: string, error: unknown): BadInput {
  if (error instanceof BadInput) return error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new BadInput(CAUSES[code] ?? `cannot read it: ${message}`, { place: { file: nameOf(path) } });
}

const LARGEST_FILE = 64 * 2 ** 20;

function collector(path: string) {
  const chunks: Buffer[] = [];
  let size = 0;
  const add = (chunk: Buffer) => {
    chunks.push(Buffer.from(chunk));
    size += chunk.length;
    if (size > LARGEST_FILE) {
      throw new BadInput(`it is larger than ${LARGEST_FILE / 2 ** 20} MiB`, { place: { file: nameOf(path) } });
    }
  };
  return { chunks, add };
}

export async function readBytes(path: string): Promise<Buffer> {
  const { chunks, add } = collector(path);
  for await (const chunk of chunksOf(path)) add(chunk);
  return Buffer.concat(chunks);
}

export function readFileBytes(path: string): Buffer {
  const { chunks, add } = collector(path);
  try {
    for (const chunk of readFile(path)) add(chunk);
  } catch (error) {
    throw unreadable(path, error);
  }
  return Buffer.concat(chunks);
}

/** Runs a step of decoding, and puts the file's name to its refusal. */
export function blamingFile<T>(file: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof NotText)) throw error;
    throw Object.assign(new BadInput(error.message, { place: { file } }), { cause: error });
  }
}
