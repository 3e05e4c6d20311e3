// Carries the workspace over a reload. The address lags behind the typing, and may hold only some of the messages.
import type { Workspace } from '../model/workspace';
import { withStorage } from '../ui/storage';
import { LATEST_VERSION, readWorkspace } from './format';

const KEY = 'message-selector-reload';

/** Keeps it for this tab, beside the address that stands for it. */
export function keepForReload(workspace: Workspace): void {
  withStorage('sessionStorage', (storage) => {
    // If it is too large, an older one must not be found in its place.
    storage.removeItem(KEY);
    storage.setItem(KEY, JSON.stringify({ version: LATEST_VERSION, address: location.href, workspace }));
  });
}

export function keptFromReload(): Workspace | undefined {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return withStorage('sessionStorage', (storage) => {
    const { version, address, workspace } = JSON.parse(storage.getItem(KEY) ?? '{}');
    storage.removeItem(KEY);
    // Whoever follows the link afresh wants what it holds.
    const isOurs = navigation?.type !== 'navigate' && address === location.href && version <= LATEST_VERSION;
    return isOurs ? readWorkspace(workspace, version) : undefined;
  });
}
