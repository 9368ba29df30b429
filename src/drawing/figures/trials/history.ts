import { counted, formatNumber, trialName } from '../../../core/format.ts';
import { isFeasible, signOf, type Trial } from '../../../core/study/trial.ts';
import { type Figure, withExtras } from '../../plot/figure.ts';
import { levelLine, stepGuides } from '../../plot/guides.ts';
import { lineTrace } from '../../plot/marks.ts';
import type { Palette } from '../../plot/palette.ts';
import { scatterFigure } from './scatter.ts';
import { byNumber, byResult, resultOf, type TrialSet } from './trial-set.ts';

/** Among the first `count`, the feasible trials that beat all before them. */
function recordsOf(trials: readonly Trial[], count: number, loss: (trial: Trial) => number): Trial[] {
  let least: number | undefined;
  return trials.filter((trial) => {
    const isRecord =
      trial.number < count && (least === undefined || loss(trial) < least) && isFeasible(trial);
    if (isRecord) least = loss(trial);
    return isRecord;
  });
}

interface HistoryOptions {
  count?: number;
  /** The trials that can be the best so far. */
  among?: readonly Trial[];
  mostDots?: number;
  /** A value to draw a level line at. */
  baseline?: number;
}

/** Results in order, and the best so far among the study's first `count` trials, whether those are drawn or not. */
export function historyFigure(
  set: TrialSet,
  palette: Palette,
  { count = set.study.trials.length, among = set.study.trials, mostDots, baseline }: HistoryOptions = {},
): Figure {
  const { study, objective = 0 } = set;
  const y = byResult(set, { room: 4, also: baseline });
  const sign = signOf(study.directions[objective]);
  const records = recordsOf(among, count, (trial) => sign * resultOf(trial, objective));
  const best = records.at(-1);
  const corners = best ? [...records, best] : [];
  const line = lineTrace(
    'best so far',
    corners.map(({ number }, index) => (index < corners.length - 1 ? number : count - 1)),
    corners.map((trial) => y.of(trial) ?? null),
    { shape: 'hv', color: palette.ink, width: 2 },
  );
  const starts = study.trials
    .filter(({ step, number }) => step !== study.trials[number - 1]?.step)
    .map(({ step, number }) => ({ step, at: number - 0.5 }));
  const dots = scatterFigure(set, [byNumber(set), y], palette, mostDots);
  const guides = stepGuides(starts, study.trials.length, palette);
  const level = baseline === undefined ? undefined : y.place(baseline);
  const figure = withExtras(dots, {
    ...guides,
    shapes: [...guides.shapes, ...(level === undefined ? [] : [levelLine('baseline', level, palette)])],
    caption: `The line is the best feasible value so far${level === undefined ? '' : ', and the dashed one the baseline'}${guides.shapes.length > 0 ? '; dotted lines divide the steps' : ''}.`,
  });
  return {
    ...figure,
    data: [...dots.data, line],
    layout: { ...figure.layout, margin: { l: 60, r: 14, t: 20, b: 40 } },
    summary: best
      ? `After ${counted(count, 'trial')} the best value is ${formatNumber(resultOf(best, objective))}, from ${trialName(best)}.`
      : `None of ${counted(count, 'trial')} is complete and feasible.`,
  };
}
