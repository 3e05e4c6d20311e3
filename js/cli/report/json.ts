// The report of `--json`. docs/cli.md describes its fields.
import type { Result } from '../check/analyse.js';
import { jsonLines } from '../fields.js';
import type { Problem } from '../problem.js';
import { describeWhen, type When } from '../project/cases.js';
import type { Consumer } from '../project/model.js';
import type { TestResult } from '../test/run.js';
import { hasPassed, isOk, type Report } from './report.js';

export function jsonReport(report: Report): string[] {
  const { results, tests, files, notes, errors } = report;
  return jsonLines({
    ok: isOk(report),
    destinations: results.map(destinationJson),
    tests: tests.map(testJson),
    files,
    notes: notes.map(problemJson),
    errors: errors.map(problemJson),
  });
}

const problemJson = ({ place, message, help }: Problem) => ({ ...place, message, help });
const whenJson = (when: When) => (when.length > 0 ? describeWhen(when) : undefined);
const consumerJson = ({ name, place, when }: Consumer) => ({ name, ...place, when: whenJson(when) });

function destinationJson(result: Result) {
  const { destination, ok, required, headers, paths, assumptions, verdicts, reachability, findings, warnings } = result;
  const { kind, name = null, vhost, place, consumers, notes } = destination;
  return {
    kind,
    name,
    vhost,
    ...place,
    ok,
    required,
    headers,
    ...(paths.length > 0 && { paths }),
    assumptions,
    consumers: consumers.map(consumerJson),
    ...verdicts,
    reachability,
    findings: findings.map(({ kind, fails, place, consumers, when, ...details }) => ({
      kind,
      fails,
      ...place,
      consumers: consumers.map(consumerJson),
      when: whenJson(when),
      ...details,
    })),
    warnings: warnings.map((warning) => ({ code: warning.code, consumer: warning.consumer, ...problemJson(warning) })),
    notes: notes.map(problemJson),
  };
}

function testJson(result: TestResult) {
  const { sample, destination, failures } = result;
  return {
    name: sample.name,
    ...sample.place,
    destination: destination.aliases[0],
    ok: hasPassed(result),
    failures: failures.map(({ kind, consumer, explanations, ...problem }) => ({
      kind,
      consumer,
      ...problemJson(problem),
      explanations: explanations.map(({ tree }) => tree),
    })),
  };
}
