// The cell that is explained.
import { computed } from '@preact/signals';
import type { Explanation } from 'message-selector';
import type { Mark } from '../editor/marks';
import { entries, messages, wanted } from '../model/store';
import { truthName } from '../ui/truth';
import { rows, rowsByFilter } from './results';

export const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

/** Picks the nearest cell that there is. */
export function pick(row: number, column: number): void {
  const message = rows.value[clamp(row, 0, rows.value.length - 1)];
  const selector = entries.value[clamp(column, 0, entries.value.length - 1)]?.id;
  if (message !== undefined && selector !== undefined) wanted.value = { message, selector };
}

/** Explains the selector that is being edited. */
export function pickSelector(selector: number): void {
  if (picked.value && picked.value.entry.id !== selector) wanted.value = { message: picked.value.position, selector };
}

export const picked = computed(() => {
  const message = wanted.value?.message ?? rowsByFilter.value.unmatched[0] ?? 0;
  const nearest = rows.value.findIndex((position) => position >= message);
  const row = nearest < 0 ? rows.value.length - 1 : nearest;
  const column = Math.max(
    entries.value.findIndex(({ id }) => id === wanted.value?.selector),
    0,
  );
  const position = rows.value[row] ?? -1;
  const [sample, entry] = [messages.value.samples[position], entries.value[column]];
  if (!sample || !entry) return undefined;
  return { row, column, position, sample, entry, explanation: entry.selector?.explain(sample.headers, sample.body) };
});

const leaves = (node: Explanation): Explanation[] =>
  node.children.length > 0 ? node.children.flatMap(leaves) : [node];

export const clauseMarks = computed<Mark[]>(() => {
  const explanation = picked.value?.explanation;
  return (explanation ? leaves(explanation) : []).flatMap(({ span, result }) =>
    span ? [{ ...span, className: `clause is-${truthName(result)}` }] : [],
  );
});
