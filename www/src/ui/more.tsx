import { formatCount } from '../model/words';

interface Props {
  /** How many a short list leaves out. */
  hidden: number;
  isOpen: boolean;
  onToggle: (isOpen: boolean) => void;
  noun?: string;
}

/** Opens and closes the rest of a list. */
export function More({ hidden, isOpen, onToggle, noun = '' }: Props) {
  if (hidden <= 0) return null;
  const rest = `and ${formatCount(hidden)} more${noun && ` ${noun}${hidden === 1 ? '' : 's'}`}`;
  return (
    <button type="button" class="link more" aria-expanded={isOpen} onClick={() => onToggle(!isOpen)}>
      {isOpen ? 'Show fewer' : rest}
    </button>
  );
}
