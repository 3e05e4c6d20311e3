import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Dialog } from './dialog';

interface Props {
  title: string;
  warning?: string | undefined;
  text: string;
  isCode?: boolean;
  onClose: () => void;
  /** What to do with it. */
  children: ComponentChildren;
}

/** Copies text as it opens, and shows it, since a browser may refuse the clipboard. */
export function CopyDialog({ title, warning, text, isCode, onClose, children }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const [status, setStatus] = useState('');
  const write = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setStatus('Copied to the clipboard.');
    } catch {
      field.current?.select();
      setStatus('The browser kept the clipboard closed. The text is selected for you to copy.');
    }
  };
  useEffect(() => {
    write();
  }, []);
  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      {warning && <p class="callout is-warning">{warning}</p>}
      <textarea
        ref={field}
        readOnly
        aria-label={title}
        rows={isCode ? 22 : 4}
        wrap={isCode ? 'off' : 'soft'}
        value={text}
      />
      <div class="bar">
        <p role="status">{status}</p>
        <button type="button" class="primary end" onClick={write}>
          Copy
        </button>
      </div>
    </Dialog>
  );
}
