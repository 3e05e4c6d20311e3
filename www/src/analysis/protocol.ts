// What the page and the worker say to each other.
import type { Diagnostic } from 'message-selector';
import type { Report, Verdict, Witness } from 'message-selector/check';
import type { Drawing } from '../check/drawing';
import type { Schemas, Source } from '../model/compile';
import type { Part } from '../model/syntaxes';
import type { TranslationSettings } from '../model/workspace';

export const MOST_FINDINGS = 20;

export type Question = { selectors: (Source & { label: string })[] } & (
  | { task: 'check'; schemas: Schemas; messages: string }
  | { task: 'infer'; parts: Part[]; messages: string }
  | ({ task: 'translate'; schemas: Schemas } & TranslationSettings)
);

/** A sample that the verdicts say nothing of. */
export interface Outlier {
  position: number;
  why: string;
  /** How many selectors take it. */
  takers: number;
}

export interface Verdicts {
  report: Report;
  /** Whether the gaps in the report are known to be all. */
  listsEveryGap: boolean;
  /** The first of them, those that nobody takes or several do before the rest. */
  outliers: Outlier[];
  outlierCount: number;
}

export type Translation = { label: string; original: string } & (
  | { kind: 'refused'; problem: Diagnostic }
  | { kind: 'sql'; text: string; values: (string | number)[] }
  | {
      kind: 'text';
      text: string;
      verdict: Verdict;
      reason: string | undefined;
      /** `isTaken` is by the original. */
      difference: { witness: Witness; isTaken: boolean } | undefined;
      warnings: Diagnostic[];
    }
);

/** A check is answered twice, since the drawings take longer than the verdicts. */
export type Answer =
  | ({ kind: 'verdicts' } & Verdicts)
  | { kind: 'drawings'; drawings: Drawing[]; undrawn: string[] }
  | { kind: 'schemas'; schemas: Schemas }
  | { kind: 'translations'; translations: Translation[] }
  | { kind: 'failure'; message: string };
