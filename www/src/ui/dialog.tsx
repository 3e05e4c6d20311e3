import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from './icon';

interface Props {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** Modal for as long as it is rendered. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // The `close` event comes late, and would close a dialog that was opened meanwhile.
  const dismiss = () => {
    if (!dialog.current) return;
    dialog.current.close();
    onClose();
  };
  return (
    <dialog ref={dialog} aria-labelledby="dialog-title" onCancel={dismiss} onClose={dismiss}>
      <div class="bar">
        <h2 id="dialog-title">{title}</h2>
        <button type="button" class="quiet end" aria-label="Close" onClick={dismiss}>
          <Icon name="cross" />
        </button>
      </div>
      {children}
    </dialog>
  );
}
