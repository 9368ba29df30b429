import { create } from 'zustand';
import { persist } from 'zustand/middleware';

type Theme = 'light' | 'dark';

const systemDark = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = (): Theme => (systemDark.matches ? 'dark' : 'light');

const useSystem = create<{ system: Theme }>(() => ({ system: systemTheme() }));
const useChoice = create(persist<{ chosen?: Theme }>(() => ({}), { name: 'parzen-theme' }));

systemDark.addEventListener('change', () => useSystem.setState({ system: systemTheme() }));

export function useTheme(): Theme {
  const system = useSystem((state) => state.system);
  const chosen = useChoice((state) => state.chosen);
  return chosen === 'light' || chosen === 'dark' ? chosen : system;
}

export function chooseTheme(chosen: Theme): void {
  useChoice.setState({ chosen });
}
