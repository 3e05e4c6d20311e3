// Puts one destination to the library, and ties what comes back to files and lines.
import { type Diagnostic, Selector, SelectorError } from 'message-selector';
import { check, type Report, type Verdict, type Witness } from 'message-selector/check';
import type { Consumer, Destination, Rule } from '../formats/model.js';
import { BadInput, type Place, type Problem } from '../problem.js';
import { shorten } from '../shared/shorten.js';
import { compile, whereAdvice } from '../syntax.js';
import { checkOnJms } from './jms-check.js';

export const PROPERTIES = ['coverage', 'exclusivity'] as const;
export type Property = (typeof PROPERTIES)[number];

export const MOST_FINDINGS = 100;

export interface Finding {
  readonly kind: 'gap' | 'overlap' | 'unreachable' | 'placeholder';
  /** Whether it fails the check. */
  readonly fails: boolean;
  readonly place: Place;
  readonly consumers: readonly Consumer[];
  readonly witness?: Witness;
  /** For a gap: JMS text that takes the witness, and nothing that a consumer takes. */
  readonly selector?: string | undefined;
  /** The same in the consumers' own syntax, if that is another. */
  readonly cover?: { syntax: string; source: string } | undefined;
  readonly placeholder?: string;
}

export interface Result {
  readonly destination: Destination;
  readonly ok: boolean;
  readonly required: readonly Property[];
  readonly headers: readonly string[];
  /** What it reads in the event or the body. */
  readonly paths: readonly string[];
  /** What the verdicts take for granted, beyond the schema. */
  readonly assumptions: readonly string[];
  readonly verdicts: Record<Property, { verdict: Verdict; reason?: string | undefined }>;
  readonly reachability: Report['reachability'];
  readonly findings: readonly Finding[];
  readonly warnings: readonly (Problem & { code: string; consumer: string | undefined })[];
}

const placeIn = ({ source, region, text }: Rule, { span }: Diagnostic) => source.placeWithin(region, text, span);

export function compileConsumer({ name, rules }: Consumer, isOfMap: boolean): Selector[] {
  return rules.map((rule) =>
    compile(rule.syntax, rule.text, ({ message, excerpt, help }, diagnostic) => {
      const advice = (isOfMap && rule.syntax === 'jms' && whereAdvice(rule.text)) || help;
      return new BadInput(`${shorten(name)}: ${message}`, { place: placeIn(rule, diagnostic), excerpt, help: advice });
    }),
  );
}

/** `compiled` has the selectors of every consumer that is free of placeholders. */
export function analyse(
  destination: Destination,
  compiled: ReadonlyMap<Consumer, Selector[]>,
  options: { schema: object | undefined; eventSchema: object | undefined; required: readonly Property[] | undefined },
): Result {
  const { kind, consumers } = destination;
  const required = options.required ?? (kind === 'queue' || kind === 'map' ? PROPERTIES : []);
  const byName = new Map(consumers.map((consumer) => [consumer.name, consumer]));
  const named = (name: string) => byName.get(name) as Consumer;
  const selectors = new Map<string, Selector>();
  for (const consumer of consumers) {
    const parts = compiled.get(consumer);
    if (parts)
      selectors.set(consumer.name, parts.length > 1 ? either(consumer, parts) : (parts[0] ?? Selector.compile('')));
  }
  const paths = [...new Set([...selectors.values()].flatMap((selector) => selector.paths))];
  // It would only put a body in each witness of a destination that reads none.
  const eventSchema = paths.length > 0 ? options.eventSchema : undefined;
  const question = { schema: options.schema, eventSchema, require: [...required], maxFindings: MOST_FINDINGS };
  const { report, assumptions } = consumers.every(({ isJmsListener }) => isJmsListener)
    ? checkOnJms(selectors, question)
    : { report: check(selectors, question), assumptions: [] };

  const placeholders = consumers.flatMap((consumer): Finding[] => {
    if (!consumer.unresolved) return [];
    const { place, text } = consumer.unresolved;
    return [{ kind: 'placeholder', fails: true, place, consumers: [consumer], placeholder: text }];
  });
  // An unknown selector may fill any gap or add any overlap. It cannot undo an overlap between the others.
  const settled = placeholders.length === 0;
  const unsettled = { verdict: 'undecided', reason: 'a placeholder is not filled in' } as const;
  const verdictOf = ({ verdict, reason }: Report[Property]) => ({ verdict, reason });

  const gaps = (settled ? report.coverage.gaps : []).map(({ selector, cover, ...witness }): Finding => {
    const fails = required.includes('coverage');
    return { kind: 'gap', fails, place: destination.place, consumers: [], witness, selector, cover };
  });
  const overlaps = report.exclusivity.overlaps.map(({ names, ...witness }): Finding => {
    const [fails, pair] = [required.includes('exclusivity'), names.map(named)];
    return { kind: 'overlap', fails, place: named(names[1]).place, consumers: pair, witness };
  });
  const unreachable = report.unreachable.map((name): Finding => {
    return { kind: 'unreachable', fails: true, place: named(name).place, consumers: [named(name)] };
  });

  return {
    destination,
    ok: report.ok && settled,
    required,
    headers: report.names,
    paths,
    assumptions,
    verdicts: {
      coverage: settled ? verdictOf(report.coverage) : unsettled,
      exclusivity: settled || overlaps.length > 0 ? verdictOf(report.exclusivity) : unsettled,
    },
    reachability: report.reachability,
    findings: [...placeholders, ...gaps, ...overlaps, ...unreachable],
    warnings: report.warnings.map((warning) => {
      const { code, message, help, name } = warning;
      const consumer = byName.get(name);
      const place = consumer ? placeOfWarning(consumer, selectors.get(name), warning) : destination.place;
      return { code, message, help, place, consumer: consumer?.name };
    }),
  };
}

function either({ name, place }: Consumer, bindings: Selector[]): Selector {
  try {
    return Selector.or(...bindings);
  } catch (error) {
    if (!(error instanceof SelectorError || error instanceof RangeError)) throw error;
    throw new BadInput(`the ${bindings.length} bindings of ${shorten(name)} are too large to check together`, {
      place,
    });
  }
}

/** The span counts in the selector's source, which for joined bindings holds each one's text in turn. */
function placeOfWarning({ rules, place }: Consumer, selector: Selector | undefined, warning: Diagnostic): Place {
  const { span } = warning;
  let from = 0;
  for (const rule of rules) {
    const start = selector?.source.indexOf(rule.text, from) ?? -1;
    from = start + rule.text.length;
    if (span && start >= 0 && span.start < from) {
      return placeIn(rule, { ...warning, span: { start: Math.max(0, span.start - start), end: span.end - start } });
    }
  }
  return place;
}
