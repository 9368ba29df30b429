import type { Data } from 'plotly.js';
import { coordinate } from '../../analysis/axis.ts';
import { extent, shareOf } from '../../analysis/statistics.ts';
import { counted, formatNumber, formatValue, sentences } from '../../core/format.ts';
import { clamp } from '../../core/maths.ts';
import { own } from '../../core/records.ts';
import { scaleOf } from '../../core/space/scale.ts';
import type { Study } from '../../core/study/study.ts';
import type { Trial } from '../../core/study/trial.ts';
import { resultOf, seenBy, type TrialScale, type TrialSet } from '../../drawing/figures/trials/trial-set.ts';
import type { Figure, Label, Trace } from '../../drawing/plot/figure.ts';
import { floorLine, levelLine, upright } from '../../drawing/plot/guides.ts';
import { dashMarker, selectedMarker } from '../../drawing/plot/marks.ts';
import { faded, type Palette } from '../../drawing/plot/palette.ts';
import { valueScale } from '../../drawing/plot/scale.ts';
import { objectiveName } from '../../experiment/experiment.ts';
import {
  candidateTrace,
  type FormFigures,
  ghostLabel,
  pickLabel,
  rowLabels,
  TRIALS_ALONE,
  trialsFigure,
  trialsRow,
  unmodelledCaption,
  washOf,
  withThinning,
} from '../figure-parts.ts';
import type { MapScene } from '../map-scene.ts';
import { hasReached } from '../scene.ts';
import type { GpScene } from './form.ts';
import { gpHeadline } from './headline.ts';
import type { GpLayer, GpSlice } from './slices.ts';
import { type Forecast, forecastText, type GpStory, shareText } from './story.ts';

const placesOf = ({ axis }: GpScene, { values }: GpSlice): (number | null)[] =>
  values.map((value) => coordinate(axis, value) ?? null);

/** Has room for the trials, for the best that the mean promises, and for the hope at the pick. The band may run off it. */
function forecastScale(set: TrialSet<Study>, gp: GpStory, { forecasts }: GpSlice): TrialScale {
  const { study, trials, spanned = trials, roleOf } = set;
  const isBlend = gp.weights.length > 1;
  const blended = new Map(gp.results.map(({ trial, value }) => [trial, value]));
  // The model takes a penalty for a failure, and on the scale it would flatten every true result.
  const penalties = new Set(gp.penalised.map((number) => resultOf(study.trials[number], 0)));
  const trueResult = (trial: Trial): number =>
    penalties.has(resultOf(trial, 0)) ? Number.NaN : resultOf(trial, 0);
  const direction = isBlend ? 'minimize' : study.directions[0];
  const results = isBlend
    ? trials.map(({ number }) => blended.get(number) ?? Number.NaN)
    : spanned.map(trueResult);
  const options = { title: isBlend ? 'blended loss' : objectiveName(study, 0), direction, room: 5 };
  // The mean of a model of plain results may well fall below zero, where a log scale ends.
  const log = gp.logged && valueScale(isBlend ? results : trials.map(trueResult), options).log;
  const end = direction === 'minimize' ? 'low' : 'high';
  const hopes = [
    ...forecasts.map(({ mean }) => mean),
    ...gp.candidates.slice(0, log ? 0 : 1).map((pick) => pick[end]),
  ];
  const [low, high] = extent(hopes.filter((hope) => Number.isFinite(hope) && (!log || hope > 0)));
  const scale = valueScale([...results, ...(low <= high ? [{ low, high }[end]] : [])], { ...options, log });
  return {
    ...scale,
    of(trial) {
      if (roleOf(trial) === 'running') return scale.place(undefined);
      return scale.place(isBlend ? blended.get(trial.number) : trueResult(trial));
    },
  };
}

