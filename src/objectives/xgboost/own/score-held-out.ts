import { mean } from '../../../core/maths.ts';
import type { Params } from '../../../core/space/parameter.ts';
import type { Trial } from '../../../core/study/trial.ts';
import type { Pause, Resources } from '../../definition.ts';
import type { ModelSpec } from '../definition.ts';
import { LOSSES } from '../losses.ts';
import { crossValidate } from '../objective.ts';
import { withLearners } from '../training.ts';
import { bestRound, type HeldOut, UNTUNED } from './held-out.ts';
import type { OwnData } from './spec.ts';
import { ownFolds } from './split.ts';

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
