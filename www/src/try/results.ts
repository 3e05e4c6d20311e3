// Every selector against every message. Work that does not fit in one turn goes on in the next, so typing never waits.
import { computed, signal } from '@preact/signals';
import type { Selector } from 'message-selector';
import type { Sample } from '../messages/sample';
import { type Entry, entries, filter, messages } from '../model/store';
import type { Filter } from '../model/workspace';

const TURN_MS = 30;
/** Evaluations between looks at the clock. */
const BATCH = 64;

interface Tally {
  /** One for each message so far. */
  results: (boolean | null)[];
  matches: number;
}

export interface Column {
  entry: Entry;
  /** Absent if the selector has an error. */
  tally?: Tally;
}

function advance(tally: Tally, selector: Selector, samples: Sample[], deadline: number): void {
  const { results } = tally;
  // At least one batch, so that the first rows of every column fill at once.
  do {
    for (const { headers, body } of samples.slice(results.length, results.length + BATCH)) {
      const result = selector.evaluate(headers, body);
      results.push(result);
      if (result) tally.matches++;
    }
  } while (results.length < samples.length && performance.now() < deadline);
}

/** A cache for each list of messages, so that typing in one selector evaluates only that one. */
const cache = computed(() => ({ samples: messages.value.samples, tallies: new WeakMap<Selector, Tally>() }));
const turns = signal(0);

const progress = computed(() => {
  const { samples, tallies } = cache.value;
  const deadline = performance.now() + TURN_MS;
  const columns = entries.value.map((entry): Column => {
    if (!entry.selector) return { entry };
    const tally = tallies.get(entry.selector) ?? { results: [], matches: 0 };
    tallies.set(entry.selector, tally);
    advance(tally, entry.selector, samples, deadline);
    return { entry, tally };
  });
  const finished = Math.min(samples.length, ...columns.map(({ tally }) => tally?.results.length ?? Infinity));
  return { columns, finished, turn: turns.value };
});

export const columns = computed(() => progress.value.columns);
export const isEvaluating = computed(() => progress.value.finished < messages.value.samples.length);

/** Has the next turn taken soon. Gives a function that calls that off. */
export function continueEvaluating(): (() => void) | undefined {
  if (!isEvaluating.value) return undefined;
  const { turn } = progress.value;
  const timer = setTimeout(() => {
    turns.value = turn + 1;
  });
  return () => clearTimeout(timer);
}

/** How many selectors take each message, for those that all have been tried on. */
export const takers = computed(() => {
  const counts = new Uint8Array(progress.value.finished);
  for (const { tally } of columns.value) {
    for (let at = 0; at < counts.length; at++) if (tally?.results[at]) counts[at] = (counts[at] ?? 0) + 1;
  }
  return counts;
});

const allRows = computed(() => messages.value.samples.map((_, at) => at));

/** The positions of the messages that pass each filter. */
export const rowsByFilter = computed(() => {
  const rows: Record<Filter, number[]> = { all: allRows.value, unmatched: [], shared: [] };
  takers.value.forEach((count, at) => {
    if (count !== 1) rows[count === 0 ? 'unmatched' : 'shared'].push(at);
  });
  return rows;
});

export const rows = computed(() => rowsByFilter.value[filter.value]);
