import type { Data, Shape } from 'plotly.js';
import { type Axis, coordinate } from '../analysis/axis.ts';
import { extent, shareOf } from '../analysis/statistics.ts';
import { counted, formatParams, sentences } from '../core/format.ts';
import { own } from '../core/records.ts';
import { type Parameter, type Params, type Space, spacingOf } from '../core/space/parameter.ts';
import type { Study } from '../core/study/study.ts';
import { bestSoFar } from '../core/study/trial.ts';
import { fittedTraces } from '../drawing/figures/trials/contour.ts';
import { MOST_DOTS, scatterFigure } from '../drawing/figures/trials/scatter.ts';
import { byAxis, seenBy } from '../drawing/figures/trials/trial-set.ts';
import { type Figure, type Label, listOf, type Trace } from '../drawing/plot/figure.ts';
import { type Span, spansOf } from '../drawing/plot/guides.ts';
import { areaTrace, selectedMarker } from '../drawing/plot/marks.ts';
import { faded, type Palette } from '../drawing/plot/palette.ts';
import { distinctLabels } from '../drawing/plot/scale.ts';
import type { Field, ObjectiveField } from './field.ts';
import { type AnyFigures, arrows, MARGIN, type Shading, through } from './figure-parts.ts';
import type { Layer } from './forms.ts';
import type { MapScene } from './map-scene.ts';
import { pickName } from './words.ts';

/** What a button calls one of a map's layers. */
export function layerLabel(figures: AnyFigures, layer: Layer): string {
  return figures.layers[layer]?.label ?? (layer === 'fitted' ? 'results' : 'objective');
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
  return { type: 'contour', ...common, ncontours: 12, connectgaps: false, line: { width: 0 } };
}

function layerTraces(figures: AnyFigures, scene: MapScene, palette: Palette): Data[] {
  const { layer, objective, fitted, density } = scene;
  if (layer === 'objective' && objective) {
    const field = objective.relief ?? { ...objective, z: objective.goodness };
    return [surface(scene, field, { name: 'objective', z: field.z, colorscale: palette.goodness })];
  }
  if (layer === 'fitted' && fitted) return fittedTraces(fitted, palette);
  const look = layer && figures.layers[layer];
  return look && density ? [surface(scene, density, look.shading(density.z, palette))] : [];
}

/** Each value of a stepped side becomes the two ends of its cell, so that a contour passes between values and never through one. */
function cellEnds(places: number[], stepped: boolean): { at: number; index: number }[] {
  return places.flatMap((at, index) => {
    if (!stepped) return { at, index };
    const [before, after] = [at - places[index - 1], places[index + 1] - at];
    return [-(before || after || 1), after || before || 1].map((gap) => ({ at: at + 0.499 * gap, index }));
  });
}

/** Nearly opaque, since red seen through green is mud. */
function infeasibleTraces(scene: MapScene, palette: Palette): Data[] {
  const { objective } = scene;
  if (!objective?.violation) return [];
  const { x, y, z } = laidOut(scene, objective, objective.violation);
  const [columns, rows] = [x, y].map((places, side) => cellEnds(places, objective.stepped[side]));
  return [
    {
      type: 'contour',
      name: 'infeasible region',
      x: columns.map(({ at }) => at),
      y: rows.map(({ at }) => at),
      z: rows.map((row) => columns.map((column) => z[row.index][column.index])),
      // Plotly shades where this comparison is false.
      contours: { type: 'constraint', operation: '<=', value: 1e-12 },
      fillcolor: faded(palette.wash.failed, 0.9),
      line: { color: palette.failed, width: 1.5, smoothing: 0 },
      hoverinfo: 'skip',
    },
  ];
}

/** Unseen points well inside the cells that pass `test`, for a label to lie beside. */
function region(
  scene: MapScene,
  name: string,
  field: ObjectiveField,
  test: (row: number, column: number) => boolean,
): Trace {
  const [across, up] = [field.x, field.y].map(({ length }) =>
    Array.from({ length: 11 }, (_, tenth) => Math.round((tenth * (length - 1)) / 10)),
  );
  const points = up.slice(1, -1).flatMap((row, down) =>
    across.slice(1, -1).flatMap((column, right): Params[] => {
      const isInside = up
        .slice(down, down + 3)
        .every((b) => across.slice(right, right + 3).every((a) => test(b, a)));
      return isInside ? [{ [scene.axes[0].name]: field.x[column], [scene.axes[1].name]: field.y[row] }] : [];
    }),
  );
  return through(scene, name, points, { mode: 'none' });
}

