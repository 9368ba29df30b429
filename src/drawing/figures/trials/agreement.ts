import { type Agreement, Curves, RELIABLE, reliableFrom } from '../../../analysis/curves.ts';
import { counted, formatNumber, sentences } from '../../../core/format.ts';
import { type Figure, marginOf } from '../../plot/figure.ts';
import { frame, heading, levelLine, upright } from '../../plot/guides.ts';
import type { Palette } from '../../plot/palette.ts';
import { lineScale } from '../../plot/scale.ts';
import { epochScale } from './curves.ts';
import type { TrialSet } from './trial-set.ts';

function summaryOf(agreements: Agreement[]): string {
  if (agreements.length === 0) return 'Too few trials finished to tell how well reports predict results.';
  const from = reliableFrom(agreements);
  return from === undefined
    ? 'Not even the last report ranks the complete trials much as their results do.'
    : `From step ${formatNumber(from, 7)} on, reports rank the ${counted(agreements[0].trials, 'complete trial')} much as their results do.`;
}

/** How well each step's report predicts the result, with where trials are pruned and any `proposed` first rung. */
export function agreementFigure({ study, trials }: TrialSet, palette: Palette, proposed?: number): Figure {
  const curves = new Curves(trials, study.directions);
  const agreements = curves.agreements();
  const stop = curves.usualStop;
  const x = epochScale(curves.steps);
  const lowest = Math.min(0, ...agreements.map(({ correlation }) => correlation));
  const y = lineScale('rank correlation with the result', { low: lowest - 0.05, high: 1.05 });
  const layout = frame(x, y, palette);
  const marks = [
    { at: stop, name: 'pruned', color: palette.aboveText },
    { at: proposed, name: 'proposed', color: palette.fresh },
  ].flatMap(({ at, ...mark }) => (at === undefined ? [] : [{ at, ...mark }]));
  const summary = summaryOf(agreements);
  return {
    data: [
      {
        type: 'scatter',
        mode: 'lines+markers',
        name: 'agreement',
        x: agreements.map(({ step }) => step),
        y: agreements.map(({ correlation }) => correlation),
        line: { color: palette.below, width: 2 },
        marker: { color: palette.below, size: 5 },
        hovertemplate: 'step %{x}: %{y:.2f}<extra></extra>',
      },
    ],
    layout: {
      ...layout,
      margin: { ...marginOf(layout), t: 20 },
      shapes: [
        ...layout.shapes,
        levelLine('a fair guide', RELIABLE, palette),
        ...marks.map(({ at, name, color }) => upright(name, at, { color, width: 2, dash: 'dash' })),
      ],
      // Two that lie close together are named away from each other.
      annotations: marks.map(({ at, name, color }, index) => ({
        ...heading(name, at),
        font: { color },
        ...(marks.length > 1 && { xanchor: index === 0 ? 'right' : 'left' }),
      })),
    },
    summary,
    caption: sentences(
      summary,
      `At 1 the order is the same, and at 0 unrelated; the level line is at ${RELIABLE}.`,
      stop !== undefined &&
        `Most pruned trials were stopped by step ${formatNumber(stop, 7)}. They have no result, so the curve leaves them out, and may be lower for that.`,
    ),
  };
}
