// From the contenders' runs to lines of the table.
import { agree, best } from '../harness/race.js';
import { duration } from '../harness/table.js';
import { CONTENDERS } from './contenders.js';
import { MESSAGES, SHAPES } from './workload.js';

export const OURS = 'message-selector';
export const PEERS = Object.keys(CONTENDERS).filter((name) => CONTENDERS[name].peer);

/** For each shape: every contender's best time, and the fastest peer. */
export function timesOf(results) {
  return SHAPES.map(({ name, longIn }, at) => {
    agree(name, results, (run) => run[at].matched);
    const share = Object.values(results)[0][0][at].matched / MESSAGES;
    if (share < 0.2 || share > 0.8) throw new Error(`${name}: matches ${share} of the messages, not 0.2 to 0.8`);
    const ns = Object.fromEntries(
      Object.entries(results).map(([side, runs]) => [side, best(runs.map((run) => run[at]))]),
    );
    const [peer] = PEERS.toSorted((left, right) => ns[left] - ns[right]);
    return { name, longIn, share, ns, peer };
  });
}

const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

function meanLine(work, shapes) {
  const ours = geometricMean(shapes.map(({ ns }) => ns[OURS]));
  const theirs = geometricMean(shapes.map(({ ns, peer }) => ns[peer]));
  return { work, ours: duration(ours), theirs: `${duration(theirs)}, fastest peers`, ratio: theirs / ours };
}

/** The geometric mean, with and without the long IN. */
export function meanLines(work, shapes) {
  return [
    meanLine(work, shapes),
    meanLine(
      'the same without the long IN',
      shapes.filter(({ longIn }) => !longIn),
    ),
  ];
}

/** Each shape, and then the means. */
export function summarise(shapes, prefix = '') {
  const [mean, withoutLongIn] = meanLines(`${prefix}geometric mean, 4 object layouts`, shapes);
  return [
    ...shapes.map(({ name, ns, peer }) => ({
      work: prefix + name,
      ours: duration(ns[OURS]),
      theirs: `${duration(ns[peer])}, ${peer}`,
      ratio: ns[peer] / ns[OURS],
    })),
    mean,
    withoutLongIn,
  ];
}
