// The verdicts, and the samples that they do not cover.
import type { Selector } from 'message-selector';
import { check, type Report } from 'message-selector/check';
import { MOST_FINDINGS, type Outlier, type Verdicts } from '../analysis/protocol';
import { eventOf, type Sample } from '../messages/sample';
import { type Schemas, toSelector } from '../model/compile';
import { coverOf } from './cover';
import { validatorFor } from './validate';

const MOST_OUTLIERS = 100;

type Selectors = ReadonlyMap<string, Selector>;

export const asOptions = ({ headers, events }: Schemas) => ({ schema: headers, eventSchema: events });

/** The report has the plainest gaps. They are all if covering them gives a proof. */
function listsEveryGap({ coverage: { gaps } }: Report, selectors: Selectors, schemas: Schemas): boolean {
  const covers = gaps.flatMap((gap) => coverOf(gap) ?? []).map((cover) => toSelector(cover));
  if (gaps.length === 0 || covers.length < gaps.length) return false;
  const all = new Map([...selectors.values(), ...covers].map((selector, at) => [`${at}`, selector]));
  return check(all, { ...asOptions(schemas), maxFindings: 1 }).coverage.verdict === 'proved';
}

function outliersIn(samples: Sample[], report: Report, selectors: Selectors, schemas: Schemas): Outlier[] {
  const [ofHeaders, ofEvent] = [validatorFor(schemas.headers), validatorFor(schemas.events)];
  return samples.flatMap((sample, position) => {
    const takers = [...selectors].filter(([, selector]) => selector.matches(sample.headers, sample.body));
    // A proof is of valid messages, so one that goes against it is not valid, whatever the validator makes of it.
    const refutes =
      (takers.length === 0 && report.coverage.verdict === 'proved') ||
      (takers.length > 1 && report.exclusivity.verdict === 'proved') ||
      takers.some(([label]) => report.unreachable.includes(label));
    const why =
      ofHeaders(sample.headers) ??
      ofEvent(eventOf(sample)) ??
      (refutes
        ? 'it holds something that is never valid, such as NaN or a body that is no JSON, or a value just out of bounds'
        : undefined);
    return why === undefined ? [] : [{ position, why, takers: takers.length }];
  });
}

export function judge(selectors: Selectors, schemas: Schemas, samples: Sample[]): Verdicts {
  const report = check(selectors, { ...asOptions(schemas), maxFindings: MOST_FINDINGS });
  const outliers = outliersIn(samples, report, selectors, schemas);
  return {
    report,
    listsEveryGap: listsEveryGap(report, selectors, schemas),
    outliers: outliers.toSorted((a, b) => Number(a.takers === 1) - Number(b.takers === 1)).slice(0, MOST_OUTLIERS),
    outlierCount: outliers.length,
  };
}
