// 100,000 AMQP topic patterns with wildcards anywhere, against the better of qlobber's two tries.
import { bytesSince, fastestPass, liveBytes } from '../harness/gauges.js';
import { agree, best, race } from '../harness/race.js';
import { duration, megabytes } from '../harness/table.js';
import { seeded } from '../random.js';

const SIZE = 100_000;

/** The words of a topic, and how many values each has. The last two are there only sometimes. */
const LEVELS = { tenant: 1000, region: 20, service: 50, event: 50, device: 200, part: 10 };

function topicWords(random) {
  const words = Object.entries(LEVELS).map(([name, count]) => `${name}${random.below(count)}`);
  return words.slice(0, 4 + random.below(3));
}

/** A topic with some words made `*`, and in half of them a stretch made `#`. At least two words are left. */
function pattern(random) {
  const words = topicWords(random).map((word) => (random.chance(0.25) ? '*' : word));
  if (random.chance(0.5)) words.splice(random.below(words.length + 1), random.below(3), '#');
  return words.filter((word) => word.length > 1).length < 2 ? pattern(random) : words.join('.');
}

/** Each gives a way to add a pattern, and one to find the keys that match. */
const CONTENDERS = {
  async set() {
    const { Selector, SelectorSet } = await import('message-selector');
    const set = new SelectorSet();
    return {
      add: (text, key) => set.set(key, Selector.fromTopicPattern(text, { protocol: 'amqp' })),
      match: (topic) => set.match({ topic }),
    };
  },
  plain: () => qlobberOf('Qlobber'),
  distinct: () => qlobberOf('QlobberDedup'),
};

async function qlobberOf(name) {
  const matcher = new (await import('qlobber'))[name]();
  return { add: (text, key) => matcher.add(text, key), match: (topic) => matcher.match(topic) };
}

export async function measure({ contender }) {
  const random = seeded(1);
  const topics = Array.from({ length: 4096 }, () => topicWords(random).join('.'));
  const { add, match } = await CONTENDERS[contender]();
  add('started', -1);
  const before = liveBytes();
  for (let key = 0; key < SIZE; key++) add(pattern(random), key);
  const { heap, external } = bytesSince(before);
  const ns = await fastestPass(1000, topics.length, () => topics.map(match));
  // The plain class lists a key twice where `#` fits in two ways. It is not charged for removing those.
  const matched = topics.reduce((count, topic) => count + new Set(match(topic)).size, 0);
  return { ns, bytes: heap + external, matched, perTopic: matched / topics.length };
}

export function report() {
  const sides = Object.fromEntries(Object.keys(CONTENDERS).map((contender) => [contender, { contender }]));
  const { set, plain, distinct } = race(import.meta.url, sides);
  agree('topics', { set, plain, distinct });
  const line = (work, figure, show) => {
    const [ours, theirs] = [best(set, figure), best([...plain, ...distinct], figure)];
    return { work, ours: show(ours), theirs: `${show(theirs)}, qlobber`, ratio: theirs / ours };
  };
  return [
    line(`100,000 topic patterns, ${set[0].perTopic.toFixed(1)} matches`, 'ns', duration),
    line('Their memory', 'bytes', megabytes),
  ];
}
