import { useState } from 'preact/hooks';
import { entries } from '../model/store';
import { Icon } from '../ui/icon';
import { lazy } from '../ui/lazy';
import { addBlankSelector } from './selector-actions';
import { SelectorCard } from './selector-card';

const Reference = lazy(async () => (await import('./reference')).Reference);

export function SelectorsPanel() {
  const [showsReference, setShowsReference] = useState(false);
  return (
    <section class="panel selectors" aria-labelledby="selectors-title">
      <div class="bar panel-bar">
        <h2 id="selectors-title">Selectors</h2>
        <button type="button" class="small end" onClick={() => setShowsReference(true)}>
          Syntax
        </button>
        <button id="add-selector" type="button" class="small" onClick={addBlankSelector}>
          <Icon name="plus" />
          Add selector
        </button>
      </div>
      {entries.value.length === 0 && <p class="empty">No selectors yet.</p>}
      <ul class="selector-list">
        {entries.value.map((entry) => (
          <SelectorCard key={entry.id} entry={entry} />
        ))}
      </ul>
      {showsReference && <Reference onClose={() => setShowsReference(false)} />}
    </section>
  );
}
