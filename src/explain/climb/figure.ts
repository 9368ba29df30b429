import type { Layout } from 'plotly.js';
import { axisOf, coordinate } from '../../analysis/axis.ts';
import { counted, formatParams } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import type { ClimbPoint } from '../../core/samplers/hill-climb/climber.ts';
import type { Study } from '../../core/study/study.ts';
import type { Figure, Trace } from '../../drawing/plot/figure.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { parameterScale } from '../../drawing/plot/scale.ts';
import { arrows, type FormFigures, type MapOf, TRIALS_ALONE, through } from '../figure-parts.ts';
import { type ClimbScene, knownValue } from './form.ts';

export const MOST_PATH_ROWS = 12;

/** A climb's path, one row per parameter, move by move. */
export function pathFigure(study: Study, { space, overlay: { path } }: ClimbScene, palette: Palette): Figure {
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

const MOST_PATH_POINTS = 1500;

function climbTraces(study: Study, scene: MapOf<ClimbScene>, palette: Palette): Trace[] {
  const climb = scene.overlay;
  const colour = palette.samplers['hill-climb'];
  const path = climb.path.slice(-MOST_PATH_POINTS);
  const marks = (name: string, points: readonly ClimbPoint[], look: Trace): Trace =>
    through(
      scene,
      name,
      points.map(({ params }) => params),
      look,
    );
  const moves = path.flatMap(({ params, arrival }) => (arrival === 'move' ? [params] : [undefined, params]));
  const starts = path.filter(({ arrival }) => arrival !== 'move');
  const optima = path.filter(({ localOptimum }) => localOptimum);
  const current = path.slice(-1);
  const neighbours = climb.neighbours.filter(({ changed }) =>
    scene.axes.some(({ name }) => name === changed),
  );
  const sides = neighbours.map(({ changed, params }) => {
    const axis = scene.axes[changed === scene.axes[0].name ? 0 : 1];
    // Every other choice is a neighbour, so along their line a value could belong to either of two.
    if (neighbours.filter((other) => other.changed === changed).length > 2)
      return axis === scene.axes[0] ? 'top center' : 'middle right';
    const up = (coordinate(axis, params[changed]) ?? 0) > (coordinate(axis, current[0].params[changed]) ?? 0);
    if (axis === scene.axes[0]) return up ? 'middle right' : 'middle left';
    return up ? 'top center' : 'bottom center';
  });
  const outline = { width: 1, color: palette.surface };
  return [
    through(scene, 'moves', moves, arrows(colour)),
    marks('starts', starts, { marker: { symbol: 'square', size: 10, color: colour, line: outline } }),
    marks('local optima', optima, {
      marker: { symbol: 'triangle-up', size: 15, color: palette.ink, line: outline },
    }),
    marks('neighbours', neighbours, {
      mode: 'text+markers',
      text: neighbours.map((neighbour) => knownValue(study, scene, neighbour)),
      textposition: sides,
      textfont: { color: palette.ink, size: 13, weight: 600, shadow: 'auto' },
      cliponaxis: false,
      marker: { symbol: 'circle-open', size: 12, color: palette.ink, line: { width: 1.5 } },
    }),
    marks('current', current, {
      marker: { symbol: 'circle-open', size: 20, color: colour, line: { width: 3 } },
    }),
  ];
}

export const CLIMB_FIGURES: FormFigures<ClimbScene> = {
  ...TRIALS_ALONE,
  headline: (_study, { number }) => `The climber tries trial ${number}`,
  mapIsMain: true,
  onMap(study, scene, palette) {
    const colour = palette.samplers['hill-climb'];
    return {
      data: climbTraces(study, scene, palette),
      legend: [
        { glyph: '◯', colour, label: 'current point' },
        { glyph: '○', colour: palette.ink, label: 'neighbour' },
        { glyph: '➤', colour, label: 'move' },
        { glyph: '■', colour, label: 'start or restart' },
        { glyph: '▲', colour: palette.ink, label: 'local optimum' },
      ],
      summary: scene.position && `The climber is at ${formatParams(scene.position, 3)}.`,
    };
  },
};
