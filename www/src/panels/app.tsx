import { useRef } from 'preact/hooks';
import { linkShortfall } from '../link/address';
import { example, generation, messages, messagesText, showsSchemas, view } from '../model/store';
import { plural } from '../model/words';
import { Icon } from '../ui/icon';
import { lazy } from '../ui/lazy';
import { NoticeBar } from '../ui/notice-bar';
import { Prose } from '../ui/prose';
import { SelectorsPanel } from './selectors-panel';
import { TextPanel } from './text-panel';
import { TopBar } from './top-bar';

const VIEW_COMPONENTS = {
  try: lazy(async () => (await import('../try/try-view')).TryView),
  channel: lazy(async () => (await import('../channel/channel-view')).ChannelView),
  check: lazy(async () => (await import('../check/check-view')).CheckView),
  translate: lazy(async () => (await import('../translate/translate-view')).TranslateView),
};

const SchemaPanels = lazy(async () => (await import('../analysis/schema-panel')).SchemaPanels);

/** Fetches the code of the view on show. */
export const loadView = () =>
  Promise.all([VIEW_COMPONENTS[view.peek()].load(), showsSchemas.peek() && SchemaPanels.load()]);

/** What each view is for, shown when no example has more to say. */
const PURPOSES = {
  try: 'Every message against every selector. Pick a cell to see why, and click a value to add a condition on it.',
  channel: 'The sample messages go through a real channel, with a consumer for each selector.',
  check: 'Verdicts hold for every message that the schema allows, not only for the samples.',
  translate:
    'Each selector in another syntax, and whether the two match the same messages of those that the schema allows.',
};

function MessagesPanel() {
  const { samples, problems } = messages.value;
  const bad = problems.length > 0 ? `, ${plural(problems.length, 'problem')}` : '';
  return (
    <TextPanel
      title="Messages"
      summary={plural(samples.length, 'message') + bad}
      whenEmpty="Paste or drop JSON or JSON Lines"
      text={messagesText}
      problems={problems}
      warning={linkShortfall.value}
      isHidden={showsSchemas.value}
    />
  );
}

export function App() {
  const CurrentView = VIEW_COMPONENTS[view.value];
  // An editor that is out of sight stays in the page, to keep its undo history.
  const hasShownSchemas = useRef(false);
  hasShownSchemas.current ||= showsSchemas.value;
  return (
    <>
      <TopBar />
      <main class={`showing-${view.value}`}>
        <button type="button" class="skip" onClick={() => document.getElementById('view')?.focus()}>
          Skip the editors
        </button>
        <SelectorsPanel />
        <MessagesPanel key={`messages-${generation.value}`} />
        {hasShownSchemas.current && <SchemaPanels key={`schemas-${generation.value}`} />}
        <div id="view" class="view" role="tabpanel" tabIndex={-1} aria-labelledby={`tab-${view.value}`}>
          <p class="hint">
            <Icon name="hint" />
            <span>
              <Prose text={example.value?.hints?.[view.value] ?? PURPOSES[view.value]} />
            </span>
          </p>
          <CurrentView key={generation.value} />
        </div>
        <NoticeBar />
      </main>
    </>
  );
}
