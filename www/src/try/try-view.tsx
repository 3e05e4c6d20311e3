import { useSignalEffect } from '@preact/signals';
import { entries, filter } from '../model/store';
import { formatCount } from '../model/words';
import { Segments } from '../ui/choice';
import { ExplanationPanel } from './explanation';
import { Grid } from './grid';
import { continueEvaluating, isEvaluating, rows, rowsByFilter } from './results';

function whyEmpty(): string | undefined {
  if (entries.value.length === 0) return 'Add a selector to try it on the messages.';
  if (rowsByFilter.value.all.length === 0) return 'Paste or drop some messages, as JSON or JSON Lines.';
  if (rows.value.length > 0) return undefined;
  if (isEvaluating.value) return 'None so far.';
  return filter.value === 'unmatched' ? 'Every message has a match.' : 'No message has more than one match.';
}

export function TryView() {
  useSignalEffect(continueEvaluating);
  const { all, unmatched, shared } = rowsByFilter.value;
  const empty = whyEmpty();
  return (
    <div class="try">
      <div class="bar panel-bar">
        <h2>Results</h2>
        {isEvaluating.value && <span class="muted">evaluating…</span>}
        <div class="end">
          <Segments
            label="Messages to show"
            value={filter.value}
            options={{
              all: `All ${formatCount(all.length)}`,
              unmatched: `Unmatched ${formatCount(unmatched.length)}`,
              shared: `Several ${formatCount(shared.length)}`,
            }}
            onChange={(next) => {
              filter.value = next;
            }}
          />
        </div>
      </div>
      {empty ? <p class="card empty">{empty}</p> : <Grid key={filter.value} />}
      <ExplanationPanel />
    </div>
  );
}
