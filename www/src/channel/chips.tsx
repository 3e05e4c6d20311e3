import { formatCount } from '../model/words';
import { Icon } from '../ui/icon';
import { type Chip, MOST_CHIPS } from './picture';
import { aboutChip, reading } from './reading';

function MessageChip({ chip }: { chip: Chip }) {
  const { number, state, life } = chip;
  const open = () => {
    reading.value = { title: `Message ${number}`, chips: [chip] };
  };
  return (
    <li class={`chip is-${state}`}>
      {/* Chips come and go too quickly for the keyboard, which has each card's Read. */}
      <button type="button" tabIndex={-1} title={`Message ${number}: ${aboutChip(chip)}`} onClick={open}>
        {(state === 'retrying' || state === 'halted') && <Icon name={state === 'halted' ? 'pause' : 'warning'} />}
        {number}
        <span class="unseen"> {aboutChip(chip)}</span>
      </button>
      {life !== undefined && <span class="life" style={{ scale: `${life} 1` }} />}
    </li>
  );
}

/** A row of messages, as many as there is room for. */
export function Chips({ chips, label, kind }: { chips: Chip[]; label: string; kind: 'track' | 'slot' }) {
  const shown = chips.slice(0, MOST_CHIPS);
  // A topic's copies share a number, and more than one of them may be a dead letter.
  const copiesBefore = (at: number) => shown.slice(0, at).filter(({ number }) => number === shown[at]?.number).length;
  return (
    <ul class={kind} aria-label={label}>
      {shown.map((chip, at) => (
        <MessageChip key={`${chip.number}-${copiesBefore(at)}`} chip={chip} />
      ))}
    </ul>
  );
}

export function Tally({ count, noun }: { count: number; noun: string }) {
  return (
    <span class="tally">
      <b>{formatCount(count)}</b> {noun}
    </span>
  );
}
