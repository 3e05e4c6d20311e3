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
  | ({ task: 'translate'; schemas: Schemas; messages: string } & TranslationSettings)
);

/** A sample that the verdicts say nothing of. */
export interface Outlier {
  position: number;
  why: string;
  /** A sentence on what happens to it, if that is what a proof would rule out. */
  fate: string | undefined;
}

export interface Outliers {
  /** Those with a fate come before the rest. */
  first: Outlier[];
  count: number;
}

export interface Verdicts {
  report: Report;
  /** Whether the gaps in the report are known to be all. */
  listsEveryGap: boolean;
  outliers: Outliers;
  /** Where a verdict is undecided: the position of a sample that is no outlier and that nobody takes; and of one that several do. */
  untaken: number | undefined;
  shared: number | undefined;
}

export type Translation = { label: string; original: string } & (
  | { kind: 'refused'; problem: Diagnostic }
  | { kind: 'sql'; text: string; values: (string | number)[] }
  | {
      kind: 'text';
      text: string;
      verdict: Verdict;
      reason: string | undefined;
      /** How a message must be moved for the two to be compared, if they read different parts of it. */
      move: string | undefined;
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
  | { kind: 'translations'; translations: Translation[]; outliers: Outliers }
  | { kind: 'failure'; message: string };
