import type { Annotation, Shape } from 'plotly.js';
import { shareOf } from '../../../analysis/statistics.ts';
import { counted } from '../../../core/format.ts';
import type { Study } from '../../../core/study/study.ts';
import type { Trial } from '../../../core/study/trial.ts';
import type { Figure } from '../../plot/figure.ts';
import { faded, type Palette } from '../../plot/palette.ts';
import type { Scale } from '../../plot/scale.ts';
import { inLines, wholeTicks } from '../long-names.ts';
import { lineBundle, type Path } from './lines.ts';
import { byParameter, byResult, type TrialSet } from './trial-set.ts';

/** Where a trial without the parameter crosses its axis. */
const NOT_SET = -0.1;
/** So many fit between two axes. */
const LETTERS = 16;

const heightOn = (scale: Scale, at: number | undefined): number =>
  at === undefined ? NOT_SET : shareOf(scale, at);

/** The objectives and then the parameters, each on an upright axis, with a line for each trial. */
export function parallelFigure(set: TrialSet<Study>, names: readonly string[], palette: Palette): Figure {
  const scales = [
    ...set.study.directions.map((_, objective) => byResult({ ...set, objective }, { room: 4 })),
    ...names.map((name) => byParameter(set, name)),
  ];
  const pathOf = (trial: Trial): Path => scales.map((scale, x) => [x, heightOn(scale, scale.of(trial))]);
  const unset = scales.map((scale) => set.trials.some((trial) => scale.of(trial) === undefined));
  const annotations = scales.flatMap((scale, x) =>
    [...wholeTicks(scale, LETTERS), ...(unset[x] ? [{ at: undefined, label: 'not set' }] : [])].map(
      ({ at, label: text }): Partial<Annotation> => ({
        x,
        y: heightOn(scale, at),
        text,
        showarrow: false,
        xanchor: 'right',
        align: 'right',
        xshift: -2,
        borderpad: 0,
        font: { size: 11, color: palette.ink },
        bgcolor: faded(palette.surface, 0.75),
      }),
    ),
  );
  const titles = scales.map(({ title }) => inLines(title, LETTERS));
  const lines = Math.max(...titles.map((title) => title.split('\n').length));
  const { data, caption, mark } = lineBundle(set, pathOf, palette);
  return {
    data,
    caption,
    mark,
    layout: {
      margin: { l: 8, r: 8, t: 14 + 16 * lines, b: 16 },
      xaxis: {
        range: [-0.6, scales.length - 0.55],
        side: 'top',
        showgrid: false,
        tickangle: 0,
        tickfont: { color: palette.ink },
        tickvals: scales.map((_, index) => index),
        ticktext: titles,
      },
      yaxis: { range: [(unset.includes(true) ? NOT_SET : 0) - 0.04, 1.02], visible: false },
      shapes: scales.map(
        (_, x): Partial<Shape> => ({
          type: 'line',
          x0: x,
          x1: x,
          y0: 0,
          y1: 1,
          line: { color: palette.ink, width: 1 },
        }),
      ),
      annotations,
    },
    summary: `${counted(set.trials.length, 'trial')} as lines across ${scales.map(({ title }) => title).join(', ')}.`,
  };
}
