// Messages against selectors. Only the rows in sight are in the document.
// biome-ignore-all lint/a11y/useSemanticElements: rows are placed one by one, which a table does not allow
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { wanted } from '../model/store';
import { cellId, HEAD_HEIGHT, HeadRow, ROW_HEIGHT, Row } from './grid-row';
import { clamp, pick, picked } from './picked';
import { columns, isEvaluating, rows } from './results';

const SPARE_ROWS = 8;

/** Scrolls the grid alone: `scrollIntoView` would move the page too. */
function showCell(grid: HTMLElement, row: number, column: number): void {
  const cell = document.getElementById(cellId(row, column));
  const pinned = grid.querySelector<HTMLElement>('[role="columnheader"]');
  if (!cell || !pinned) return;
  const [top, left] = [row * ROW_HEIGHT, cell.offsetLeft];
  grid.scrollTop = clamp(grid.scrollTop, top + ROW_HEIGHT + HEAD_HEIGHT - grid.clientHeight, top);
  grid.scrollLeft = clamp(grid.scrollLeft, left + cell.offsetWidth - grid.clientWidth, left - pinned.offsetWidth);
}

export function Grid() {
  const scroller = useRef<HTMLDivElement>(null);
  const [sight, setSight] = useState({ top: 0, height: 0 });
  const measure = () =>
    setSight({ top: scroller.current?.scrollTop ?? 0, height: scroller.current?.clientHeight ?? 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    measure();
    return () => observer.disconnect();
  }, []);

  const { row = 0, column = 0 } = picked.value ?? {};
  // Also when the height changes, since a longer explanation takes room from the grid.
  useLayoutEffect(() => {
    if (scroller.current && wanted.value) showCell(scroller.current, row, column);
  }, [wanted.value, sight.height]);

  const count = rows.value.length;
  const page = Math.max(Math.floor((sight.height - HEAD_HEIGHT) / ROW_HEIGHT), 1);
  const onKeyDown = (event: KeyboardEvent) => {
    const far = event.ctrlKey || event.metaKey;
    const targets: Record<string, [number, number]> = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [row - page, column],
      PageDown: [row + page, column],
      Home: [far ? 0 : row, 0],
      End: [far ? count : row, Infinity],
    };
    const target = targets[event.key];
    if (!target || event.altKey) return;
    event.preventDefault();
    pick(...target);
  };

  const first = clamp(Math.floor(sight.top / ROW_HEIGHT) - SPARE_ROWS, 0, count - 1);
  const inSight = Array.from({ length: Math.min(page + 2 * SPARE_ROWS, count - first) }, (_, at) => first + at);
  // The picked row stays, as it has the focus for a screen reader.
  const shown = [...new Set([...inSight, row])].sort((a, b) => a - b);
  const longestName = Math.max(...columns.value.map(({ entry }) => entry.label.length));
  return (
    <div
      ref={scroller}
      class="grid"
      role="grid"
      style={{ '--name-length': longestName }}
      aria-label="Messages against selectors"
      aria-rowcount={count + 1}
      aria-activedescendant={cellId(row, column)}
      aria-busy={isEvaluating.value}
      tabIndex={0}
      onScroll={measure}
      onKeyDown={onKeyDown}
    >
      <div
        role="rowgroup"
        style={{
          height: `${HEAD_HEIGHT + count * ROW_HEIGHT}px`,
          '--columns': columns.value.length,
          '--row-height': `${ROW_HEIGHT}px`,
          '--head-height': `${HEAD_HEIGHT}px`,
        }}
      >
        <HeadRow />
        {shown.map((at) => (
          <Row key={at} row={at} />
        ))}
      </div>
    </div>
  );
}
