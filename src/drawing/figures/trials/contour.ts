import type { Data } from 'plotly.js';
import { type FittedField, fittedField } from '../../../analysis/fitted-field.ts';
import { formatNumber } from '../../../core/format.ts';
import type { Study } from '../../../core/study/study.ts';
import { type Figure, withExtras } from '../../plot/figure.ts';
import { faded, type Palette } from '../../plot/palette.ts';
import { uprightLayout } from '../long-names.ts';
import { scatterFigure } from './scatter.ts';
import { byParameter, type TrialSet } from './trial-set.ts';

/** Coloured by rank, so that neither an outlier nor an infinite value can flatten it. */
export function contourFigure(set: TrialSet<Study>, names: [x: string, y: string], palette: Palette): Figure {
  const { study, trials, objective } = set;
  const [x, y] = names
    .map((name) => byParameter(set, name))
    .map((scale) => ({ ...scale, layout: { ...scale.layout, showgrid: false } }));
  const field = fittedField({ ...study, defaults: {} }, trials, [x.axis, y.axis], objective);
  return withExtras(
    scatterFigure(set, [x, { ...y, layout: uprightLayout(y, 16) }], palette),
    field
      ? { data: fittedTraces(field, palette, true), caption: FITTED_CAPTION }
      : { caption: 'A surface needs five results with both parameters, not all the same.' },
  );
}

const FITTED_CAPTION =
  'Greener is better in a model fitted to these two parameters. Pruned and failed trials count as poor, and it is blank where no trial is near.';

const TICKS = [0.03, 0.25, 0.5, 0.75, 0.97];

/** The surface in bands of one hue, and over it a veil in the page's colour. Poor ground is tinted too, so that blank means unknown. */
export function fittedTraces(field: FittedField, palette: Palette, hasKey = false): Data[] {
  const { x, y, goodness, remoteness, discrete, results } = field;
  const keyAt = (share: number): string => {
    const result = results[Math.round(share * (results.length - 1))];
    return result === undefined ? 'unfinished' : formatNumber(result, 3);
  };
  const common = { x, y, zmin: 0, zmax: 1, hoverinfo: 'skip' } as const;
  const colorscale = palette.goodness;
  const tickvals = TICKS.filter((share, at) => at === 0 || keyAt(share) !== keyAt(TICKS[at - 1]));
  const colorbar = { thickness: 10, outlinewidth: 0, xpad: 4, tickvals, ticktext: tickvals.map(keyAt) };
  const surface = { ...common, name: 'surface', z: goodness, colorscale, showscale: hasKey, colorbar };
  const veil = { ...common, name: 'unknown', z: remoteness, showscale: false };
  if (discrete) {
    const clearToBlank: Palette['goodness'] = [0, 1].map((share) => [share, faded(palette.surface, share)]);
    return [
      { type: 'heatmap', ...surface },
      { type: 'heatmap', ...veil, colorscale: clearToBlank },
    ];
  }
  const line = { width: 0 };
  return [
    { type: 'contour', ...surface, contours: { start: 0.1, end: 0.9, size: 0.1 }, line },
    {
      type: 'contour',
      ...veil,
      // Plotly shades where this comparison is false.
      contours: { type: 'constraint', operation: '<=', value: 0.6 },
      fillcolor: palette.surface,
      line,
    },
  ];
}
