import type { Data, Shape } from 'plotly.js';
import { coordinate } from '../analysis/axis.ts';
import { extent } from '../analysis/statistics.ts';
import { counted, formatParams, sentences } from '../core/format.ts';
import { own } from '../core/records.ts';
import { type Space, spacingOf } from '../core/space/parameter.ts';
import type { Study } from '../core/study/study.ts';
import { bestSoFar } from '../core/study/trial.ts';
import { FITTED_CAPTION, fittedTraces } from '../drawing/figures/trials/contour.ts';
import { MOST_DOTS, scatterFigure } from '../drawing/figures/trials/scatter.ts';
import { byAxis, seenBy } from '../drawing/figures/trials/trial-set.ts';
import type { Figure, LegendEntry, Trace } from '../drawing/plot/figure.ts';
import { type Span, spansOf } from '../drawing/plot/guides.ts';
import { areaTrace, legendOf, selectedLabel, selectedMarker } from '../drawing/plot/marks.ts';
import { faded, type Palette } from '../drawing/plot/palette.ts';
import type { Field } from './field.ts';
import { arrows, type Shading, through } from './figure-parts.ts';
import { figuresOf } from './figures.ts';
import type { Layer } from './forms.ts';
import type { MapScene } from './map-scene.ts';

/** What a button calls one of the scene's layers. */
export function layerLabel(scene: MapScene, layer: Layer): string {
  return figuresOf(scene).layers[layer]?.label ?? (layer === 'fitted' ? 'results' : 'objective');
}

/** Choices may be listed in another order than their axis has them. */
function laidOut(
  { axes }: MapScene,
  field: Field,
  z: Field['z'],
): { x: number[]; y: number[]; z: Field['z'] } {
  const [columns, rows] = [field.x, field.y].map((values, side) =>
    values
      .map((value, index) => ({ at: coordinate(axes[side], value) ?? Number.NaN, index }))
      .sort((a, b) => a.at - b.at),
  );
  return {
    x: columns.map(({ at }) => at),
    y: rows.map(({ at }) => at),
    z: rows.map((row) => columns.map((column) => z[row.index][column.index])),
  };
}

function surface(scene: MapScene, field: Field, { z, ...shading }: Shading): Data {
  const common = { ...shading, ...laidOut(scene, field, z), showscale: false, hoverinfo: 'skip' } as const;
  if (field.discrete) return { type: 'heatmap', ...common };
  return {
    type: 'contour',
    ...common,
    ncontours: 12,
    connectgaps: false,
    line: { width: 0.5, color: 'rgba(128,128,128,0.25)' },
  };
}

function layerTraces(scene: MapScene, palette: Palette): Data[] {
  const { layer, objective, fitted, density } = scene;
  if (layer === 'objective' && objective)
    return [
      surface(scene, objective, { name: 'objective', z: objective.goodness, colorscale: palette.goodness }),
    ];
  if (layer === 'fitted' && fitted) return fittedTraces(fitted, palette);
  const look = layer && figuresOf(scene).layers[layer];
  return look && density ? [surface(scene, density, look.shading(density.z, palette))] : [];
}

/** The chosen layer, with the infeasible region over it. */
function fieldTraces(scene: MapScene, palette: Palette): Data[] {
  const { objective } = scene;
  if (!objective?.violation) return layerTraces(scene, palette);
  const infeasible: Data = {
    type: 'contour',
    name: 'infeasible region',
    ...laidOut(scene, objective, objective.violation),
    // Plotly shades where this comparison is false.
    contours: { type: 'constraint', operation: '<=', value: 1e-12 },
    fillcolor: faded(palette.failed, 0.16),
    line: { color: palette.failed, width: 1.5 },
    hoverinfo: 'skip',
  };
  return [...layerTraces(scene, palette), infeasible];
}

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

const hasOldBounds = ({ axes, before }: MapScene): boolean =>
  axes.some(({ name }) => Object.hasOwn(before, name));

function boundShapes(scene: MapScene, palette: Palette): Partial<Shape>[] {
  const { ranges, before } = scene;
  const outline = (name: string, space: Space, line: Shape['line']): Partial<Shape> => {
    const [[x0, x1], [y0, y1]] = boxOf(scene, space);
    return { name, type: 'rect', x0, x1, y0, y1, line };
  };
  const now = outline('bounds', ranges, { color: palette.ink, width: 1.5 });
  if (!hasOldBounds(scene)) return [now];
  const dashed = { color: palette.muted, width: 1.5, dash: 'dash' } as const;
  return [outline('old bounds', { ...ranges, ...before }, dashed), now];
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
  return areaTrace('outside', x, y, faded(palette.surface, 0.45));
}

