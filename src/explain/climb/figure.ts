import type { Layout } from 'plotly.js';
import { axisOf } from '../../analysis/axis.ts';
import { counted } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import type { ClimbDecision } from '../../core/samplers/hill-climb/decision.ts';
import type { Study } from '../../core/study/study.ts';
import type { Figure, Trace } from '../../drawing/plot/figure.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { parameterScale } from '../../drawing/plot/scale.ts';
import type { DecisionScene } from '../decision-scene.ts';

export const MOST_PATH_ROWS = 12;

/** A climb's path, one row per parameter, move by move. */
export function pathFigure(
  study: Study,
  { space }: DecisionScene,
  { path }: ClimbDecision,
  palette: Palette,
): Figure {
  const scales = Object.keys(space)
    .slice(0, MOST_PATH_ROWS)
    .map((name) => parameterScale(axisOf(study, name)));
  const moves = path
    .flatMap((point, move) =>
      point.arrival === 'restart' ? [undefined, { ...point, move }] : [{ ...point, move }],
    )
    .slice(-600);
  const colour = palette.samplers['hill-climb'];
  const data = scales.map(
    (scale, row): Trace => ({
      type: 'scatter',
      mode: 'lines+markers',
      name: scale.title,
      yaxis: row === 0 ? 'y' : `y${row + 1}`,
      x: moves.map((point) => point?.move ?? null),
      y: moves.map((point) => scale.place(point && own(point.params, scale.title)) ?? null),
      line: { color: colour, width: 2 },
      marker: {
        symbol: moves.map((point) =>
          point?.localOptimum ? 'triangle-up' : point?.arrival === 'move' ? 'circle' : 'square',
        ),
        size: moves.map((point) => (point?.localOptimum ? 11 : point?.arrival === 'move' ? 5 : 8)),
        color: moves.map((point) => (point?.localOptimum ? palette.ink : colour)),
        opacity: 1,
      },
      hovertemplate: 'point %{x}<extra></extra>',
    }),
  );
  const rows: Partial<Layout> = {};
  for (const [row, scale] of scales.entries()) {
    const domain: [number, number] = [1 - (row + 0.88) / scales.length, 1 - row / scales.length];
    rows[row === 0 ? 'yaxis' : (`yaxis${row + 1}` as const)] = {
      ...scale.layout,
      nticks: 4,
      automargin: 'left',
      domain,
    };
  }
  return {
    data,
    layout: {
      ...rows,
      xaxis: {
        title: { text: 'points that the climber has stood on, in order' },
        anchor: 'free',
        position: 0,
      },
    },
    summary: `The climber's ${counted(path.length, 'point')} so far, along each of ${counted(scales.length, 'parameter')}.`,
  };
}
