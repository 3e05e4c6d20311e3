// Which text of each selector the channel runs. Once it has had a message, an edit waits until it is applied: a selector
// that is half typed would take messages, or drop them.
import { computed, signal } from '@preact/signals';
import { type Entry, entries, isValid, type ValidEntry } from './store';

type Applied = Pick<ValidEntry, 'syntax' | 'source' | 'selector'>;

/** By id, those of removed selectors too. Undefined while the channel has had no message, and follows every edit. */
export const applied = signal<ReadonlyMap<number, Applied> | undefined>(undefined);

/** The consumers that have a halted lane. Changing one would lift the halt. */
export const halted = signal<readonly number[]>([]);

/** The entries as the channel has them. One with no `selector` takes nothing. */
export const running = computed<Entry[]>(() => {
  const texts = applied.value;
  if (!texts) return entries.value;
  return entries.value.map((entry) => {
    const { syntax = entry.syntax, source = '', selector } = texts.get(entry.id) ?? {};
    return { ...entry, syntax, source, selector };
  });
});

export function stopFollowingEdits(): void {
  applied.value ??= new Map(entries.value.filter(isValid).map((entry) => [entry.id, entry]));
}

export function awaitsApplying({ id, syntax, source }: Entry): boolean {
  const text = applied.value?.get(id);
  return applied.value !== undefined && (text?.syntax !== syntax || text.source !== source);
}

/** Why an edit cannot be applied now, if it cannot. */
export function obstacleTo(entry: Entry): string | undefined {
  if (!entry.selector) return 'Mend the error first.';
  return halted.value.includes(entry.id) ? 'Retry or skip its halted message first.' : undefined;
}

export function apply(id: number): void {
  const entry = entries.value.find((other) => other.id === id);
  if (!entry || !isValid(entry) || !awaitsApplying(entry) || obstacleTo(entry)) return;
  applied.value = new Map(applied.value).set(id, entry);
}
