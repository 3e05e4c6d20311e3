// The page's state, and what follows from it.
import { batch, computed, signal } from '@preact/signals';
import type { Selector } from 'message-selector';
import { DEFAULT_EXAMPLE, EXAMPLES } from '../examples';
import { indexPlaces } from '../messages/places';
import { readMessages } from '../messages/read';
import { eventOf } from '../messages/sample';
import { type Compiled, compile, type Schemas } from './compile';
import { readSchema } from './schema';
import { factsOf, type Part } from './syntaxes';
import { type Content, type Draft, FIRST_OUTLOOK, LONGEST_NAME, type Workspace } from './workspace';

/** `id` follows a selector through edits, and is not stored. */
export type Identified = Draft & { id: number };

export interface Entry extends Identified, Compiled {
  /** The name, made unique and never blank. */
  label: string;
}

export type ValidEntry = Entry & { selector: Selector };

let lastId = 0;
const identify = (draft: Draft): Identified => ({ ...draft, id: ++lastId });

const first = DEFAULT_EXAMPLE.content;

export const drafts = signal(first.selectors.map(identify));
export const messagesText = signal(first.messages);
export const schemaTexts = { headers: signal(first.schema), events: signal(first.eventSchema) };
export const channelSettings = signal(first.channel);

export const view = signal(FIRST_OUTLOOK.view);
export const filter = signal(FIRST_OUTLOOK.filter);
/** A message by position and a selector by id. Until one is chosen, the first message that nobody takes. */
export const wanted = signal<{ message: number; selector: number } | undefined>(undefined);
export const translationSettings = signal(FIRST_OUTLOOK.translation);
/** The schema that the user has asked to see. */
export const chosenSchema = signal<Part | undefined>(undefined);

/** Numbers the workspaces opened, so that a view can drop what it kept for the last. */
export const generation = signal(0);
let lastGeneration = 0;

const content = computed<Content>(() => ({
  selectors: drafts.value.map(({ id: _, ...draft }) => draft),
  messages: messagesText.value,
  schema: schemaTexts.headers.value,
  eventSchema: schemaTexts.events.value,
  channel: channelSettings.value,
}));

export const workspace = computed<Workspace>(() => {
  const selector = drafts.value.findIndex(({ id }) => id === wanted.value?.selector);
  const picked = wanted.value && { message: wanted.value.message, selector: Math.max(selector, 0) };
  return { view: view.value, filter: filter.value, picked, translation: translationSettings.value, ...content.value };
});

/** The example on the page, until it is edited. */
export const example = computed(() =>
  EXAMPLES.find(
    (candidate) =>
      candidate.content.messages === content.value.messages &&
      JSON.stringify(candidate.content) === JSON.stringify(content.value),
  ),
);

export const messages = computed(() => readMessages(messagesText.value));

/** The names and paths that the samples have. */
export const places = {
  headers: computed(() => indexPlaces(messages.value.samples, ({ headers }) => headers, 1)),
  events: computed(() => indexPlaces(messages.value.samples, eventOf)),
};

export const readSchemas = {
  headers: computed(() => readSchema(schemaTexts.headers.value, 'headers')),
  events: computed(() => readSchema(schemaTexts.events.value, 'events')),
};

export const schemas = computed<Schemas>(() => ({
  headers: readSchemas.headers.value.schema,
  events: readSchemas.events.value.schema,
}));

/** Whether the view goes by the schemas, and so shows them in place of the messages. */
export const showsSchemas = computed(() => view.value === 'check' || view.value === 'translate');

/** So that an edit compiles only the selector that it changed. */
const compiled = new WeakMap<Draft, Compiled>();

function unique(name: string, taken: ReadonlySet<string>): string {
  let candidate = name;
  for (let count = 2; taken.has(candidate); count++) candidate = `${name}-${count}`;
  return candidate;
}

export const entries = computed<Entry[]>(() => {
  const taken = new Set<string>();
  return drafts.value.map((draft) => {
    const label = unique(draft.name.trim() || 'unnamed', taken);
    taken.add(label);
    const outcome = compiled.get(draft) ?? compile(draft);
    compiled.set(draft, outcome);
    return { ...draft, ...outcome, label };
  });
});

export const isValid = (entry: Entry): entry is ValidEntry => entry.selector !== undefined;
export const validEntries = computed(() => entries.value.filter(isValid));

/** Whether some selector reads each part of a message. */
export const partsRead = computed<Record<Part, boolean>>(() => ({
  headers: entries.value.some(
    ({ syntax, selector }) => factsOf(syntax).reads === 'headers' || selector?.names[0] !== undefined,
  ),
  events: entries.value.some(({ syntax }) => factsOf(syntax).reads === 'events'),
}));

/** The schemas worth an editor: those that a selector needs, and any that has been written. */
export const schemasInUse = computed<Part[]>(() => {
  const used = (['headers', 'events'] as const).filter(
    (part) => partsRead.value[part] || schemaTexts[part].value.trim() !== '' || chosenSchema.value === part,
  );
  return used.length > 0 ? used : ['headers'];
});

export const shownSchema = computed<Part>(
  () => chosenSchema.value ?? (partsRead.value.events && !partsRead.value.headers ? 'events' : 'headers'),
);

function show(next: Workspace, selectors: Identified[], number: number): void {
  batch(() => {
    drafts.value = selectors;
    messagesText.value = next.messages;
    schemaTexts.headers.value = next.schema;
    schemaTexts.events.value = next.eventSchema;
    channelSettings.value = next.channel;
    view.value = next.view;
    filter.value = next.filter;
    wanted.value = next.picked && { ...next.picked, selector: drafts.value[next.picked.selector]?.id ?? 0 };
    translationSettings.value = next.translation;
    chosenSchema.value = undefined;
    generation.value = number;
  });
}

/** Gives the function that brings back the workspace before it, as the same one. */
export function open(next: Workspace): () => void {
  const before = [workspace.peek(), drafts.peek(), generation.peek()] as const;
  show(next, next.selectors.map(identify), ++lastGeneration);
  return () => show(...before);
}

/** Gives the new selector's id. */
export function addSelector(draft: Draft): number {
  const name = unique(draft.name.slice(0, LONGEST_NAME - 4), new Set(entries.value.map(({ label }) => label)));
  const added = identify({ ...draft, name });
  drafts.value = [...drafts.value, added];
  return added.id;
}

export function editSelector(id: number, change: Partial<Draft>): void {
  drafts.value = drafts.value.map((draft) => (draft.id === id ? { ...draft, ...change } : draft));
}

export function appendMessage(line: string): void {
  const before = messagesText.value.trimEnd();
  messagesText.value = `${before}${before && '\n'}${line}\n`;
}

/** Opens Try on one cell. */
export function showInTry(message: number, selector = entries.value[0]?.id ?? 0): void {
  batch(() => {
    filter.value = 'all';
    wanted.value = { message, selector };
    view.value = 'try';
  });
}
