// The report of `check` for a person: each destination's verdicts, then its findings, then one line for the whole.

import { field, some, witnessLines } from '../fields.js';
import { counted, describePlace, describeProblem, oneLine, type Problem } from '../problem.js';
import { shorten } from '../shared/shorten.js';
import { type Line, stdout } from '../terminal.js';
import { type Finding, MOST_FINDINGS, PROPERTIES, type Property, type Result } from './analyse.js';
import { titleOf } from './gather.js';

export function textReport(
  results: readonly Result[],
  notes: readonly Problem[],
  has: { schema: boolean; eventSchema: boolean },
): Line[] {
  const blocks = [...results.map(destinationLines), notes.flatMap((note) => describeProblem(note, 'note', stdout))];
  const withGaps = results.filter(({ findings }) => findings.some(({ kind, fails }) => kind === 'gap' && fails));
  if (!has.schema && withGaps.some(({ headers, paths }) => headers.length > 0 || paths.length === 0)) {
    blocks.push([
      'Without --schema, any header may be absent or of any type. A schema rules out',
      'messages that are never sent.',
    ]);
  }
  if (!has.eventSchema && withGaps.some(({ paths }) => paths.length > 0)) {
    blocks.push(['Without --event-schema, any part of the body may be absent or of any type.']);
  }
  const failed = results.filter(({ ok }) => !ok).length;
  const total = counted(results.length, 'destination');
  const summary =
    failed > 0 ? stdout.paint(`${failed} of ${total} failed.`, 'red') : stdout.paint(`${total} passed.`, 'green');
  return [...blocks.flatMap((lines) => (lines.length > 0 ? [...lines, ''] : [])), summary];
}

const indent = (line: Line): Line => ['  ', ...[line].flat()];

function destinationLines(result: Result): Line[] {
  const { destination, ok, headers, paths, assumptions, reachability, findings, warnings } = result;
  // Overlaps are what a topic is for, so there they get a line each and no more.
  const normal = findings.filter(({ kind, fails }) => kind === 'overlap' && !fails);
  const remarks = [
    ...distinct(warnings).flatMap(({ consumer, message, ...rest }) =>
      describeProblem(
        { ...rest, message: consumer === undefined ? message : `${consumer}: ${message}` },
        'warning',
        stdout,
      ),
    ),
    ...destination.notes.flatMap((note) => describeProblem(note, 'note', stdout)),
  ];
  const blocks = [...findings.filter((one) => !normal.includes(one)).map((one) => findingLines(one, result)), remarks];
  return [
    [
      stdout.paint(titleOf(destination), 'bold'),
      ': ',
      ok ? stdout.paint('passed', 'green') : stdout.paint('FAILED', 'red'),
    ],
    field('consumers', some(destination.consumers.map(({ name }) => name))),
    field(
      'selects on',
      [...headers, ...(paths.length > 0 ? [`the message body (${some(paths)})`] : [])].join(', ') || 'nothing',
    ),
    ...assumptions.map((assumption) => field('assumes', `${assumption}, as JMS guarantees`)),
    ...PROPERTIES.map((property) => field(property, verdictText(result, property))),
    ...normal.map(({ consumers }) => `${' '.repeat(15)}  ${consumers.map(({ name }) => name).join(' and ')}`),
    ...(reachability ? [field('reachable', `undecided for ${some(reachability.names)}: ${reachability.reason}`)] : []),
    ...blocks.flatMap((lines) => (lines.length > 0 ? ['', ...lines.map(indent)] : [])),
  ];
}

/** Several warnings on one line of a file may read the same. */
function distinct(warnings: Result['warnings']): Result['warnings'] {
  return [...new Map(warnings.map((warning) => [JSON.stringify(warning), warning])).values()];
}

function verdictText({ verdicts, findings, required }: Result, property: Property): string {
  const { verdict, reason } = verdicts[property];
  const [kind, proved] =
    property === 'coverage' ? ['gap', 'every message has a consumer'] : ['overlap', 'no message has two consumers'];
  if (verdict === 'proved') return `proved: ${proved}`;
  const aside = required.includes(property) ? '' : ' (not required)';
  if (verdict === 'undecided') return `undecided${aside}${reason ? `: ${reason}` : ''}`;
  const { length } = findings.filter((finding) => finding.kind === kind);
  return `${length >= MOST_FINDINGS ? 'at least ' : ''}${counted(length, kind)}${aside}${reason ? `; ${reason}` : ''}`;
}

function findingLines(
  { kind, fails, place, consumers, witness, selector, cover, placeholder = '' }: Finding,
  { destination }: Result,
): Line[] {
  const [first, second] = consumers;
  const sentence = {
    gap: 'no consumer takes this message',
    overlap: `${first?.name} and ${second?.name} both take this message`,
    unreachable: `${first?.name} can match no valid message`,
    placeholder: `${first?.name} depends on ${shorten(placeholder)}, which is not filled in`,
  }[kind];
  const lines: Line[] = [[`${describePlace(place)}: `, stdout.paint(kind, fails ? 'red' : 'yellow'), `: ${sentence}`]];
  if (witness) lines.push(...witnessLines(witness));
  if (cover) lines.push(field('to cover it', cover.source));
  else if (selector) {
    const isJms = destination.consumers.some(({ rules }) => rules[0]?.syntax === 'jms');
    lines.push(field('to cover it', isJms ? selector : `${selector}  (in JMS syntax)`));
  }
  for (const { name, place, rules } of kind === 'placeholder' ? [] : consumers) {
    const text = rules.map((rule) => oneLine(rule.text)).join(' or ');
    lines.push(`  ${name} (${describePlace(place)}) selects ${shorten(text, 200) || 'everything'}`);
  }
  if (kind === 'placeholder') lines.push('  help: check a copy of the file with the value in its place');
  return lines;
}
