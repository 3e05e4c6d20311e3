// Starts the machine's own Chromium: Playwright's download of one is not needed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

/** The program that `variable` names, or else the first of `names` on PATH. */
export function findProgram(variable, names) {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH. Install it, or set ${variable} to its path.`);
  return found;
}

const findChromium = () => findProgram('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']);
const FLAGS = ['--disable-gpu', '--disable-quic'];

export const launchChromium = () => chromium.launch({ executablePath: findChromium(), args: FLAGS });

/** A page whose storage is on disk in `profile`. `kill` ends all the browser's processes with no warning. */
export async function killableChromium(profile) {
  const quiet = ['--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
  const flags = [...FLAGS, ...quiet, '--headless', '--remote-debugging-port=0', `--user-data-dir=${profile}`];
  if (process.getuid?.() === 0) flags.push('--no-sandbox');
  // Detached, it leads a process group that holds only its own children.
  const child = spawn(findChromium(), [...flags, 'about:blank'], {
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = once(child, 'exit');
  const kill = () => process.kill(-child.pid, 'SIGKILL') && ended;
  for await (const line of createInterface(child.stderr)) {
    const [address] = /ws:\/\/\S+/.exec(line) ?? [];
    if (!address) continue;
    const [context] = (await chromium.connectOverCDP(address)).contexts();
    return { page: await context.newPage(), kill };
  }
  throw new Error('Chromium ended before it listened');
}
