import type { Data } from 'plotly.js';
import { coordinate } from '../../analysis/axis.ts';
import { formatNumber } from '../../core/format.ts';
import type { Value } from '../../core/space/parameter.ts';
import type { Trace } from '../../drawing/plot/figure.ts';
import { dashMarker, selectedMarker } from '../../drawing/plot/marks.ts';
import { faded, type Palette } from '../../drawing/plot/palette.ts';
import { type CandidateMark, candidateTrace } from '../figure-parts.ts';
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
  // As a curve l lies on top, and as a bar it comes first.
  const main = (hasBars(curves) ? GROUPS.toReversed() : GROUPS).map(({ group, name }): Data => {
    const color = palette[group];
    const curve = { name, x, y: curves[group], hovertemplate: `${name} = %{y:.3g}<extra></extra>` };
    if (hasBars(curves)) return { type: 'bar', ...curve, marker: { color: faded(color, 0.75) } };
    const line = { color, width: group === 'below' ? 3 : 2.25 };
    return { type: 'scatter', mode: 'lines', ...curve, line, fill: 'tozeroy', fillcolor: faded(color, 0.13) };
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
        color: lone ? palette.ink : faded(palette[group], 0.7),
        width: lone ? 2 : 1.5,
        dash: prior ? 'dash' : 'solid',
      } as const;
      const points = {
        name: `${name} ${prior ? 'prior' : 'kernels'}`,
        x: members.flatMap(() => [...x, null]),
        y: members.flatMap(({ density }) => [...density, null]),
      };
      const look: Trace = hasBars(curves)
        ? { mode: 'markers', marker: dashMarker(x.length, line.color, 1, 10) }
        : { mode: 'lines', line };
      return [{ type: 'scatter', hoverinfo: 'skip', ...points, ...look }];
    }),
  );
  return [...main, ...old, ...kernels].map((trace) => ({ ...trace, yaxis: 'y2' }));
}

const MOST_CANDIDATES = 300;

function triangle(size: number, width: number, palette: Palette): Trace['marker'] {
  return { symbol: 'triangle-up-open', size, color: palette.ratio, line: { width } };
}

/** l/g and the candidates, for the bottom row. */
function ratioTraces(scene: ParzenScene, curves: Curves, palette: Palette): Data[] {
  const { candidates = [], winner = null } = scene.tpe.model ?? {};
  const markOf = (index: number): CandidateMark => {
    const { params, logBelow, logAbove, score } = candidates[index];
    const text = `Candidate ${index + 1}: score ${formatNumber(score, 3)}`;
    return { params, height: Math.exp(logBelow - logAbove), text };
  };
  const scored = [...candidates.keys()].slice(0, MOST_CANDIDATES).map(markOf);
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
    candidateTrace(scene, 'candidates', scored, triangle(6, 1, palette)),
    {
      ...candidateTrace(scene, 'winner', winner === null ? [] : [markOf(winner)], selectedMarker(palette)),
      cliponaxis: false,
    },
  ];
  return traces.map((trace) => ({ ...trace, yaxis: 'y3' }));
}

/** Drawn and not yet scored, the candidates lie along the foot of l. */
function drawnTrace(scene: ParzenScene, palette: Palette): Trace {
  const drawn = scene.tpe.model?.candidates.slice(0, MOST_CANDIDATES) ?? [];
  const marks = drawn.map(({ params }, index) => ({ params, height: 0, text: `Candidate ${index + 1}` }));
  return {
    ...candidateTrace(scene, 'candidates', marks, triangle(10, 1.5, palette)),
    yaxis: 'y2',
    cliponaxis: false,
  };
}

/** The two lower rows, as far as the decision has been built up. */
export function modelTraces(scene: ParzenScene, curves: Curves, palette: Palette): Data[] {
  return [
    ...(hasReached(scene, 'fit') ? densityTraces(scene, curves, palette) : []),
    ...(scene.upTo === 'draw' ? [drawnTrace(scene, palette)] : []),
    ...(hasReached(scene, 'pick') ? ratioTraces(scene, curves, palette) : []),
  ];
}
