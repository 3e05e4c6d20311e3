import type { Selector } from 'message-selector';
import { factsOf, type Part } from '../model/syntaxes';
import { TARGETS, type Target, type TranslationSettings } from '../model/workspace';

const DIALECTS = { postgres: 'PostgreSQL', sqlite: 'SQLite' };

export const SQL_COLUMN = 'event';

export const isSql = (target: Target): target is keyof typeof DIALECTS => target in DIALECTS;

export const TARGET_TITLES = Object.fromEntries(
  TARGETS.map((target) => [target, isSql(target) ? DIALECTS[target] : factsOf(target).title]),
) as Record<Target, string>;

/** Whether a translation moves headers into an event, and so may put them under a path. */
export const movesIntoEvent = ({ paths }: Selector, to: Target) =>
  paths.length === 0 && !isSql(to) && factsOf(to).reads === 'events';

/** `part` is the one whose schema describes what the selector reads. */
export function translateOptions(
  selector: Selector,
  { to, under }: TranslationSettings,
): { part: Part; under: string | undefined } {
  return {
    part: selector.paths.length > 0 ? 'events' : 'headers',
    under: (movesIntoEvent(selector, to) && under.trim()) || undefined,
  };
}
