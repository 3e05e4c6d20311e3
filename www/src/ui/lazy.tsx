import { signal } from '@preact/signals';
import type { ComponentType } from 'preact';

/** A component whose code is fetched when it is first shown, or when `load` is called. */
export function lazy<Props extends object>(fetch: () => Promise<ComponentType<Props>>) {
  const state = signal<ComponentType<Props> | 'failed' | undefined>(undefined);
  let loading: Promise<void> | undefined;
  const load = () => {
    loading ??= fetch()
      .catch(() => 'failed' as const)
      .then((loaded) => {
        state.value = loaded;
      });
    return loading;
  };
  function Lazy(props: Props) {
    load();
    const Loaded = state.value;
    if (Loaded !== 'failed') return Loaded ? <Loaded {...props} /> : null;
    return (
      <p class="callout is-error" role="alert">
        This part of the page could not be fetched. Reload to try again: your work is kept.
      </p>
    );
  }
  return Object.assign(Lazy, { load });
}
