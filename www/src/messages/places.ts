import { isScalar, type Scalar } from '../model/words';
import { childrenOf, EACH, type Path, spellPath } from './paths';
import type { Sample } from './sample';

export interface Place {
  /** With `EACH` for the items of an array. */
  path: Path;
  types: Set<string>;
  values: Set<Scalar>;
}

/** By the path as `where` spells it. */
export type Places = ReadonlyMap<string, Place>;

const MOST_PLACES = 2000;
const MOST_VALUES = 30;
/** Samples past so many values are left out. */
const MOST_VISITS = 200_000;

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return typeof value === 'bigint' ? 'number' : typeof value;
}

/** The places that the samples have in one of their parts, with their types and first values. */
export function indexPlaces(samples: Sample[], partOf: (sample: Sample) => unknown, deepest = Infinity): Places {
  const places = new Map<string, Place>();
  let visits = 0;
  const visit = (holder: unknown, above: Path) => {
    for (const [key, value] of above.length < deepest ? childrenOf(holder) : []) {
      const path = [...above, typeof key === 'number' ? EACH : key];
      const spelling = spellPath(path);
      if (++visits > MOST_VISITS || (!places.has(spelling) && places.size === MOST_PLACES)) return;
      const place = places.get(spelling) ?? { path, types: new Set(), values: new Set() };
      places.set(spelling, place);
      place.types.add(typeOf(value));
      if (place.values.size < MOST_VALUES && isScalar(value)) place.values.add(value);
      visit(value, path);
    }
  };
  for (const sample of samples) if (visits < MOST_VISITS) visit(partOf(sample), []);
  return places;
}
