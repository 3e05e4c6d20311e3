import { useEffect, useRef } from 'preact/hooks';
import { notice } from '../model/notice';
import { Icon } from './icon';

const SHOWN_MS = 8000;

function dismiss() {
  notice.value = undefined;
}

export function NoticeBar() {
  const current = notice.value;
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!current || current.isError || current.stays) return;
    const timer = setInterval(() => bar.current?.matches(':hover, :focus-within') || dismiss(), SHOWN_MS);
    return () => clearInterval(timer);
  }, [current]);
  // The bar is about to go, and the focus must not go with it.
  const leave = () => {
    document.getElementById('view')?.focus({ preventScroll: true });
    dismiss();
  };
  const act = () => {
    leave();
    current?.action?.run();
  };
  return (
    <div class="notice-place" aria-live="polite">
      {current && (
        <div ref={bar} class="notice" role={current.isError ? 'alert' : 'status'}>
          {current.isError && <Icon name="error" />}
          <p>{current.text}</p>
          {current.action && (
            <button type="button" class="small" onClick={act}>
              {current.action.label}
            </button>
          )}
          <button type="button" class="quiet" aria-label="Dismiss" onClick={leave}>
            <Icon name="cross" />
          </button>
        </div>
      )}
    </div>
  );
}
