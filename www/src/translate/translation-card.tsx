import type { Diagnostic } from 'message-selector';
import type { Verdict } from 'message-selector/check';
import { AddWitness, Seal, WitnessText } from '../analysis/parts';
import type { Translation } from '../analysis/protocol';
import { forThePage } from '../model/advice';
import { complain, notice } from '../model/notice';
import { entries } from '../model/store';
import { shorten } from '../model/words';
import { draft, type Target } from '../model/workspace';
import { addIfRoom } from '../panels/selector-actions';
import { Prose } from '../ui/prose';
import { isSql, SQL_COLUMN, TARGET_TITLES } from './targets';

const sentence = ({ message, help }: Diagnostic) => `${message}${help ? `; ${forThePage(help)}` : ''}.`;

function outcomeOf(translation: Translation, to: Target): { verdict: Verdict; headline: string; meaning: string } {
  if (translation.kind === 'refused') {
    const { original, problem } = translation;
    const clause = shorten(original.slice(problem.span?.start, problem.span?.end).replace(/[\s`]+/g, ' '), 80);
    return {
      verdict: 'refuted',
      headline: `not possible in ${TARGET_TITLES[to]}`,
      meaning: `In \`${clause}\`: ${sentence(problem)}`,
    };
  }
  if (translation.kind === 'sql') {
    const meaning = `A condition on the JSON column \`${SQL_COLUMN}\`. SQL is written only where it can give the same answers, so it has no separate proof.`;
    return { verdict: 'undecided', headline: 'written as SQL', meaning };
  }
  const { verdict, reason, move } = translation;
  const ending = move ? `, ${move}.` : '.';
  if (verdict === 'proved')
    return { verdict, headline: 'proved the same', meaning: `Both match just the same valid messages${ending}` };
  if (verdict === 'refuted')
    return { verdict, headline: 'different', meaning: `Some valid message is matched by only one of the two${ending}` };
  return { verdict, headline: 'undecided', meaning: `Neither proved the same nor different: ${forThePage(reason)}.` };
}

async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notice.value = { text: 'Copied to the clipboard.' };
  } catch {
    complain('The browser kept the clipboard closed. Select the text to copy it.');
  }
}

function Listing({ title, text }: { title: string; text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="listing" aria-label={title} tabIndex={0}>
      <pre>{text || '(empty: it matches everything)'}</pre>
    </section>
  );
}

export function TranslationCard({ translation, to }: { translation: Translation; to: Target }) {
  const { label, kind } = translation;
  const { verdict, headline, meaning } = outcomeOf(translation, to);
  const add = (source: string) => {
    if (isSql(to) || addIfRoom(draft(`${label}-${to}`, source, { syntax: to })) === undefined) return;
    notice.value = { text: `Added the selector ${entries.value.at(-1)?.label}.` };
  };
  return (
    <section
      class={`card verdict translation is-${verdict} of-${kind === 'refused' ? 'gap' : 'overlap'}`}
      aria-label={`Translation of ${label}`}
    >
      <header>
        {kind !== 'sql' && <Seal verdict={verdict} />}
        <div>
          <h3>
            {label}: {headline}
          </h3>
          <p class="muted">
            <Prose text={meaning} />
          </p>
        </div>
      </header>
      {kind !== 'refused' && (
        <div class="finding">
          <Listing title={`${label} in ${TARGET_TITLES[to]}`} text={translation.text} />
          {kind === 'sql' && (
            <Listing title={`Parameters of ${label}`} text={`Parameters: ${JSON.stringify(translation.values)}`} />
          )}
          <div class="bar">
            <button type="button" class="small" onClick={() => copy(translation.text)}>
              Copy
            </button>
            {kind === 'text' && (
              <button type="button" class="small" onClick={() => add(translation.text)}>
                Add as selector
              </button>
            )}
          </div>
        </div>
      )}
      {kind === 'text' && translation.difference && (
        <div class="finding">
          <p class="muted">Only the {translation.difference.isTaken ? 'original' : 'translation'} matches</p>
          <WitnessText witness={translation.difference.witness} />
          <div class="bar">
            <AddWitness witness={translation.difference.witness} label={label} />
          </div>
        </div>
      )}
      {kind === 'text' &&
        translation.warnings.map((warning, at) => (
          <div key={at} class="problem is-warning">
            <p>
              <Prose text={sentence(warning)} />
            </p>
          </div>
        ))}
    </section>
  );
}
