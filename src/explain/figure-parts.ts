// What a form's figures must supply, and the parts that they are made from.

import type { Data } from 'plotly.js';
import { type Axis, coordinate } from '../analysis/axis.ts';
import { extent, shareOf } from '../analysis/statistics.ts';
import { counted, formatCount, formatParams, formatValue, rangeText, sentences } from '../core/format.ts';
import { own } from '../core/records.ts';
import { isSinglePoint, type Params, type Side } from '../core/space/parameter.ts';
import type { Study } from '../core/study/study.ts';
import { signOf } from '../core/study/trial.ts';
import { dotsOf, dotTrace, MOST_DOTS, scatterFigure } from '../drawing/figures/trials/scatter.ts';
import {
  byAxis,
  byResult,
  seenBy,
  type TrialScale,
  withJitter,
} from '../drawing/figures/trials/trial-set.ts';
import type { Figure, Label, Shape, Trace } from '../drawing/plot/figure.ts';
import { band, spansOf, subtract, upright } from '../drawing/plot/guides.ts';
import { lineTrace, MARKS, selectedMarker } from '../drawing/plot/marks.ts';
import { faded, type Palette } from '../drawing/plot/palette.ts';
import type { Scale } from '../drawing/plot/scale.ts';
import type { Field } from './field.ts';
import type { DecisionScene, Layer, ModelLayer } from './forms.ts';
import { trialHeadline, urgentHeadline } from './headline.ts';
import type { MapScene } from './map-scene.ts';
import type { Scene } from './scene.ts';
import { isWhatIf, pickName } from './words.ts';

/** How a layer of the map is shaded. */
export interface Shading {
  /** The trace's name. */
  name: string;
  z: Field['z'];
  colorscale: [number, string][];
  zmin?: number;
  zmid?: number;
}

export interface LayerLook {
  /** What a button calls it. */
  label: string;
  shading(z: Field['z'], palette: Palette): Shading;
  caption(scene: MapScene): string;
}

/** The map of a decision whose form has this scene. */
export type MapOf<Own extends Scene> = MapScene & Pick<Own, 'overlay'>;

export interface MapMarks {
  /** Under the trials, and over them. */
  beneath?: Data[];
  data: Data[];
  labels: Label[];
  summary?: string;
  /** The decision has yet to come to its pick. */
  withoutStar?: boolean;
}

export interface FormFigures<Own extends Scene, Name extends ModelLayer = never> {
  /** Of the main plot. The parameter's name follows it. */
  title: string;
  /** What is happening now, in one short sentence with no full stop. `sceneHeadline` says what holds for every form. */
  headline(study: Study, scene: Own): string;
  along(study: Study, scene: Own, palette: Palette, mostDots?: number): Figure;
  /** Of the main plot, along a parameter that the step tunes. */
  caption(study: Study, scene: Own): string;
  layers: Record<Name, LayerLook>;
  /** Marks of its own, drawn from the scene's `overlay`. */
  onMap?(study: Study, scene: MapOf<Own>, palette: Palette): MapMarks;
}

/** The figures of whichever form a scene has. Pass them only scenes of that form. */
export type AnyFigures = FormFigures<DecisionScene> & { layers: Partial<Record<Layer, LayerLook>> };

/** What is happening now. `pressed` is a wall that the best trials press against. */
export function sceneHeadline(
  figures: AnyFigures,
  study: Study,
  scene: DecisionScene,
  pressed?: Side,
): string {
  return urgentHeadline(study, scene, pressed) ?? figures.headline(study, scene);
}

export function sceneCaption(figures: AnyFigures, study: Study, scene: DecisionScene): string {
  const { name } = scene.axis;
  if (Object.hasOwn(scene.space, name)) return figures.caption(study, scene);
  const heldAt = own(scene.held, name);
  return heldAt === undefined
    ? `${name} is not in this step.`
    : `This step holds ${name} at ${formatValue(heldAt)}.`;
}

/** Fixed, because the walls are laid over the plot at these offsets. */
export const MARGIN = { l: 56, r: 14, t: 30, b: 38 };

