// A PostgreSQL server of the test's own, on the loopback address.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { findProgram } from '../../support/browser.js';
import { freePort } from './ports.js';

/** Debian keeps the server off the PATH. */
const DEBIAN = '/usr/lib/postgresql';
const NOBODY = 65534;

function programs() {
  const [version] = process.env.POSTGRES || !existsSync(DEBIAN) ? [] : readdirSync(DEBIAN);
  return version ? join(DEBIAN, version, 'bin') : dirname(realpathSync(findProgram('POSTGRES', ['postgres'])));
}

/** Gives its `url`; `crash`, which ends it with no shutdown; `start`, for after that; and `stop`. */
export async function startPostgres() {
  const [bin, folder, port] = [programs(), mkdtempSync(join(tmpdir(), 'message-selector-postgres-')), await freePort()];
  // It refuses to run as root.
  const options = { cwd: folder, stdio: 'ignore', ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }) };
  if (options.uid) chownSync(folder, NOBODY, NOBODY);
  execFileSync(
    join(bin, 'initdb'),
    ['-D', folder, '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'],
    options,
  );
  const url = `postgres://test@127.0.0.1:${port}/postgres`;
  let server;

  async function start() {
    server = spawn(join(bin, 'postgres'), ['-D', folder, '-h', '127.0.0.1', '-p', port, '-k', ''], options);
    for (let tries = 1; ; tries++) {
      const client = new pg.Client(url);
      try {
        await client.connect();
        return await client.end();
      } catch (error) {
        if (tries === 600) throw error;
        await setTimeout(50);
      }
    }
  }

  async function crash() {
    // On this signal it aborts its children and writes nothing, so the next start must recover from the log.
    if (server.kill('SIGQUIT')) await once(server, 'exit');
  }

  await start();
  return { url, start, crash, stop: () => crash().then(() => rmSync(folder, { recursive: true })) };
}