/** From the defaults through the best trial at the end of each step; a step moves only what it tunes. */
function stepwiseTrace(study: Study, scene: MapScene, palette: Palette): Trace {
  const trials = study.trials.slice(0, scene.number);
  const ends = bestSoFar(trials, study.directions).filter(
    (_, number) => trials[number].step !== trials[number + 1]?.step,
  );
  const points = [...new Set(ends)].map((trial) => trial?.params);
  return through(scene, 'stepwise path', [study.defaults, ...points], arrows(palette.ink));
}

function marksLegend(study: Study, scene: MapScene, palette: Palette): LegendEntry[] {
  const { stepwise, optimum, objective, number, point, differs } = scene;
  return legendOf([
    [stepwise, '➤', palette.ink, 'best after each step'],
    [point, '★', differs ? palette.ink : palette.ratio, selectedLabel(study, number)],
    [optimum, '+', palette.ink, 'known optimum'],
    [hasOldBounds(scene), '╌', palette.muted, 'old bounds'],
    [objective?.violation, '■', faded(palette.failed, 0.35), 'infeasible'],
  ]);
}

function captionOf(scene: MapScene): string {
  const { layer, others, density, axes, objective } = scene;
  const count = Object.keys(others).length;
  if (!layer) return 'Only the trials can be drawn: there is no formula to map, and too few results to fit.';
  if (layer === 'fitted') return FITTED_CAPTION;
  if (layer === 'objective') {
    const held =
      count > 3 ? 'with the other parameters at the best trial so far' : `at ${formatParams(others, 3)}`;
    const gaps = objective?.z.some((row) => row.includes(null)) ? ' Trials fail where it is blank.' : '';
    return `Greener is better${count > 0 ? `, ${held}` : ''}.${gaps}`;
  }
  const look = density && figuresOf(scene).layers[layer];
  return look?.caption(scene) ?? `This decision does not model both ${axes[0].name} and ${axes[1].name}.`;
}

export function mapFigure(study: Study, scene: MapScene, palette: Palette): Figure {
  const { axes, layer, roles, number, optimum, point } = scene;
  const marks = figuresOf(scene).onMap?.(study, scene, palette);
  const [x, y] = axes.map((axis) => byAxis(study, axis));
  const dots = scatterFigure(seenBy(study, scene), [x, y], palette, MOST_DOTS.side);
  // Under a form's own marks, the trials step back.
  const trials = dots.data.map((trace) =>
    marks && trace.name === 'plain' ? { ...trace, marker: { ...trace.marker, size: 5 } } : trace,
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
      ...(marks?.data ?? []),
      ...(scene.stepwise ? [stepwiseTrace(study, scene, palette)] : []),
      through(scene, 'selected', [point], { marker: selectedMarker(palette, scene.differs) }),
    ],
    layout: {
      xaxis: { ...x.layout, showgrid: false, ticks: '' },
      // Room at the top would change the ticks that asked for it, and Plotly would draw seven times.
      yaxis: { ...y.layout, showgrid: false, ticks: '', automargin: 'left' },
      shapes: [...boundShapes(scene, palette), ...(dots.layout.shapes ?? [])],
    },
    summary: sentences(
      `A map${layer ? ` of ${layerLabel(scene, layer)}` : ''} over ${axes[0].name} and ${axes[1].name}, with ${counted(roles.length, 'trial')}.`,
      marks?.summary ?? (point && `Trial ${number} is at ${formatParams(point, 3)}.`),
    ),
    caption: captionOf(scene),
    legend: [
      ...((scene.stepwise && dots.legend) || []),
      ...(marks?.legend ?? []),
      ...marksLegend(study, scene, palette),
    ],
  };
}

const isShaded = (trace: Data): boolean => 'colorscale' in trace;

/** Maps of one layer, in which a colour stands for the same number. */
export function withSharedShades(maps: (Figure | undefined)[]): (Figure | undefined)[] {
  const heights = maps
    .flatMap((map) => map?.data.filter(isShaded) ?? [])
    .flatMap((trace): unknown[] => ('z' in trace && Array.isArray(trace.z) ? trace.z.flat() : []))
    .filter((z): z is number => Number.isFinite(z));
  const [least, most] = extent(heights);
  const zmax = Math.max(-least, most);
  const shared = (trace: Data): Data =>
    isShaded(trace) ? Object.assign({}, trace, { zmin: 'zmid' in trace ? -zmax : 0, zmax }) : trace;
  return maps.map((map) => map && { ...map, data: map.data.map(shared) });
}