function territoryShapes({ axis, space, before, held }: Scene, palette: Palette): Partial<Shape>[] {
  const [parameter, earlier] = [own(space, axis.name), own(before, axis.name)];
  const heldAt = coordinate(axis, own(held, axis.name));
  if (!parameter)
    return heldAt === undefined ? [] : [upright('held', heldAt, { color: palette.ink, width: 2 })];
  const [now, then] = [spansOf(axis, parameter), earlier ? spansOf(axis, earlier) : []];
  const isRange = parameter.type !== 'categorical';
  const outside =
    isRange || axis.choices || axis.rows.length > 0 ? subtract([[axis.low, axis.high]], now) : [];
  return [
    ...outside.map((span) => band('outside', span, faded(palette.muted, 0.08))),
    ...(earlier ? subtract(now, then) : []).map((span) =>
      band('new territory', span, faded(palette.fresh, 0.09)),
    ),
    ...(isRange ? then.flat().filter((x) => !now.flat().includes(x)) : []).map((x) =>
      upright('old bound', x, { color: palette.muted, width: 1, dash: 'dash' }),
    ),
    ...(isRange ? now.flat() : []).map((x) => upright('bound', x, { color: palette.ink, width: 1.5 })),
  ];
}

export function objectiveTraces({ objective }: Scene, scale: Scale, palette: Palette): Trace[] {
  if (!objective) return [];
  const y = objective.y.map((value) => (value === null ? null : (scale.place(value) ?? null)));
  return [lineTrace('objective', objective.x, y, { color: faded(palette.fresh, 0.6) })];
}

/** A point that the sampler weighed, where it is drawn and what is said of it. */
export interface CandidateMark {
  params: Params;
  height: number;
  text: string;
}

export function candidateTrace(
  { axis }: Scene,
  name: string,
  candidates: readonly CandidateMark[],
  marker: Trace['marker'],
): Trace {
  return {
    type: 'scatter',
    mode: 'markers',
    name,
    x: candidates.map(({ params }) => coordinate(axis, own(params, axis.name)) ?? null),
    y: candidates.map(({ height }) => height),
    hovertext: candidates.map(({ params, text }) => `${text}\n${formatParams(params)}`),
    hoverinfo: 'text',
    marker,
  };
}

/** How far the scale stretches to the objective's best point, in its own heights. A pole would flatten the trials. */
const MOST_STRETCH = 2;

/**
 * The scale of results in the top row. It reaches the best point of the objective's line, so that a dip which no trial
 * has found is seen. While a learner places trials, it holds still around the whole line.
 */
export function resultScale(study: Study, scene: Scene, room: number): TrialScale {
  const seen = seenBy(study, scene);
  const line = scene.objective?.y.filter((value) => value !== null) ?? [];
  if (study.trials.every(({ own }) => own)) return byResult(seen, { room, also: line });
  const scale = byResult(seen, { room });
  const best = extent(line)[signOf(study.directions[0]) > 0 ? 0 : 1];
  const beyond = Math.abs(shareOf(scale, scale.place(best) ?? Number.NaN) - 0.5) - 0.5;
  const stretches = !scale.log && beyond > 0 && beyond < MOST_STRETCH;
  return stretches ? byResult({ ...seen, logResults: false }, { room, also: best }) : scale;
}

/** The trials of one choice are spread a little, so that none hides another. */
export function spreadAlong(study: Study, axis: Axis): TrialScale {
  const scale = byAxis(study, axis);
  return axis.choices ? withJitter(scale) : scale;
}

interface RowOptions {
  y: TrialScale;
  mostDots?: number;
  /** Leaves out the star of the selected trial. */
  withoutStar?: boolean;
}

/** The top row of every main plot: the trials along the parameter, with the ranges behind them. */
export function trialsRow(
  study: Study,
  scene: Scene,
  palette: Palette,
  { y, mostDots = MOST_DOTS.main, withoutStar }: RowOptions,
): Pick<Figure, 'data' | 'layout'> {
  const x = spreadAlong(study, scene.axis);
  const dots = scatterFigure(seenBy(study, scene), [x, y], palette, mostDots);
  const selected = withoutStar ? [] : dotsOf(study.trials.slice(scene.number, scene.number + 1), [x, y]);
  return {
    data: [
      ...objectiveTraces(scene, y, palette),
      ...dots.data,
      dotTrace('selected', selected, selectedMarker(palette, scene.differs)),
    ],
    layout: {
      margin: { ...MARGIN, autoexpand: false },
      xaxis: { ...x.layout, automargin: false, anchor: 'y', showgrid: false },
      yaxis: { ...y.layout, automargin: false, domain: [0, 1] },
      shapes: [...(dots.layout.shapes ?? []), ...territoryShapes(scene, palette)],
    },
  };
}

