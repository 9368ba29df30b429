import type { Role } from '../../analysis/roles.ts';
import { extent, valueAt } from '../../analysis/statistics.ts';
import { formatCount, formatNumber, sentences } from '../../core/format.ts';
import { clamp, evenSample } from '../../core/maths.ts';
import type { Check } from '../../core/pruners/definition.ts';
import { type Report, signOf, type Trial } from '../../core/study/trial.ts';
import { lineBundle, type Path, sampled } from '../../drawing/figures/trials/lines.ts';
import { dotsOf, dotTrace, scatterFigure } from '../../drawing/figures/trials/scatter.ts';
import type { TrialScale } from '../../drawing/figures/trials/trial-set.ts';
import type { Figure, Label, Shape, Trace } from '../../drawing/plot/figure.ts';
import { band } from '../../drawing/plot/guides.ts';
import { lineTrace } from '../../drawing/plot/marks.ts';
import { faded, type Palette } from '../../drawing/plot/palette.ts';
import { lineScale, roundTicks, type Scale, valueScale } from '../../drawing/plot/scale.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { MARGIN } from '../figure-parts.ts';
import { type Curve, curveOf, endOf, type Fate, type PruningScene } from './scene.ts';
import { epochWord, pruningHeadline, pruningSentence } from './words.ts';

const MOST_POINTS = 60;
const MOST_SPANNED = 300;
/** The share of the axis that lies beyond each end of the curves. */
const SPARE = 0.04;
/** The share of the height that a rung's numbers take at each end, and of the width that they need between them. */
const WORDS = 0.06;
const WORDS_APART = 0.13;
/** Losses that span more than this factor get a log scale, or the cuts would all lie in one heap. */
const LOG_SPAN = 5;

/** Places epochs from 0 to 1 across the plot. Rungs lie a constant factor apart, so it is logarithmic, except under the median pruner. */
export function epochAxis({ span: [first, last], pruner }: PruningScene): {
  shareOf(epoch: number): number;
  epochAt(share: number): number;
} {
  const shift = Math.max(0, 1 - first);
  const isLog = pruner?.kind !== 'median';
  const along = (epoch: number): number => (isLog ? Math.log(Math.max(epoch, first) + shift) : epoch);
  const [from, length] = [along(first), along(last) - along(first) || 1];
  return {
    shareOf: (epoch) => clamp(SPARE + ((1 - 2 * SPARE) * (along(epoch) - from)) / length, 0, 1),
    epochAt(share) {
      const at = from + (length * (share - SPARE)) / (1 - 2 * SPARE);
      return isLog ? Math.exp(at) - shift : at;
    },
  };
}

/** Under Hyperband, those of every bracket. */
function rungsOf({ pruner, span }: PruningScene): number[] {
  if (!pruner || pruner.kind === 'median') return [];
  const rungs: number[] = [];
  for (let rung = pruner.minResource; rung <= span[1]; rung *= pruner.reductionFactor) rungs.push(rung);
  return rungs;
}

function epochScale(study: Experiment, scene: PruningScene): Scale {
  const { shareOf } = epochAxis(scene);
  const [low, high] = scene.span;
  const round = roundTicks({ low: Math.max(low, 1), high, log: scene.pruner?.kind !== 'median' }, 6).map(
    ({ at }) => at,
  );
  const ticks: number[] = [];
  for (const at of [
    ...rungsOf(scene),
    low,
    high,
    ...(rungsOf(scene).length > 0 ? [] : round.filter(Number.isInteger)),
  ])
    if (at >= low && ticks.every((other) => Math.abs(shareOf(other) - shareOf(at)) > 0.07)) ticks.push(at);
  const scale = lineScale(epochWord(study), { low: 0, high: 1 });
  const labelled = ticks.map((at) => ({ at: shareOf(at), label: formatNumber(at, 7) }));
  const marks = { tickvals: labelled.map(({ at }) => at), ticktext: labelled.map(({ label }) => label) };
  return {
    ...scale,
    ticks: labelled,
    layout: { ...scale.layout, ...marks, range: [0, 1], showgrid: false, zeroline: false },
  };
}

/** Reports that lie closer together than can be seen are left out. */
function pathThrough(reports: readonly Report[], across: (epoch: number) => number, up: Scale): Path {
  const path: Path = [];
  for (const [index, [epoch, value]] of reports.entries()) {
    const x = across(epoch);
    if (index === reports.length - 1 || !(Math.abs(x - (path.at(-1)?.[0] ?? Infinity)) < 1 / MOST_POINTS))
      path.push([x, up.place(value) ?? Number.NaN]);
  }
  return path;
}

const joined = (name: string, paths: Path[], line: Trace['line']): Trace => {
  const points = paths.flatMap((path) => [...path, [Number.NaN, Number.NaN]]);
  return lineTrace(
    name,
    points.map(([x]) => x),
    points.map(([, y]) => y),
    line,
  );
};

