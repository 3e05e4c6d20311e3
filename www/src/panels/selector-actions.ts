import { signal } from '@preact/signals';
import { complain, offerUndo } from '../model/notice';
import { addSelector, drafts, type Entry } from '../model/store';
import { factsOf } from '../model/syntaxes';
import { type Draft, draft, MOST_SELECTORS } from '../model/workspace';

/** The selector whose editor should take the focus when it appears. */
export const wantsFocus = signal<number | undefined>(undefined);

/** Gives the new selector's id, or says why there is no room for it. */
export function addIfRoom(added: Draft): number | undefined {
  if (drafts.value.length < MOST_SELECTORS) return addSelector(added);
  complain(`The playground holds up to ${MOST_SELECTORS} selectors.`);
  return undefined;
}

export function addBlankSelector(): void {
  const { syntax = 'jms', sequential = false } = drafts.value.at(-1) ?? {};
  const name = `consumer-${drafts.value.length + 1}`;
  wantsFocus.value = addIfRoom(draft(name, factsOf(syntax).everything, { syntax, sequential }));
}

export function removeSelector({ id, label }: Entry): void {
  const at = drafts.value.findIndex((other) => other.id === id);
  const removed = drafts.value.slice(at, at + 1);
  drafts.value = drafts.value.toSpliced(at, 1);
  offerUndo(`Removed ${label}.`, () => {
    drafts.value = drafts.value.toSpliced(at, 0, ...removed).slice(0, MOST_SELECTORS);
  });
  // The button that had the focus is about to go.
  document.getElementById('add-selector')?.focus({ preventScroll: true });
}
