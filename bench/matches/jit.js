// `toFunction` against the code that json-logic-engine builds.
import { race } from '../harness/race.js';
import { duration } from '../harness/table.js';
import { timesOf } from './summary.js';

const [OURS, THEIRS] = ['message-selector/jit (eval)', 'json-logic-engine built (eval)'];

export function report() {
  const side = (contender) => [contender, { contender, optionalKeys: 2, milliseconds: 700 }];
  const shapes = timesOf(race(new URL('measure.js', import.meta.url), Object.fromEntries([OURS, THEIRS].map(side))));
  const lines = shapes.map(({ name, ns }) => ({
    work: name,
    ours: duration(ns[OURS]),
    theirs: `${duration(ns[THEIRS])}, json-logic-engine built`,
    ratio: ns[THEIRS] / ns[OURS],
  }));
  const mean = lines.reduce((product, { ratio }) => product * ratio, 1) ** (1 / lines.length);
  return [...lines, { work: 'geometric mean', ratio: mean }];
}
