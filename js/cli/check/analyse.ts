// All that is to be said of one destination.

import type { Report, Verdict } from 'message-selector/check';
import { PROPERTIES, type Property } from '../config/requirements.js';
import { forCommandLine, type Place } from '../problem.js';
import { mayCoexist, type When } from '../project/cases.js';
import { type Consumer, type Destination, deletesMisses } from '../project/model.js';
import { rootOf } from '../project/text.js';
import { shorten } from '../shared/shorten.js';
import { Checker, type Messages } from './checker.js';
import { type Compiled, placeOfWarning } from './compile.js';
import { serviceWarnings, type Warning } from './quotas.js';
import { type Counterexample, coverageOf, exclusivityOf, type Outcome } from './verdicts.js';

export interface Finding extends Partial<Counterexample> {
  readonly kind: 'gap' | 'overlap' | 'unreachable' | 'placeholder' | 'unread' | 'namesake';
  /** Whether it fails the check. */
  readonly fails: boolean;
  readonly place: Place;
  readonly consumers: readonly Consumer[];
  readonly when: When;
  readonly placeholder?: string;
  readonly message?: string;
  readonly help?: string | undefined;
}

export interface Result {
  readonly destination: Destination;
  readonly ok: boolean;
  readonly required: readonly Property[];
  readonly messages: Messages;
  readonly headers: readonly string[];
  /** What it reads in the event or the body. */
  readonly paths: readonly string[];
  /** What the verdicts take for granted, beyond the schema. */
  readonly assumptions: readonly string[];
  readonly verdicts: Record<Property, { verdict: Verdict; reason?: string | undefined }>;
  readonly reachability: Report['reachability'];
  readonly findings: readonly Finding[];
  readonly warnings: readonly Warning[];
}

/** Where each message goes to one consumer, a gap strands it and an overlap is a race. */
function defaultRequirements(destination: Destination): readonly Property[] {
  const { kind, consumers } = destination;
  if (!deletesMisses(destination)) return kind === 'queue' || kind === 'map' || kind === 'address' ? PROPERTIES : [];
  // A lone mapping's filter is there to drop messages. Beside another, it drops that one's too.
  return mayCoexist(consumers) ? ['coverage'] : [];
}

export function analyse(
  destination: Destination,
  compiled: Compiled,
  messages: Messages,
  required = defaultRequirements(destination),
): Result {
  const checker = new Checker(destination, compiled, messages);
  const report = checker.report(checker.consumers);
  const named = (key: string) => checker.named(key) as Consumer;

  const unknowns = unknownsOf(destination, required);
  const unsettled: Outcome | undefined = unknowns[0] && {
    verdict: 'undecided',
    reason: whyOpen(unknowns[0]),
    found: [],
  };
  // An unknown consumer may fill any gap or add any overlap. It cannot undo an overlap between the others.
  const coverage = unsettled ?? coverageOf(destination, checker);
  const among = exclusivityOf(checker);
  const exclusivity = among.verdict === 'refuted' ? among : (unsettled ?? among);

  const gaps = coverage.found.map((gap): Finding => {
    const place = gap.consumers[0]?.place ?? destination.place;
    return { kind: 'gap', fails: required.includes('coverage'), place, ...gap };
  });
  const overlaps = exclusivity.found.map((overlap): Finding => {
    const { place } = overlap.consumers[1] as Consumer;
    return { kind: 'overlap', fails: required.includes('exclusivity'), place, ...overlap };
  });
  const unreachable = report.unreachable.map(named).map((consumer): Finding => {
    return { kind: 'unreachable', fails: true, place: consumer.place, consumers: [consumer], when: consumer.when };
  });
  const findings = [...unknowns, ...gaps, ...overlaps, ...unreachable];
  const verdictOf = ({ verdict, reason }: Outcome) => ({ verdict, reason: reason && forCommandLine(reason) });
  const verdicts = { coverage: verdictOf(coverage), exclusivity: verdictOf(exclusivity) };
  const { reachability } = report;
  const isProved = required.every((property) => verdicts[property].verdict === 'proved');

  const ownWarnings = report.warnings.map((warning): Warning => {
    const { code, message, help } = warning;
    const consumer = checker.named(warning.name);
    const place = consumer ? placeOfWarning(consumer, checker.selectorOf(consumer), warning) : destination.place;
    return { code, message, help: help && forCommandLine(help), place, consumer: consumer?.name };
  });
  return {
    destination,
    ok: isProved && !reachability && !findings.some(({ fails }) => fails),
    required,
    messages,
    headers: report.names,
    paths: checker.paths,
    assumptions: [...checker.assumptions],
    verdicts,
    reachability: reachability && { ...reachability, names: reachability.names.map((key) => named(key).name) },
    findings,
    warnings: [...ownWarnings, ...serviceWarnings(destination)],
  };
}

/** All that keeps the consumers from being known in full. */
export function unknownsOf({ consumers, doubts }: Destination, required: readonly Property[]): Finding[] {
  const placeholders = consumers.flatMap((consumer): Finding[] => {
    if (!consumer.unresolved) return [];
    const [{ place }, { label, param }] = [consumer.unresolved, rootOf(consumer.unresolved)];
    const help =
      param === undefined ? 'check a copy of the file with the value in its place' : `add --param ${param}=VALUE`;
    const { when } = consumer;
    return [{ kind: 'placeholder', fails: true, place, consumers: [consumer], when, placeholder: label, help }];
  });
  const others = doubts.map(({ kind, place, message, help }): Finding => {
    return { kind, fails: required.length > 0, place, consumers: [], when: [], message, help };
  });
  return [...placeholders, ...others];
}

function whyOpen({ kind }: Finding): string {
  if (kind === 'placeholder') return 'a placeholder is not filled in';
  return kind === 'unread' ? 'something that may consume from it was not read' : 'two names may mean one thing';
}

export function sentenceOf({ kind, consumers: [first, second], placeholder = '', message }: Finding): string {
  if (kind === 'gap') return first ? `${first.name} deletes this message unread` : 'no consumer takes this message';
  if (kind === 'overlap') return `${first?.name} and ${second?.name} both take this message`;
  if (kind === 'unreachable') return `${first?.name} can match no valid message`;
  return message ?? `${first?.name} depends on ${shorten(placeholder)}, which is not filled in`;
}
