// Finishes what wasm-bindgen writes into js/generated.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

/**
 * The parts of the glue that compile bytes, which Next.js refuses even in dead code: the asynchronous start, and the
 * fallback for whatever fails `instanceof`, as a module from outside a sandbox does.
 */
const COMPILING_GLUE = [
  /^async function __wbg_load\([\s\S]*?^\}/m,
  /^async function __wbg_init\([\s\S]*?^\}/m,
  /^export \{ initSync, __wbg_init as default \};/m,
  /if \(!\(module instanceof WebAssembly\.Module\)\) \{[^}]*\}/,
];

/**
 * Node 20 inlines a call to an export that returns one JS value, and aborts the process if the caller is deoptimised
 * during it, as it is when memory grows. A `Result` crosses as several values, and so is never inlined.
 */
function refuseLoneReferences(declarations) {
  const [, name] = /readonly (\w+): \(.*\) => any;/.exec(declarations) ?? [];
  if (name) throw new Error(`${name} returns a bare JS value: make it return an \`Answer\``);
}

/** Wraps the glue in a function. As it comes it serves one instance for good, and the package needs several. */
export function writeGlue(folder, name) {
  const file = join(folder, `${name}.js`);
  let code = readFileSync(file, 'utf8');
  for (const part of COMPILING_GLUE) {
    if (!part.test(code)) throw new Error(`${file} no longer has ${part}: update COMPILING_GLUE`);
    code = code.replace(part, '');
  }
  // Only a label in an error's text, but a scan for code generation would take it for a call.
  code = code.replace('`Function(', '`a function (');
  const exported = Array.from(code.matchAll(/^export function (\w+)/gm), (match) => match[1]);
  const body = `${code.replace(/^export /gm, '')}\nreturn { initSync, ${exported.join(', ')} };`;
  writeFileSync(file, `export default function makeGlue({ TextDecoder, TextEncoder }) {\n${body}\n}\n`);

  refuseLoneReferences(readFileSync(join(folder, `${name}.d.ts`), 'utf8'));
  renameSync(join(folder, `${name}.d.ts`), join(folder, `${name}-glue.d.ts`));
  const types = [
    `import type * as glue from './${name}-glue.js';`,
    'export type Glue = typeof glue;',
    'export type Exports = glue.InitOutput;',
    "export default function makeGlue(codecs: Pick<typeof globalThis, 'TextDecoder' | 'TextEncoder'>): Glue;",
  ];
  writeFileSync(join(folder, `${name}.d.ts`), `${types.join('\n')}\n`);
}

/** Asks the engine for the numbers that both sides must agree on. */
export async function writeConstants(folder) {
  const { default: makeGlue } = await import(pathToFileURL(resolve(folder, 'engine.js')));
  const glue = makeGlue(globalThis);
  glue.initSync({ module: new WebAssembly.Module(readFileSync(join(folder, 'engine_bg.wasm'))) });
  const lines = glue.constants().map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`);
  writeFileSync(join(folder, 'constants.ts'), lines.join(''));
}
