// Bundles js/cli/ into dist/cli.js. Each command is a chunk of its own, so `filter` loads no file parser.
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';

/** The grammars' packages would compile native code when installed. Only their WebAssembly is shipped. */
const WASM = {
  'web-tree-sitter': 'web-tree-sitter.wasm',
  'tree-sitter-java': 'tree-sitter-java.wasm',
  '@tree-sitter-grammars/tree-sitter-hcl': 'tree-sitter-hcl.wasm',
};

/** Bundled so that the library neither installs them nor needs the Node that they ask for. */
const BUNDLED = ['@exodus/bytes', 'encoding-sniffer', 'dot-properties', 'ignore', ...Object.keys(WASM)];

function licenseOf(name) {
  const file = readdirSync(`node_modules/${name}`).find((entry) => entry.startsWith('LICENSE'));
  return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
}

/** The loader of grammars would run JavaScript that one carries. Ours have none, and the package holds no `eval`. */
const withoutEval = {
  name: 'without-eval',
  transform: (code, id) => (id.includes('web-tree-sitter') ? code.replaceAll('eval(func)', 'abort("a script")') : null),
};

export async function bundleCli() {
  await build({
    // The orders example loads the decoder by this name.
    input: { cli: 'js/cli/main.ts', 'cli/decode': 'js/cli/shared/decode.ts' },
    platform: 'node',
    plugins: [withoutEval],
    // This package stays outside too: the command line runs the library that users import.
    external: [/^message-selector(\/|$)/, 'yaml', '@rgrove/parse-xml'],
    transform: { target: 'es2022' },
    output: { dir: 'dist', format: 'esm', comments: false, chunkFileNames: 'cli/[name].js' },
  });
  for (const [name, file] of Object.entries(WASM)) copyFileSync(`node_modules/${name}/${file}`, `dist/cli/${file}`);
  writeFileSync('dist/cli/licenses.txt', BUNDLED.map(licenseOf).join('\n'));
  chmodSync('dist/cli.js', 0o755);
  // Nothing typed imports the command line, so it needs no declarations.
  rmSync('dist/types/cli', { recursive: true, force: true });
}
