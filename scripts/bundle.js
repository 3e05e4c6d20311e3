// Bundles js/ into dist/, once for each way of loading WebAssembly. `exports` in package.json chooses among them.
// Rolldown keeps top-level `const`, which lets engines fold the hot path's constants.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { root } from './run.js';

const ENTRIES = {
  index: 'js/index.ts',
  check: 'js/check/index.ts',
  translate: 'js/translate/index.ts',
  durable: 'js/durable/index.ts',
  jit: 'js/jit/index.ts',
};
const WASM_MODULES = ['engine', 'check'];
const GENERATED = join(root, 'js', 'generated');

const compiled = (name) => join(GENERATED, `${name}_bg.wasm`);
const base64Of = (name) => JSON.stringify(readFileSync(compiled(name), 'base64'));
const engineFile = (name) => JSON.stringify(join(root, 'js', 'engine', name));

/** Carries the bytes in the script, so that no bundler or server needs to know about them. */
const inline = (name) => `
  import { compileInline } from ${engineFile('inline.ts')};
  const base64 = ${base64Of(name)};
  export default () => compileInline(base64);`;

/** Reads the file where it can. The JSON is for everywhere else, and any bundler follows it. */
const required = (name) => `
  import { compileFile } from ${engineFile('file.ts')};
  import { compileInline } from ${engineFile('inline.ts')};
  export default () => compileFile(module.filename, '../${name}.wasm') ?? compileInline(require('./${name}.json'));`;

/** Edge runtimes refuse to compile bytes, and compile an imported file themselves at deployment. */
const imported = (query) => (name) =>
  `
  import module from '../${name}.wasm${query}';
  export default () => module;`;

/** Jest's jsdom hides the global ones. Unlike `require`, `module.require` is hidden from bundlers. */
const CODECS = {
  esm: 'export default () => globalThis;',
  cjs: "export default () => (globalThis.TextDecoder && globalThis.TextEncoder ? globalThis : module.require('node:util'));",
};

/** Gives each `#name.wasm` the source that `loader` writes for it, and `#codecs` its own. */
const wasmLoaders = (loader, format) => ({
  name: 'wasm-loaders',
  resolveId(id) {
    if (/^\.\.?\/\w+\.(wasm|json)/.test(id)) return { id, external: true };
    if (id === '#codecs') return '\0codecs';
    const name = /^#(\w+)\.wasm$/.exec(id)?.[1];
    return name && `\0load-${name}`;
  },
  load(id) {
    if (id === '\0codecs') return CODECS[format];
    return id.startsWith('\0load-') ? loader(id.slice('\0load-'.length)) : undefined;
  },
});

/** One wider character would have the whole script, base64 and all, decoded and kept at two bytes a character. */
const asciiOnly = {
  name: 'ascii-only',
  renderChunk: (code) =>
    code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
};

async function bundleInto(dir, format, loader) {
  const extension = format === 'cjs' ? 'cjs' : 'js';
  const { output } = await build({
    input: ENTRIES,
    platform: 'neutral',
    plugins: [wasmLoaders(loader, format), asciiOnly],
    transform: { target: 'es2022' },
    output: {
      dir,
      format,
      strict: true,
      comments: false,
      entryFileNames: `[name].${extension}`,
      chunkFileNames: `[name].${extension}`,
      // All but the analyser shares one scope: across files, CommonJS would read constants through getters.
      codeSplitting: { groups: [{ name: 'core', test: (id) => id === join(root, ENTRIES.index) }] },
    },
  });
  return output.filter(({ isEntry }) => isEntry);
}

/**
 * On Node `import` goes through CommonJS, so that it shares classes and state with `require`. The other way round
 * needs 20.19, and throws if an `import()` of the same module is under way.
 */
function writeNodeWrapper({ name, exports }) {
  const source = `import library from './${name}.cjs';\n\nexport const { ${exports.join(', ')} } = library;\n`;
  writeFileSync(join('dist', 'node', `${name}.js`), source);
}

/** Both kinds of module see one set of declarations, or a required `Selector` would not fit an imported `Queue`. */
function writeTypeEntries() {
  writeFileSync(join('dist', 'types', 'package.json'), '{ "type": "commonjs" }\n');
  for (const [name, source] of Object.entries(ENTRIES)) {
    const declarations = source.replace(/^js\/(.*)\.ts$/, './types/$1.js');
    for (const extension of ['d.ts', 'd.cts']) {
      writeFileSync(join('dist', `${name}.${extension}`), `export * from '${declarations}';\n`);
    }
  }
}

export async function bundle() {
  await bundleInto('dist', 'esm', inline);
  for (const entry of await bundleInto('dist/node', 'cjs', required)) writeNodeWrapper(entry);
  await bundleInto('dist/workerd', 'esm', imported(''));
  await bundleInto('dist/edge-light', 'esm', imported('?module'));
  for (const name of WASM_MODULES) {
    copyFileSync(compiled(name), join('dist', `${name}.wasm`));
    writeFileSync(join('dist', 'node', `${name}.json`), base64Of(name));
  }
  writeTypeEntries();
}
