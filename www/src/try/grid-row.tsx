// biome-ignore-all lint/a11y/useSemanticElements: rows are placed one by one, which a table does not allow
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active cell
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keys
import type { Sample } from '../messages/sample';
import { messages, validEntries } from '../model/store';
import { formatCount } from '../model/words';
import { Summary } from '../ui/summary';
import { Truth } from '../ui/truth';
import { pick, picked } from './picked';
import { columns, rows, takers } from './results';

export const ROW_HEIGHT = 36;
export const HEAD_HEIGHT = 54;

export const cellId = (row: number, column: number) => `cell-${row}-${column}`;

export function HeadRow() {
  return (
    <div role="row" aria-rowindex={1} class="grid-head">
      <div role="columnheader">Message</div>
      {columns.value.map(({ entry, tally }) => (
        <div key={entry.id} role="columnheader" title={entry.label}>
          <span class="label">{entry.label}</span>{' '}
          <span class="muted">{tally ? `matches ${formatCount(tally.matches)}` : 'has an error'}</span>
        </div>
      ))}
    </div>
  );
}

/** On a phone the explanation is below the grid, and often below the screen. */
function explain(row: number, column: number): void {
  pick(row, column);
  requestAnimationFrame(() => document.querySelector('.explanation .reasons')?.scrollIntoView({ block: 'nearest' }));
}

export function Row({ row }: { row: number }) {
  const position = rows.value[row] ?? -1;
  const sample: Sample | undefined = messages.value.samples[position];
  if (!sample) return null;
  const count = takers.value[position] ?? 1;
  const pickedColumn = picked.value?.row === row ? picked.value.column : undefined;
  return (
    <div
      role="row"
      aria-rowindex={row + 2}
      class={pickedColumn === undefined ? '' : 'is-picked'}
      style={{ top: `${HEAD_HEIGHT + row * ROW_HEIGHT}px` }}
    >
      <div role="rowheader" onClick={() => explain(row, picked.value?.column ?? 0)}>
        <span class="position">{position + 1}</span>
        <Summary message={sample} readers={validEntries.value} />
        {count === 0 && <span class="tag is-gap">unmatched</span>}
        {count > 1 && <span class="tag is-overlap">{count} match</span>}
      </div>
      {columns.value.map(({ entry, tally }, column) => {
        const result = tally?.results[position];
        return (
          <div
            key={entry.id}
            id={cellId(row, column)}
            role="gridcell"
            aria-selected={column === pickedColumn}
            onClick={() => explain(row, column)}
          >
            {result === undefined ? <span class="muted">{tally ? '…' : 'error'}</span> : <Truth result={result} />}
          </div>
        );
      })}
    </div>
  );
}
