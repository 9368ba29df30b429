import { mean } from '../../core/maths.ts';
import type { Params } from '../../core/space/parameter.ts';
import type { Objective, TrialContext } from '../../core/steps/objective.ts';
import type { Pause, Resources } from '../definition.ts';
import type { ModelSpec } from './definition.ts';
import { builtInFolds } from './folds.ts';
import { LOSSES } from './losses.ts';
import { ownFolds } from './own/split.ts';
import { type TrainingFolds, withLearners } from './training.ts';

/** A link carries the score of every round, and on the user's data there are thousands. */
const DIGITS = 6;

export interface Validation {
  spec: ModelSpec;
  data: TrainingFolds;
  seed: number;
  pause?: Pause;
}

/** As `xgboost.cv` does: the folds train side by side, and the value is the best round's mean test score. */
export function crossValidate(
  { spec, data, seed, pause }: Validation,
  params: Params,
  report?: TrialContext['report'],
): Promise<{ round: number; value: number; pruned: boolean }> {
  return withLearners(data, params, seed, async (learners) => {
    let best = { round: 0, value: Number.NaN };
    for (let round = 1; round <= Math.min(spec.rounds, best.round + spec.earlyStopping); round++) {
      const scores: number[] = [];
      for (const learn of learners) {
        await pause?.(`round ${round} of at most ${spec.rounds}`);
        scores.push(LOSSES[data.task].metric(mean(learn())));
      }
      const value = data.binned ? Number(mean(scores).toPrecision(DIGITS)) : mean(scores);
      if (value < best.value || round === 1) best = { round, value };
      if (report?.(round, value)) return { ...best, pruned: true };
    }
    return { ...best, pruned: false };
  });
}

export async function xgboostObjective(
  spec: ModelSpec,
  seed: number,
  { pause, table }: Resources,
): Promise<Objective> {
  const { dataset, folds } = spec;
  const data =
    typeof dataset === 'string'
      ? await builtInFolds(dataset, folds, seed)
      : ownFolds(dataset, table, folds, seed).tuning;
  return {
    needs: [],
    async evaluate(params, { report }) {
      const { value, pruned } = await crossValidate({ spec, data, seed, pause }, params, report);
      return pruned ? 'pruned' : { values: [value] };
    },
  };
}
