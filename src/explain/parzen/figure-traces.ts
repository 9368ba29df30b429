import type { Data } from 'plotly.js';
import { coordinate } from '../../analysis/axis.ts';
import { formatNumber, formatParams } from '../../core/format.ts';
import type { Value } from '../../core/space/parameter.ts';
import type { Trace } from '../../drawing/plot/figure.ts';
import { dashMarker, selectedMarker } from '../../drawing/plot/marks.ts';
import { faded, type Palette } from '../../drawing/plot/palette.ts';
import { hasReached } from '../scene.ts';
import type { Curves } from './curves.ts';
import type { ParzenScene } from './form.ts';

const GROUPS = [
  { group: 'above', name: 'g' },
  { group: 'below', name: 'l' },
] as const;

/** More would be thinner than a line, and take Plotly too long. */
const MOST_DRAWN_BARS = 200;

const hasBars = ({ bars, values }: Curves): boolean => bars && values.length <= MOST_DRAWN_BARS;

function placesOf({ axis }: ParzenScene, curves: Curves): (number | null)[] {
  // A row has no width to draw a curve over.
  const lost = (value: Value): boolean => !curves.bars && Boolean(axis.log) && Number(value) <= 0;
  return curves.values.map((value) => (lost(value) ? null : (coordinate(axis, value) ?? null)));
}

function ghostTrace(name: string, x: Trace['x'], y: number[], bars: boolean, colour: string): Trace {
  const look: Trace = bars
    ? { mode: 'markers', marker: dashMarker(y.length, colour, 2) }
    : { mode: 'lines', line: { color: faded(colour, 0.75), width: 1.5, dash: 'dot' } };
  return { type: 'scatter', name: `${name} before`, x, y, hoverinfo: 'skip', ...look };
}

/** l and g with their ghosts and kernels, for the middle row. */
function densityTraces(scene: ParzenScene, curves: Curves, palette: Palette): Data[] {
  const { ghosts } = scene;
  const x = placesOf(scene, curves);
  const hover = (name: string): { hovertemplate: string } => ({
    hovertemplate: `${name} = %{y:.3g}<extra></extra>`,
  });
  const main = GROUPS.map(({ group, name }): Data => {
    const [y, color] = [curves[group], palette[group]];
    if (hasBars(curves))
      return { type: 'bar', name, x, y, marker: { color: faded(color, 0.75) }, ...hover(name) };
    const line = { color, width: group === 'below' ? 3 : 2 };
    return {
      type: 'scatter',
      mode: 'lines',
      name,
      x,
      y,
      line,
      fill: 'tozeroy',
      fillcolor: faded(color, 0.13),
      ...hover(name),
    };
  });
  const old = ghosts
    ? GROUPS.map(({ group, name }) =>
        ghostTrace(name, placesOf(scene, ghosts), ghosts[group], hasBars(ghosts), palette[group]),
      )
    : [];
  const lone = curves.kernels.length === 1;
  const kernels = GROUPS.flatMap(({ group, name }) =>
    [false, true].flatMap((prior): Trace[] => {
      const members = curves.kernels.filter(
        (kernel) => kernel.group === group && (kernel.trial === undefined) === prior,
      );
      if (members.length === 0) return [];
      const line = {
        color: lone ? palette.ink : faded(palette[group], 0.6),
        width: lone ? 2 : 1,
        dash: prior ? 'dash' : 'solid',
      } as const;
      const points = {
        x: members.flatMap(() => [...x, null]),
        y: members.flatMap(({ density }) => [...density, null]),
      };
      const look: Trace = hasBars(curves)
        ? { mode: 'markers', marker: dashMarker(x.length, line.color, 1, 10) }
        : { mode: 'lines', line };
      return [
        {
          type: 'scatter',
          name: `${name} ${prior ? 'prior' : 'kernels'}`,
          hoverinfo: 'skip',
          ...points,
          ...look,
        },
      ];
    }),
  );
  return [...main, ...old, ...kernels].map((trace) => ({ ...trace, yaxis: 'y2' }));
}

const MOST_CANDIDATES = 300;

/** l/g and the candidates, for the bottom row. */
function ratioTraces(scene: ParzenScene, curves: Curves, palette: Palette): Data[] {
  const { axis, tpe } = scene;
  const { candidates = [], winner = null } = tpe.model ?? {};
  const candidateTrace = (name: string, indices: number[], marker: Trace['marker']): Trace => ({
    type: 'scatter',
    mode: 'markers',
    name,
    x: indices.map((index) => coordinate(axis, candidates[index].params[axis.name]) ?? null),
    y: indices.map((index) => Math.exp(candidates[index].logBelow - candidates[index].logAbove)),
    hovertext: indices.map(
      (index) =>
        `Candidate ${index + 1}: score ${formatNumber(candidates[index].score, 3)}\n${formatParams(candidates[index].params)}`,
    ),
    hoverinfo: 'text',
    marker,
  });
  const look: Trace = hasBars(curves)
    ? { mode: 'markers', marker: dashMarker(curves.values.length, palette.ratio, 3) }
    : { mode: 'lines', line: { color: palette.ratio, width: 2 } };
  const traces: Trace[] = [
    {
      type: 'scatter',
      name: 'l/g',
      x: placesOf(scene, curves),
      y: curves.ratio,
      hovertemplate: 'l/g = %{y:.3g}<extra></extra>',
      ...look,
    },
    candidateTrace('candidates', [...candidates.keys()].slice(0, MOST_CANDIDATES), {
      symbol: 'triangle-up-open',
      size: 7,
      color: palette.ratio,
      line: { width: 1.25 },
    }),
    candidateTrace('winner', winner === null ? [] : [winner], selectedMarker(palette)),
  ];
  return traces.map((trace) => ({ ...trace, yaxis: 'y3' }));
}

/** Drawn and not yet scored, the candidates lie along the foot of l. */
function drawnTrace({ axis, tpe }: ParzenScene, palette: Palette): Trace {
  const drawn = tpe.model?.candidates.slice(0, MOST_CANDIDATES) ?? [];
  return {
    type: 'scatter',
    mode: 'markers',
    name: 'candidates',
    yaxis: 'y2',
    x: drawn.map(({ params }) => coordinate(axis, params[axis.name]) ?? null),
    y: drawn.map(() => 0),
    hovertext: drawn.map(({ params }, index) => `Candidate ${index + 1}\n${formatParams(params)}`),
    hoverinfo: 'text',
    marker: { symbol: 'triangle-up-open', size: 9, color: palette.ratio, line: { width: 1.5 } },
  };
}

/** Plotly would drop a row that has no trace, and the axis under it. */
const emptyRow = (yaxis: 'y2' | 'y3'): Trace => ({ type: 'scatter', name: 'empty', x: [], y: [], yaxis });

/** The two lower rows, as far as the decision has been built up. */
export function modelTraces(scene: ParzenScene, curves: Curves, palette: Palette): Data[] {
  return [
    ...(hasReached(scene, 'fit') ? densityTraces(scene, curves, palette) : [emptyRow('y2')]),
    ...(scene.upTo === 'draw' ? [drawnTrace(scene, palette)] : []),
    ...(hasReached(scene, 'pick') ? ratioTraces(scene, curves, palette) : [emptyRow('y3')]),
  ];
}
