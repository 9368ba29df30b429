import { fittedField } from '../../../analysis/fitted-field.ts';
import type { Study } from '../../../core/study/study.ts';
import { type Figure, withExtras } from '../../plot/figure.ts';
import type { Palette } from '../../plot/palette.ts';
import { FITTED_READING, fittedTraces } from '../fitted-surface.ts';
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
    scatterFigure(set, [x, y], palette),
    field
      ? { data: fittedTraces(field, palette, true), caption: FITTED_READING }
      : { caption: 'A surface needs five results with both parameters, not all the same.' },
  );
}
