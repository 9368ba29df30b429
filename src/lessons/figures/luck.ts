import { plainRole } from '../../analysis/roles.ts';
import { counted, formatNumber } from '../../core/format.ts';
import { mean } from '../../core/maths.ts';
import type { Study } from '../../core/study/study.ts';
import type { Trial } from '../../core/study/trial.ts';
import { dotsOf, dotTrace } from '../../drawing/figures/trials/scatter.ts';
import { byNumber, byResult, resultOf } from '../../drawing/figures/trials/trial-set.ts';
import type { Figure, Trace } from '../../drawing/plot/figure.ts';
import { frame, heading, levelLine, upright } from '../../drawing/plot/guides.ts';
import { lineTrace, markerOf, selectedMarker } from '../../drawing/plot/marks.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import { chosenOf, FIRST_MODELS } from '../facts/picture-facts.ts';
import type { HeldOutScores, Reruns } from '../pictures/luck.ts';

/** The study in order, and after it the best trial's reruns. */
export function rerunsFigure(study: Study, { best, again }: Reruns, palette: Palette): Figure {
  const trials = [...study.trials, ...again];
  const set = { study: { ...study, trials }, trials, roleOf: plainRole };
  const [x, y] = [byNumber(set), byResult(set)];
  const dots = (name: string, some: Trial[], marker: Trace['marker']): Trace =>
    dotTrace(name, dotsOf(some, [x, y]), marker);
  const average = mean(again.map((trial) => resultOf(trial, 0)).filter(Number.isFinite));
  const [from, level] = [study.trials.length - 0.5, y.place(average) ?? null];
  const layout = frame(x, y, palette);
  return {
    data: [
      dots('plain', study.trials, markerOf('plain', palette)),
      dots('reruns', again, markerOf('below', palette)),
      dots('best', [best], selectedMarker(palette)),
      {
        type: 'scatter',
        mode: 'lines',
        name: 'mean',
        x: [from, trials.length],
        y: [level, level],
        line: { color: palette.below, width: 3 },
      },
    ],
    layout: {
      ...layout,
      margin: { l: 56, r: 14, t: 26, b: 42 },
      shapes: [
        ...layout.shapes,
        levelLine('best score', y.of(best) ?? 0, palette),
        upright('reruns', from, { color: palette.muted, width: 1, dash: 'dot' }),
      ],
      annotations: [heading('the search', from / 2), heading('reruns', from + again.length / 2)],
    },
    summary: `The best trial scored ${formatNumber(resultOf(best, 0), 3)}, and its ${again.length} reruns ${formatNumber(average, 3)} on average.`,
    labels: [
      { on: 'best', texts: ['the best trial'], colour: palette.ratio, strong: true },
      { on: 'mean', texts: ['their mean', 'mean'], colour: palette.below, strong: true },
    ],
  };
}

/** Each model's error on the rows that chose it, against its error on rows that had no say. */
export function heldOutFigure(all: HeldOutScores, palette: Palette): Figure {
  const { scores, rows } = all;
  const chosen = scores[chosenOf(all)];
  const dots = (name: string, some: typeof scores, marker: Trace['marker']): Trace => ({
    type: 'scatter',
    mode: 'markers',
    name,
    x: some.map(({ validation }) => validation),
    y: some.map(({ heldOut }) => heldOut),
    marker,
    hovertemplate: 'validation %{x:.3g}, held out %{y:.3g}<extra></extra>',
  });
  const errors = scores.flatMap(({ validation, heldOut }) => [validation, heldOut]);
  const ends = [Math.min(...errors), Math.max(...errors)];
  const spare = (ends[1] - ends[0] || 1) / 16;
  const range: [number, number] = [ends[0] - spare, ends[1] + spare];
  const line = { color: palette.muted, width: 1.5, dash: 'dash' } as const;
  return {
    data: [
      lineTrace('equal', ends, ends, line),
      dots('models', scores, markerOf('plain', palette)),
      dots('first', scores.slice(0, FIRST_MODELS), markerOf('above', palette)),
      dots('chosen', [chosen], selectedMarker(palette)),
    ],
    layout: {
      xaxis: { range, title: { text: `error on ${counted(rows.validation, 'validation row')}` } },
      yaxis: { range, title: { text: `error on ${counted(rows.heldOut, 'held-out row')}` } },
    },
    summary: `Of ${counted(scores.length, 'model')}, the chosen one has an error of ${formatNumber(chosen.validation, 3)} in validation and ${formatNumber(chosen.heldOut, 3)} on held-out rows.`,
    labels: [
      { on: 'chosen', texts: ['winner'], colour: palette.ratio, strong: true },
      {
        on: 'first',
        texts: [`the first ${FIRST_MODELS} models`, `first ${FIRST_MODELS}`],
        colour: palette.aboveText,
      },
      { on: 'equal', texts: ['equal errors'], colour: palette.muted },
    ],
  };
}

/** A dot for each row of the data, in three blocks. The validation rows fill one line, which shows how few they are. */
export function rowsFigure(
  { training, validation, heldOut }: HeldOutScores['rows'],
  palette: Palette,
): Figure {
  const blocks = [
    { count: training, text: 'train each model', color: palette.ink },
    { count: validation, text: 'validate it, and pick the winner', color: palette.ratio },
    { count: heldOut, text: 'are held out', color: palette.muted },
  ];
  const linesOf = (count: number): number => Math.ceil(count / validation) + 3;
  const topOf = (block: number): number =>
    blocks.slice(0, block).reduce((sum, { count }) => sum + linesOf(count), 0);
  const texts = blocks.map(({ count, text }) => `${counted(count, 'row')} ${text}`);
  return {
    data: blocks.map(
      ({ count, color }, block): Trace => ({
        type: 'scatter',
        mode: 'markers',
        name: 'rows',
        x: Array.from({ length: count }, (_, row) => row % validation),
        y: Array.from({ length: count }, (_, row) => topOf(block) + Math.floor(row / validation)),
        marker: { color, size: 6 },
        hoverinfo: 'skip',
      }),
    ),
    layout: {
      margin: { l: 4, r: 4, t: 4, b: 4 },
      xaxis: { visible: false, range: [-1, validation] },
      yaxis: { visible: false, range: [topOf(blocks.length) - 2, -3] },
      annotations: blocks.map(({ color }, block) => ({
        text: texts[block],
        x: -0.5,
        y: topOf(block) - 0.5,
        xanchor: 'left',
        yanchor: 'bottom',
        showarrow: false,
        font: { size: 15, weight: 600, color },
      })),
    },
    summary: `${texts.join('; ')}.`,
  };
}
