import type { Verdict, Witness } from 'message-selector/check';
import type { ComponentChildren } from 'preact';
import { OutlierList } from '../analysis/outlier-list';
import { AddWitness, Seal, WitnessText } from '../analysis/parts';
import { MOST_FINDINGS, type Verdicts } from '../analysis/protocol';
import { forThePage } from '../model/advice';
import { apply } from '../model/applied';
import type { Source } from '../model/compile';
import { notice } from '../model/notice';
import { channelSettings, entries, showInTry } from '../model/store';
import { plural, shorten } from '../model/words';
import { draft } from '../model/workspace';
import { addIfRoom } from '../panels/selector-actions';
import { Prose } from '../ui/prose';
import { coverOf, type Gap } from './cover';

function addConsumer({ syntax, source }: Source): void {
  const sequential = entries.value.length > 0 && entries.value.every((entry) => entry.sequential);
  const id = addIfRoom(draft('gap', source, { syntax, sequential }));
  if (id === undefined) return;
  apply(id);
  notice.value = { text: `Added the consumer ${entries.value.at(-1)?.label}.` };
  // The button goes with its gap, and the focus must not.
  document.getElementById('verdict-Coverage')?.focus({ preventScroll: true });
}

/** With no schema a cover is not offered: each would lead to an odder gap, and the last has none. */
function GapFinding({ gap, hasSchemas }: { gap: Gap; hasSchemas: boolean }) {
  const cover = hasSchemas ? coverOf(gap) : undefined;
  return (
    <li class="finding">
      <p class="muted">No selector matches</p>
      <WitnessText witness={gap} />
      {hasSchemas && (
        <p class="muted">
          {cover ? (
            <>
              To cover it: <code>{shorten(cover.source, 300)}</code>
            </>
          ) : (
            'Widen a selector to match it, or rule it out in the schema.'
          )}
        </p>
      )}
      <div class="bar">
        <AddWitness witness={gap} />
        {cover && (
          <button type="button" class="small" onClick={() => addConsumer(cover)}>
            Add as consumer
          </button>
        )}
      </div>
    </li>
  );
}

function OverlapFinding({ overlap }: { overlap: Witness & { names: [string, string] } }) {
  const [first, second] = overlap.names;
  return (
    <li class="finding">
      <p class="muted">
        Both <b>{first}</b> and <b>{second}</b> match
      </p>
      <WitnessText witness={overlap} />
      <div class="bar">
        <AddWitness witness={overlap} label={first} />
      </div>
    </li>
  );
}

interface CardProps {
  title: string;
  outcome: { verdict: Verdict; reason?: string };
  count: number;
  noun: string;
  /** Whether the findings are known to be all. */
  isComplete: boolean;
  /** The position of a sample that seems to show what the analyser could not. */
  sample: number | undefined;
  /** What a proof means, and what a finding does. */
  meanings: [proved: string, refuted: string];
  children: ComponentChildren;
}

function VerdictCard({
  title,
  outcome: { verdict, reason },
  count,
  noun,
  isComplete,
  sample,
  meanings,
  children,
}: CardProps) {
  const headline = {
    proved: 'Proved',
    refuted: plural(count, noun) + (isComplete ? '' : ' or more'),
    undecided: 'Undecided',
  };
  const meaning = {
    proved: meanings[0],
    refuted: meanings[1],
    undecided: `Neither proved nor refuted: ${forThePage(reason)}.`,
  };
  return (
    <section id={`verdict-${title}`} class={`card verdict is-${verdict} of-${noun}`} aria-label={title} tabIndex={-1}>
      <header>
        <Seal verdict={verdict} />
        <div aria-live="polite">
          <h3>
            {title}: {headline[verdict]}
          </h3>
          <p class="muted">
            <Prose text={meaning[verdict]} />
          </p>
        </div>
      </header>
      {sample !== undefined && (
        <p class="finding">
          <span>
            <button type="button" class="link" onClick={() => showInTry(sample)}>
              Message {sample + 1}
            </button>{' '}
            shows {noun === 'gap' ? 'a gap' : 'an overlap'}, and is not known to break the schema.
          </span>
        </p>
      )}
      {count > 0 && <ul class="findings">{children}</ul>}
    </section>
  );
}

export function Findings({ verdicts, hasSchemas }: { verdicts: Verdicts; hasSchemas: boolean }) {
  const { report, listsEveryGap, outliers, untaken, shared } = verdicts;
  const { coverage, exclusivity, unreachable, reachability, warnings } = report;
  const isQueue = channelSettings.value.kind === 'queue';
  return (
    <>
      <OutlierList {...outliers} />
      <div class="verdicts">
        <VerdictCard
          title="Coverage"
          outcome={coverage}
          count={coverage.gaps.length}
          noun="gap"
          isComplete={listsEveryGap}
          sample={untaken}
          meanings={[
            'Every valid message has a consumer.',
            isQueue ? 'Some valid messages would never be taken.' : 'The topic would drop some valid messages.',
          ]}
        >
          {coverage.gaps.map((gap, at) => (
            <GapFinding key={at} gap={gap} hasSchemas={hasSchemas} />
          ))}
        </VerdictCard>
        <VerdictCard
          title="Exclusivity"
          outcome={exclusivity}
          count={exclusivity.overlaps.length}
          noun="overlap"
          isComplete={exclusivity.overlaps.length < MOST_FINDINGS}
          sample={shared}
          meanings={[
            'No valid message has two consumers.',
            isQueue ? 'Some valid messages have two consumers.' : 'Some messages fan out, as a topic allows.',
          ]}
        >
          {exclusivity.overlaps.map((overlap, at) => (
            <OverlapFinding key={at} overlap={overlap} />
          ))}
        </VerdictCard>
      </div>
      {unreachable.length > 0 && (
        <p class="callout is-warning">
          <b>Unreachable:</b> no valid message matches {unreachable.join(' or ')}.
        </p>
      )}
      {reachability && (
        <p class="callout is-warning">
          <b>Undecided:</b> whether any valid message matches {reachability.names.join(' or ')}.
        </p>
      )}
      {warnings
        .filter(({ name }) => name === '')
        .map(({ message, help }, at) => (
          <p key={at} class="callout is-warning">
            <Prose text={help ? `${message}; ${forThePage(help)}.` : message} />
          </p>
        ))}
    </>
  );
}
