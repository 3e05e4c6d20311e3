import { computed } from '@preact/signals';
import { OutlierList } from '../analysis/outlier-list';
import { Answered, Obstacles } from '../analysis/parts';
import type { Question } from '../analysis/protocol';
import { schemasToAsk, selectorsToAsk, useAnswers } from '../analysis/use-answers';
import { entries, messagesText, translationSettings, validEntries } from '../model/store';
import type { TranslationSettings } from '../model/workspace';
import { Select } from '../ui/choice';
import { Prose } from '../ui/prose';
import { movesIntoEvent, TARGET_TITLES } from './targets';
import { TranslationCard } from './translation-card';

const question = computed<Question | undefined>(
  () =>
    schemasToAsk.value && {
      task: 'translate',
      selectors: selectorsToAsk.value,
      schemas: schemasToAsk.value,
      messages: messagesText.value,
      ...translationSettings.value,
    },
);

export function TranslateView() {
  const current = question.value;
  const { translations, failure } = useAnswers(current);
  const isBusy = current !== undefined && (failure ?? translations)?.to !== current;
  const { to, under } = translationSettings.value;
  const change = (part: Partial<TranslationSettings>) => {
    translationSettings.value = { to, under, ...part };
  };
  const asked = translations?.to;
  return (
    <div class="check" aria-busy={isBusy}>
      <div class="bar panel-bar">
        <h2>Translate to</h2>
        <Select label="Translate to" value={to} options={TARGET_TITLES} onChange={(next) => change({ to: next })} />
        {validEntries.value.some(({ selector }) => movesIntoEvent(selector, to)) && (
          <label class="bar muted">
            with the headers under
            <input
              class="under"
              value={under}
              placeholder="the top level"
              spellcheck={false}
              autocapitalize="off"
              onInput={({ currentTarget }) => change({ under: currentTarget.value })}
            />
          </label>
        )}
        {isBusy && <span class="muted busy">translating…</span>}
      </div>
      <Obstacles />
      {entries.value.length === 0 && <p class="card empty">Add a selector to translate it.</p>}
      <Answered isStale={isBusy}>
        {failure && (
          <p class="callout is-error" role="alert">
            The translation could not finish: <Prose text={failure.message} />.
          </p>
        )}
        {translations && <OutlierList {...translations.outliers} />}
        {asked?.task === 'translate' &&
          translations?.translations.map((translation) => (
            <TranslationCard key={translation.label} translation={translation} to={asked.to} />
          ))}
      </Answered>
    </div>
  );
}
