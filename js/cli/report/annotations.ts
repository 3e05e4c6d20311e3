// The report as remarks on lines of files, for a pull request.

import { relative, resolve, sep } from 'node:path';
import { type Result, sentenceOf } from '../check/analyse.js';
import { some } from '../fields.js';
import type { Problem } from '../problem.js';
import { titleOf } from '../project/model.js';
import { distinct } from '../shared/lists.js';
import { plainText } from '../terminal.js';
import type { TestResult } from '../test/run.js';
import { verdictText } from './destination.js';
import { detailsOf, failureDetails } from './finding.js';
import type { Report } from './report.js';

export interface Annotation {
  readonly level: 'error' | 'warning' | 'note';
  readonly rule: string;
  readonly title: string;
  readonly text: string;
  /** From the top of the checkout, with forward slashes. */
  readonly file: string | undefined;
  readonly line: number | undefined;
}

function annotation(level: Annotation['level'], rule: string, title: string, problem: Problem): Annotation {
  const { message, excerpt = [], help, place } = problem;
  // A step may run in a subfolder, while GitHub looks for files from the top.
  const file = place && relative(process.env.GITHUB_WORKSPACE || '.', resolve(place.file)).replaceAll(sep, '/');
  const text = [message, ...excerpt, ...(help ? [`help: ${help}`] : [])].map(plainText).join('\n');
  return { level, rule, title, text, file: file || undefined, line: place?.line };
}

export function annotationsOf({ errors, results, tests, notes }: Report): Annotation[] {
  return [
    ...errors.map((error) => annotation('error', 'bad-input', 'bad input', error)),
    ...results.flatMap(ofDestination),
    ...tests.flatMap(ofTest),
    ...notes.map((note) => annotation('note', 'note', 'note', note)),
  ];
}

function ofDestination(result: Result): Annotation[] {
  const { destination, findings, warnings, verdicts, required, reachability } = result;
  const [title, { place }] = [titleOf(destination), destination];
  // An overlap that is allowed is what a topic is for.
  const shown = findings.filter(({ kind, fails }) => fails || kind !== 'overlap');
  const isExplained = findings.some(({ kind }) => kind === 'placeholder' || kind === 'unread' || kind === 'namesake');
  const undecided = [
    ...required
      .filter((property) => verdicts[property].verdict === 'undecided' && !isExplained)
      .map((property) => `${property} is ${verdictText(result, property)}`),
    ...(reachability ? [`${some(reachability.names)} may match nothing: ${reachability.reason}`] : []),
  ];
  return [
    ...shown.map((finding) => {
      const problem = { message: sentenceOf(finding), excerpt: detailsOf(finding, destination), place: finding.place };
      return annotation(finding.fails ? 'error' : 'warning', finding.kind, `${title}: ${finding.kind}`, problem);
    }),
    ...undecided.map((message) => annotation('error', 'undecided', `${title}: undecided`, { message, place })),
    ...distinct(warnings).map((one) => annotation('warning', one.code, `${title}: ${one.consumer ?? one.code}`, one)),
    ...destination.notes.map((note) => annotation('note', 'note', title, note)),
  ];
}

function ofTest({ sample, failures }: TestResult): Annotation[] {
  return failures.map((failure) => {
    const excerpt = failureDetails(failure).map(plainText);
    const problem = { message: `${sample.name}: ${failure.message}`, excerpt, place: failure.place };
    return annotation('error', 'test', `test: ${sample.name}`, problem);
  });
}