function regionTraces(scene: MapScene): Trace[] {
  const { objective, layer } = scene;
  if (!objective) return [];
  const { z, violation } = objective;
  return [
    region(scene, 'infeasible ground', objective, (row, column) => Number(violation?.[row][column]) > 0),
    region(
      scene,
      'failing ground',
      objective,
      (row, column) => layer === 'objective' && z[row][column] === null,
    ),
  ].filter(({ x }) => x?.length);
}

/** A wall stands half a step beyond its bound, clear of a path that runs along it. */
export function wallOutset(axis: Axis, parameter: Parameter | undefined): number {
  return parameter && parameter.type !== 'categorical' && !axis.log ? (spacingOf(parameter) ?? 0) / 2 : 0;
}

/** The box around a space on the map. A parameter with no range spans its whole axis. */
function boxOf({ axes }: MapScene, space: Space): Span[] {
  return axes.map((axis): Span => {
    const parameter = own(space, axis.name);
    const ends = parameter ? spansOf(axis, parameter).flat() : [];
    const half = wallOutset(axis, parameter);
    return ends.length > 0 ? [ends[0] - half, ends[ends.length - 1] + half] : [axis.low, axis.high];
  });
}

/** The box of the ranges, and the sides of the old box that have moved. */
function boundShapes(scene: MapScene, palette: Palette): Partial<Shape>[] {
  const [now, then] = [scene.ranges, { ...scene.ranges, ...scene.before }].map((space) =>
    boxOf(scene, space),
  );
  const corners = ([[x0, x1], [y0, y1]]: Span[]): Partial<Shape> => ({ x0, x1, y0, y1 });
  const line = { color: palette.muted, width: 1, dash: 'dash' } as const;
  const moved = then.flatMap((span, side) =>
    span
      .filter((at, end) => at !== now[side][end])
      .map(
        (at): Partial<Shape> => ({
          name: 'old bound',
          type: 'line',
          ...corners(then.with(side, [at, at])),
          line,
        }),
      ),
  );
  return [
    ...moved,
    { name: 'bounds', type: 'rect', ...corners(now), line: { color: palette.ink, width: 1.5 } },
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
  // A model is drawn only within the ranges, so there the outside has nothing to dim.
  const isMapped = scene.layer === 'objective' || scene.layer === 'fitted';
  return areaTrace('outside', x, y, isMapped ? faded(palette.surface, 0.45) : faded(palette.muted, 0.08));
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

/** For the 17 points along a line: its far end is best, but at either end a label would seem to name the box. */
const INSIDE_THE_BOX = Array.from({ length: 17 }, (_, at) => (at < 2 || at > 14 ? -Infinity : at / 14));

function labelsOf(
  study: Study,
  scene: MapScene,
  palette: Palette,
  regions: Trace[],
  own: Label[] = [],
): Label[] {
  const { differs, number } = scene;
  const { ink, failed, ratio } = palette;
  const [first, ...rest] = own;
  // A form's own mark at the optimum has its own label.
  const isFound =
    first &&
    study.trials.some(
      (trial) =>
        trial.number < number && scene.axes.every(({ name }) => trial.params[name] === scene.optimum?.[name]),
    );
  const central = (region: string): number[] => {
    const { x, y } = regions.find(({ name }) => name === region) ?? {};
    const [across, up] = [x, y].map((places, side) =>
      listOf(places).map((at) => shareOf(scene.axes[side], Number(at)) - 0.5),
    );
    return across.map((off, index) => 1 - 2 * Math.hypot(off, up[index]));
  };
  return [
    ...(first ? [first] : []),
    {
      on: 'selected',
      texts: [differs ? `trial ${number}` : pickName(study, scene)],
      colour: differs ? ink : ratio,
    },
    { on: 'old bound', texts: ['old bound', 'old'], colour: ink, merits: INSIDE_THE_BOX },
    ...rest,
    { on: 'infeasible ground', texts: ['infeasible'], colour: failed, merits: central('infeasible ground') },
    { on: 'failing ground', texts: ['trials fail'], colour: failed, merits: central('failing ground') },
    { on: 'optimum', texts: isFound ? [] : ['optimum'], colour: ink },
    { on: 'stepwise path', texts: ['best after each step', 'best by step'], colour: ink },
  ];
}

const roleLabels = (palette: Palette): Label[] => [
  { on: 'below', texts: ['good trials', 'good'], colour: palette.below },
  { on: 'above', texts: ['the rest'], colour: palette.aboveText },
  { on: 'left-out', texts: ['left out'], colour: palette.muted },
];

const MOST_LETTERS_HELD = 44;

/** Where the objective is drawn, in the parameters that are on neither axis. */
function sliceText({ others, position, through: best }: MapScene): string {
  const values = formatParams(others, 3);
  if (values.length <= MOST_LETTERS_HELD) return values && `, at ${values}`;
  const entries = Object.entries(others);
  const rest = `, with ${counted(entries.length, 'other parameter')}`;
  if (position && entries.every(([name, value]) => own(position, name) === value))
    return `${rest} where the climber stands`;
  return best === undefined ? `${rest} held still` : `${rest} as in trial ${best}, the best`;
}

function captionOf(figures: AnyFigures, scene: MapScene): string {
  const { layer, density, axes, objective } = scene;
  if (!layer) return 'There is no formula to map, and too few results to fit.';
  if (layer === 'fitted')
    return 'Greener is better, by a model of the results. Blank where no trial is near.';
  if (layer === 'objective') {
    const fails = objective?.z.flat().map((value) => value === null) ?? [];
    if (!fails.includes(false)) return `The formula fails all over this map${sliceText(scene)}.`;
    return sentences(
      `Greener is better${sliceText(scene)}.`,
      fails.includes(true) && 'Trials fail where it is blank.',
    );
  }
  const look = density && figures.layers[layer];
  return look?.caption(scene) ?? `This decision does not model both ${axes[0].name} and ${axes[1].name}.`;
}

/** The main map has room for the walls' handles, which are laid over it at these offsets. */
const MAIN_MARGIN = { ...MARGIN, autoexpand: false };
const GRIP_ROOM = 56;
const FAINT = { size: 5, opacity: 0.45, line: { width: 0 } };
const SIDE_MARGIN = { l: 48, r: 4, t: 4, b: 38 };

export function mapFigureWith(
  figures: AnyFigures,
  study: Study,
  scene: MapScene,
  palette: Palette,
  main = false,
): Figure {
  const { axes, layer, roles, number, optimum, point } = scene;
  const marks = figures.onMap?.(study, scene, palette);
  const regions = regionTraces(scene);
  const [x, y] = axes.map((axis) => byAxis(study, axis));
  const dots = scatterFigure(seenBy(study, scene), [x, y], palette, MOST_DOTS.side);
  // The trials step back under a form's own marks, and are small in a small map.
  const trials = dots.data.map((trace) => {
    const size = Math.max(6, Number(trace.marker?.size) - (main ? 0 : 2));
    return { ...trace, marker: { ...trace.marker, size, ...(marks && trace.name === 'plain' && FAINT) } };
  });
  const [across, up] = distinctLabels([x.title, y.title], main ? 40 : 28).map((text) => ({
    title: { text },
    showgrid: false,
    ticks: '' as const,
  }));
  return {
    data: [
      ...layerTraces(figures, scene, palette),
      ...infeasibleTraces(scene, palette),
      veilTrace(scene, palette),
      ...regions,
      through(scene, 'optimum', [optimum], {
        marker: { symbol: 'cross-thin-open', size: 10, color: palette.ink, line: { width: 1.5 } },
        hovertext: 'The known optimum',
        hoverinfo: 'text',
      }),
      ...(marks?.beneath ?? []),
      ...trials,
      ...(marks?.data ?? []),
      ...(scene.stepwise ? [stepwiseTrace(study, scene, palette)] : []),
      through(scene, 'selected', marks?.withoutStar ? [] : [point], {
        marker: selectedMarker(palette, scene.differs),
      }),
    ],
    layout: {
      margin: main ? { ...MAIN_MARGIN, ...(!axes[1].choices && { r: GRIP_ROOM }) } : SIDE_MARGIN,
      xaxis: { ...x.layout, ...across, automargin: false },
      // Room at the top would change the ticks that asked for it, and Plotly would draw seven times.
      yaxis: { ...y.layout, ...up, automargin: !main && 'left' },
      shapes: [...boundShapes(scene, palette), ...(dots.layout.shapes ?? [])],
    },
    summary: sentences(
      `A map${layer ? ` of ${layerLabel(figures, layer)}` : ''} over ${axes[0].name} and ${axes[1].name}, with ${counted(roles.length, 'trial')}.`,
      marks?.summary ?? (point && `Trial ${number} is at ${formatParams(point, 3)}.`),
    ),
    caption: captionOf(figures, scene),
    labels: [
      ...labelsOf(study, scene, palette, regions, marks?.labels),
      // Beside a main plot, that one names the kinds of trial.
      ...(!marks && (main || scene.stepwise) ? roleLabels(palette) : []),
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
