import { Selector } from 'message-selector';
import { render } from 'preact';
import { followAddress } from './link/address';
import { App, loadView } from './panels/app';
import { acceptDrops } from './panels/files';
import { ignoreDoubleClicks } from './ui/double-clicks';
import { followTheme } from './ui/theme';

async function start(host: HTMLElement): Promise<void> {
  followTheme();
  try {
    // The library starts its WebAssembly on first use, and says why if the browser forbids that.
    Selector.compile('');
  } catch (error) {
    render(
      <p class="empty" role="alert">
        {(error as Error).message}
      </p>,
      host,
    );
    return;
  }
  await followAddress();
  await loadView();
  ignoreDoubleClicks();
  acceptDrops();
  render(<App />, host);
}

start(document.getElementById('app') as HTMLElement);
