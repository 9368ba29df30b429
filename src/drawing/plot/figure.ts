import type { Annotation, Data, Layout, ScatterData, Shape } from 'plotly.js';
import { sentences } from '../../core/format.ts';
import type { Trial } from '../../core/study/trial.ts';

export type { Annotation, LayoutAxis, Shape } from 'plotly.js';
export type Trace = Partial<ScatterData>;

export interface LegendEntry {
  glyph: string;
  colour: string;
  label: string;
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
