// The pictures of a climb in more parameters than a map can show.

import type { Layout } from 'plotly.js';
import { axisLayout, axisOf } from '../../analysis/axis.ts';
import { counted, formatParams } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import type { Neighbour } from '../../core/samplers/hill-climb/climber.ts';
import type { Study } from '../../core/study/study.ts';
import { isBetter } from '../../core/study/trial.ts';
import { byResult, seenBy } from '../../drawing/figures/trials/trial-set.ts';
import type { Figure, Trace } from '../../drawing/plot/figure.ts';
import { levelLine } from '../../drawing/plot/guides.ts';
import { lineTrace, selectedMarker } from '../../drawing/plot/marks.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { parameterScale } from '../../drawing/plot/scale.ts';
import { MARGIN } from '../figure-parts.ts';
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

const MOST_GROUPS = 20;
const MOST_WRITTEN = 12;

/** Each neighbour's value against the climber's, by the parameter that it changes. */
export function neighboursFigure(study: Study, scene: ClimbScene, palette: Palette): Figure {
  const { path, neighbours: all } = scene.overlay;
  const current = path.at(-1);
  const next = current?.trial === undefined ? undefined : all.find(({ trial }) => trial === undefined);
  // A few get a place each, under their own values. Many are grouped by parameter.
  const isFew = all.length <= MOST_WRITTEN;
  const groupOf = ({ changed, params }: Neighbour): string =>
    isFew ? formatParams({ [changed]: params[changed] }, 3) : changed;
  const groups = [...new Set(all.map(groupOf))];
  // Of very many parameters, those that are being tried.
  const first = next ? MOST_GROUPS * Math.floor(groups.indexOf(groupOf(next)) / MOST_GROUPS) : 0;
  const names = groups.slice(first, first + MOST_GROUPS);
  const neighbours = names.flatMap((name, at) =>
    all
      .filter((one) => groupOf(one) === name)
      .map((one, index, { length }) => ({ ...one, x: at + (0.6 * (index + 0.5)) / length - 0.3 })),
  );
  const trials = [current, ...neighbours].flatMap((point) =>
    point?.trial === undefined ? [] : study.trials[point.trial],
  );
  const y = byResult({ ...seenBy(study, scene), spanned: trials }, { room: 2 });
  const level = (current?.trial === undefined ? undefined : y.of(trials[0])) ?? (y.low + y.high) / 2;
  const heightOf = ({ trial }: Neighbour): number =>
    trial === undefined ? level : (y.of(study.trials[trial]) ?? level);
  const beats = ({ trial }: Neighbour): boolean =>
    trial !== undefined &&
    current?.trial !== undefined &&
    scene.roles[trial] !== 'running' &&
    isBetter(study.trials[trial], trials[0], study.directions);
  const colour = palette.samplers['hill-climb'];
  const dots = (name: string, some: typeof neighbours, marker: Trace['marker']): Trace => ({
    type: 'scatter',
    mode: isFew ? 'text+markers' : 'markers',
    name,
    x: some.map(({ x }) => x),
    y: some.map(heightOf),
    text: some.map((one) => (name === 'next' ? '' : knownValue(study, scene, one))),
    textposition: some.map((one) => (heightOf(one) === level ? 'top right' : 'middle right')),
    textfont: { color: palette.ink, size: 12, shadow: 'auto' },
    hovertext: some.map(
      (one) =>
        `${formatParams({ [one.changed]: one.params[one.changed] })}: ${knownValue(study, scene, one)}`,
    ),
    hoverinfo: 'text',
    cliponaxis: false,
    marker,
  });
  const isNext = ({ params }: Neighbour): boolean => params === next?.params;
  const x = parameterScale({
    name: '',
    choices: names,
    ...axisLayout({ low: -0.5, high: Math.max(names.length, 1) - 0.5 }),
  });
  return {
    data: [
      lineTrace(
        'stems',
        neighbours.flatMap((one) => [one.x, one.x, null]),
        neighbours.flatMap((one) => [level, heightOf(one), null]),
        { color: palette.muted, width: 1 },
      ),
      dots(
        'no better',
        neighbours.filter((one) => one.trial !== undefined && !beats(one)),
        {
          symbol: 'circle',
          size: 9,
          color: palette.surface,
          line: { width: 1.5, color: palette.ink },
        },
      ),
      dots('better', neighbours.filter(beats), { size: 11, color: colour }),
      {
        ...dots(
          'untried',
          neighbours.filter((one) => one.trial === undefined && !isNext(one)),
          {},
        ),
        mode: 'text',
        textposition: 'top center',
      },
      dots('next', neighbours.filter(isNext), selectedMarker(palette)),
    ],
    layout: {
      margin: { ...MARGIN, t: 16, b: 22, autoexpand: false },
      xaxis: { ...x.layout, automargin: false },
      yaxis: { ...y.layout, title: { text: 'neighbours' }, showgrid: false, automargin: false },
      shapes: [{ ...levelLine('level', level, palette), line: { color: colour, width: 1.5 } }],
    },
    summary: `Of the climber's ${counted(all.length, 'neighbour')}, ${all.filter(({ trial }) => trial !== undefined).length} have been tried and ${all.filter(beats).length} are better.`,
    labels: [
      { on: 'better', texts: ['better'], colour },
      { on: 'level', texts: ['the climber'], colour },
    ],
  };
}
