import { extent } from '../../analysis/statistics.ts';
import { counted, formatCount, formatValue } from '../../core/format.ts';
import type { Study } from '../../core/study/study.ts';
import { dotsOf, dotTrace } from '../../drawing/figures/trials/scatter.ts';
import type { Figure, Label, LayoutAxis } from '../../drawing/plot/figure.ts';
import { floorLine, levelLine } from '../../drawing/plot/guides.ts';
import { faded, type Palette } from '../../drawing/plot/palette.ts';
import {
  type FormFigures,
  ghostLabel,
  type LayerLook,
  pickLabel,
  rowLabels,
  spreadAlong,
  summaryOf,
  trialsFigure,
  trialsRow,
  unmodelledCaption,
  washOf,
  withThinning,
} from '../figure-parts.ts';
import type { MapScene } from '../map-scene.ts';
import type { Curves } from './curves.ts';
import { cutHeight, rowsOf, topScale } from './figure-cut.ts';
import { modelTraces } from './figure-traces.ts';
import type { ParzenLayer, ParzenScene } from './form.ts';
import { parzenHeadline } from './headline.ts';

const MOST_DECADES_PER_TICK = 33;

/** Room under the lowest score and over the highest, where the star's label goes, as shares of their span. */
const RATIO_ROOM = [0.12, 0.55];

/** Whole decades, about three ticks in all: the row is too low for Plotly's 2s and 5s. */
function ratioAxis({ tpe }: ParzenScene, { ratio }: Curves): Partial<LayoutAxis> {
  const scores = (tpe.model?.candidates ?? []).map(
    ({ logBelow, logAbove }) => (logBelow - logAbove) / Math.LN10,
  );
  const [low, high] = extent([0, ...ratio.map(Math.log10), ...scores].filter(Number.isFinite));
  const span = Math.max(high - low, 0.5);
  const dtick = Math.ceil(span / 1.8);
  return {
    // Labels such as 1e+150 need the title's room.
    title: { text: dtick > MOST_DECADES_PER_TICK ? '' : 'l / g' },
    type: 'log',
    range: [low - RATIO_ROOM[0] * span, low + (1 + RATIO_ROOM[1]) * span],
    dtick,
  };
}

function peaksOf({ values, below, above, ratio }: Curves): string {
  const peak = (heights: number[]): string =>
    formatValue(values[heights.indexOf(Math.max(...heights))] ?? null, 3);
  return `l is highest at ${peak(below)}, g at ${peak(above)}, and l/g at ${peak(ratio)}.`;
}

/** A curve is named where it stands furthest above the other. */
function curveLabel(on: string, texts: string[], colour: string, own: number[], other: number[]): Label {
  const lead = Math.max(...own.map((height, at) => height - other[at]));
  const merits = own.map((height, at) =>
    height > other[at] ? 0.4 + (0.6 * (height - other[at])) / lead : -0.5,
  );
  return { on, texts: [...texts.map((text) => `${on}: ${text}`), on], colour, strong: true, merits };
}

const PRIOR_ALONE = ['the prior alone'];

function labelsOf(
  study: Study,
  scene: ParzenScene,
  { below, above, bars }: Curves,
  palette: Palette,
): Label[] {
  const { tpe, upTo, number } = scene;
  const lie = bars
    ? ['what good trials chose', 'what the rest chose']
    : ['where good trials lie', 'where the rest lie'];
  const good =
    tpe.below.length === 1 ? 'one good trial' : `the best ${formatCount(tpe.below.length)} are good`;
  const candidates = counted(tpe.model?.candidates.length ?? 0, 'candidate');
  // Beside the very best, the label is on the good side of the cut.
  const merits = tpe.below.map((trial) => Number(trial === tpe.ranked[0]));
  const kernels: Label[] = [
    { on: 'l prior', texts: ['the prior'], colour: palette.below },
    { on: ['l kernels', 'g kernels'], texts: ['one bump for each trial', 'bumps'], colour: palette.muted },
  ];
  return [
    pickLabel(study, scene, palette),
    curveLabel(
      'l',
      tpe.below.length > 0 ? [lie[0], 'good trials'] : PRIOR_ALONE,
      palette.below,
      below,
      above,
    ),
    curveLabel(
      'g',
      tpe.above.length > 0 ? [lie[1], 'the rest'] : PRIOR_ALONE,
      palette.aboveText,
      above,
      below,
    ),
    { on: 'below', texts: [good, 'good'], colour: palette.below, merits },
    ...rowLabels(study, scene, palette),
    { on: 'above', texts: ['the rest'], colour: palette.aboveText },
    ghostLabel(study, scene, palette, ['l before', 'g before']),
    { on: 'candidates', texts: [`△ ${candidates}`, candidates], colour: palette.ratio },
    { on: 'l/g', texts: ['l / g: higher is more promising', 'l / g'], colour: palette.ratio },
    { on: 'newest', texts: [`trial ${number - 1}, the newest`, 'newest'], colour: palette.ink },
    ...(upTo === 'fit' ? kernels : []),
  ];
}

