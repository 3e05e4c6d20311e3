import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { importSource } from './support/source.js';

const { forThePage } = await importSource('model/advice.ts');

const FOR_CODE =
  /maxSteps|limits\.|`coerce`$|`coerce` option|`Selector\.|matches\(|set the scope|JSON text first|\{ type:|`(sns|amqp|kafka|nats)[A-Z]\w+`|`selector` template/;

test("none of the crate's advice for programmers reaches the page", () => {
  const crate = new URL('../../src/', import.meta.url);
  const files = readdirSync(crate, { recursive: true }).filter((file) => file.endsWith('.rs'));
  const lines = files.flatMap((file) => readFileSync(new URL(file, crate), 'utf8').split('\n'));
  const strings = lines
    .filter((line) => !/^\s*\/\//.test(line))
    .flatMap((line) => line.match(/"(?:[^"\\]|\\.)*"/g) ?? []);
  const advice = strings.map((text) => text.slice(1, -1)).filter((text) => FOR_CODE.test(text));
  assert.ok(advice.length > 15);
  assert.deepEqual(
    advice.map(forThePage).filter((text) => FOR_CODE.test(text)),
    [],
  );
});
