// How many selectors fit in the 128 MB of a Worker. workerd enforces no limit, so this adds up what one would count.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { installRuntimes } from '../../scripts/tools.js';
import { startWorkerd } from '../harness/workerd.js';

const [LIMIT, STEP] = [128e6, 50_000];

async function inspect(workerd) {
  const { WebSocket } = createRequire(join(installRuntimes(), 'package.json'))('ws');
  const { host } = await workerd.getInspectorURL();
  const [{ webSocketDebuggerUrl }] = await (await fetch(`http://${host}/json`)).json();
  const socket = new WebSocket(webSocketDebuggerUrl);
  await once(socket, 'open');
  return socket;
}

/** All that the JS heap has taken, garbage included. */
async function heapBytes(socket, id) {
  socket.send(JSON.stringify({ id, method: 'Runtime.getHeapUsage' }));
  for (;;) {
    const answer = JSON.parse(await once(socket, 'message').then(([data]) => data));
    if (answer.id === id) return answer.result.totalSize;
  }
}

export async function report() {
  const workerd = await startWorkerd(new URL('worker.js', import.meta.url), { inspectorPort: 0 });
  try {
    const socket = await inspect(workerd);
    let line;
    for (let size = STEP; ; size += STEP) {
      const wasm = await (await workerd.dispatchFetch(`http://localhost/?size=${size}`)).json();
      const heap = await heapBytes(socket, size);
      if (wasm + heap > LIMIT) break;
      const ours = `${size.toLocaleString('en')} in ${Math.round((wasm + heap) / 1e6)} MB (JS ${Math.round(heap / 1e6)} MB)`;
      line = { work: "selectors of `million` in a Worker's 128 MB", ours };
    }
    socket.close();
    return [line];
  } finally {
    await workerd.dispose();
  }
}