function meanTraces(scene: GpScene, slice: GpSlice, scale: TrialScale, palette: Palette): Trace[] {
  const { low: bottom, high: top } = scale.line;
  // What runs off the scale is drawn at its edge.
  const place = (value: number): number =>
    clamp(
      Number.isFinite(value) && (!scale.log || value > 0) ? (scale.place(value) ?? bottom) : value,
      bottom,
      top,
    );
  const along = ({ forecasts }: GpSlice, key: keyof Forecast): number[] =>
    forecasts.map((forecast) => place(forecast[key]));
  const x = placesOf(scene, slice);
  const [low, high] = [along(slice, 'low'), along(slice, 'high')];
  const wash = faded(palette.below, 0.18);
  const lineOf = (drawn: GpSlice, width: number, dash: 'solid' | 'dot', color: string): Trace => ({
    x: placesOf(scene, drawn),
    y: along(drawn, 'mean'),
    ...(drawn.bars
      ? { mode: 'markers', marker: dashMarker(drawn.forecasts.length, color, width) }
      : { mode: 'lines', line: { color, width, dash } }),
  });
  const band: Trace = slice.bars
    ? {
        x: x.flatMap((at) => [at, at, null]),
        y: low.flatMap((from, index) => [from, high[index], null]),
        line: { color: wash, width: 16 },
      }
    : {
        x: [...x, ...x.toReversed()],
        y: [...low, ...high.toReversed()],
        line: { width: 0 },
        fill: 'toself',
        fillcolor: wash,
      };
  const ghost = scene.ghostSlice && lineOf(scene.ghostSlice, 1.5, 'dot', palette.muted);
  const traces: Trace[] = [
    { name: 'band', mode: 'lines', hoverinfo: 'skip', ...band },
    ...(ghost ? [{ name: 'mean before', hoverinfo: 'skip', ...ghost } as const] : []),
    {
      name: 'mean',
      hovertext: slice.forecasts.map((forecast) => `expected: ${forecastText(forecast)}`),
      hoverinfo: 'text',
      ...lineOf(slice, 2.5, 'solid', palette.below),
    },
  ];
  return traces.map((trace) => ({ type: 'scatter', ...trace }));
}

/** The scores as shares of the highest on show, since they can be too small for any axis. */
function scoreTraces(scene: GpScene, gp: GpStory, slice: GpSlice, palette: Palette): Data[] {
  const highest = Math.max(...[...slice.forecasts, ...gp.candidates].map(({ score }) => score));
  const heightOf = ({ score }: Forecast): number => Math.exp(score - highest);
  const scoreText = ({ score }: Forecast): string => `score ${formatNumber(Math.exp(score), 3)}`;
  const candidates = gp.candidates.map((one) => ({ ...one, height: heightOf(one), text: scoreText(one) }));
  const runnerUp = { symbol: 'triangle-up-open', size: 7, color: palette.ratio } as const;
  const picks = hasReached(scene, 'pick') ? 1 : 0;
  const x = placesOf(scene, slice);
  const curve = {
    name: 'expected improvement',
    x,
    y: slice.forecasts.map(heightOf),
    hovertext: slice.forecasts.map(scoreText),
    hoverinfo: 'text',
  } as const;
  const chance: Trace = {
    type: 'scatter',
    mode: slice.bars ? 'markers' : 'lines',
    name: 'chance',
    x,
    y: slice.forecasts.map((forecast) => forecast.chance),
    line: { color: palette.above, width: 1.5, dash: 'dash' },
    hovertemplate: 'chance %{y:.0%}<extra></extra>',
  };
  const traces: Data[] = [
    slice.bars
      ? { type: 'bar', ...curve, marker: { color: faded(palette.ratio, 0.45) } }
      : {
          type: 'scatter',
          mode: 'lines',
          ...curve,
          line: { color: palette.ratio, width: 2 },
          fill: 'tozeroy',
          fillcolor: faded(palette.ratio, 0.13),
        },
    ...(gp.hurdles.length > 0 ? [chance] : []),
    { ...candidateTrace(scene, 'candidates', candidates.slice(picks), runnerUp), cliponaxis: false },
    {
      ...candidateTrace(scene, 'winner', candidates.slice(0, picks), selectedMarker(palette)),
      cliponaxis: false,
    },
  ];
  return traces.map((trace) => ({ ...trace, yaxis: 'y3' }));
}

const lengthOf = ({ gp, axis }: GpScene): number =>
  gp.lengths.find(({ name }) => name === axis.name)?.share ?? 0;

