// The report for a person: what was read, each destination, each test, and then a line for the whole.
import type { Result } from '../check/analyse.js';
import { some } from '../fields.js';
import { counted, describePlace, describeProblem } from '../problem.js';
import { titleOf } from '../project/model.js';
import { indent, type Line, stdout } from '../terminal.js';
import type { TestResult } from '../test/run.js';
import { destinationLines, isUnproved } from './destination.js';
import { failureDetails } from './finding.js';
import { hasPassed, type Report } from './report.js';

export function textReport(report: Report): Line[] {
  const { files, results, tests, notes, hasSearched } = report;
  const blocks = [
    hasSearched || files.length > 1 ? fileLines(files) : [],
    ...results.map(destinationLines),
    tests.flatMap(testLines),
    notes.flatMap((note) => describeProblem(note, 'note', stdout)),
    ...schemaHints(results),
  ];
  return [...blocks.flatMap((lines) => (lines.length > 0 ? [...lines, ''] : [])), ...summary(report)];
}

function fileLines(files: Report['files']): Line[] {
  const kinds = [...new Set(files.map(({ kind }) => kind))];
  const namesOf = (kind: string) => files.filter((one) => one.kind === kind).map(({ file }) => file);
  return [`Read ${counted(files.length, 'file')}:`, ...kinds.map((kind) => `  ${kind}: ${some(namesOf(kind), 50)}`)];
}

function testLines(result: TestResult): Line[] {
  const { sample, destination, failures } = result;
  if (hasPassed(result)) return [[stdout.paint('ok', 'green'), `      ${sample.name}`]];
  return [
    [stdout.paint('FAILED', 'red'), `  ${sample.name} (${describePlace(sample.place)}), on ${titleOf(destination)}`],
    ...failures.flatMap((failure) => {
      const head = [`${describePlace(failure.place)}: `, stdout.paint(failure.kind, 'red'), `: ${failure.message}`];
      return [head, ...failureDetails(failure)].map(indent);
    }),
  ];
}

function schemaHints(results: readonly Result[]): Line[][] {
  const withGaps = results.filter(({ findings }) => findings.some(({ kind, fails }) => kind === 'gap' && fails));
  const hints: Line[][] = [];
  if (withGaps.some(({ messages, headers, paths }) => !messages.schema && (headers.length > 0 || paths.length === 0))) {
    hints.push([
      'Without --schema, any header may be absent or of any type. A schema rules out',
      'messages that are never sent.',
    ]);
  }
  if (withGaps.some(({ messages, paths }) => !messages.eventSchema && paths.length > 0)) {
    hints.push(['Without --event-schema, any part of the body may be absent or of any type.']);
  }
  return hints;
}

export function summary({ results, tests }: Report): Line[] {
  const tally = (total: number, failed: number, noun: string): Line[] => {
    if (total === 0) return [];
    const all = counted(total, noun);
    return [failed > 0 ? stdout.paint(`${failed} of ${all} failed.`, 'red') : stdout.paint(`${all} passed.`, 'green')];
  };
  const unproved = results.filter(isUnproved).length;
  const caveat = `Nothing is required of ${counted(unproved, 'destination')} with gaps, overlaps or doubts: see --require.`;
  return [
    ...(unproved > 0 ? [caveat] : []),
    ...tally(results.length, results.filter(({ ok }) => !ok).length, 'destination'),
    ...tally(tests.length, tests.filter((test) => !hasPassed(test)).length, 'test'),
  ];
}
