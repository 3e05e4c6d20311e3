import { EXAMPLES } from '../examples';
import { openExample } from '../link/address';
import { example } from '../model/store';
import { Dialog } from '../ui/dialog';
import { Prose } from '../ui/prose';

export function ExamplesDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Examples" onClose={onClose}>
      {/* The form closes the dialog, which gives the focus back. */}
      <form method="dialog" class="examples">
        {EXAMPLES.map((one) => (
          <button key={one.title} type="submit" aria-current={one === example.value} onClick={() => openExample(one)}>
            <b>{one.title}</b>{' '}
            <span class="muted">
              <Prose text={one.about} />
            </span>
          </button>
        ))}
      </form>
    </Dialog>
  );
}
