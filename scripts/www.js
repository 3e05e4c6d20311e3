// Builds, serves, type-checks or tests the playground, installing whatever is missing first.
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { fail, root, run } from './run.js';
import { installPackages, nodeTool } from './tools.js';

const www = join(root, 'www');

/** Makes the package importable by name, through its `exports`. As a `file:` dependency, npm would rebuild it. */
function linkPackage() {
  const link = join(www, 'node_modules', 'message-selector');
  if (existsSync(link)) return;
  rmSync(link, { force: true });
  symlinkSync(join('..', '..'), link, 'junction');
}

/** The port that the user asks for, if any. A busy one is refused now, and not after the build. */
async function wantedPort() {
  const text = process.env.PORT || undefined;
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text) || Number(text) >= 2 ** 16) fail(`PORT must be a number from 0 to 65535, not ${text}`);
  const probe = createServer().listen(Number(text), 'localhost');
  await once(probe, 'listening').catch(({ code }) => {
    const why = code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`;
    fail(`port ${text} ${why}; set PORT to another, or unset it to take a free one`);
  });
  await once(probe.close(), 'close');
  return Number(text);
}

const site = () => import(pathToFileURL(join(www, 'site.js')).href);

const MODES = {
  async build() {
    await (await site()).buildSite();
  },
  async serve() {
    await MODES.build();
    console.log(`\nThe playground is at ${await (await site()).serveSite(port)}`);
  },
  types() {
    nodeTool('typescript', 'tsc', ['-p', www]);
  },
  async test() {
    await MODES.build();
    const files = readdirSync(join(www, 'tests')).filter((file) => file.endsWith('.test.js'));
    run(process.execPath, ['--test', ...files.sort().map((file) => join('www', 'tests', file))]);
  },
};

const [mode] = process.argv.slice(2);
if (!Object.hasOwn(MODES, mode)) fail(`usage: node scripts/www.js ${Object.keys(MODES).join(' | ')}`);

const port = mode === 'serve' ? await wantedPort() : undefined;

run(process.execPath, ['scripts/build.js']);
installPackages(www);
linkPackage();
await MODES[mode]();
