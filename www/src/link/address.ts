// Keeps the address bar and the workspace in step.
import { effect, signal } from '@preact/signals';
import { DEFAULT_EXAMPLE } from '../examples';
import type { Example } from '../examples/example';
import { complain, notice, offerUndo } from '../model/notice';
import { messages, open, view, workspace } from '../model/store';
import { plural } from '../model/words';
import { FIRST_OUTLOOK, type Workspace } from '../model/workspace';
import { cutIn, decodeLink, encodeLink } from './codec';
import { LinkError } from './format';
import { keepForReload, keptFromReload } from './reload';

/** Safari refuses more than a few changes of address a second. */
const SAVE_DELAY_MS = 350;

/** What the address lacks of the workspace, if anything. */
export const linkShortfall = signal<string | undefined>(undefined);

/** The workspace that the address stands for. */
let saved: Workspace | undefined;
let visits = 0;
/** While a link is being opened, the old workspace must not be written over it. */
let isOpening = false;

/** Brings the address up to date. False if the workspace is too large for one. */
export async function saveToAddress(): Promise<boolean> {
  const current = workspace.peek();
  const encoded = await encodeLink(current, messages.peek().samples);
  if (current !== workspace.peek() || isOpening) return encoded !== undefined;
  saved = current;
  history.replaceState(null, '', encoded ? `#${encoded.fragment}` : location.pathname + location.search);
  if (!encoded) linkShortfall.value = 'The selectors and the schema are too large for a link.';
  else if (encoded.keptMessages === undefined) linkShortfall.value = undefined;
  else linkShortfall.value = `Too long for a link, which keeps the first ${plural(encoded.keptMessages, 'message')}.`;
  return encoded !== undefined;
}

async function openAddress(): Promise<void> {
  const visit = ++visits;
  isOpening = true;
  const fragment = location.hash.slice(1);
  let next: Workspace = { ...FIRST_OUTLOOK, ...DEFAULT_EXAMPLE.content };
  let refusal: string | undefined;
  try {
    if (fragment) next = await decodeLink(fragment);
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    refusal = `This link could not be opened: ${error.message}. The default example is shown instead.`;
  }
  if (visit !== visits) return;
  isOpening = false;
  open(next);
  saved = workspace.peek();
  linkShortfall.value = undefined;
  const cut = cutIn(next.messages);
  if (refusal) complain(refusal);
  else notice.value = cut ? { text: cut, stays: true } : undefined;
}

/** The work that an example replaces stays in the browser's history, and behind Undo. */
export async function openExample({ title, content, outlook }: Example): Promise<void> {
  await saveToAddress();
  history.pushState(null, '', location.href);
  const undo = open({ ...FIRST_OUTLOOK, view: view.peek(), ...outlook, ...content });
  // An earlier offer is about selectors that are no longer there.
  notice.value = undefined;
  offerUndo(`Opened “${title}”.`, undo);
}

export async function followAddress(): Promise<void> {
  const kept = keptFromReload();
  if (kept) open(kept);
  else await openAddress();
  addEventListener('pagehide', () => {
    if (workspace.peek() !== saved || linkShortfall.peek()) keepForReload(workspace.peek());
  });
  addEventListener('hashchange', openAddress);
  effect(() => {
    const current = workspace.value;
    const timer = setTimeout(() => current !== saved && saveToAddress(), SAVE_DELAY_MS);
    return () => clearTimeout(timer);
  });
}
