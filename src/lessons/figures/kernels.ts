import { coordinate } from '../../analysis/axis.ts';
import type { Study } from '../../core/study/study.ts';
import type { Figure, Trace } from '../../drawing/plot/figure.ts';
import { floorLine } from '../../drawing/plot/guides.ts';
import { faded, type Palette } from '../../drawing/plot/palette.ts';
import { sceneFigure } from '../../explain/figures.ts';
import type { DecisionScene } from '../../explain/forms.ts';
import { ofForm } from '../../explain/scene.ts';

const ROWS = { trials: [0.8, 1], kernels: [0.38, 0.77], sums: [0, 0.35] } satisfies Record<
  string,
  [number, number]
>;

/** The trials, their kernels and the two sums. Under its sum a kernel is too flat to see, so they have a row of their own. */
export function kernelsFigure(study: Study, whole: DecisionScene, palette: Palette): Figure {
  const scene = ofForm('parzen', whole);
  if (!scene?.curves) return sceneFigure(study, whole, palette);
  const { curves, axis } = scene;
  const {
    data,
    layout,
    summary,
    labels = [],
  } = sceneFigure(study, { ...scene, curves: { ...curves, kernels: [] } }, palette);
  const x = curves.values.map((value) => coordinate(axis, value) ?? null);
  const bumps = curves.kernels.map(({ group, trial, density }): Trace => {
    const [isPrior, color] = [trial === undefined, palette[group]];
    return {
      type: 'scatter',
      mode: 'lines',
      name: isPrior ? `${group} prior` : 'kernel',
      x,
      y: density,
      yaxis: 'y3',
      hoverinfo: 'skip',
      line: { color, width: 1.5, dash: isPrior ? 'dash' : 'solid' },
      ...(!isPrior && { fill: 'tozeroy', fillcolor: faded(color, 0.1) }),
    };
  });
  const floors = Object.values(ROWS).map(([floor]) => floorLine(floor, palette));
  return {
    data: [...data, ...bumps],
    layout: {
      ...layout,
      yaxis: { ...layout.yaxis, domain: ROWS.trials },
      yaxis2: { ...layout.yaxis2, domain: ROWS.sums, title: { text: 'their sums' } },
      yaxis3: { ...layout.yaxis2, domain: ROWS.kernels, title: { text: 'kernels' } },
      // The cut and the floors were placed for other rows.
      shapes: [
        ...(layout.shapes ?? []).filter(({ name }) => name !== 'cut' && name !== floors[0].name),
        ...floors,
      ],
    },
    summary,
    labels: [...labels, { on: 'below prior', texts: ['the prior of l', 'prior'], colour: palette.below }],
  };
}
