// Decides coverage and exclusivity in every case that the open conditions allow.
//
// Consumers can only add to coverage, and only take from exclusivity. So a case is covered if those that are sure to
// exist in it cover it, and exclusive if those that may exist are. Only if that fails is it split by one more question.
import type { Verdict, Witness } from 'message-selector/check';
import { type Assumption, answerOf, together, type When } from '../project/cases.js';
import { type Consumer, type Destination, deletesMisses } from '../project/model.js';
import type { Checker } from './checker.js';

const MOST_RUNS = 64;

export interface Counterexample {
  readonly witness: Witness;
  readonly consumers: readonly Consumer[];
  readonly when: When;
  /** For a gap: JMS text that takes the witness, and nothing that a consumer takes. */
  readonly selector?: string | undefined;
  /** The same in the consumers' own syntax, if that is another. */
  readonly cover?: { syntax: string; source: string } | undefined;
}

export interface Outcome {
  readonly verdict: Verdict;
  readonly reason?: string | undefined;
  readonly found: readonly Counterexample[];
}

const PROVED: Outcome = { verdict: 'proved', found: [] };
const TOO_MANY: Outcome = {
  verdict: 'undecided',
  reason: 'its conditions make too many cases; settle some with --param',
  found: [],
};

function all(outcomes: readonly Outcome[]): Outcome {
  const worst = (verdict: Verdict) => outcomes.find((one) => one.verdict === verdict);
  return { ...(worst('refuted') ?? worst('undecided') ?? PROVED), found: outcomes.flatMap(({ found }) => found) };
}

const openIn = (when: When, { when: own }: Consumer) =>
  own.find(({ question }) => answerOf(when, question) === undefined);
const possibleIn = (when: When, consumers: readonly Consumer[]) => consumers.filter((one) => together(when, one.when));

/** Tries the case that goes against the assumption first. One refuted case is enough to show. */
function split(
  checker: Checker,
  when: When,
  { question, holds }: Assumption,
  decide: (when: When) => Outcome,
): Outcome {
  if (checker.runs > MOST_RUNS) return TOO_MANY;
  const first = decide([...when, { question, holds: !holds }]);
  return first.verdict === 'refuted' ? first : all([first, decide([...when, { question, holds }])]);
}

export function coverageOf(destination: Destination, checker: Checker): Outcome {
  const counted = checker.consumers.filter(({ stage }) => stage !== 'beside');
  const gapsOf = (consumers: readonly Consumer[], when: When, blamed: readonly Consumer[]): Outcome => {
    const { gaps, ...verdict } = checker.report(consumers).coverage;
    const found = gaps.map(({ selector, cover, ...witness }) => ({
      witness,
      consumers: blamed,
      when,
      selector,
      cover,
    }));
    return { ...verdict, found };
  };

  let visits = 0;
  const decide = (when: When): Outcome => {
    // Cases with the same sure consumers share a run, so runs alone do not bound the search.
    if (++visits > MOST_RUNS * MOST_RUNS) return TOO_MANY;
    const possible = possibleIn(when, counted);
    const sure = possible.filter((one) => !openIn(when, one));
    const outcome = gapsOf(sure, when, []);
    const open = possible.map((one) => openIn(when, one)).find(Boolean);
    if (outcome.verdict === 'proved' || !open) return outcome;
    // A gap that stays with every consumer there does not depend on the conditions.
    const atBest = gapsOf(possible, when, []);
    return atBest.verdict === 'refuted' ? atBest : split(checker, when, open, decide);
  };
  if (!deletesMisses(destination) || counted.length === 0) return all(destination.exists.map(decide));

  const alone = all(counted.map((one) => gapsOf([one], one.when, [one])));
  return alone.verdict === 'proved' ? all(destination.exists.map(decide)) : alone;
}

export function exclusivityOf(checker: Checker): Outcome {
  const decide = (consumers: readonly Consumer[], when: When): Outcome => {
    const possible = possibleIn(when, consumers);
    if (possible.length < 2) return PROVED;
    const { overlaps, ...verdict } = checker.report(possible).exclusivity;
    const pairs = overlaps.map(({ names, ...witness }) => {
      const [first, second] = names.map((name) => checker.named(name)) as [Consumer, Consumer];
      const both = together(when, first.when);
      return { witness, consumers: [first, second], when: both && together(both, second.when) };
    });
    const found = pairs.filter((pair): pair is typeof pair & { when: When } => pair.when !== undefined);
    if (found.length > 0 || verdict.verdict === 'proved') return { ...verdict, found };
    const suspects = pairs[0]?.consumers ?? possible;
    const open = suspects.map((one) => openIn(when, one)).find(Boolean);
    if (!open) return { verdict: 'undecided', reason: verdict.reason, found: [] };
    return split(checker, when, open, (next) => decide(consumers, next));
  };
  const inStage = (stage: Consumer['stage']) => checker.consumers.filter((one) => one.stage === stage);
  return all((['before', undefined, 'after'] as const).map((stage) => decide(inStage(stage), [])));
}