interface Drawing {
  data: Trace[];
  shapes: Partial<Shape>[];
  labels: Label[];
}

/** How many of the competing trials reached the rung, and how many of them went on from it. */
function tally(study: Experiment, { curves }: PruningScene, rung: number): string[] {
  const reached = curves.filter((curve) => !curve.isApart && (endOf(study, curve) ?? -Infinity) >= rung);
  const endsHere = (curve: Curve): boolean =>
    curve.fate === 'stopped' && (endOf(study, { ...curve, reports: curve.reports - 1 }) ?? -Infinity) < rung;
  return [reached.length - reached.filter(endsHere).length, reached.length].map(formatCount);
}

/** Each rung is a gate, which is shut from its cut to the worse end of the scale. Its numbers stand at its two ends. */
function gates(study: Experiment, scene: PruningScene, up: Scale, palette: Palette): Drawing {
  const { shareOf } = epochAxis(scene);
  const fromBest = (share: number): number =>
    valueAt(up, signOf(study.directions[0]) > 0 ? share : 1 - share);
  const post = (name: string, x: number, y0: number, line: Shape['line']): Partial<Shape> => ({
    name,
    type: 'line',
    x0: x,
    x1: x,
    y0,
    y1: fromBest(1 - WORDS),
    line,
    layer: 'below',
  });
  const cuts = (scene.cuts ?? []).flatMap(({ rung, cut }) => {
    const y = cut === undefined ? undefined : up.place(cut);
    return rung && cut !== undefined && y !== undefined
      ? { rung: rung.step, cut, x: shareOf(rung.step), y }
      : [];
  });
  const named: typeof cuts = [];
  for (const one of cuts) if (one.x - (named.at(-1)?.x ?? -1) > WORDS_APART) named.push(one);
  const isRoomy = named.every(({ x }, at) => x > 0.08 && x - (named[at - 1]?.x ?? -1) > 0.24);
  const words = (name: string, share: number, text: string[], textfont: Trace['textfont']): Trace => ({
    type: 'scatter',
    mode: 'text',
    name,
    // Centred on a rung at the very left, they would run into the ticks.
    x: named.map(({ x }) => (x < 0.08 ? 0 : x)),
    textposition: named.map(({ x }) => (x < 0.08 ? 'middle right' : 'middle center')),
    y: named.map(() => fromBest(share)),
    text,
    textfont,
    cliponaxis: false,
    hoverinfo: 'skip',
  });
  const isWhole = (at: number): boolean =>
    isRoomy || (at === 0 && (named[0].x >= 0.08 || !(named[1]?.x < 0.3)));
  return {
    data: [
      joined(
        'cuts',
        cuts.map(({ x, y }) => [
          [x - 0.02, y],
          [x + 0.02, y],
        ]),
        { color: palette.ratio, width: 3.5 },
      ),
      words(
        'passed',
        1 - WORDS / 2,
        named.map(({ rung }) =>
          isRoomy ? `${tally(study, scene, rung).join(' of ')} go on` : tally(study, scene, rung).join('/'),
        ),
        { color: palette.muted },
      ),
      words(
        'cut values',
        WORDS / 2,
        named.map(({ cut }, at) => `${isWhole(at) ? 'cut ' : ''}${formatNumber(cut, 3)}`),
        { color: palette.ratio, weight: 600 },
      ),
    ],
    shapes: [
      ...rungsOf(scene).map((rung) =>
        post('rung', shareOf(rung), fromBest(WORDS), { color: faded(palette.muted, 0.5), width: 1 }),
      ),
      ...cuts.map(({ x, y }) => post('gate', x, y, { color: faded(palette.ratio, 0.2), width: 12 })),
    ],
    labels: [],
  };
}

function medianLine(scene: PruningScene, warmup: number, up: Scale, palette: Palette): Drawing {
  const { shareOf } = epochAxis(scene);
  const point = ({ step, cut }: Check): Path[number] => [shareOf(step), up.place(cut) ?? Number.NaN];
  const end = shareOf(warmup);
  return {
    data: [
      joined('median', [(scene.cuts ?? []).map(point)], { color: palette.ratio, width: 2.5, dash: 'dash' }),
    ],
    shapes: warmup > scene.span[0] ? [band('warm-up', [0, end], faded(palette.muted, 0.08))] : [],
    labels: [
      {
        on: 'median',
        texts: ['median of the complete trials', 'median'],
        colour: palette.ratio,
        strong: true,
      },
      { on: 'warm-up', texts: ['warm-up: not judged', 'warm-up'], colour: palette.muted },
    ],
  };
}

const ROLES: Record<Fate, Role> = {
  finished: 'below',
  stopped: 'pruned',
  unknown: 'running',
  failed: 'failed',
  running: 'plain',
};

