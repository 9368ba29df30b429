import type { Annotation, Data, Layout, ScatterData, Shape } from 'plotly.js';
import { sentences } from '../../core/format.ts';
import type { Trial } from '../../core/study/trial.ts';

export type { Annotation, LayoutAxis, Shape } from 'plotly.js';
export type Trace = Partial<ScatterData>;

/** A trace's `x`, `y` or `customdata`, which may be absent or a typed array. */
export const listOf = (values: unknown): unknown[] => Array.from((values ?? []) as ArrayLike<unknown>);

export interface LegendEntry {
  glyph: string;
  colour: string;
  label: string;
}

/** Words on the picture, in place of a legend. `labels.ts` finds them a place that is clear of all else. */
export interface Label {
  /** The name of the trace or shape that it lies beside, or of several. Without one in the figure, there is no label. */
  on: string | string[];
  /** Longest first. A shorter wording is used where a longer one has no room. */
  texts: string[];
  colour: string;
  /** For what the picture is about. */
  strong?: boolean;
  /** How good a place each point of the trace is, from 0 to 1. By default the higher, the better. */
  merits?: number[];
}

export interface Size {
  width: number;
  height: number;
}

/** Wide enough for most ticks: Plotly draws a plot again to widen its margin. */
export function marginOf({ margin }: Partial<Layout>): Record<'l' | 'r' | 't' | 'b', number> {
  return { l: 60, r: 14, t: 10, b: 42, ...margin };
}

/** What a pure figure function returns. Text in it is plain text; "\n" starts a new line. */
export interface Figure {
  data: Data[];
  layout: Partial<Layout>;
  /** A sentence or two with the plot's own numbers, for those who cannot see it. */
  summary: string;
  /** What was left out, or how to read it. */
  caption?: string;
  legend?: LegendEntry[];
  /** The most important first. */
  labels?: Label[];
  /** The traces that pick out one trial, even one that thinning left out. */
  mark?(trial: Trial): Data[];
}

/** A trace with this `meta` has trial numbers as its `customdata`, so its points can be lit and picked. */
export const TRIALS = 'trials';

export interface Extras extends Partial<Pick<Figure, 'data' | 'summary' | 'caption'>> {
  shapes?: Partial<Shape>[];
  annotations?: Partial<Annotation>[];
}

/** The figure with more drawn beneath it, and more said about it. */
export function withExtras(figure: Figure, extras: Extras): Figure {
  const { data = [], shapes = [], annotations = [] } = extras;
  const { layout } = figure;
  return {
    ...figure,
    data: [...data, ...figure.data],
    layout: {
      ...layout,
      shapes: [...shapes, ...(layout.shapes ?? [])],
      annotations: [...annotations, ...(layout.annotations ?? [])],
    },
    summary: sentences(figure.summary, extras.summary),
    caption: sentences(extras.caption, figure.caption),
  };
}

/** Apart from making the figure, so that selecting a trial in a large study does not place all the others again. */
export function withSelected(figure: Figure, trial: Trial | undefined): Figure {
  return trial && figure.mark ? { ...figure, data: [...figure.data, ...figure.mark(trial)] } : figure;
}

/** For a small place, where the words around it say what it shows: its axes have no titles, and it has no notes. */
export function inLittle({ layout, ...figure }: Figure): Figure {
  const axes = Object.entries(layout)
    .filter(([name]) => /^[xy]axis/.test(name))
    .map(([name, axis]) => [name, { ...axis, title: undefined, nticks: 4 }]);
  const margin = { l: 40, r: 6, t: 9, b: 22 };
  return { ...figure, layout: { ...layout, ...Object.fromEntries(axes), annotations: [], margin } };
}
