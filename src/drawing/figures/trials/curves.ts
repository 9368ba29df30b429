import type { Role } from '../../../analysis/roles.ts';
import { extent } from '../../../analysis/statistics.ts';
import { counted, sentences } from '../../../core/format.ts';
import { evenSample } from '../../../core/maths.ts';
import type { Trial } from '../../../core/study/trial.ts';
import type { Figure } from '../../plot/figure.ts';
import type { Palette } from '../../plot/palette.ts';
import { lineScale, type Scale, valueScale } from '../../plot/scale.ts';
import { lineBundle, type Path, sampled } from './lines.ts';
import { scatterFigure } from './scatter.ts';
import type { TrialScale, TrialSet } from './trial-set.ts';

const MOST_REPORTS = 60;
/** With fewer, Plotly would put ticks between the epochs. */
const FEW_EPOCHS = 6;
// Reading every report of a large study would take longer than drawing it.
const MOST_SPANNED = 1000;

function reportsOf({ intermediate = [] }: Trial): Path {
  return [...new Set([...evenSample(intermediate, MOST_REPORTS), ...intermediate.slice(-1)])];
}

export function epochScale(steps: readonly number[]): Scale {
  const [first, last] = steps.length > 0 ? extent(steps) : [0, 1];
  const spare = (last - first) / 25 || 1;
  const epochs = lineScale('epoch or round', { low: first - spare, high: last + spare });
  return {
    ...epochs,
    ticks: epochs.ticks.filter(({ at }) => Number.isInteger(at)),
    layout: { ...epochs.layout, ...(last - first < FEW_EPOCHS && { dtick: 1 }) },
  };
}

/** The values that trials reported on their way, each line ending in its trial's mark. */
export function curvesFigure(set: TrialSet, palette: Palette): Figure {
  const { study, spanned = set.trials, logResults: log } = set;
  const trials = set.trials.filter((trial) => trial.intermediate?.length);
  // Orange is kept for the pruned, so the rest of a split are plain here.
  const roleOf = (trial: Trial): Role =>
    trial.state === 'pruned' ? 'pruned' : set.roleOf(trial) === 'above' ? 'plain' : set.roleOf(trial);
  const drawn = sampled({ study, trials, roleOf }).flatMap(({ kept }) => kept);
  const reports = [...new Set([...drawn, ...evenSample(spanned, MOST_SPANNED)])].flatMap(reportsOf);
  const x: TrialScale = {
    ...epochScale(reports.map(([epoch]) => epoch)),
    of: ({ intermediate }) => intermediate?.at(-1)?.[0],
  };
  const values = valueScale(
    reports.map(([, value]) => value),
    { title: 'reported value', direction: study.directions[0], log },
  );
  const y: TrialScale = { ...values, of: ({ intermediate }) => values.place(intermediate?.at(-1)?.[1]) };
  const pathOf = (trial: Trial): Path =>
    reportsOf(trial).map(([epoch, value]) => [epoch, y.place(value) ?? Number.NaN]);
  const lines = lineBundle({ study, trials, roleOf }, pathOf, palette);
  const ends = scatterFigure({ study, trials: drawn, roleOf }, [x, y], palette);
  const pruned = trials.filter(({ state }) => state === 'pruned').length;
  return {
    ...ends,
    data: [...lines.data, ...ends.data],
    summary: `Learning curves of ${counted(trials.length, 'trial')}, of which ${pruned} were pruned.`,
    caption: sentences(
      pruned > 0 && 'Orange lines stop where the trial was pruned.',
      lines.caption,
      trials.some(({ intermediate = [] }) => intermediate.length > MOST_REPORTS) &&
        `Each line joins ${MOST_REPORTS} evenly spaced reports.`,
    ),
    mark: (trial) => [...lines.mark(trial), ...(ends.mark?.(trial) ?? [])],
  };
}