/** A ruler from the lower wall, as long as the length scale or else as the range. */
function lengthTraces({ axis, space }: GpScene, share: number, palette: Palette): Trace[] {
  const parameter = space[axis.name];
  if (parameter.type === 'categorical') return [];
  const { a, b, toPosition } = scaleOf(parameter);
  const reach = toPosition(parameter.low) + share * (b - a);
  const end = Math.min(parameter.log ? Math.exp(reach) : reach, parameter.high);
  return [
    {
      type: 'scatter',
      mode: 'lines+markers',
      name: 'length scale',
      yaxis: 'y2',
      x: [parameter.low, end].map((value) => coordinate(axis, value) ?? null),
      y: [0, 0],
      line: { color: palette.muted, width: 1 },
      marker: {
        symbol: ['line-ns-open', end < parameter.high ? 'line-ns-open' : 'triangle-right'],
        size: 7,
        color: palette.muted,
      },
      hoverinfo: 'skip',
      cliponaxis: false,
    },
  ];
}

/** From 0 at the foot of the scale to 1 at its top. */
const heightOn = (y: TrialScale, value?: number): number => clamp(shareOf(y, y.place(value) ?? y.low), 0, 1);

/** The old mean is named where it parts from the new one. Elsewhere it lies hidden beneath that. */
function ghostMerits(scene: GpScene, slice: GpSlice, y: TrialScale): number[] | undefined {
  const places = placesOf(scene, slice);
  return (
    scene.ghostSlice &&
    placesOf(scene, scene.ghostSlice).map((x, index) => {
      const now = slice.forecasts[places.findIndex((at) => Number(at) >= Number(x))];
      const gap = Math.abs(heightOn(y, scene.ghostSlice?.forecasts[index].mean) - heightOn(y, now?.mean));
      return gap < 0.04 ? -Infinity : Math.min(1, 4 * gap);
    })
  );
}

function labelsOf(study: Study, scene: GpScene, slice: GpSlice, y: TrialScale, palette: Palette): Label[] {
  const { gp, upTo } = scene;
  // The band is named where it is widest, and the mean in the middle.
  const widths = slice.forecasts.map(({ low, high }) => heightOn(y, high) - heightOn(y, low));
  const wide = widths.map((width) => (width > 0.015 ? width / Math.max(...widths) : -Infinity));
  const central = widths.map((_, index) => 1 - Math.abs(index / widths.length - 0.4));
  const chance = [
    gp.hurdles.includes('finishing') && 'finish',
    gp.hurdles.includes('constraint') && 'be feasible',
  ];
  const length = `length scale: ${shareText(lengthOf(scene))}`;
  const score = gp.seekingFeasible ? ['chance to be feasible', 'chance'] : ['expected improvement', 'score'];
  return [
    pickLabel(study, scene, palette),
    {
      on: 'mean',
      texts: ['mean: what the model expects', 'mean'],
      colour: palette.below,
      strong: true,
      merits: central,
    },
    { on: 'expected improvement', texts: score, colour: palette.ratio, strong: true },
    {
      on: 'band',
      texts: ['95% band: how unsure it is', '95% band'],
      colour: palette.below,
      merits: slice.bars ? undefined : [...wide, ...wide.toReversed()],
    },
    { on: 'length scale', texts: [`${length} of the range`, length], colour: palette.muted, merits: [1, 0] },
    { on: 'to beat', texts: ['the mean to beat', 'to beat'], colour: palette.muted },
    {
      on: 'chance',
      texts: [`chance to ${chance.filter(Boolean).join(' and ')}`, 'chance'],
      colour: palette.aboveText,
    },
    ...rowLabels(study, scene, palette),
    { ...ghostLabel(study, scene, palette, 'mean before'), merits: ghostMerits(scene, slice, y) },
    {
      on: 'candidates',
      texts: [upTo === 'draw' ? '△ the best points found' : '△ runners-up'],
      colour: palette.ratio,
    },
    {
      on: 'plain',
      texts: upTo === 'split' ? ['each dot is a trial', 'trials'] : [],
      colour: palette.muted,
    },
  ];
}

/**
 * Over one parameter: the trials with the fitted mean and its band, the length scale, and the score. A decision that is
 * being built up gives all the room to what it has so far.
 */
