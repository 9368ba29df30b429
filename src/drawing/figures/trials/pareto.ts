import { plainRole } from '../../../analysis/roles.ts';
import { counted } from '../../../core/format.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { objectiveName } from '../../../experiment/experiment.ts';
import { type Figure, withExtras } from '../../plot/figure.ts';
import type { Palette } from '../../plot/palette.ts';
import { scatterFigure } from './scatter.ts';
import { byResult, type TrialSet } from './trial-set.ts';

type Pair = [x: number, y: number];

/** Two objectives against each other. */
export function paretoFigure(set: TrialSet, pair: Pair, palette: Palette, mostDots?: number): Figure {
  const { study, trials, roleOf } = set;
  const [x, y] = pair.map((objective) =>
    byResult(
      { ...set, objective },
      { title: `${objectiveName(study, objective)} (${study.directions[objective]})` },
    ),
  );
  const good = trials.filter((trial) => roleOf(trial) === 'below').length;
  return withExtras(scatterFigure(set, [x, y], palette, mostDots), {
    summary: `Of these, ${good} count as good.`,
  });
}

/** The same, where the good trials are the `front`: the numbers of those that no other beats on every objective. */
export function frontFigure(set: TrialSet, front: readonly number[], pair: Pair, palette: Palette): Figure {
  const onFront = new Set(front);
  const roleOf = (trial: Trial) => (onFront.has(trial.number) ? 'below' : plainRole(trial));
  const words = `Blue is the front: the ${counted(front.length, 'feasible trial')} that no other beats on every objective.`;
  return withExtras(paretoFigure({ ...set, roleOf }, pair, palette), { summary: words, caption: words });
}
