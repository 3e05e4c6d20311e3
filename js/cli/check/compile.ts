// Compiles a consumer's filter, and ties the library's diagnostics to files and lines.
import { type Diagnostic, Selector, SelectorError } from 'message-selector';
import { BadInput, type Place } from '../problem.js';
import { type Consumer, type Destination, ROUTING_KEY, type Rule } from '../project/model.js';
import type { Project } from '../project/project.js';
import { shorten } from '../shared/shorten.js';
import { compile, whereAdvice } from '../syntax.js';

/** Has every consumer that is free of placeholders. */
export type Compiled = ReadonlyMap<Consumer, Selector>;

const placeIn = ({ source, region, text }: Rule, { span }: Diagnostic) => source.placeWithin(region, text, span);

export function compileAll(project: Project, destinations: readonly Destination[]): Compiled {
  const compiled = new Map<Consumer, Selector>();
  for (const { kind, consumers } of destinations) {
    for (const consumer of consumers.filter(({ unresolved }) => !unresolved)) {
      project.attempt(consumer.place.file, () => compiled.set(consumer, compileConsumer(consumer, kind === 'map')));
    }
  }
  return compiled;
}

export function compileRule(name: string, rule: Rule, isOfMap = false): Selector {
  const blame = ({ message, excerpt, help }: BadInput, diagnostic: Diagnostic) => {
    const advice = (isOfMap && rule.syntax === 'jms' && whereAdvice(rule.text)) || help;
    return new BadInput(`${shorten(name)}: ${message}`, { place: placeIn(rule, diagnostic), excerpt, help: advice });
  };
  return compile(rule.syntax, rule.text, blame, ROUTING_KEY);
}

function compileConsumer({ name, place, rules }: Consumer, isOfMap: boolean): Selector {
  const parts = rules.map((rule) => compileRule(name, rule, isOfMap));
  if (parts.length < 2) return parts[0] ?? Selector.compile('');
  try {
    return Selector.or(...parts);
  } catch (error) {
    if (!(error instanceof SelectorError || error instanceof RangeError)) throw error;
    throw new BadInput(`the ${parts.length} filters of ${shorten(name)} are too large to check together`, { place });
  }
}

/** The span counts in the selector's source, which for joined filters holds each one's text in turn. */
export function placeOfWarning({ rules, place }: Consumer, selector: Selector | undefined, warning: Diagnostic): Place {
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