export function gpFigure(study: Study, scene: GpScene, palette: Palette, mostDots?: number): Figure {
  const { axis, gp, slice, roles } = scene;
  if (!slice) return trialsFigure(study, scene, palette, mostDots);
  const [fitted, searched, picked] = (['fit', 'draw', 'pick'] as const).map((phase) =>
    hasReached(scene, phase),
  );
  const y = forecastScale(seenBy(study, scene), gp, slice);
  // Neither the formula nor the selected trial has a place on the scale of a blend.
  const isBlend = gp.weights.length > 1;
  const shown = isBlend ? { ...scene, objective: undefined } : scene;
  const { data, layout } = trialsRow(study, shown, palette, { y, mostDots, withoutStar: isBlend || !picked });
  const share = lengthOf(scene);
  const peak = slice.forecasts.reduce((best, { score }, at, all) => (score > all[best].score ? at : best), 0);
  const toBeat = searched && gp.incumbent && !gp.scouting ? y.place(gp.incumbent.mean) : undefined;
  const pickAt = picked ? coordinate(axis, own(gp.candidates.at(0)?.params ?? {}, axis.name)) : undefined;
  const floor = searched ? 0.22 : 0;
  const thin = (color: string) => ({ color: faded(color, 0.6), width: 1, dash: 'dot' }) as const;
  return {
    data: [
      ...(fitted ? meanTraces(scene, slice, y, palette) : []),
      ...data,
      ...(fitted ? lengthTraces(scene, share, palette) : []),
      ...(searched ? scoreTraces(scene, gp, slice, palette) : []),
    ],
    layout: {
      ...layout,
      xaxis: { ...layout.xaxis, anchor: searched ? 'y3' : 'y2' },
      yaxis: { ...layout.yaxis, domain: [floor + 0.08, 1], showgrid: !fitted },
      yaxis2: { domain: [floor, floor + 0.075], range: [-0.3, 1], visible: false },
      ...(searched && {
        yaxis3: {
          domain: [0, floor - 0.02],
          range: [0, 1.15],
          tickvals: [0, 1],
          ticktext: ['0', 'top'],
          showgrid: false,
          title: { text: 'score' },
        },
      }),
      shapes: [
        ...(layout.shapes ?? []),
        ...[...new Set([0, floor])].map((at) => floorLine(at, palette)),
        ...(toBeat === undefined
          ? []
          : [{ ...levelLine('to beat', toBeat, palette), line: thin(palette.muted) }]),
        ...(pickAt === undefined ? [] : [upright('pick', pickAt, thin(palette.ratio))]),
      ],
    },
    summary: sentences(
      `${counted(roles.length, 'trial')} along ${axis.name}, whose length scale is ${shareText(share)} of its range.`,
      `The ${gp.seekingFeasible ? 'chance' : 'expected improvement'} is highest at ${formatValue(slice.values[peak], 3)}, where the model expects ${forecastText(slice.forecasts[peak])}.`,
    ),
    labels: labelsOf(study, scene, slice, y, palette),
  };
}

function caption(study: Study, scene: GpScene): string {
  const { gp, slice } = scene;
  if (gp.results.length === 0) return TRIALS_ALONE.caption(study, scene);
  if (!slice) return unmodelledCaption(scene);
  return withThinning(
    scene,
    gp.lengths.length > 1
      ? "A slice through the model's pick. Trials differ in other parameters too, so they need not lie on it."
      : 'The model tries where the mean is good or the band is wide.',
  );
}

const sliced =
  (key: string) =>
  ({ others }: MapScene): string =>
    sentences(key, Object.keys(others).length > 0 && "A slice through the model's pick.");

export const GP_FIGURES: FormFigures<GpScene, GpLayer> = {
  title: 'What the GP sees along',
  headline: gpHeadline,
  along: gpFigure,
  caption,
  layers: {
    mean: {
      label: 'mean',
      shading: (z, palette) => ({ name: 'mean', z, colorscale: palette.goodness }),
      caption: sliced('Greener where the fitted mean is better.'),
    },
    band: {
      label: 'band',
      shading: (z, palette) => washOf('band', z, palette.wash.above, palette),
      caption: sliced('More orange where the band is wider: the model knows less there.'),
    },
    improvement: {
      label: 'score',
      shading: (z, palette) => washOf('expected improvement', z, palette.wash.ratio, palette),
      caption: sliced('More purple where more improvement is expected.'),
    },
  },
};
