// A header or a path as a number line, or as a row of cells. It is a table, so that a screen reader can read it too.
import { shorten } from '../model/words';
import type { Cell, Drawing, Extent } from './drawing';

type RowKind = 'taken' | 'gap' | 'overlap';

interface RowProps {
  title: string;
  kind: RowKind;
  drawing: Drawing;
  extentOf: (cell: Cell) => Extent;
}

const isShown = (extent: Extent | undefined) => extent !== undefined && extent !== 'none';

function shapeOf({ shape }: Drawing, { kind }: Cell): string {
  return shape === 'row' || kind === 'rest' ? 'box' : kind === 'value' ? 'point' : 'stretch';
}

function Row({ title, kind, drawing, extentOf }: RowProps) {
  const { cells } = drawing;
  const stretchAt = (at: number) => {
    const cell = cells[at];
    return cell?.kind === 'interval' ? extentOf(cell) : undefined;
  };
  const isEndless = (at: number) => cells[at]?.kind === 'interval' && cells[at + 1]?.kind !== 'value';
  return (
    <tr class={`of-${kind}`}>
      <th scope="row">{title}</th>
      {cells.map((cell, at) => {
        const [shape, extent] = [shapeOf(drawing, cell), extentOf(cell)];
        const [before, after] = [stretchAt(at - 1), stretchAt(at + 1)];
        // As on any number line, an end that is left out is a hollow dot, and the inside of a stretch has none.
        const isInside = shape === 'point' && before === extent && after === extent;
        const isOpenEnd = shape === 'point' && extent === 'none' && (isShown(before) || isShown(after));
        return (
          <td
            key={at}
            class={`${shape} ${isEndless(at) ? 'is-endless' : ''}`}
            title={`${title}, ${shorten(cell.condition, 80)}: ${extent}`}
          >
            {!isInside && <span class={`mark is-${isOpenEnd ? 'open' : extent}`} />}
            <span class={shape === 'box' && isShown(extent) ? 'word' : 'unseen'}>{extent}</span>
          </td>
        );
      })}
    </tr>
  );
}

export function Figure({ drawing }: { drawing: Drawing }) {
  const { title, shape, labels, cells } = drawing;
  const longestTick = Math.max(...cells.map(({ kind, label }) => (kind === 'value' ? label.length : 0)));
  const longestLabel = Math.max(...labels.map(({ length }) => length));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="card figure" aria-label={`Drawing of ${title}`} tabIndex={0}>
      <table class={`is-${shape}`} style={{ '--tick-length': longestTick, '--label-length': longestLabel }}>
        <thead>
          <tr>
            <th scope="col">
              <code title={title}>{title || '""'}</code>
            </th>
            {cells.map((cell, at) => (
              <th
                key={at}
                scope="col"
                class={`${shapeOf(drawing, cell)} ${cell.kind} ${cell.isValid ? '' : 'is-void'}`}
              >
                <span class={cell.kind === 'interval' ? 'unseen' : 'tick'}>{shorten(cell.label, 24)}</span>
                {!cell.isValid && <span class="unseen">, which the schema rules out</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {labels.map((label, row) => (
            <Row
              key={label}
              title={label}
              kind="taken"
              drawing={drawing}
              extentOf={({ taken }) => taken[row] ?? 'none'}
            />
          ))}
        </tbody>
        <tfoot>
          <Row title="Gap" kind="gap" drawing={drawing} extentOf={({ gap }) => gap} />
          <Row title="Overlap" kind="overlap" drawing={drawing} extentOf={({ overlap }) => overlap} />
        </tfoot>
      </table>
    </section>
  );
}

export function Legend() {
  return (
    <p class="legend muted">
      <span>
        <span class="mark is-all" /> all such messages
      </span>
      <span>
        <span class="mark is-some" /> some, and not all
      </span>
      <span>
        <span class="mark is-undecided" /> undecided
      </span>
      <span>
        <span class="mark is-open" /> end left out
      </span>
    </p>
  );
}
