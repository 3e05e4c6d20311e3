// The samples that a verdict says nothing of.
import { childrenOf } from '../messages/paths';
import { eventOf, isRecord, type Sample } from '../messages/sample';
import type { Schemas } from '../model/compile';
import type { Outlier, Outliers } from './protocol';
import { validatorFor } from './validate';

const MOST_OUTLIERS = 100;

/** What happens to a sample, if that is worth saying; and whether that goes against a proof. */
export type Fate = (sample: Sample) => { fate: string | undefined; refutes: boolean };

const holdsNonFinite = (value: unknown): boolean =>
  typeof value === 'number' ? !Number.isFinite(value) : childrenOf(value).some(([, child]) => holdsNonFinite(child));

/** A proof is of valid messages, so one that goes against it is not valid, though the validator has passed it. */
function oddityOf(sample: Sample): string {
  if (holdsNonFinite([sample.headers, sample.body])) return 'it holds NaN or an infinity, which no schema allows';
  return isRecord(eventOf(sample)) ? 'a value is just outside what the schema allows' : 'its body is not a JSON object';
}

export function outliersIn(samples: Sample[], schemas: Schemas, fateOf: Fate): Outlier[] {
  const [ofHeaders, ofEvent] = [validatorFor(schemas.headers), validatorFor(schemas.events)];
  return samples.flatMap((sample, position) => {
    const { fate, refutes } = fateOf(sample);
    const why = ofHeaders(sample.headers) ?? ofEvent(eventOf(sample)) ?? (refutes ? oddityOf(sample) : undefined);
    return why === undefined ? [] : [{ position, why, fate }];
  });
}

export function firstOf(outliers: Outlier[]): Outliers {
  return {
    first: outliers.toSorted((a, b) => Number(!a.fate) - Number(!b.fate)).slice(0, MOST_OUTLIERS),
    count: outliers.length,
  };
}