/** The curves, with what the trial on show has to beat. `spanned` are further trials for the scale to make room for. */
export function pruningFigure(
  study: Experiment,
  scene: PruningScene,
  palette: Palette,
  spanned: readonly Trial[] = [],
): Figure {
  const { shareOf } = epochAxis(scene);
  const curveFor = ({ number }: Trial): Curve => curveOf(scene, number) as Curve;
  const reportsOf = (trial: Trial): Report[] => trial.intermediate?.slice(0, curveFor(trial).reports) ?? [];
  const trials = scene.curves.filter(({ reports }) => reports > 0).map(({ number }) => study.trials[number]);
  const roleOf = (trial: Trial): Role => (curveFor(trial).isApart ? 'left-out' : ROLES[curveFor(trial).fate]);
  const set = { study, trials, roleOf };
  const drawn = sampled(set).flatMap(({ kept }) => kept);
  const served = study.trials.filter(({ step }) => step === scene.step);
  const values = [...evenSample([...served, ...spanned], MOST_SPANNED), ...drawn].flatMap(
    ({ intermediate = [] }) =>
      [...evenSample(intermediate, MOST_POINTS), ...intermediate.slice(-1)].map(([, value]) => value),
  );
  const [direction, [least, most]] = [study.directions[0], extent(values.filter(Number.isFinite))];
  const log = signOf(direction) > 0 && least > 0 && most / least > LOG_SPAN;
  const up = valueScale(values, { title: 'reported value', direction, log, room: 4 });
  const sides: [TrialScale, TrialScale] = [
    { ...epochScale(study, scene), of: (trial) => shareOf(endOf(study, curveFor(trial)) ?? 0) },
    { ...up, of: (trial) => up.place(reportsOf(trial).at(-1)?.[1]) },
  ];
  const pathOf = (trial: Trial): Path => pathThrough(reportsOf(trial), shareOf, up);
  const lines = lineBundle(set, pathOf, palette);
  const ends = scatterFigure({ ...set, trials: drawn }, sides, palette);

  const restOf = (trial: Trial): Path =>
    pathThrough(trial.intermediate?.slice(curveFor(trial).reports - 1) ?? [], shareOf, up);
  const cutShort = drawn.filter((trial) => curveFor(trial).reports < (trial.intermediate?.length ?? 0));
  const best = trials.filter(({ number }) => number === scene.best);
  const isLost = best.some((trial) => curveFor(trial).fate === 'stopped');
  const selected = trials.filter(({ number }) => number === scene.number);
  const { pruner } = scene;
  const rule =
    pruner?.kind === 'median'
      ? medianLine(scene, pruner.warmupSteps, up, palette)
      : gates(study, scene, up, palette);
  const bestColour = isLost ? palette.failed : palette.below;
  const ring = { symbol: 'circle-open', size: 16, color: palette.ink, line: { width: 2 } } as const;
  return {
    data: [
      joined('not trained', cutShort.map(restOf), {
        color: faded(palette.muted, 0.3),
        width: 1,
        dash: 'dot',
      }),
      // The best trial alone is drawn in full strength.
      ...lines.data.map((trace) =>
        trace.name === 'below lines'
          ? { ...trace, line: { color: faded(palette.below, 0.45), width: 1 } }
          : trace,
      ),
      joined('lost', isLost ? best.map(restOf) : [], { color: bestColour, width: 2.5, dash: 'dot' }),
      joined('best', best.map(pathOf), { color: bestColour, width: 2.5 }),
      joined('selected line', selected.map(pathOf), { color: palette.ink, width: 2.5 }),
      ...ends.data,
      ...rule.data,
      dotTrace('selected', dotsOf(selected, sides), ring),
    ],
    layout: { ...ends.layout, margin: MARGIN, shapes: [...(ends.layout.shapes ?? []), ...rule.shapes] },
    labels: [
      { on: 'selected', texts: [`trial ${scene.number}`], colour: palette.ink },
      ...rule.labels,
      {
        on: isLost ? 'lost' : 'best',
        texts: isLost ? ['the best trial, lost', 'lost'] : ['best trial', 'best'],
        colour: bestColour,
        strong: isLost,
      },
      { on: 'running', texts: ['goes on: not known', 'not known'], colour: palette.aboveText, strong: true },
      { on: 'pruned', texts: ['stopped here', 'stopped'], colour: palette.aboveText },
      { on: 'left-out', texts: ['other brackets'], colour: palette.muted },
    ],
    summary: `${pruningHeadline(study, scene)}. ${pruningSentence(study, scene)}`,
    caption: sentences(
      'Blue curves run to the end, and orange ones stop at their triangle.',
      scene.ladder && 'Above each rung is how many went on from it, and below it is its cut.',
      scene.ladder &&
        'Each trial meets the cuts of its own time, so some early ones passed where they now would not.',
      scene.isReplay &&
        'Dotted lines would not be trained, and a square marks a curve that would go on unseen.',
      lines.caption,
    ),
  };
}
