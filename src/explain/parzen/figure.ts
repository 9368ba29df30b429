import { counted, formatValue } from '../../core/format.ts';
import type { Study } from '../../core/study/study.ts';
import { dotsOf, dotTrace } from '../../drawing/figures/trials/scatter.ts';
import { byAxis } from '../../drawing/figures/trials/trial-set.ts';
import type { Figure, LegendEntry } from '../../drawing/plot/figure.ts';
import { levelLine } from '../../drawing/plot/guides.ts';
import { legendOf, roleLegend, selectedLabel } from '../../drawing/plot/marks.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import {
  changesLegend,
  type FormFigures,
  type LayerLook,
  objectiveLegend,
  summaryOf,
  trialsFigure,
  trialsRow,
  unmodelledCaption,
  washOf,
  withThinning,
} from '../figure-parts.ts';
import type { MapScene } from '../map-scene.ts';
import { hasReached, type Scene } from '../scene.ts';
import type { Curves } from './curves.ts';
import { cutHeight, ROWS, topScale } from './figure-cut.ts';
import { modelTraces } from './figure-traces.ts';
import type { ParzenLayer, ParzenScene } from './form.ts';
import { newestSentence } from './words.ts';

const MOST_DECADES_PER_TICK = 33;

/** Whole decades, about three ticks in all: the row is too low for Plotly's 2s and 5s. */
function decadesPerTick({ tpe }: ParzenScene, { ratio }: Curves): number {
  const scores = (tpe.model?.candidates ?? []).map(
    ({ logBelow, logAbove }) => (logBelow - logAbove) / Math.LN10,
  );
  const decades = [...ratio.map(Math.log10), ...scores].filter(Number.isFinite);
  return Math.max(1, Math.ceil((Math.max(...decades) - Math.min(...decades)) / 2.8));
}

function peaksOf({ values, below, above, ratio }: Curves): string {
  const peak = (heights: number[]): string =>
    formatValue(values[heights.indexOf(Math.max(...heights))] ?? null, 3);
  return `l is highest at ${peak(below)}, g at ${peak(above)}, and l/g at ${peak(ratio)}.`;
}

const CURVE_ENTRIES = {
  below: { glyph: '━●', label: 'l(x): good trials' },
  above: { glyph: '━◆', label: 'g(x): the rest' },
};

/** The entries for the two upper rows. */
export function curvesLegend(scene: Scene, palette: Palette): LegendEntry[] {
  const groups = hasReached(scene, 'fit')
    ? roleLegend(['below', 'above', ...scene.roles], palette, CURVE_ENTRIES)
    : roleLegend(scene.roles, palette);
  return [...groups, ...objectiveLegend(scene, palette)];
}

function choiceLegend(study: Study, scene: ParzenScene, palette: Palette): LegendEntry[] {
  const { ghosts, tpe, number, differs } = scene;
  const candidates = hasReached(scene, 'draw') && tpe.model?.candidates.length;
  const picked = hasReached(scene, 'pick');
  return [
    ...legendOf([
      [picked, '━', palette.ratio, 'l/g'],
      [candidates, '△', palette.ratio, counted(Number(candidates), 'candidate')],
      [
        candidates && picked,
        '★',
        palette.ratio,
        differs ? 'pick of a fresh draw' : selectedLabel(study, number),
      ],
      [scene.upTo === 'split' && number > 0, '◯', palette.ink, 'newest'],
    ]),
    ...changesLegend({ ...scene, differs: differs && picked }, palette, ghosts && hasReached(scene, 'fit')),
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
  const [fitted, picked] = [hasReached(scene, 'fit'), hasReached(scene, 'pick')];
  const y = topScale(study, scene);
  const { data, layout } = trialsRow(study, scene, palette, { y, mostDots, withoutStar: !picked });
  const last = scene.upTo === 'split' && number > 0 ? [study.trials[number - 1]] : [];
  const newest = dotsOf(last, [byAxis(study, axis), y]);
  const ring = { symbol: 'circle-open', size: 18, color: palette.ink, line: { width: 1.5 } } as const;
  const cut = cutHeight(study, scene, y, tpe.below.length);
  const cutLook = { yref: 'paper', line: { color: palette.below, width: 1.5, dash: 'dash' } } as const;
  const dtick = decadesPerTick(scene, curves);
  return {
    data: [
      ...data,
      ...(newest.length > 0 ? [{ ...dotTrace('newest', newest, ring), meta: undefined }] : []),
      ...modelTraces(scene, curves, palette),
    ],
    layout: {
      ...layout,
      xaxis: { ...layout.xaxis, anchor: 'y3' },
      yaxis: { ...layout.yaxis, domain: ROWS.trials },
      yaxis2: {
        domain: ROWS.densities,
        showticklabels: fitted,
        showgrid: fitted,
        title: { text: curves.bars ? 'probability' : 'density' },
        rangemode: 'tozero',
        nticks: 4,
      },
      yaxis3: {
        domain: ROWS.ratio,
        showticklabels: picked,
        showgrid: picked,
        // Labels such as 1e+150 need the title's room.
        title: { text: dtick > MOST_DECADES_PER_TICK ? '' : 'l / g' },
        type: 'log',
        dtick,
      },
      shapes: [
        ...(layout.shapes ?? []),
        ...(cut === undefined ? [] : [{ ...levelLine('cut', cut, palette), ...cutLook }]),
      ],
    },
    summary: summaryOf(scene, peaksOf(curves)),
    legend: [...curvesLegend(scene, palette), ...choiceLegend(study, scene, palette)],
  };
}

function caption(study: Study, scene: ParzenScene): string {
  const { axis, tpe, curves, curveKind, upTo, number } = scene;
  if (!curves) return unmodelledCaption(scene);
  if (upTo === 'split')
    return `${newestSentence(study, scene)} Split: the cut parts the good trials from the rest.`;
  if (upTo === 'fit') return 'Fit: each trial adds a kernel. The good ones add up to l, and the rest to g.';
  if (upTo === 'draw')
    return tpe.startup
      ? 'Draw: no candidates yet. During start-up, trials are random.'
      : 'Draw: candidates come from l, so most lie near good trials.';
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
  headline: (_study, { number }) => `Trial ${number} goes where good trials outweigh the rest`,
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
