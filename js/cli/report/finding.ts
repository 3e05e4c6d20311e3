// One finding, or one failure of a test, in words.
import type { Finding } from '../check/analyse.js';
import { treeLines } from '../explanation.js';
import { field, witnessLines } from '../fields.js';
import { describePlace, oneLine } from '../problem.js';
import { describeWhen } from '../project/cases.js';
import type { Destination } from '../project/model.js';
import { shorten } from '../shared/shorten.js';
import { indent, type Line } from '../terminal.js';
import type { Failure } from '../test/run.js';

export function detailsOf(finding: Finding, destination: Destination): string[] {
  const { kind, consumers, when, witness, selector, cover, help } = finding;
  const lines = witness ? witnessLines(witness) : [];
  if (when.length > 0) lines.push(field('when', describeWhen(when).join(' and ')));
  // JMS text is of no use to someone who has to write a policy.
  const takesJms = destination.system === 'jms' || destination.system === 'map';
  const remedy = cover?.source ?? (takesJms ? selector : undefined);
  if (remedy && consumers.length === 0) lines.push(field('to cover it', remedy));
  for (const { name, place, rules } of kind === 'placeholder' ? [] : consumers) {
    const text = rules.map((rule) => oneLine(rule.text)).join(' or ');
    lines.push(`  ${name} (${describePlace(place)}) selects ${shorten(text, 200) || 'everything'}`);
  }
  if (help) lines.push(`  help: ${help}`);
  return lines;
}

export function failureDetails({ explanations, help }: Failure): Line[] {
  const trees = explanations.flatMap(({ place, tree }, at) => [
    ...(at > 0 ? [`or, at ${describePlace(place)}:`] : []),
    ...treeLines(tree),
  ]);
  return [...trees, ...(help ? [`help: ${help}`] : [])].map(indent);
}
