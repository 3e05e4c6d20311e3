// The report of `check --json`. docs/cli.md describes its fields.

import { jsonLines } from '../fields.js';
import type { Consumer } from '../formats/model.js';
import type { Problem } from '../problem.js';
import type { Result } from './analyse.js';

export function jsonReport(
  results: readonly Result[],
  notes: readonly Problem[],
  errors: readonly Problem[],
): string[] {
  const report = {
    ok: errors.length === 0 && results.every(({ ok }) => ok),
    destinations: results.map(destinationJson),
    notes: notes.map(problemJson),
    errors: errors.map(problemJson),
  };
  return jsonLines(report);
}

const problemJson = ({ place, message, help }: Problem) => ({ ...place, message, help });
const consumerJson = ({ name, place }: Consumer) => ({ name, ...place });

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
    findings: findings.map(({ kind, fails, place, consumers, ...details }) => ({
      kind,
      fails,
      ...place,
      consumers: consumers.map(consumerJson),
      ...details,
    })),
    warnings: warnings.map((warning) => ({ code: warning.code, consumer: warning.consumer, ...problemJson(warning) })),
    notes: notes.map(problemJson),
  };
}
