import { coordinate } from '../analysis/axis.ts';
import { own } from '../core/records.ts';
import type { ClimbDecision } from '../core/samplers/hill-climb/decision.ts';
import type { Params } from '../core/space/parameter.ts';
import { bestSoFar } from '../core/study/best.ts';
import type { Study } from '../core/study/study.ts';
import type { Trace } from '../drawing/plot/figure.ts';
import type { Palette } from '../drawing/plot/palette.ts';
import { knownValue } from './climb/words.ts';
import type { MapScene } from './map-scene.ts';

const MOST_PATH_POINTS = 1500;

/** A trace through points given as parameters; `undefined` breaks a line. */
export function through(
  { axes }: MapScene,
  name: string,
  points: readonly (Params | undefined)[],
  look: Trace,
): Trace {
  const [x, y] = axes.map((axis) =>
    points.map((params) => coordinate(axis, params && own(params, axis.name)) ?? null),
  );
  return { type: 'scatter', mode: 'markers', name, x, y, hoverinfo: 'skip', ...look };
}

function arrows(color: string): Trace {
  return {
    mode: 'lines+markers',
    line: { color, width: 2 },
    marker: { symbol: 'arrow', angleref: 'previous', size: 9, color },
  };
}

export function climbTraces(study: Study, scene: MapScene, climb: ClimbDecision, palette: Palette): Trace[] {
  const colour = palette.samplers['hill-climb'];
  const path = climb.path.slice(-MOST_PATH_POINTS);
  const where = (keep: (point: (typeof path)[number]) => boolean): Params[] =>
    path.filter(keep).map(({ params }) => params);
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
    through(
      scene,
      'moves',
      path.flatMap(({ params, arrival }) => (arrival === 'move' ? [params] : [undefined, params])),
      arrows(colour),
    ),
    through(
      scene,
      'starts',
      where(({ arrival }) => arrival !== 'move'),
      { marker: { symbol: 'square', size: 10, color: colour, line: outline } },
    ),
    through(
      scene,
      'local optima',
      where(({ localOptimum }) => localOptimum),
      { marker: { symbol: 'triangle-up', size: 15, color: palette.ink, line: outline } },
    ),
    through(
      scene,
      'neighbours',
      neighbours.map(({ params }) => params),
      {
        mode: 'text+markers',
        text: neighbours.map((neighbour) => knownValue(study, scene, neighbour)),
        textposition: sides,
        textfont: { color: palette.ink, size: 13, weight: 600, shadow: 'auto' },
        cliponaxis: false,
        marker: { symbol: 'circle-open', size: 12, color: palette.ink, line: { width: 1.5 } },
      },
    ),
    through(
      scene,
      'current',
      current.map(({ params }) => params),
      { marker: { symbol: 'circle-open', size: 20, color: colour, line: { width: 3 } } },
    ),
  ];
}

/** From the defaults through the best trial at the end of each step; a step moves only what it tunes. */
export function stepwiseTrace(study: Study, scene: MapScene, palette: Palette): Trace {
  const trials = study.trials.slice(0, scene.number);
  const ends = bestSoFar(trials, study.directions).filter(
    (_, number) => trials[number].step !== trials[number + 1]?.step,
  );
  const points = [...new Set(ends)].map((trial) => trial?.params);
  return through(scene, 'stepwise path', [study.defaults, ...points], arrows(palette.ink));
}
