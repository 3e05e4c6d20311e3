// What a run of `check` or `test` has to tell, in any format.
import type { Result } from '../check/analyse.js';
import type { Problem } from '../problem.js';
import type { TestResult } from '../test/run.js';

export interface Report {
  readonly files: readonly { readonly file: string; readonly kind: string }[];
  readonly hasSearched: boolean;
  readonly results: readonly Result[];
  readonly tests: readonly TestResult[];
  readonly notes: readonly Problem[];
  /** With any of these, nothing was checked. */
  readonly errors: readonly Problem[];
}

export const hasPassed = ({ failures }: TestResult) => failures.length === 0;

export const isOk = ({ errors, results, tests }: Report) =>
  errors.length === 0 && results.every(({ ok }) => ok) && tests.every(hasPassed);
