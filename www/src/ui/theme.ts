// Light or dark follows the system, until the user picks the other.
import { computed, effect, signal } from '@preact/signals';
import { withStorage } from './storage';

const KEY = 'message-selector-theme';
const system = matchMedia('(prefers-color-scheme: dark)');

const systemIsDark = signal(system.matches);
const chosen = signal(withStorage('localStorage', (storage) => storage.getItem(KEY)));

export const isDark = computed(() => (chosen.value ? chosen.value === 'dark' : systemIsDark.value));

export function toggleTheme(): void {
  const dark = !isDark.value;
  const next = dark === systemIsDark.value ? null : dark ? 'dark' : 'light';
  chosen.value = next;
  withStorage('localStorage', (storage) => (next ? storage.setItem(KEY, next) : storage.removeItem(KEY)));
}

export function followTheme(): void {
  system.addEventListener('change', () => {
    systemIsDark.value = system.matches;
  });
  effect(() => {
    document.documentElement.dataset.theme = isDark.value ? 'dark' : 'light';
  });
}
