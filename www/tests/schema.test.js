import assert from 'node:assert/strict';
import { test } from 'node:test';
import { importSource } from './support/source.js';

const { readSchema, writeSchema } = await importSource('model/schema.ts');

test('a schema with large integers reads back as it was written', () => {
  const n = { minimum: -(2n ** 53n) - 1n, maximum: 10n ** 21n + 1n };
  const schema = { properties: { n, m: { enum: [2n ** 60n + 1n, 1e300, 7] } } };
  assert.deepEqual(readSchema(writeSchema(schema), 'headers'), { schema, problems: [] });
});

test("a schema's fault is marked in the text as it was typed", () => {
  const text = '// orders\n{"properties": {"a": {"anyOf": [\n{"minimum": 1},\n\n   {"minimum":  "0"}]}}}';
  const [{ line, span }] = readSchema(text, 'headers').problems;
  assert.deepEqual([line, text.slice(span.start, span.end)], [5, '"minimum":  "0"']);
});