/** For those who cannot see the plot. `more` is about the form's own rows. */
export function summaryOf({ axis, space, roles, point, number }: Scene, more?: string): string {
  const [parameter, chosen] = [own(space, axis.name), point && own(point, axis.name)];
  return sentences(
    `${counted(roles.length, 'trial')} along ${axis.name}, ${parameter ? `whose range is ${rangeText(parameter)}` : 'which is held'}.`,
    more,
    chosen !== undefined && `Trial ${number} is at ${formatValue(chosen, 3)}.`,
  );
}

/** For the ranges and the rarer trials of `trialsRow`. A label whose subject is not drawn is left out. */
export function rowLabels(study: Study, scene: Scene, palette: Palette): Label[] {
  const { axis, number, differs, roles, space } = scene;
  const rare = (['failed', 'left-out', 'pruned', 'infeasible', 'running'] as const).map((role): Label => {
    const { label, colour } = MARKS[role];
    const count = roles.filter((other) => other === role).length;
    const isOutside = role === 'left-out' && count === scene.outOfRange;
    const texts = [`${formatCount(count)} ${isOutside ? 'out of range' : label}`, label];
    return { on: role, texts, colour: palette[colour === 'above' ? 'aboveText' : colour] };
  });
  const ran = differs ? [`trial ${number}, as it ran`, 'as it ran'] : [];
  const isChoice = own(space, axis.name)?.type === 'categorical';
  return [
    { on: 'old bound', texts: ['old bound', 'old'], colour: palette.muted },
    { on: 'new territory', texts: [isChoice ? 'new choice' : 'new ground', 'new'], colour: palette.fresh },
    { on: 'held', texts: ['held here', 'held'], colour: palette.ink },
    {
      on: 'selected',
      texts: [...ran, isWhatIf(study, scene) ? `the real trial ${number}` : `trial ${number}`],
      colour: differs ? palette.ink : palette.ratio,
    },
    ...rare,
    { on: 'objective', texts: ['the objective'], colour: palette.fresh },
  ];
}

/** For the star of the decision's own pick. */
export function pickLabel(study: Study, scene: Scene, palette: Palette, on = 'winner'): Label {
  const { suggestion, axis } = scene;
  const [name, value] = [
    pickName(study, scene),
    typeof suggestion === 'object' ? own(suggestion, axis.name) : undefined,
  ];
  const texts = value === undefined || axis.choices ? [name] : [`${name}: ${formatValue(value, 3)}`, name];
  return { on, texts: [...texts, name.replace('next trial', 'next')], colour: palette.ratio, strong: true };
}

/** For the dotted curves of the decision as it was. */
export function ghostLabel(study: Study, scene: Scene, palette: Palette, on: Label['on']): Label {
  const texts = isWhatIf(study, scene)
    ? ['with the real settings', 'real settings']
    : ['before the change', 'before'];
  return { on, texts, colour: palette.muted };
}

/** The main plot where there is no model to draw. */
export function trialsFigure(study: Study, scene: Scene, palette: Palette, mostDots?: number): Figure {
  return {
    ...trialsRow(study, scene, palette, { y: resultScale(study, scene, 6), mostDots }),
    summary: summaryOf(scene),
    labels: rowLabels(study, scene, palette),
  };
}

export const withThinning = ({ roles }: Scene, caption: string): string =>
  sentences(caption, roles.length > MOST_DOTS.main && 'Crowded trials are thinned out.');

/** Why a parameter that the step tunes has no curve. */
export function unmodelledCaption({ axis: { name }, space, number }: Scene): string {
  return isSinglePoint(space[name])
    ? `${name} is pinned to one value, so it is in no model.`
    : `${name} does not exist in trial ${number}, so it is not modelled here.`;
}

/** The figures of a form that has no model. */
export const TRIALS_ALONE: FormFigures<Scene> = {
  title: 'The trials along',
  headline: (study, scene) =>
    scene.number < study.trials.length
      ? trialHeadline(study, scene)
      : `${trialHeadline(study, scene)}, whatever the results so far`,
  along: trialsFigure,
  caption: (_study, scene) => withThinning(scene, `Each trial's value along ${scene.axis.name}.`),
  layers: {},
};

/** From the page's own colour at 0 to `colour` at the highest value. */
export function washOf(name: string, z: Field['z'], colour: string, palette: Palette): Shading {
  const colorscale: Shading['colorscale'] = [
    [0, palette.surface],
    [1, colour],
  ];
  return { name, z, colorscale, zmin: 0 };
}

/** On the map: a trace through points given as parameters; `undefined` breaks a line. */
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

export function arrows(color: string, width = 2): Trace {
  return {
    mode: 'lines+markers',
    line: { color, width },
    marker: { symbol: 'arrow', angleref: 'previous', size: 3 + 3 * width, color },
  };
}
