import type { Explanation } from 'message-selector';
import { useState } from 'preact/hooks';
import { forThePage } from '../model/advice';
import { type Scalar, shorten } from '../model/words';
import { Tree } from '../tree/tree';
import { More } from '../ui/more';
import { Prose } from '../ui/prose';
import { Truth, truthName } from '../ui/truth';
import { addCondition } from './add-condition';
import { picked } from './picked';

const MOST_CHILDREN = 100;

function Clause({ node: { text, result, reason, help, children } }: { node: Explanation }) {
  const [isOpen, setIsOpen] = useState(false);
  const shown = text.replace(/\s*\n\s*/g, ' ').trim();
  return (
    <li>
      <div class="clause-row">
        <Truth result={result} />
        <div>
          <code class={children.length > 0 ? '' : `clause is-${truthName(result)}`}>
            {shorten(shown, 300) || 'an empty selector'}
          </code>
          {reason && (
            <p class="reason">
              <Prose text={help ? `${reason}; ${forThePage(help)}` : reason} />
            </p>
          )}
        </div>
      </div>
      {children.length > 0 && (
        <ul>
          {children.slice(0, isOpen ? undefined : MOST_CHILDREN).map((child, at) => (
            <Clause key={at} node={child} />
          ))}
          {children.length > MOST_CHILDREN && (
            <li>
              <More hidden={children.length - MOST_CHILDREN} isOpen={isOpen} onToggle={setIsOpen} />
            </li>
          )}
        </ul>
      )}
    </li>
  );
}

export function ExplanationPanel() {
  if (!picked.value) return null;
  const { entry, sample, position, explanation } = picked.value;
  const verb = !explanation ? 'cannot be tried on' : explanation.result ? 'matches' : 'does not match';
  return (
    <section class="card explanation" aria-label="Explanation">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="reasons" aria-label="Clauses" tabIndex={0}>
        <h2>
          {entry.label} {verb} message {position + 1}
        </h2>
        {explanation ? (
          <ul class="clauses">
            <Clause node={explanation} />
          </ul>
        ) : (
          <p class="muted">Mend the error in the selector first.</p>
        )}
        {explanation?.result === null && <p class="footnote">Unknown is not a match, and NOT would not make it one.</p>}
      </section>
      <div class="values">
        <p class="footnote">From line {sample.line}. Click a value to add a condition on it.</p>
        <Tree
          message={sample}
          reader={entry}
          onValue={({ part, path, value }) =>
            addCondition(entry, { part, path, value: value as Scalar | null }, position)
          }
        />
      </div>
    </section>
  );
}
