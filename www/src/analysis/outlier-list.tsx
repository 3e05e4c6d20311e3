import { useState } from 'preact/hooks';
import { showInTry } from '../model/store';
import { formatCount, plural } from '../model/words';
import { More } from '../ui/more';
import { Prose } from '../ui/prose';
import type { Outliers } from './protocol';

const FEW = 3;

/** The samples that a schema rules out, so that no proof seems to cover one. */
export function OutlierList({ first: outliers, count }: Outliers) {
  const [showsAll, setShowsAll] = useState(false);
  if (count === 0) return null;
  return (
    <section class="callout is-warning outliers" aria-label="Messages ruled out">
      <p>
        <b>The verdicts do not cover {plural(count, 'sample message')}</b>, which {count === 1 ? 'is' : 'are'} not
        valid.
        {count > outliers.length && ` These are ${formatCount(outliers.length)} of them.`}
      </p>
      <ul>
        {outliers.slice(0, showsAll ? undefined : FEW).map(({ position, why, fate }) => (
          <li key={position}>
            <button type="button" class="link" onClick={() => showInTry(position)}>
              Message {position + 1}
            </button>
            : <Prose text={why} />.{fate && ` ${fate}`}
          </li>
        ))}
      </ul>
      <More hidden={outliers.length - FEW} isOpen={showsAll} onToggle={setShowsAll} />
    </section>
  );
}
