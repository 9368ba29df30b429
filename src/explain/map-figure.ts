import type { Shape } from 'plotly.js';
import { counted, formatParams } from '../core/format.ts';
import { own } from '../core/records.ts';
import { type Space, spacingOf } from '../core/space/parameter.ts';
import type { Study } from '../core/study/study.ts';
import { FITTED_CAPTION } from '../drawing/figures/trials/contour.ts';
import { MOST_DOTS, scatterFigure } from '../drawing/figures/trials/scatter.ts';
import { byAxis, seenBy } from '../drawing/figures/trials/trial-set.ts';
import type { Figure, LegendEntry, Trace } from '../drawing/plot/figure.ts';
import type { Span } from '../drawing/plot/guides.ts';
import { spansOf } from '../drawing/plot/guides.ts';
import { legendOf, selectedLabel, selectedMarker } from '../drawing/plot/marks.ts';
import { faded, type Palette } from '../drawing/plot/palette.ts';
import { climbTraces, stepwiseTrace, through } from './figure-parts.ts';
import { fieldTraces } from './map-figure-fields.ts';
import type { Layer, MapScene } from './map-scene.ts';

export const LAYER_NAMES: Record<Layer, string> = {
  objective: 'objective',
  fitted: 'results',
  below: 'l(x)',
  above: 'g(x)',
  ratio: 'l/g',
  mean: 'mean',
  band: 'band',
  improvement: 'score',
};

/** The box around a space on the map, half a cell wide of a grid. A parameter with no range spans its whole axis. */
function boxOf({ axes }: MapScene, space: Space): Span[] {
  return axes.map((axis): Span => {
    const parameter = own(space, axis.name);
    const ends = parameter ? spansOf(axis, parameter).flat() : [];
    const half =
      parameter && parameter.type !== 'categorical' && !axis.log ? (spacingOf(parameter) ?? 0) / 2 : 0;
    return ends.length > 0 ? [ends[0] - half, ends[ends.length - 1] + half] : [axis.low, axis.high];
  });
}

function boundShapes(scene: MapScene, palette: Palette): Partial<Shape>[] {
  const { axes, ranges, before } = scene;
  const now = boxOf(scene, ranges);
  const outline = (name: string, [[x0, x1], [y0, y1]]: Span[], line: Shape['line']): Partial<Shape> => ({
    name,
    type: 'rect',
    x0,
    x1,
    y0,
    y1,
    line,
  });
  const changed = axes.some(({ name }) => Object.hasOwn(before, name));
  return [
    ...(changed
      ? [
          outline('old bounds', boxOf(scene, { ...ranges, ...before }), {
            color: palette.muted,
            width: 1.5,
            dash: 'dash',
          }),
        ]
      : []),
    outline('bounds', now, { color: palette.ink, width: 1.5 }),
  ];
}

/** Dims the map outside the ranges. A trace, not a shape, so that it lies between the field and the trials. */
function veilTrace(scene: MapScene, palette: Palette): Trace {
  const ring = ([[x0, x1], [y0, y1]]: Span[]): number[][] => [
    [x0, y0],
    [x1, y0],
    [x1, y1],
    [x0, y1],
    [x0, y0],
  ];
  const corners = [
    ...ring(scene.axes.map(({ low, high }) => [low, high])),
    ...ring(boxOf(scene, scene.ranges)).reverse(),
  ];
  const [x, y] = [0, 1].map((side) => corners.map((corner) => corner[side]));
  return {
    type: 'scatter',
    mode: 'none',
    name: 'outside',
    x,
    y,
    fill: 'toself',
    fillcolor: faded(palette.surface, 0.45),
    hoverinfo: 'skip',
  };
}

function summaryOf({ axes, layer, roles, climb, point, number }: MapScene): string {
  const what = layer ? `A map of ${LAYER_NAMES[layer]}` : 'A map';
  const sentences = [
    `${what} over ${axes[0].name} and ${axes[1].name}, with ${counted(roles.length, 'trial')}.`,
  ];
  const current = climb?.path.at(-1);
  if (current) sentences.push(`The climber is at ${formatParams(current.params, 3)}.`);
  else if (point) sentences.push(`Trial ${number} is at ${formatParams(point, 3)}.`);
  return sentences.join(' ');
}

