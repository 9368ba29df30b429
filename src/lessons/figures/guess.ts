import { coordinate } from '../../analysis/axis.ts';
import { formatNumber, formatValue } from '../../core/format.ts';
import type { Study } from '../../core/study/study.ts';
import type { Figure } from '../../drawing/plot/figure.ts';
import { heading, upright } from '../../drawing/plot/guides.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { sceneFigure } from '../../explain/figures.ts';
import type { DecisionScene } from '../../explain/forms.ts';
import { letteredCandidates } from '../facts/run-facts.ts';

/** The densities with a letter on each candidate, and without the objective or l/g until the guess is in. */
export function guessFigure(study: Study, whole: DecisionScene, revealed: boolean, palette: Palette): Figure {
  const scene = revealed ? whole : { ...whole, objective: undefined, upTo: 'fit' as const };
  const { data, layout, summary, labels } = sceneFigure(study, scene, palette);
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
  if (revealed) return { data, layout: lettered, summary, labels };
  return {
    data,
    layout: lettered,
    labels,
    summary: candidates
      .map(
        ({ letter, value, below, above }) =>
          `At ${letter}, ${formatValue(value, 3)}, l is ${formatNumber(below, 2)} and g is ${formatNumber(above, 2)}.`,
      )
      .join(' '),
  };
}
