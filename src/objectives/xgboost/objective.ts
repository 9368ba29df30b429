import { mean } from '../../core/maths.ts';
import type { Params } from '../../core/space/parameter.ts';
import type { Objective, TrialContext } from '../../core/steps/objective.ts';
import type { Trial } from '../../core/study/trial.ts';
import type { Pause, Resources } from '../definition.ts';
import type { ModelSpec } from './definition.ts';
import { builtInFolds } from './folds.ts';
import { LOSSES } from './losses.ts';
import { bestRound, type HeldOut, UNTUNED } from './own/held-out.ts';
import type { OwnData } from './own/spec.ts';
import { ownFolds } from './own/split.ts';
import { type TrainingFolds, withLearners } from './training.ts';

/** A link carries the score of every round, and on the user's data there are thousands. */
const DIGITS = 6;

interface Validation {
  spec: ModelSpec;
  data: TrainingFolds;
  seed: number;
  pause?: Pause;
}

/** As `xgboost.cv` does: the folds train side by side, and the value is the best round's mean test score. */
function crossValidate(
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

/** Whether the rows' mean gain is more than two standard errors from none. */
function isBeyondNoise(before: Float64Array, after: Float64Array): boolean {
  const gains = before.map((loss, row) => loss - after[row]);
  const gain = mean(gains);
  const variance = mean(gains.map((one) => (one - gain) * (one - gain)));
  return gain * gain > (4 * variance) / (gains.length - 1);
}

/** Trains the trial's model and an untuned one on all tuning rows, each for the rounds that its folds chose. */
export async function scoreHeldOut(
  spec: ModelSpec & { dataset: OwnData },
  seed: number,
  trial: Trial,
  { pause: onPause, table }: Resources,
): Promise<HeldOut> {
  const { tuning, final } = ownFolds(spec.dataset, table, spec.folds, seed);
  const pauseIn = (model: string): Pause | undefined => onPause && ((work) => onPause(`${model}, ${work}`));
  const validate = (params: Params, model: string) =>
    crossValidate({ spec, data: tuning, seed, pause: pauseIn(model) }, params);
  const losses = (params: Params, rounds: number, model: string): Promise<Float64Array> =>
    withLearners(final, params, seed, async ([learn]) => {
      for (let round = 1; round < rounds; round++) {
        await pauseIn(model)?.(`round ${round} of ${rounds}`);
        learn();
      }
      return learn();
    });
  const untuned = await validate(UNTUNED, 'the untuned model');
  const rounds = bestRound(trial) ?? (await validate(trial.params, 'the best trial')).round;
  const before = await losses(UNTUNED, untuned.round, 'the untuned model on held-out rows');
  const after = await losses(trial.params, rounds, 'the best trial on held-out rows');
  const { metric } = LOSSES[final.task];
  return {
    rows: after.length,
    tuned: metric(mean(after)),
    untuned: metric(mean(before)),
    untunedInFolds: untuned.value,
    beyondNoise: isBeyondNoise(before, after),
  };
}