function marksLegend(
  study: Study,
  { climb, stepwise, optimum, objective, before, axes, number, point, differs }: MapScene,
  palette: Palette,
): LegendEntry[] {
  const colour = palette.samplers['hill-climb'];
  return legendOf([
    [climb, '◯', colour, 'current point'],
    [climb, '○', palette.ink, 'neighbour'],
    [climb, '➤', colour, 'move'],
    [climb, '■', colour, 'start or restart'],
    [climb, '▲', palette.ink, 'local optimum'],
    [stepwise, '➤', palette.ink, 'best after each step'],
    [point, '★', differs ? palette.ink : palette.ratio, selectedLabel(study, number)],
    [optimum, '+', palette.ink, 'known optimum'],
    [axes.some(({ name }) => Object.hasOwn(before, name)), '╌', palette.muted, 'old bounds'],
    [objective?.violation, '■', faded(palette.failed, 0.35), 'infeasible'],
  ]);
}

const GP_READINGS: Partial<Record<Layer, string>> = {
  mean: 'Greener where the fitted mean is better.',
  band: 'More orange where the band is wider: the model knows less there.',
  improvement: 'More purple where more improvement is expected.',
};

function captionOf({ layer, others, density, joint, axes, objective }: MapScene): string {
  const count = Object.keys(others).length;
  if (!layer) return 'Only the trials can be drawn: there is no formula to map, and too few results to fit.';
  if (layer === 'fitted') return FITTED_CAPTION;
  if (layer === 'objective') {
    const slice =
      count > 3
        ? ', with the other parameters at the best trial so far'
        : count > 0
          ? `, at ${formatParams(others, 3)}`
          : '';
    const gaps = objective?.z.some((row) => row.includes(null)) ? ' Trials fail where it is blank.' : '';
    return `Greener is better${slice}.${gaps}`;
  }
  if (!density) return `This decision does not model both ${axes[0].name} and ${axes[1].name}.`;
  const gpReading = GP_READINGS[layer];
  if (gpReading) return count > 0 ? `${gpReading} A slice through the model's pick.` : gpReading;
  const reading =
    layer === 'ratio'
      ? 'Blue where l is the higher, orange where g is.'
      : 'A stronger colour is a higher density.';
  if (!joint) return `${reading} The two are modelled separately, so this is a product.`;
  return count > 0 ? `${reading} A marginal of the joint model.` : reading;
}

export function mapFigure(study: Study, scene: MapScene, palette: Palette): Figure {
  const { axes, climb, optimum, point } = scene;
  const [x, y] = axes.map((axis) => byAxis(study, axis));
  const dots = scatterFigure(seenBy(study, scene), [x, y], palette, MOST_DOTS.side);
  const trials = dots.data.map((trace) =>
    climb && trace.name === 'plain' ? { ...trace, marker: { ...trace.marker, size: 5 } } : trace,
  );
  return {
    data: [
      ...fieldTraces(scene, palette),
      veilTrace(scene, palette),
      through(scene, 'optimum', [optimum], {
        marker: { symbol: 'cross-thin-open', size: 14, color: palette.ink, line: { width: 2 } },
        hovertext: 'The known optimum',
        hoverinfo: 'text',
      }),
      ...trials,
      ...(climb ? climbTraces(study, scene, climb, palette) : []),
      ...(scene.stepwise ? [stepwiseTrace(study, scene, palette)] : []),
      through(scene, 'selected', [point], { marker: selectedMarker(palette, scene.differs) }),
    ],
    layout: {
      xaxis: { ...x.layout, showgrid: false, ticks: '' },
      // Room at the top would change the ticks that asked for it, and Plotly would draw seven times.
      yaxis: { ...y.layout, showgrid: false, ticks: '', automargin: 'left' },
      shapes: [...boundShapes(scene, palette), ...(dots.layout.shapes ?? [])],
    },
    summary: summaryOf(scene),
    caption: captionOf(scene),
    legend: [...((scene.stepwise && dots.legend) || []), ...marksLegend(study, scene, palette)],
  };
}
