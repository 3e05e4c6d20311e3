// What Check and Translate both show.
import type { Verdict, Witness } from 'message-selector/check';
import type { ComponentChildren } from 'preact';
import { writeJson, writeSample } from '../messages/sample';
import { notice } from '../model/notice';
import { appendMessage, entries, messages, partsRead, showInTry } from '../model/store';
import { shorten } from '../model/words';
import { Icon } from '../ui/icon';
import { Summary } from '../ui/summary';
import { brokenLabels, schemasToAsk } from './use-answers';

const ICONS = { proved: 'check', refuted: 'cross', undecided: 'question' } as const;

export function Seal({ verdict }: { verdict: Verdict }) {
  return (
    <span class="seal">
      <Icon name={ICONS[verdict]} />
    </span>
  );
}

/** An answer to an earlier question cannot be acted on. */
export function Answered({ isStale, children }: { isStale: boolean; children: ComponentChildren }) {
  const refuse = (event: Event) => isStale && event.stopPropagation();
  return (
    <div class={isStale ? 'part is-stale' : 'part'} onClickCapture={refuse}>
      {children}
    </div>
  );
}

export function Obstacles() {
  const broken = brokenLabels.value;
  return (
    <>
      {!schemasToAsk.value && <p class="card empty">Mend the error in the schema, or clear it, to get verdicts.</p>}
      {broken.length > 0 && <p class="callout is-warning">Left out for an error: {broken.join(', ')}.</p>}
    </>
  );
}

export function WitnessText({ witness: { headers, body, placeholders } }: { witness: Witness }) {
  const hasHeaders = body === undefined || Object.keys(headers).length > 0;
  return (
    <>
      <p>
        {hasHeaders && <Summary message={{ headers }} />}
        {body !== undefined && <code>{(hasHeaders ? 'body: ' : '') + shorten(writeJson(body), 400)}</code>}
      </p>
      {placeholders && <p class="muted">Any valid value of {placeholders.join(' or ')} shows the same.</p>}
    </>
  );
}

/** `label` is the selector that Try should explain it for. */
export function AddWitness({ witness, label }: { witness: Witness; label?: string | undefined }) {
  const add = () => {
    appendMessage(writeSample(witness, partsRead.value));
    const count = messages.value.samples.length;
    const run = () => showInTry(count - 1, entries.value.find((entry) => entry.label === label)?.id);
    notice.value = { text: `Added as message ${count}.`, action: { label: 'Show in Try', run } };
  };
  return (
    <button type="button" class="small" onClick={add}>
      Add as message
    </button>
  );
}
