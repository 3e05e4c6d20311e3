import { type Signal, signal } from '@preact/signals';

/** One line of news at the foot of the page. */
export interface Notice {
  text: string;
  isError?: boolean;
  /** Until it is dismissed, as an error does.  */
  stays?: boolean;
  action?: { label: string; run: () => void };
}

const UNDO = 'Undo';

export const notice = signal<Notice | undefined>(undefined);

export function complain(text: string): void {
  notice.value = { text, isError: true };
}

/** Tells of a change that loses something of the user's. Undoing it brings back the offer that it has replaced. */
export function offerUndo(text: string, undo: () => void): void {
  const earlier = notice.peek();
  const run = () => {
    notice.value = earlier?.action?.label === UNDO ? earlier : undefined;
    undo();
  };
  notice.value = { text, action: { label: UNDO, run } };
}

export function replaceWithUndo<T>(target: Signal<T>, next: T, text: string): void {
  const before = target.peek();
  target.value = next;
  offerUndo(text, () => {
    target.value = before;
  });
}
