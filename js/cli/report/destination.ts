// One destination's part of the text report: its verdicts, then its findings.

import { type Finding, type Result, sentenceOf } from '../check/analyse.js';
import { MOST_FINDINGS } from '../check/checker.js';
import { PROPERTIES, type Property } from '../config/requirements.js';
import { field, some } from '../fields.js';
import { counted, describePlace, describeProblem, oneLine } from '../problem.js';
import { type Destination, titleOf } from '../project/model.js';
import { distinct } from '../shared/lists.js';
import { indent, type Line, stdout } from '../terminal.js';
import { detailsOf } from './finding.js';

/** It passed only because what is not proved of it is not required. */
export const isUnproved = ({ ok, required, verdicts }: Result) =>
  ok && required.length === 0 && PROPERTIES.some((property) => verdicts[property].verdict !== 'proved');

export function destinationLines(result: Result): Line[] {
  const { destination, ok, headers, paths, assumptions, messages, reachability, findings, warnings } = result;
  // Overlaps are what a topic is for, so there they get a line each and no more.
  const normal = findings.filter(({ kind, fails }) => kind === 'overlap' && !fails);
  const remarks = [
    // Several warnings on one line of a file may read the same.
    ...distinct(warnings).flatMap(({ consumer, message, ...rest }) => {
      const warning = { ...rest, message: consumer === undefined ? message : `${consumer}: ${message}` };
      return describeProblem(warning, 'warning', stdout);
    }),
    ...destination.notes.flatMap((note) => describeProblem(note, 'note', stdout)),
  ];
  const shown = findings.filter((one) => !normal.includes(one));
  const blocks = [...shown.map((one) => findingLines(one, destination)), remarks];
  const outcome = isUnproved(result)
    ? stdout.paint('passed, as nothing is required of it', 'yellow')
    : stdout.paint(ok ? 'passed' : 'FAILED', ok ? 'green' : 'red');
  const guarantor = destination.system === 'eventbridge' ? 'EventBridge' : 'JMS';
  const body = paths.length > 0 ? [`the message body (${some(paths)})`] : [];
  return [
    [stdout.paint(titleOf(destination), 'bold'), ': ', outcome],
    field('consumers', some([...new Set(destination.consumers.map(({ name }) => name))]) || 'none'),
    field('selects on', [...headers, ...body].join(', ') || 'nothing'),
    ...assumptions.map((assumption) => field('assumes', `${assumption}, as ${guarantor} guarantees`)),
    ...(messages.within ? [field('within', oneLine(messages.within.source))] : []),
    ...PROPERTIES.map((property) => field(property, verdictText(result, property))),
    ...normal.map(({ consumers }) => `${' '.repeat(15)}  ${consumers.map(({ name }) => name).join(' and ')}`),
    ...(reachability ? [field('reachable', `undecided for ${some(reachability.names)}: ${reachability.reason}`)] : []),
    ...blocks.flatMap((lines) => (lines.length > 0 ? ['', ...lines.map(indent)] : [])),
  ];
}

export function verdictText({ verdicts, findings, required }: Result, property: Property): string {
  const { verdict, reason } = verdicts[property];
  const [kind, proved] =
    property === 'coverage' ? ['gap', 'every message has a consumer'] : ['overlap', 'no message has two consumers'];
  if (verdict === 'proved') return `proved: ${proved}`;
  const aside = required.includes(property) ? '' : ' (not required)';
  if (verdict === 'undecided') return `undecided${aside}${reason ? `: ${reason}` : ''}`;
  const { length } = findings.filter((finding) => finding.kind === kind);
  return `${length >= MOST_FINDINGS ? 'at least ' : ''}${counted(length, kind)}${aside}${reason ? `; ${reason}` : ''}`;
}

function findingLines(finding: Finding, destination: Destination): Line[] {
  const { kind, fails, place } = finding;
  const head = [`${describePlace(place)}: `, stdout.paint(kind, fails ? 'red' : 'yellow'), `: ${sentenceOf(finding)}`];
  return [head, ...detailsOf(finding, destination)];
}
