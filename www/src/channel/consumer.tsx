import { useRef, useState } from 'preact/hooks';
import { awaitsApplying, halted } from '../model/applied';
import { type Entry, editSelector, places } from '../model/store';
import { shorten } from '../model/words';
import { ApplyBar } from '../panels/apply-bar';
import { removeSelector } from '../panels/selector-actions';
import { Select } from '../ui/choice';
import { Icon } from '../ui/icon';
import { More } from '../ui/more';
import { Chips, Tally } from './chips';
import { act, FEW_LANES } from './live';
import type { LanePicture, StationPicture } from './picture';
import { ReadButton } from './reading';
import type { Station } from './station';

const BY = 'by:';

function OrderingChoice({ entry: { id, label, sequential, orderBy } }: { entry: Entry }) {
  const scalars = [...places.headers.value.values()].filter(({ types }) => !types.has('object'));
  const names = [...new Set([orderBy, ...scalars.map(({ path }) => `${path[0]}`)])].filter(Boolean).sort();
  const options: Record<string, string> = {
    continuous: 'Continuous',
    [BY]: 'Sequential',
    ...Object.fromEntries(names.map((name) => [BY + name, `Sequential by ${shorten(name, 24)}`])),
  };
  const change = (choice: string) =>
    editSelector(id, {
      sequential: choice.startsWith(BY),
      orderBy: choice.startsWith(BY) ? choice.slice(BY.length) : '',
    });
  return (
    <Select
      label={`Ordering of ${label}`}
      value={sequential ? BY + orderBy : 'continuous'}
      options={options}
      onChange={change}
      lockedBy={halted.value.includes(id) ? 'Retry or skip its halted message first.' : undefined}
    />
  );
}

function Lane({ entry, lane }: { entry: Entry; lane: LanePicture }) {
  const title =
    entry.sequential && entry.orderBy ? shorten(lane.key.replace(/^"(.+)"$/, '$1'), 200) || 'none' : undefined;
  const name = title === undefined ? entry.label : `${entry.label} ${title}`;
  const failId = `fail-${entry.id}-${lane.key}`;
  const onStation = (action: (station: Station) => void) =>
    act(({ stations }) => {
      const station = stations.get(entry.id);
      if (station) action(station);
    });
  const unhalt = (how: 'retryHalted' | 'skipHalted') => {
    // These buttons go with the halt, and the focus must not.
    document.getElementById(failId)?.focus();
    onStation((station) => station.unhalt(lane.key, how));
  };
  return (
    <li class={`lane ${lane.isHalted ? 'is-halted' : ''}`} aria-label={`Lane ${name}`}>
      {title !== undefined && <code class="lane-key">{title}</code>}
      <Chips kind="track" chips={lane.waiting} label="Waiting" />
      <Chips kind="slot" chips={lane.active} label="With the consumer" />
      <label class="switch">
        <input
          id={failId}
          type="checkbox"
          aria-label={`Fail ${name}`}
          checked={lane.isFailing}
          onChange={({ currentTarget }) => onStation((station) => station.setFailing(lane.key, currentTarget.checked))}
        />
        Fail
      </label>
      {lane.isHalted && (
        <div class="bar halt">
          <p>
            <b role="status">Halted at message {lane.active[0]?.number}.</b> {lane.waiting.length} behind it.
          </p>
          <button type="button" class="small end" aria-label={`Retry ${name}`} onClick={() => unhalt('retryHalted')}>
            Retry
          </button>
          <button type="button" class="small" aria-label={`Skip ${name}`} onClick={() => unhalt('skipHalted')}>
            Skip
          </button>
        </div>
      )}
    </li>
  );
}

const MOST_BUSY_LANES = 12;

/** In their usual order: those that need the user, then as many of the busy as fit, then idle ones if there are few. */
function lanesToShow(lanes: LanePicture[]): LanePicture[] {
  const shown = new Set(lanes.filter(({ isHalted, isFailing }) => isHalted || isFailing));
  for (const lane of lanes)
    if (shown.size < MOST_BUSY_LANES && lane.waiting.length + lane.active.length > 0) shown.add(lane);
  for (const lane of lanes) if (shown.size < FEW_LANES) shown.add(lane);
  return lanes.filter((lane) => shown.has(lane));
}

export function ConsumerCard({ entry, station }: { entry: Entry; station: StationPicture }) {
  const { lanes, done, failedAttempts } = station;
  const card = useRef<HTMLElement>(null);
  const [showsAll, setShowsAll] = useState(false);
  const few = lanesToShow(lanes);
  const shown = showsAll ? lanes : few;
  const longestKey = Math.max(...shown.map(({ key }) => key.replace(/^"(.+)"$/, '$1').length), 4);
  return (
    <section
      ref={card}
      class="card station"
      data-destination={entry.id}
      aria-label={`Consumer ${entry.label}`}
      tabIndex={-1}
    >
      <div class="bar">
        <h3>{entry.label}</h3>
        {!entry.selector && !awaitsApplying(entry) && <span class="tag is-gap">selector has an error</span>}
        <p class="tallies">
          <Tally count={lanes.reduce((sum, { waiting }) => sum + waiting.length, 0)} noun="waiting" />
          <Tally count={done} noun="done" />
          {failedAttempts > 0 && (
            <Tally count={failedAttempts} noun={failedAttempts === 1 ? 'failed attempt' : 'failed attempts'} />
          )}
        </p>
        <div class="bar end">
          <ReadButton
            title={`Messages of ${entry.label}`}
            chips={lanes.flatMap(({ active, waiting }) => [...active, ...waiting])}
          />
          <OrderingChoice entry={entry} />
          <button
            type="button"
            class="quiet small"
            aria-label={`Remove consumer ${entry.label}`}
            onClick={() => removeSelector(entry)}
          >
            <Icon name="cross" />
          </button>
        </div>
      </div>
      <ApplyBar entry={entry} label={`Apply to consumer ${entry.label}`} refocus={() => card.current?.focus()} />
      <ul class={longestKey > 14 ? 'has-long-keys' : ''} style={{ '--key-length': longestKey }}>
        {shown.map((lane) => (
          <Lane key={lane.key} entry={entry} lane={lane} />
        ))}
      </ul>
      <More hidden={lanes.length - few.length} isOpen={showsAll} onToggle={setShowsAll} noun="lane" />
    </section>
  );
}
