import { sortedBy } from '../../../analysis/statistics.ts';
import { counted, formatNumber } from '../../../core/format.ts';
import { evenSample, firstFailing } from '../../../core/maths.ts';
import type { Trial } from '../../../core/study/trial.ts';
import type { Figure } from '../../plot/figure.ts';
import { frame } from '../../plot/guides.ts';
import { selectedMarker } from '../../plot/marks.ts';
import type { Palette } from '../../plot/palette.ts';
import { lineScale } from '../../plot/scale.ts';
import { dotsOf, dotTrace } from './scatter.ts';
import { byResult, resultOf, type TrialScale, type TrialSet } from './trial-set.ts';

/** The share of the complete trials whose value is at most x. */
export function edfFigure(set: TrialSet, palette: Palette): Figure {
  const result = (trial: Trial): number => resultOf(trial, set.objective ?? 0);
  const trials = sortedBy(
    set.trials.filter(({ state }) => state === 'complete'),
    result,
  );
  const shareUpTo = (value: number): number =>
    firstFailing(trials.length, (index) => result(trials[index]) <= value) / trials.length;
  const x = byResult({ ...set, trials });
  const unit = lineScale('trials at or below', { low: -0.03, high: 1.05 });
  const y: TrialScale = {
    ...unit,
    layout: { ...unit.layout, tickformat: '.0%' },
    of: (trial) => (trial.state === 'complete' ? shareUpTo(result(trial)) : undefined),
  };
  const corners = dotsOf([...new Set([...evenSample(trials, 1000), ...trials.slice(-1)])], [x, y]);
  const middle = trials.at((trials.length - 1) >> 1);
  const half = middle
    ? `Half of the ${counted(trials.length, 'complete trial')} are at or below ${formatNumber(result(middle))}.`
    : 'No complete trial is shown.';
  return {
    data: [
      {
        ...dotTrace('edf', corners, { color: palette.ink }),
        mode: corners.length > 1 ? 'lines' : 'markers',
        line: { shape: 'hv', color: palette.ink, width: 2 },
      },
    ],
    layout: frame(x, y, palette),
    summary: half,
    caption: half,
    mark: (trial) => [dotTrace('selected', dotsOf([trial], [x, y]), selectedMarker(palette))],
  };
}
