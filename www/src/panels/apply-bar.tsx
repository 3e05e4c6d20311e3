import { applied, apply, awaitsApplying, obstacleTo } from '../model/applied';
import type { Entry } from '../model/store';

interface Props {
  entry: Entry;
  /** What a screen reader calls the button. */
  label: string;
  /** The button goes once it is pressed, and the focus must not. */
  refocus: () => void;
}

/** Shown while the channel runs some other text than the editor has. */
export function ApplyBar({ entry, label, refocus }: Props) {
  if (!awaitsApplying(entry)) return null;
  const obstacle = obstacleTo(entry);
  const state = applied.value?.has(entry.id) ? 'The channel still runs the earlier text.' : 'It takes nothing yet.';
  const onClick = () => {
    if (obstacle) return;
    apply(entry.id);
    refocus();
  };
  return (
    <div class="bar apply">
      <p>
        {state} {obstacle}
      </p>
      <button
        type="button"
        class="small primary end"
        aria-label={label}
        aria-disabled={obstacle !== undefined}
        title="Ctrl+Enter"
        onClick={onClick}
      >
        Apply
      </button>
    </div>
  );
}
