import { useState } from 'preact/hooks';
import type { Verdicts } from '../analysis/protocol';
import { showInTry } from '../model/store';
import { formatCount, plural } from '../model/words';
import { More } from '../ui/more';
import { Prose } from '../ui/prose';

const FEW = 3;

const fate = (takers: number) =>
  takers === 0 ? ' Nobody takes it.' : takers > 1 ? ` ${takers} selectors take it.` : '';

/** The samples that a schema rules out, so that no proof seems to cover one. */
export function Outliers({ outliers, outlierCount }: Pick<Verdicts, 'outliers' | 'outlierCount'>) {
  const [showsAll, setShowsAll] = useState(false);
  if (outlierCount === 0) return null;
  return (
    <section class="callout is-warning outliers" aria-label="Messages ruled out">
      <p>
        <b>The verdicts do not cover {plural(outlierCount, 'sample message')}</b>, which the schema rules out.
        {outlierCount > outliers.length && ` These are ${formatCount(outliers.length)} of them.`}
      </p>
      <ul>
        {outliers.slice(0, showsAll ? undefined : FEW).map(({ position, why, takers }) => (
          <li key={position}>
            <button type="button" class="link" onClick={() => showInTry(position)}>
              Message {position + 1}
            </button>
            : <Prose text={why} />.{fate(takers)}
          </li>
        ))}
      </ul>
      <More hidden={outliers.length - FEW} isOpen={showsAll} onToggle={setShowsAll} />
    </section>
  );
}
