// How Vite builds and serves the site. `scripts/www.js` calls these.
import { appendFileSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build, preview } from 'vite';

const config = {
  configFile: false,
  root: fileURLToPath(new URL('.', import.meta.url)),
  // Relative addresses, so that the result works under any path.
  base: './',
  appType: 'mpa',
  worker: { format: 'es' },
  build: {
    license: { fileName: 'licenses.txt' },
    modulePreload: { polyfill: false },
    // The scripts carry their WebAssembly inline.
    chunkSizeWarningLimit: 3000,
  },
};

export async function buildSite() {
  await build(config);
  // Vite lists what the page bundles, and not what only its worker does.
  const validator = new URL('node_modules/@cfworker/json-schema/package.json', import.meta.url);
  const { name, version, license, homepage } = JSON.parse(readFileSync(validator, 'utf8'));
  appendFileSync(
    new URL('dist/licenses.txt', import.meta.url),
    `\n## ${name} - ${version} (${license})\n\n${homepage}\n`,
  );
}

/** Serves the built site to this machine only, and gives its address. Without a port it takes a free one. */
export async function serveSite(port) {
  const server = await preview({ ...config, preview: { port, strictPort: port !== undefined } });
  return server.resolvedUrls.local[0];
}
