import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type Theme = 'light' | 'dark';

const systemDark = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = (): Theme => (systemDark.matches ? 'dark' : 'light');

const useSystem = create<{ system: Theme; around?: Theme }>(() => ({ system: systemTheme() }));
const useChoice = create(persist<{ chosen?: Theme }>(() => ({}), { name: 'parzen-theme' }));

systemDark.addEventListener('change', () => useSystem.setState({ system: systemTheme() }));

export function useTheme(): Theme {
  const system = useSystem((state) => state.around ?? state.system);
  const chosen = useChoice((state) => state.chosen);
  return chosen === 'light' || chosen === 'dark' ? chosen : system;
}

export function chooseTheme(chosen: Theme): void {
  useChoice.setState({ chosen });
}

/** In a notebook, its theme stands in for the system's. A change of it ends the user's own choice. */
export function followTheme(around: Theme): void {
  if (useSystem.getState().around === around) return;
  useSystem.setState({ around });
  if (useChoice.getState().chosen) useChoice.setState({ chosen: undefined });
}
