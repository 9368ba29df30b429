import type { JudgedStudy } from '../../../analysis/gains.ts';
import { type HoldoutCheck, holdoutReader } from '../../../analysis/holdout.ts';
import { plainRole } from '../../../analysis/roles.ts';
import { type Figure, withExtras } from '../../plot/figure.ts';
import { levelLine } from '../../plot/guides.ts';
import type { Palette } from '../../plot/palette.ts';
import { valueScale } from '../../plot/scale.ts';
import { scatterFigure } from './scatter.ts';
import { byResult, type TrialSet } from './trial-set.ts';

/** The held-out score against the objective. Where tuning helped, it still improves at the objective's best end. */
export function holdoutFigure(study: JudgedStudy, check: HoldoutCheck, palette: Palette): Figure {
  const { name, objective, direction, leaders, early, among } = check;
  const read = holdoutReader(study);
  const trials = study.trials.filter((trial) => trial.state === 'complete' && read(trial) !== undefined);
  const set: TrialSet = {
    study,
    trials,
    objective,
    roleOf: (trial) => (leaders.includes(trial.number) ? 'below' : plainRole(trial)),
  };
  const scale = valueScale(
    trials.flatMap((trial) => read(trial) ?? []),
    { title: name, direction, room: 4 },
  );
  const figure = scatterFigure(
    set,
    [byResult(set), { ...scale, of: (trial) => scale.place(read(trial)) }],
    palette,
  );
  const level = scale.place(early[1]);
  return withExtras(figure, {
    shapes: level === undefined ? [] : [levelLine('at first', level, palette)],
    caption: `Blue dots are the best ${leaders.length} trials, and the dashed line is the median of ${among.early}. ${direction === 'maximize' ? 'Higher' : 'Lower'} counts as better.`,
  });
}
