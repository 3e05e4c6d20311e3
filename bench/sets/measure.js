// Times `SelectorSet.match`, or the loop over closures that it replaces.
import { fastestPass } from '../harness/gauges.js';
import { WORKLOADS } from './workloads.js';

// A pass of the loop over all the messages takes seconds, so it is timed, and the answers compared, on the first few.
const SAMPLE = 128;

const CONTENDERS = {
  async set(selectors) {
    const { Selector, SelectorSet } = await import('message-selector');
    const set = new SelectorSet(
      selectors.map(({ text, policy }, key) => [key, text ?? Selector.fromSnsPolicy(policy)]),
    );
    return (message) => set.match(message);
  },
  loop(selectors) {
    const tests = selectors.map(({ test }) => test);
    return (message) => {
      const keys = [];
      for (let key = 0; key < tests.length; key++) if (tests[key](message)) keys.push(key);
      return keys;
    };
  },
};

function countMatches(match, messages) {
  let count = 0;
  for (let at = 0; at < messages.length; at++) count += match(messages[at]).length;
  return count;
}

export async function measure({ contender, workload, size, sampleOnly = contender === 'loop' }) {
  const { messages, selector } = WORKLOADS[workload](size);
  const match = await CONTENDERS[contender](Array.from({ length: size }, (_, at) => selector(at)));
  const sample = messages.slice(0, SAMPLE);
  const timed = sampleOnly ? sample : messages;
  const ns = await fastestPass(500, timed.length, () => countMatches(match, timed));
  const matched = countMatches(match, sample);
  return { ns, matched, perMessage: matched / SAMPLE };
}
