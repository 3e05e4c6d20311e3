// What selection costs a busy queue.
import { fastestPass } from '../harness/gauges.js';
import { agree, best, race } from '../harness/race.js';
import { perSecond } from '../harness/table.js';
import { messages } from '../matches/workload.js';
import { seeded } from '../random.js';

const CONSUMERS = 1000;
// Several bursts make a pass, so that a pass pays for its own garbage.
const BURSTS = 4;

// Each gives the function that submits one order; `handle` is the empty job.
const CONTENDERS = {
  async selective({ handle }) {
    const { Queue } = await import('message-selector');
    const queue = new Queue();
    for (let at = 0; at < CONSUMERS; at++) queue.consume(`tenant = 'tenant-${at}'`, handle);
    return (order) => queue.send(order, { headers: order });
  },
  async separate({ handle }) {
    const { Queue } = await import('message-selector');
    const queues = new Map(Array.from({ length: CONSUMERS }, (_, at) => [`tenant-${at}`, new Queue()]));
    for (const queue of queues.values()) queue.consume('', handle);
    return (order) => queues.get(order.tenant).send(order, { headers: order });
  },
  async 'p-queue'({ handle, concurrency = Infinity }) {
    const { default: PQueue } = await import('p-queue');
    const queue = new PQueue({ concurrency });
    return () => queue.add(handle);
  },
};

export async function measure({ contender, concurrency, headers }) {
  const { below } = seeded(7);
  const orders = messages(2).map((order) => {
    const fields = headers === 'two' ? { orderCost: order.orderCost } : order;
    return JSON.parse(JSON.stringify({ ...fields, tenant: `tenant-${below(CONSUMERS)}` }));
  });
  let handled = 0;
  let finish;
  const handle = () => {
    if (++handled === orders.length) finish();
  };
  const submit = await CONTENDERS[contender]({ handle, concurrency });
  const ns = await fastestPass(900, BURSTS * orders.length, async () => {
    for (let burst = 0; burst < BURSTS; burst++) {
      handled = 0;
      await new Promise((resolve) => {
        // A turn of the event loop lets the last jobs be settled.
        finish = () => setImmediate(resolve);
        for (const order of orders) submit(order);
      });
    }
  });
  return { ns, matched: handled };
}

export function report() {
  const results = race(import.meta.url, {
    selective: { contender: 'selective' },
    light: { contender: 'selective', headers: 'two' },
    separate: { contender: 'separate' },
    limited: { contender: 'p-queue', concurrency: CONSUMERS },
    unlimited: { contender: 'p-queue' },
  });
  agree('queue throughput', results);
  const [ours, light, separate] = [best(results.selective), best(results.light), best(results.separate)];
  // p-queue gets the better of its default and of as many slots as there are consumers.
  const jobs = best([...results.limited, ...results.unlimited]);
  const pQueue = `${perSecond(jobs)}, p-queue`;
  return [
    {
      work: 'one queue, 1,000 selective consumers',
      ours: perSecond(ours),
      theirs: `${perSecond(separate)}, 1,000 queues`,
      ratio: separate / ours,
    },
    { work: 'the same, with a dozen headers', ours: perSecond(ours), theirs: pQueue, ratio: jobs / ours },
    { work: 'the same, with two', ours: perSecond(light), theirs: pQueue, ratio: jobs / light },
  ];
}
