// A selector for each of a million tenants: what they hold, and what their number costs a match.
import { bytesSince, fastestPass, liveBytes } from '../harness/gauges.js';
import { best, race } from '../harness/race.js';
import { duration } from '../harness/table.js';
import { seeded } from '../random.js';

const MESSAGES = 65_536;

export async function measure({ size }) {
  const { SelectorSet } = await import('message-selector');
  const { below } = seeded(8);
  const make = () => JSON.parse(`{"tenant": "tenant-${below(size)}", "total": ${below(1000)}}`);
  const messages = Array.from({ length: MESSAGES }, make);
  const before = liveBytes();
  const set = new SelectorSet();
  for (let key = 0; key < size; key++) set.set(key, `tenant = 'tenant-${key}' AND total > ${below(1000)}`);
  const { heap, external } = bytesSince(before);
  const ns = await fastestPass(500, MESSAGES, () => {
    for (const message of messages) set.match(message);
  });
  return { ns, heap, external, reported: set.stats().bytes };
}

export function report() {
  const SIZE = 1_000_000;
  const { large, small } = race(import.meta.url, { large: { size: SIZE }, small: { size: 1000 } }, 2);
  const { heap, external, reported } = large[0];
  const each = (bytes) => `${Math.round(bytes / SIZE)} B`;
  return [
    {
      work: 'memory of each of 1,000,000',
      ours: `${each(heap + external)} (JS ${each(heap)})`,
      theirs: `${each(reported)}, by stats()`,
    },
    {
      work: 'a match',
      ours: duration(best(large)),
      theirs: `${duration(best(small))}, 1,000`,
      ratio: best(large) / best(small),
    },
  ];
}
