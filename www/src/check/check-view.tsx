import { computed } from '@preact/signals';
import { Answered, Obstacles } from '../analysis/parts';
import type { Question } from '../analysis/protocol';
import { inferSchemas } from '../analysis/schema-panel';
import { schemasToAsk, selectorsToAsk, useAnswers } from '../analysis/use-answers';
import { messagesText, partsRead, schemas } from '../model/store';
import { Prose } from '../ui/prose';
import { Figure, Legend } from './figure';
import { Findings } from './findings';

const question = computed<Question | undefined>(
  () =>
    schemasToAsk.value && {
      task: 'check',
      selectors: selectorsToAsk.value,
      schemas: schemasToAsk.value,
      messages: messagesText.value,
    },
);

/** What the selectors read, and no schema describes. */
const undescribed = computed(() =>
  (['headers', 'events'] as const).filter((part) => partsRead.value[part] && !schemas.value[part]),
);

function NoSchema() {
  const parts = undescribed.value;
  if (parts.length === 0) return null;
  const infer = () => {
    inferSchemas(parts);
    // The button goes once there is a schema, and the focus must not.
    document.getElementById('view')?.focus({ preventScroll: true });
  };
  return (
    <div class="callout bar">
      <p>
        With no schema of the {parts.join(' or the ')}, any value may be absent, NaN or of another type, so gaps seldom
        end.
      </p>
      <button type="button" class="small primary end" onClick={infer}>
        Infer a schema
      </button>
    </div>
  );
}

export function CheckView() {
  const current = question.value;
  const { verdicts, drawings: figures, failure } = useAnswers(current);
  const isBusy = current !== undefined && figures?.to !== current && failure?.to !== current;
  return (
    <div class="check" aria-busy={isBusy}>
      <div class="bar panel-bar">
        <h2>Verdicts</h2>
        {isBusy && <span class="muted busy">{verdicts?.to === current ? 'drawing…' : 'checking…'}</span>}
      </div>
      <Obstacles />
      {current && <NoSchema />}
      <Answered isStale={(failure ?? verdicts)?.to !== current}>
        {failure && (
          <p class="callout is-error" role="alert">
            The check could not finish: <Prose text={failure.message} />.
          </p>
        )}
        {verdicts && <Findings verdicts={verdicts} hasSchemas={undescribed.value.length === 0} />}
      </Answered>
      <Answered isStale={figures?.to !== current}>
        {figures && figures.drawings.length > 0 && (
          <div class="bar panel-bar">
            <h2>Value by value</h2>
            <Legend />
          </div>
        )}
        {figures?.drawings.map((drawing, at) => (
          <Figure key={at} drawing={drawing} />
        ))}
        {figures && figures.undrawn.length > 0 && (
          <p class="muted">Checked but not drawn: {figures.undrawn.join(', ')}.</p>
        )}
      </Answered>
    </div>
  );
}
