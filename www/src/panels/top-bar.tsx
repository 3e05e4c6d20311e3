import { useState } from 'preact/hooks';
import { linkShortfall, saveToAddress } from '../link/address';
import { complain } from '../model/notice';
import { view } from '../model/store';
import { VIEW_TITLES, VIEWS, type View } from '../model/workspace';
import { CopyDialog } from '../ui/copy-dialog';
import { Icon } from '../ui/icon';
import { lazy } from '../ui/lazy';
import { isDark, toggleTheme } from '../ui/theme';
import { ExamplesDialog } from './examples-dialog';

const CodeDialog = lazy(async () => (await import('../code/code-dialog')).CodeDialog);

function Tabs() {
  const at = VIEWS.indexOf(view.value);
  const onKeyDown = (event: KeyboardEvent) => {
    const target = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    view.value = VIEWS.at(target % VIEWS.length) as View;
    document.getElementById(`tab-${view.value}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label="View" onKeyDown={onKeyDown}>
      {VIEWS.map((name) => (
        <button
          key={name}
          id={`tab-${name}`}
          type="button"
          role="tab"
          aria-selected={name === view.value}
          aria-controls="view"
          tabIndex={name === view.value ? 0 : -1}
          onClick={() => {
            view.value = name;
          }}
        >
          {VIEW_TITLES[name]}
        </button>
      ))}
    </div>
  );
}

export function TopBar() {
  const [dialog, setDialog] = useState<'examples' | 'code' | 'link' | undefined>(undefined);
  const close = () => setDialog(undefined);
  const share = async () => {
    if (await saveToAddress()) setDialog('link');
    else complain(linkShortfall.value ?? 'This is too large for a link.');
  };
  return (
    <header class="top-bar">
      <h1>
        <span class="logo">
          <Icon name="funnel" />
        </span>
        message-selector <span class="muted">playground</span>
      </h1>
      <Tabs />
      <div class="actions">
        <button type="button" class="opener" onClick={() => setDialog('examples')}>
          Examples
        </button>
        <button type="button" onClick={() => setDialog('code')}>
          <Icon name="code" />
          <span class="wide-only">Copy as code</span>
        </button>
        <button type="button" class="primary" onClick={share}>
          <Icon name="link" />
          <span class="wide-only">Share</span>
        </button>
      </div>
      <button
        type="button"
        class="quiet theme"
        aria-label="Dark theme"
        aria-pressed={isDark.value}
        onClick={toggleTheme}
      >
        <Icon name="theme" />
      </button>
      {dialog === 'examples' && <ExamplesDialog onClose={close} />}
      {dialog === 'code' && <CodeDialog onClose={close} />}
      {dialog === 'link' && (
        <CopyDialog title="Link to this playground" text={location.href} warning={linkShortfall.value} onClose={close}>
          <p class="muted">The link itself holds the selectors, messages and schemas. Nothing is uploaded.</p>
        </CopyDialog>
      )}
    </header>
  );
}
