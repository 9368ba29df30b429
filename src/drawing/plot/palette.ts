import { mapValues } from '../../core/records.ts';
import type { SamplerKind } from '../../core/samplers/options.ts';
import { SAMPLERS } from '../../core/samplers/registry.ts';

/** The plots' colours, after Okabe and Ito's colour-blind-safe set. styles/tokens.css has the page's. */
export interface Palette {
  surface: string;
  ink: string;
  muted: string;
  grid: string;
  below: string;
  above: string;
  /** `above` for words, which need more contrast than lines do. */
  aboveText: string;
  /** These two, `ratio` and `failed` for large areas, pale enough for their markers to stand out on them. */
  wash: { below: string; above: string; ratio: string; failed: string };
  /** l/g, candidates and the winner. */
  ratio: string;
  /** New territory. */
  fresh: string;
  failed: string;
  samplers: Record<SamplerKind, string>;
  /** For things with no colour of their own. */
  series: string[];
  /** From poor to good values of an objective. */
  goodness: [number, string][];
}

const samplerColours = (theme: 'light' | 'dark'): Palette['samplers'] =>
  mapValues(SAMPLERS, ({ look }) => look[theme]);

export const PALETTES: Record<'light' | 'dark', Palette> = {
  light: {
    surface: '#ffffff',
    ink: '#16202e',
    muted: '#5b6779',
    grid: '#e7ebf0',
    below: '#0b6bc2',
    above: '#d97700',
    aboveText: '#a85a00',
    wash: { below: '#5fa6e6', above: '#f3b567', ratio: '#c391e0', failed: '#fdecec' },
    ratio: '#8a3fb0',
    fresh: '#00875f',
    failed: '#c22f2f',
    samplers: samplerColours('light'),
    series: ['#16202e', '#cc5c9b', '#8c7100', '#2a96c9', '#c2410c', '#00875f', '#8a3fb0', '#6b7686'],
    goodness: [
      [0, '#edf5f0'],
      [0.55, '#b1d9c7'],
      [1, '#6fb9a1'],
    ],
  },
  dark: {
    surface: '#171e29',
    ink: '#e9edf3',
    muted: '#9aa7b9',
    grid: '#273140',
    below: '#5ab0f5',
    above: '#f0a03c',
    aboveText: '#f0a03c',
    wash: { below: '#24669f', above: '#91591a', ratio: '#74459a', failed: '#382430' },
    ratio: '#cf9bf0',
    fresh: '#3ecf9e',
    failed: '#ff8080',
    samplers: samplerColours('dark'),
    series: ['#e9edf3', '#f08fc4', '#e0c94f', '#6cc7f0', '#ff9466', '#3ecf9e', '#cf9bf0', '#9aa7b9'],
    goodness: [
      [0, '#1a2831'],
      [0.55, '#1f4b49'],
      [1, '#287063'],
    ],
  },
};

/** A `#rrggbb` colour made see-through. */
export function faded(colour: string, opacity: number): string {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return `rgba(${red},${green},${blue},${opacity})`;
}
