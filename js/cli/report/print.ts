// Prints the report in the format that was asked for, and gives the exit code.

import { type Args, oneOf, usageError } from '../args.js';
import type { Result } from '../check/analyse.js';
import { BadInput, describeProblem, EXIT, type Problem } from '../problem.js';
import type { Project } from '../project/project.js';
import { distinct } from '../shared/lists.js';
import { stderr, stdout } from '../terminal.js';
import type { TestResult } from '../test/run.js';
import { githubCommands } from './github.js';
import { jsonReport } from './json.js';
import { isOk, type Report } from './report.js';
import { sarifReport } from './sarif.js';
import { textReport } from './text.js';

const FORMATS = ['text', 'json', 'github', 'sarif'] as const;
type Format = (typeof FORMATS)[number];

export function formatOf(command: string, args: Args): Format {
  const format = oneOf(command, args, 'format', FORMATS) ?? (args.has('json') ? 'json' : 'text');
  if (args.has('json') && format !== 'json') throw usageError(command, `choose one of --json and --format ${format}`);
  return format;
}

interface Outcome {
  readonly project: Project;
  readonly results?: readonly Result[];
  readonly tests?: readonly TestResult[];
}

const once = (all: readonly Problem[]) => distinct(all, (one) => JSON.stringify([one.place, one.message]));

async function reportOf(work: () => Promise<Outcome>): Promise<Report> {
  try {
    const { project, results = [], tests = [] } = await work();
    const files = Array.from(project.files, ([{ name }, kind]) => ({ file: name, kind }));
    const notes = once([...[...project.files.keys()].flatMap((source) => source.notes), ...project.notes]);
    const errors = once(project.errors);
    return { files, hasSearched: project.hasSearched, results, tests: errors.length > 0 ? [] : tests, notes, errors };
  } catch (error) {
    // A mistake in the command itself has no place in a report.
    if (!(error instanceof BadInput) || !error.place) throw error;
    return { files: [], hasSearched: false, results: [], tests: [], notes: [], errors: [error] };
  }
}

export async function printReport(format: Format, work: () => Promise<Outcome>): Promise<number> {
  const report = await reportOf(work);
  const { errors, notes } = report;
  if (format === 'json') await stdout.print(jsonReport(report));
  else if (format === 'sarif') await stdout.print(sarifReport(report));
  else if (format === 'github') await stdout.print(githubCommands(report));
  else if (errors.length === 0) await stdout.print(textReport(report));
  if (errors.length === 0) return isOk(report) ? EXIT.fine : EXIT.findings;

  await stderr.print(errors.flatMap((error) => describeProblem(error, 'error', stderr)));
  await stderr.print(notes.flatMap((note) => describeProblem(note, 'note', stderr)));
  return EXIT.badInput;
}
