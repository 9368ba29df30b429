import { extent } from '../../../analysis/statistics.ts';
import { formatDuration, sentences, timeUnit } from '../../../core/format.ts';
import { evenSample } from '../../../core/maths.ts';
import { startOf, type Trial } from '../../../core/study/trial.ts';
import { type Figure, type Trace, withExtras } from '../../plot/figure.ts';
import { lineTrace, MARKS } from '../../plot/marks.ts';
import type { Palette } from '../../plot/palette.ts';
import { lineScale } from '../../plot/scale.ts';
import { byRole, MOST_DOTS, scatterFigure } from './scatter.ts';
import { byNumber, type TrialScale, type TrialSet } from './trial-set.ts';

/** Each trial as a bar from its start to its end, where its mark is. */
export function timelineFigure(set: TrialSet, palette: Palette): Figure {
  const timed = set.study.trials.filter(({ started }) => started !== undefined);
  const [first] = extent(timed.map((trial) => Number(startOf(trial))));
  const begins = (trial: Trial): number => (Number(startOf(trial)) - first) / 1000;
  const ends = (trial: Trial): number => begins(trial) + (trial.seconds ?? 0);
  const [, span] = extent(timed.map(ends));
  const [unit, length] = timeUnit(span);
  const width = span / length || 1;
  const x: TrialScale = {
    ...lineScale(`time since the start (${unit})`, { low: -width / 40, high: width * 1.025 }),
    of: (trial) => (trial.started === undefined ? undefined : ends(trial) / length),
  };
  const drawn = set.trials.filter(({ started, seconds }) => started !== undefined && seconds);
  const bars = byRole(drawn, set.roleOf).map(([role, all]): Trace => {
    const trials = evenSample(all, MOST_DOTS.still);
    const across = trials.flatMap((trial) => [begins(trial) / length, ends(trial) / length, null]);
    const up = trials.flatMap(({ number }) => [number, number, null]);
    const line = { color: palette[MARKS[role].colour], width: drawn.length > 100 ? 1 : 3 };
    return lineTrace(`${role} bars`, across, up, line);
  });
  const spent = timed.reduce((sum, { seconds = 0 }) => sum + seconds, 0);
  const began = timed
    .find((trial) => begins(trial) === 0)
    ?.started?.replace('T', ' ')
    .replace(/\.\d+/, '')
    .replace('Z', ' UTC');
  const words = sentences(
    `The study began at ${began} and spans ${formatDuration(span)}.`,
    spent > 0 && `Its trials took ${formatDuration(spent)} in all.`,
  );
  return withExtras(scatterFigure(set, [x, byNumber(set)], palette), {
    data: bars,
    summary: words,
    caption: words,
  });
}
