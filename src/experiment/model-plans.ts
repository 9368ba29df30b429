import { parameterNames, withoutTrials } from '../core/study/study.ts';
import { unhonoured } from '../objectives/xgboost/catalogue.ts';
import { taskOf } from '../objectives/xgboost/datasets.ts';
import { type ModelSpec, ownDataOf, xgboost, xgboostOf } from '../objectives/xgboost/definition.ts';
import { UNTUNED } from '../objectives/xgboost/own/held-out.ts';
import type { OwnData } from '../objectives/xgboost/own/spec.ts';
import type { Experiment } from './experiment.ts';
import { withOwnTrialsOf } from './own-trials.ts';
import { defineExperiment } from './schema.ts';

/** With no parameter left to run that the built-in XGBoost does not offer. Trials stay, since it ignores them. */
export function offeredOnly(experiment: Experiment): Experiment {
  const model = xgboostOf(experiment);
  if (!model) return experiment;
  const offered = <T>(record: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(record).filter(([name]) => !unhonoured(name, taskOf(model.dataset))));
  return {
    ...experiment,
    defaults: offered(experiment.defaults),
    steps: experiment.steps.map((step) => (step.ended ? step : { ...step, space: offered(step.space) })),
  };
}

const logRange = (low: number, high: number) => ({ type: 'float', low, high, log: true }) as const;
const FRACTION = { type: 'float', low: 0.4, high: 1 } as const;
const TPE = { kind: 'tpe', startupTrials: 5 } as const;

const titleFor = ({ target, file }: OwnData): string => `${target} in ${file}`;

/** A first plan for the user's own data: what matters most comes first. */
export function planFor(dataset: OwnData): Experiment {
  return defineExperiment({
    version: 1,
    title: titleFor(dataset),
    objective: { xgboost: { dataset, rounds: 200 } },
    defaults: { ...UNTUNED, subsample: 1, colsample_bytree: 1, reg_alpha: 0, reg_lambda: 1 },
    steps: [
      {
        name: 'trees',
        trials: 20,
        sampler: TPE,
        space: {
          learning_rate: logRange(0.03, 0.5),
          max_depth: { type: 'int', low: 2, high: 10 },
          min_child_weight: logRange(0.1, 30),
        },
      },
      {
        name: 'sampling',
        trials: 10,
        sampler: TPE,
        space: { subsample: FRACTION, colsample_bytree: FRACTION },
      },
      {
        name: 'regularisation',
        trials: 10,
        sampler: TPE,
        space: { reg_alpha: logRange(0.001, 10), reg_lambda: logRange(0.1, 100) },
      },
    ],
  });
}

/**
 * The same steps on other data, as a new study; with nothing to tune yet, the first plan. A title that was only
 * made from the old data follows.
 */
export function withDataset(experiment: Experiment, dataset: ModelSpec['dataset']): Experiment {
  const first = typeof dataset === 'string' ? undefined : planFor(dataset);
  const old = ownDataOf(experiment);
  const title = (old && experiment.title === titleFor(old) ? undefined : experiment.title) ?? first?.title;
  if (first && parameterNames(experiment).length === 0) return { ...first, title, seed: experiment.seed };
  const model = xgboostOf(experiment) ?? xgboostOf(first ?? { objective: xgboost.first });
  const changed = withoutTrials({
    ...experiment,
    title,
    objective: model && { xgboost: { ...model, dataset } },
  });
  return withOwnTrialsOf(experiment, offeredOnly(changed), 0);
}
