// @ts-check
// Damaged JSON for the reader that the command line and the playground share, and for the playground's messages and links.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { deflateSync, inflateSync } from 'node:zlib';
import { randomJson } from '../pkg-tests/events/support/json-text.js';
import { importSource } from '../www/tests/support/source.js';
import { damaged, fuzz } from './damage.js';

const modules = [
  '../../js/cli/shared/json-reader.ts',
  '../../js/cli/shared/tree.ts',
  'messages/read.ts',
  'link/codec.ts',
];
const [{ JsonReader }, { exactValue }, { readMessages }, { decodeLink }] = await Promise.all(modules.map(importSource));

const link = readFileSync(new URL('../www/tests/fixtures/v2.link', import.meta.url), 'utf8');
const workspace = inflateSync(Buffer.from(link.slice('v2.'.length), 'base64url')).toString();

/** @type {(read: () => unknown, refusal: string) => { value: unknown } | undefined} */
function outcome(read, refusal) {
  try {
    return { value: read() };
  } catch (error) {
    if (Object(error).constructor.name !== refusal) throw error;
    return undefined;
  }
}

await fuzz(async (random) => {
  const text = damaged(randomJson(random), random);
  const dialect = { lenient: false, uniqueKeys: false, deepest: 2000, exactDigits: 0 };
  const ours = outcome(() => exactValue(new JsonReader(text, dialect).document()), 'JsonError');
  if (!/NaN|Infinity/.test(text))
    assert.deepEqual(
      ours,
      outcome(() => JSON.parse(text), 'SyntaxError'),
      text,
    );

  const { samples, problems } = readMessages(`{"first": 1}\n${text}`);
  assert.deepEqual(samples[0].headers, { first: 1 });
  assert.ok(
    problems.every((/** @type {{ line: number }} */ { line }) => line > 1),
    text,
  );

  const fragment = `v2.${deflateSync(damaged(workspace, random)).toString('base64url')}`;
  await decodeLink(fragment).catch((/** @type {Error} */ error) => assert.equal(error.constructor.name, 'LinkError'));
  return ours;
});
