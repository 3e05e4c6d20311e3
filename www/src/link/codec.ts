// A workspace as a URL fragment: its version as in `v1.`, then base64url of zlib of JSON. zlib's checksum shows up damage.

import { type Sample, writeJson } from '../messages/sample';
import { formatCount } from '../model/words';
import type { Workspace } from '../model/workspace';
import { LATEST_VERSION, LinkError, readWorkspace, versionFor } from './format';

const LONGEST_FRAGMENT = 64_000;
const MOST_JSON_BYTES = 2 ** 20;
/** Deflate grows a thousandfold at most, so a bomb is stopped within half a megabyte of the limit. */
const SLICE_BYTES = 512;
const DAMAGED = 'it is damaged or cut short';

async function pack(workspace: Workspace): Promise<string | undefined> {
  const json = new Blob([JSON.stringify(workspace)]);
  if (json.size > MOST_JSON_BYTES) return undefined;
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  if (packed.byteLength > LONGEST_FRAGMENT) return undefined;
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
  const fragment = `v${versionFor(workspace)}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
  return fragment.length > LONGEST_FRAGMENT ? undefined : fragment;
}

const toLine = ({ headers, body }: Sample) =>
  `${writeJson(headers === body ? headers : { headers, ...(body !== undefined && { body }) })}\n`;

/** A cut is told in a comment above the messages, which every release shows and which stays with them. */
const CUT = /^\/\/ (The link held only the first [\d,]+ of ([\d,]+) messages\.)\n/;

/** What a link left out of these messages, if anything. */
export const cutIn = (messages: string) => CUT.exec(messages)?.[1];

export interface Encoded {
  fragment: string;
  /** How many of the messages it holds, if not all of them fit. */
  keptMessages?: number;
}

/** `samples` are the workspace's messages, as read. Undefined if even the selectors and the schema do not fit. */
export async function encodeLink(workspace: Workspace, samples: Sample[]): Promise<Encoded | undefined> {
  const whole = await pack(workspace);
  if (whole) return { fragment: whole };

  for (const count of [1000, 100, 10, 0]) {
    const lines = samples.slice(0, count).map(toLine);
    const total = CUT.exec(workspace.messages)?.[2] ?? formatCount(samples.length);
    const cut = `// The link held only the first ${formatCount(lines.length)} of ${total} messages.\n`;
    const fragment = await pack({
      ...workspace,
      messages: (lines.length < samples.length ? cut : '') + lines.join(''),
    });
    if (fragment) return { fragment, ...(lines.length < samples.length && { keptMessages: lines.length }) };
  }
  return undefined;
}

async function inflate(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  let offset = 0;
  const slices = new ReadableStream<BufferSource>({
    pull(controller) {
      if (offset >= packed.length) return controller.close();
      controller.enqueue(packed.subarray(offset, offset + SLICE_BYTES));
      offset += SLICE_BYTES;
    },
  });
  const reader = slices.pipeThrough(new DecompressionStream('deflate')).getReader();
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let [text, size] = ['', 0];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MOST_JSON_BYTES) {
      await reader.cancel();
      throw new LinkError('it unpacks to more than 1 MiB');
    }
    text += decoder.decode(part.value, { stream: true });
  }
  return text + decoder.decode();
}

/** Throws a LinkError, and nothing else, for a fragment that cannot be opened. */
export async function decodeLink(fragment: string): Promise<Workspace> {
  if (fragment.length > LONGEST_FRAGMENT) throw new LinkError('it is too long');
  // A link that ends a sentence, or stands in brackets, often takes the punctuation along.
  const [, version, payload = ''] = /^v([1-9]\d{0,5})\.(.*?)[.,;)]{0,3}$/.exec(fragment) ?? [];
  if (version === undefined) throw new LinkError(DAMAGED);
  if (Number(version) > LATEST_VERSION)
    throw new LinkError(`it is of version ${version}, which needs a newer playground`);
  try {
    const binary = atob(payload.replaceAll('-', '+').replaceAll('_', '/'));
    return readWorkspace(
      JSON.parse(await inflate(Uint8Array.from(binary, (char) => char.charCodeAt(0)))),
      Number(version),
    );
  } catch (error) {
    throw error instanceof LinkError ? error : new LinkError(DAMAGED);
  }
}
