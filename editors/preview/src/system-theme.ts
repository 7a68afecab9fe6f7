import type { Theme } from './protocol';

const dark = matchMedia('(prefers-color-scheme: dark)');
const contrast = matchMedia('(prefers-contrast: more)');

export function systemTheme(): Theme {
  if (!dark.matches) return 'light';
  return contrast.matches ? 'high-contrast' : 'dark';
}

export function onSystemThemeChange(listener: () => void): void {
  for (const query of [dark, contrast]) query.addEventListener('change', listener);
}
