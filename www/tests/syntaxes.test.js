import assert from 'node:assert/strict';
import { test } from 'node:test';
import { importSource } from './support/source.js';

const [{ SYNTAX_GUIDES }, { compile }] = await Promise.all(['panels/guides.ts', 'model/compile.ts'].map(importSource));

for (const [syntax, { forms }] of Object.entries(SYNTAX_GUIDES)) {
  test(`every form in the reference compiles: ${syntax}`, () => {
    for (const [source] of forms) assert.equal(compile({ syntax, source }).selector?.source, source);
  });
}
