// A match behind a deep backlog.
import { setImmediate } from 'node:timers/promises';
import { fastestPass } from '../harness/gauges.js';
import { best, race } from '../harness/race.js';
import { duration } from '../harness/table.js';
import { messages } from '../matches/workload.js';

const DEPTH = 500_000;
const PASS = 4096;

/** How long a new consumer takes to reach the last message, and the longest that the event loop waits meanwhile. */
async function catchUp(queue, selector) {
  const start = performance.now();
  let [isDone, last, longest] = [false, start, 0];
  queue.consume(selector, () => (isDone = true));
  while (!isDone) {
    await setImmediate();
    [longest, last] = [Math.max(longest, performance.now() - last), performance.now()];
  }
  return { ns: (last - start) * 1e6, pauseNs: longest * 1e6 };
}

export async function measure({ depth, fresh, consumer }) {
  const { Queue, Selector } = await import('message-selector');
  const orders = messages(2).map((order) => JSON.parse(JSON.stringify({ ...order, kind: '', corr: '' })));
  const queue = new Queue();
  let sent = 0;
  const send = (kind) => {
    // The queue copies headers, so the same objects can be sent again.
    const order = orders[sent % orders.length];
    order.kind = kind;
    order.corr = `corr-${sent++}`;
    return queue.send(null, { headers: order });
  };
  const standing = Selector.compile("kind = 'reply'");
  const roundTrip = () => {
    const selector = fresh ? `corr = 'corr-${sent}'` : standing;
    const id = send('reply');
    const delivery = queue.tryReceive(selector);
    if (delivery?.id !== id) throw new Error(`sent ${id} but received ${delivery?.id}`);
    delivery.ack();
  };

  while (sent < depth) send('order');
  if (consumer) return send('reply') && catchUp(queue, consumer);
  const start = performance.now();
  roundTrip();
  const firstNs = (performance.now() - start) * 1e6;
  const ns = await fastestPass(600, PASS, () => {
    for (let trip = 0; trip < PASS; trip++) roundTrip();
  });
  return { ns, firstNs };
}

export function report() {
  const behind = [false, true].map((fresh) => {
    const { deep, empty } = race(import.meta.url, { deep: { depth: DEPTH, fresh }, empty: { depth: 0, fresh } }, 2);
    return {
      work: `behind 500,000, ${fresh ? 'fresh' : 'standing'} selector`,
      ours: `${duration(best(deep))} (first ${duration(best(deep, 'firstNs'))})`,
      theirs: `${duration(best(empty))}, empty queue`,
      ratio: best(deep) / best(empty),
    };
  });
  const { equal, pattern } = race(
    import.meta.url,
    { equal: { depth: DEPTH, consumer: "kind = 'reply'" }, pattern: { depth: DEPTH, consumer: "kind LIKE 'r%'" } },
    2,
  );
  const consumers = Object.entries({ '=': equal, LIKE: pattern }).map(([test, runs]) => ({
    work: `a new consumer with ${test} reads 500,000`,
    ours: `${duration(best(runs))} (longest pause ${duration(best(runs, 'pauseNs'))})`,
  }));
  return [...behind, ...consumers];
}
