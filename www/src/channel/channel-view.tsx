import { channelSettings, entries } from '../model/store';
import { formatCount } from '../model/words';
import { addBlankSelector } from '../panels/selector-actions';
import { Icon } from '../ui/icon';
import { Chips, Tally } from './chips';
import { ConsumerCard } from './consumer';
import { act, isFull, picture, reset } from './live';
import { QUEUE_OPTIONS } from './options';
import type { Chip, Picture } from './picture';
import { ReadButton, ReadingDialog, reading } from './reading';
import { Hub, Producer } from './source';
import { Wires } from './wires';

function Counts({ counts, dropRate }: Pick<Picture, 'counts' | 'dropRate'>) {
  const figures = [
    ...counts.map(([label, count]) => [label, formatCount(count)]),
    ['Drop rate', `${Math.round(dropRate * 1000) / 10}%`],
  ];
  return (
    <dl class="card counts">
      {figures.map(([label, figure]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

function Unmatched({ count, chips }: Picture['unmatched']) {
  const { kind, ttlSeconds } = channelSettings.value;
  const fate = kind === 'topic' ? 'dropped' : ttlSeconds > 0 ? `waiting, for up to ${ttlSeconds} s` : 'waiting';
  return (
    <section class="card station is-aside" data-destination="unmatched" aria-label="Unmatched">
      <div class="bar">
        <h3>Unmatched</h3>
        <Tally count={count} noun={fate} />
        <div class="end">
          <ReadButton title="Unmatched messages" chips={chips} />
        </div>
      </div>
      <Chips kind="track" chips={chips} label="Unmatched messages" />
    </section>
  );
}

function DeadLetters({ chips }: { chips: Chip[] }) {
  const expired = chips.filter(({ note }) => note === 'expired').length;
  const button = (label: string, method: 'sendDeadLettersAgain' | 'clearDeadLetters') => {
    const onClick = () =>
      act((rig) => {
        for (const mailbox of rig.mailboxes()) mailbox[method]();
        if (method === 'clearDeadLetters' && chips.length > 0) isFull.value = false;
      });
    // Not `disabled`, which would drop the focus.
    return (
      <button type="button" class="small" aria-disabled={chips.length === 0} onClick={onClick}>
        {label}
      </button>
    );
  };
  return (
    <section class="card station is-aside" aria-label="Dead letters">
      <div class="bar">
        <h3>Dead letters</h3>
        <p class="tallies">
          <Tally count={expired} noun="expired" />
          <Tally count={chips.length - expired} noun="out of attempts" />
        </p>
        <div class="bar end">
          <ReadButton title="Dead letters" chips={chips} />
          {button('Send again', 'sendDeadLettersAgain')}
          {button('Clear', 'clearDeadLetters')}
        </div>
      </div>
      <Chips kind="track" chips={chips} label="Latest dead letters" />
    </section>
  );
}

export function ChannelView() {
  if (!picture.value) return null;
  const { counts, dropRate, stations, unmatched, deadLetters } = picture.value;
  return (
    <div class="channel">
      <div class="bar panel-bar">
        <h2>Live {channelSettings.value.kind}</h2>
        <button type="button" class="small end" onClick={addBlankSelector}>
          <Icon name="plus" />
          Add consumer
        </button>
        <button type="button" class="small" onClick={() => reset()}>
          Reset
        </button>
      </div>
      <Counts counts={counts} dropRate={dropRate} />
      {isFull.value && (
        <p class="callout is-error" role="alert">
          A queue is full, with {formatCount(QUEUE_OPTIONS.maxMessages)} messages, and takes no more. Let it drain,
          clear its dead letters, or reset the channel.
        </p>
      )}
      {reading.value && <ReadingDialog {...reading.value} />}
      <div class="stage">
        <div class="source">
          <Producer />
          <div class="feed" />
          <Hub />
        </div>
        <div class="stations">
          {entries.value.map((entry) => {
            const station = stations.get(entry.id);
            return station && <ConsumerCard key={entry.id} entry={entry} station={station} />;
          })}
          <Unmatched {...unmatched} />
          <DeadLetters chips={deadLetters} />
        </div>
        <Wires picture={picture.value} />
      </div>
    </div>
  );
}
