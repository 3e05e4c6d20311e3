// The verdicts, and the samples that they do not cover.
import type { Selector } from 'message-selector';
import { check, type Report, type Verdict } from 'message-selector/check';
import { firstOf, outliersIn } from '../analysis/outliers';
import { MOST_FINDINGS, type Verdicts } from '../analysis/protocol';
import type { Sample } from '../messages/sample';
import { type Schemas, toSelector } from '../model/compile';
import { coverOf } from './cover';

type Selectors = ReadonlyMap<string, Selector>;

export const asOptions = ({ headers, events }: Schemas) => ({ schema: headers, eventSchema: events });

/** The report has the plainest gaps. They are all if covering them gives a proof. */
function listsEveryGap({ coverage: { gaps } }: Report, selectors: Selectors, schemas: Schemas): boolean {
  const covers = gaps.flatMap((gap) => coverOf(gap) ?? []).map((cover) => toSelector(cover));
  if (gaps.length === 0 || covers.length < gaps.length) return false;
  const all = new Map([...selectors.values(), ...covers].map((selector, at) => [`${at}`, selector]));
  return check(all, { ...asOptions(schemas), maxFindings: 1 }).coverage.verdict === 'proved';
}

export function judge(selectors: Selectors, schemas: Schemas, samples: Sample[]): Verdicts {
  const report = check(selectors, { ...asOptions(schemas), maxFindings: MOST_FINDINGS });
  const { coverage, exclusivity, unreachable } = report;
  // Gaps that one selector would cover are one gap to the reader.
  const covers = coverage.gaps.map((gap) => coverOf(gap)?.source);
  coverage.gaps = coverage.gaps.filter((_, at) => covers[at] === undefined || covers.indexOf(covers[at]) === at);

  const takersOf = ({ headers, body }: Sample) =>
    [...selectors].filter(([, one]) => one.matches(headers, body)).map(([label]) => label);
  const outliers = outliersIn(samples, schemas, (sample) => {
    const takers = takersOf(sample);
    const refutes = takers.some((label) => unreachable.includes(label));
    if (takers.length === 1) return { fate: undefined, refutes };
    if (takers.length === 0) return { fate: 'No selector matches it.', refutes: coverage.verdict === 'proved' };
    return { fate: `${takers.length} selectors match it.`, refutes: refutes || exclusivity.verdict === 'proved' };
  });
  const invalid = new Set(outliers.map(({ position }) => position));
  const showing = (verdict: Verdict, isFault: (takers: number) => boolean) => {
    const position =
      verdict === 'undecided'
        ? samples.findIndex((sample, at) => !invalid.has(at) && isFault(takersOf(sample).length))
        : -1;
    return position < 0 ? undefined : position;
  };
  return {
    report,
    listsEveryGap: listsEveryGap(report, selectors, schemas),
    outliers: firstOf(outliers),
    untaken: showing(coverage.verdict, (takers) => takers === 0),
    shared: showing(exclusivity.verdict, (takers) => takers > 1),
  };
}
