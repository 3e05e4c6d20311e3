// Opens messages of the channel, to be read.
import { signal } from '@preact/signals';
import { useState } from 'preact/hooks';
import { Tree } from '../tree/tree';
import { Dialog } from '../ui/dialog';
import { More } from '../ui/more';
import { Summary } from '../ui/summary';
import type { Chip } from './picture';

const FEW = 50;

/** As they were when they were asked for: a list that moved could not be read. */
export const reading = signal<{ title: string; chips: Chip[] } | undefined>(undefined);

export const aboutChip = ({ state, note }: Chip) => (note ? `${state}, ${note}` : state);

function Item({ chip, isAlone }: { chip: Chip; isAlone: boolean }) {
  const [isOpen, setIsOpen] = useState(isAlone);
  return (
    <li>
      <details open={isOpen} onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
        <summary>
          <b>Message {chip.number}</b> <span class="muted">{aboutChip(chip)}</span>{' '}
          {!isOpen && <Summary message={chip.message} />}
        </summary>
        {isOpen && <Tree message={chip.message} />}
      </details>
    </li>
  );
}

export function ReadingDialog({ title, chips }: { title: string; chips: Chip[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const close = () => {
    reading.value = undefined;
  };
  return (
    <Dialog title={title} onClose={close}>
      {chips.length === 0 && <p class="empty">There are none now.</p>}
      <ul class="reading">
        {chips.slice(0, showsAll ? undefined : FEW).map((chip, at) => (
          <Item key={at} chip={chip} isAlone={chips.length === 1} />
        ))}
      </ul>
      <More hidden={chips.length - FEW} isOpen={showsAll} onToggle={setShowsAll} noun="message" />
    </Dialog>
  );
}

/** For the keyboard, and for the messages that a row has no room for. */
export function ReadButton({ title, chips }: { title: string; chips: Chip[] }) {
  const open = () => {
    reading.value = { title, chips };
  };
  return (
    <button
      type="button"
      class="quiet small"
      aria-label={`Read ${title.replace(/^./, (first) => first.toLowerCase())}`}
      onClick={open}
    >
      Read
    </button>
  );
}
