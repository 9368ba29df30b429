import { coordinate } from '../../analysis/axis.ts';
import { formatNumber, formatValue } from '../../core/format.ts';
import type { Study } from '../../core/study/study.ts';
import type { Figure } from '../../drawing/plot/figure.ts';
import { heading, upright } from '../../drawing/plot/guides.ts';
import { legendOf } from '../../drawing/plot/marks.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { sceneFigure } from '../../explain/figures.ts';
import type { DecisionScene } from '../../explain/forms.ts';
import { curvesLegend } from '../../explain/parzen/figure.ts';
import { ROWS } from '../../explain/parzen/figure-cut.ts';
import { letteredCandidates } from '../facts/run-facts.ts';

/** The densities with a letter on each candidate, and without the objective or l/g until the guess is in. */
export function guessFigure(study: Study, whole: DecisionScene, revealed: boolean, palette: Palette): Figure {
  const scene = revealed ? whole : { ...whole, objective: undefined };
  const { data, layout, summary } = sceneFigure(study, scene, palette);
  const candidates = letteredCandidates(scene);
  const marks = candidates.map(({ letter, value }) => ({ letter, x: coordinate(scene.axis, value) ?? 0 }));
  const lettered: Figure['layout'] = {
    ...layout,
    shapes: [
      ...(layout.shapes ?? []),
      ...marks.map(({ letter, x }) => upright(letter, x, { color: palette.ratio, width: 1.5, dash: 'dot' })),
    ],
    annotations: marks.map(({ letter, x }) => ({
      ...heading(letter, x, scene.axis.log),
      font: { size: 16, weight: 700, color: palette.ratio },
    })),
  };
  const legend = [...curvesLegend(scene, palette), ...legendOf([[revealed, '━', palette.ratio, 'l / g']])];
  if (revealed) return { data, layout: lettered, summary, legend };
  const { yaxis3: _ratioRow, ...rows } = lettered;
  return {
    data: data.filter((trace) => !('yaxis' in trace && trace.yaxis === 'y3') && trace.name !== 'selected'),
    layout: {
      ...rows,
      xaxis: { ...rows.xaxis, anchor: 'y2' },
      yaxis2: { ...rows.yaxis2, domain: [0, ROWS.densities[1]] },
    },
    legend,
    summary: candidates
      .map(
        ({ letter, value, below, above }) =>
          `At ${letter}, ${formatValue(value, 3)}, l is ${formatNumber(below, 2)} and g is ${formatNumber(above, 2)}.`,
      )
      .join(' '),
  };
}