/** Three rows over one parameter: the trials, l and g, and l/g with the candidates. Without a model, one row. */
export function densitiesFigure(
  study: Study,
  scene: ParzenScene,
  palette: Palette,
  mostDots?: number,
): Figure {
  const { axis, curves, number, tpe } = scene;
  if (!curves) return trialsFigure(study, scene, palette, mostDots);
  const rows = rowsOf(scene);
  const y = topScale(study, scene);
  const { data, layout } = trialsRow(study, scene, palette, { y, mostDots, withoutStar: !rows.ratio });
  const last = scene.upTo === 'split' && number > 0 ? [study.trials[number - 1]] : [];
  const newest = dotsOf(last, [spreadAlong(study, axis), y]);
  const ring = { symbol: 'circle-open', size: 18, color: palette.ink, line: { width: 1.5 } } as const;
  const cut = cutHeight(study, scene, y, tpe.below.length);
  const cutLook = {
    yref: 'paper',
    line: { color: faded(palette.below, 0.6), width: 1, dash: 'dash' },
  } as const;
  return {
    data: [
      ...data,
      ...(newest.length > 0 ? [{ ...dotTrace('newest', newest, ring), meta: undefined }] : []),
      ...modelTraces(scene, curves, palette),
    ],
    layout: {
      ...layout,
      xaxis: { ...layout.xaxis, anchor: rows.ratio ? 'y3' : rows.densities ? 'y2' : 'y' },
      yaxis: { ...layout.yaxis, domain: rows.trials, showgrid: !rows.densities },
      ...(rows.densities && {
        yaxis2: {
          domain: rows.densities,
          showgrid: false,
          title: { text: curves.bars ? 'probability' : 'density' },
          rangemode: 'tozero',
          nticks: 4,
        },
      }),
      ...(rows.ratio && {
        yaxis3: { domain: rows.ratio, showgrid: false, ...ratioAxis(scene, curves) },
      }),
      shapes: [
        ...(layout.shapes ?? []),
        ...Object.values(rows).map(([floor]) => floorLine(floor, palette)),
        ...(cut === undefined ? [] : [{ ...levelLine('cut', cut, palette), ...cutLook }]),
      ],
    },
    summary: summaryOf(scene, peaksOf(curves)),
    labels: labelsOf(study, scene, curves, palette),
  };
}

function caption(_study: Study, scene: ParzenScene): string {
  const { axis, tpe, curves, curveKind, number } = scene;
  if (!curves) return unmodelledCaption(scene);
  if (tpe.model?.names.length === 1) return withThinning(scene, `${axis.name} is modelled on its own.`);
  return withThinning(
    scene,
    curveKind === 'slice'
      ? `A slice through trial ${number}, with l and g scaled to a total of 1. Other candidates differ in other parameters too, so they lie off the curve.`
      : 'Marginals: the other parameters are averaged out. Candidates are scored on all of them, so even the star lies off the curve.',
  );
}

function mapCaption({ joint, others }: MapScene, key: string): string {
  if (!joint) return `${key} The two are modelled separately, so this is a product.`;
  return Object.keys(others).length > 0 ? `${key} A marginal of the joint model.` : key;
}

const densityLook = (group: 'below' | 'above', name: string): LayerLook => ({
  label: `${name}(x)`,
  shading: (z, palette) => washOf(name, z, palette.wash[group], palette),
  caption: (scene) => mapCaption(scene, 'A stronger colour is a higher density.'),
});

export const PARZEN_FIGURES: FormFigures<ParzenScene, ParzenLayer> = {
  title: 'What TPE sees along',
  headline: parzenHeadline,
  along: densitiesFigure,
  caption,
  layers: {
    below: densityLook('below', 'l'),
    above: densityLook('above', 'g'),
    ratio: {
      label: 'l/g',
      shading: (z, { wash, surface }) => ({
        name: 'log l/g',
        z: z.map((row) => row.map((ratio) => (ratio === null ? null : Math.log(ratio)))),
        colorscale: [
          [0, wash.above],
          [0.5, surface],
          [1, wash.below],
        ],
        zmid: 0,
      }),
      caption: (scene) => mapCaption(scene, 'Blue where l is the higher, orange where g is.'),
    },
  },
};
