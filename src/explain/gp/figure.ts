import type { Data } from 'plotly.js';
import { coordinate } from '../../analysis/axis.ts';
import { counted, formatNumber, formatValue, sentences } from '../../core/format.ts';
import { clamp } from '../../core/maths.ts';
import { scaleOf } from '../../core/space/scale.ts';
import type { Study } from '../../core/study/study.ts';
import type { Trial } from '../../core/study/trial.ts';
import { resultOf, seenBy, type TrialScale, type TrialSet } from '../../drawing/figures/trials/trial-set.ts';
import type { Figure, Trace } from '../../drawing/plot/figure.ts';
import { dashMarker, legendOf, roleLegend, selectedLabel, selectedMarker } from '../../drawing/plot/marks.ts';
import { faded, type Palette } from '../../drawing/plot/palette.ts';
import { valueScale } from '../../drawing/plot/scale.ts';
import { objectiveName } from '../../experiment/experiment.ts';
import {
  candidateTrace,
  changesLegend,
  type FormFigures,
  objectiveLegend,
  TRIALS_ALONE,
  trialsFigure,
  trialsRow,
  unmodelledCaption,
  washOf,
  withThinning,
} from '../figure-parts.ts';
import type { MapScene } from '../map-scene.ts';
import type { GpScene } from './form.ts';
import type { GpLayer, GpSlice } from './slices.ts';
import { type Forecast, forecastText, type GpStory, shareText } from './story.ts';

const placesOf = ({ axis }: GpScene, { values }: GpSlice): (number | null)[] =>
  values.map((value) => coordinate(axis, value) ?? null);

/** Has room for the trials and for the best that the mean promises. The band may run off it. */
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
  const { log } = valueScale(results, options);
  const means = forecasts.map(({ mean }) => mean).filter((mean) => !log || mean > 0);
  const promised =
    means.length === 0 ? [] : [direction === 'minimize' ? Math.min(...means) : Math.max(...means)];
  const scale = valueScale([...results, ...promised], { ...options, log });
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
    { ...candidateTrace(scene, 'candidates', candidates.slice(1), runnerUp), cliponaxis: false },
    {
      ...candidateTrace(scene, 'winner', candidates.slice(0, 1), selectedMarker(palette)),
      cliponaxis: false,
    },
  ];
  return traces.map((trace) => ({ ...trace, yaxis: 'y3' }));
}

/** A ruler from the lower wall, as long as the length scale or else as the range. */
function lengthTraces({ axis, space }: GpScene, share: number, palette: Palette): Trace[] {
  const parameter = space[axis.name];
  if (parameter.type === 'categorical') return [];
  const { a, b, toPosition } = scaleOf(parameter);
  const reach = toPosition(parameter.low) + share * (b - a);
  const end = Math.min(parameter.log ? Math.exp(reach) : reach, parameter.high);
  const words = ` length scale: ${shareText(share)} of the range`;
  return [
    {
      type: 'scatter',
      mode: 'text+lines+markers',
      name: 'length scale',
      yaxis: 'y2',
      x: [parameter.low, end].map((value) => coordinate(axis, value) ?? null),
      y: [0, 0],
      text: [words, ''],
      textposition: 'top right',
      textfont: { size: 11, color: palette.ink },
      line: { color: palette.below, width: 2 },
      marker: {
        symbol: ['line-ns-open', end < parameter.high ? 'line-ns-open' : 'triangle-right'],
        size: 8,
        color: palette.below,
      },
      hoverinfo: 'skip',
      cliponaxis: false,
    },
  ];
}

/** Over one parameter: the trials with the fitted mean and its band, the length scale, and the score. */
export function gpFigure(study: Study, scene: GpScene, palette: Palette, mostDots?: number): Figure {
  const { axis, gp, slice, number, roles, differs } = scene;
  if (!slice) return trialsFigure(study, scene, palette, mostDots);
  const y = forecastScale(seenBy(study, scene), gp, slice);
  // Neither the formula nor the selected trial has a place on the scale of a blend.
  const isBlend = gp.weights.length > 1;
  const shown = isBlend ? { ...scene, objective: undefined } : scene;
  const { data, layout } = trialsRow(study, shown, palette, { y, mostDots, withoutStar: isBlend });
  const share = gp.lengths.find(({ name }) => name === axis.name)?.share ?? 0;
  const peak = slice.forecasts.reduce((best, { score }, at, all) => (score > all[best].score ? at : best), 0);
  const scoreName = gp.seekingFeasible ? 'chance' : 'expected improvement';
  const winner = `${differs ? 'pick of a fresh search' : selectedLabel(study, number)}${gp.scouting ? ', as a scout' : ''}`;
  return {
    data: [
      ...meanTraces(scene, slice, y, palette),
      ...data,
      ...lengthTraces(scene, share, palette),
      ...scoreTraces(scene, gp, slice, palette),
    ],
    layout: {
      ...layout,
      xaxis: { ...layout.xaxis, anchor: 'y3' },
      yaxis: { ...layout.yaxis, domain: [0.38, 1] },
      yaxis2: { domain: [0.28, 0.37], range: [-0.3, 1], visible: false },
      yaxis3: {
        domain: [0, 0.26],
        range: [0, 1.1],
        tickvals: [0, 1],
        ticktext: ['0', 'best'],
        title: { text: 'score' },
      },
    },
    summary: sentences(
      `${counted(roles.length, 'trial')} along ${axis.name}, whose length scale is ${shareText(share)} of its range.`,
      `The ${scoreName} is highest at ${formatValue(slice.values[peak], 3)}, where the model expects ${forecastText(slice.forecasts[peak])}.`,
    ),
    legend: [
      ...legendOf([
        [true, '━', palette.below, 'fitted mean'],
        [true, '■', faded(palette.below, 0.3), '95% band'],
        [true, '━', palette.ratio, `score: ${scoreName}`],
        [gp.hurdles.length, '╌', palette.above, 'chance to finish and be feasible'],
      ]),
      ...objectiveLegend(shown, palette),
      ...roleLegend(roles, palette),
      ...legendOf([
        [gp.candidates.length > 1, '△', palette.ratio, 'runners-up'],
        [gp.candidates.length, '★', palette.ratio, winner],
      ]),
      ...changesLegend(scene, palette, scene.ghostSlice !== undefined),
    ],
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
  headline: (_study, { number }) => `Trial ${number} goes where the model expects most improvement`,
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
