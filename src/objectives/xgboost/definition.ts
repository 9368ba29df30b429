import * as z from 'zod/mini';
import { count } from '../../core/schema/fields.ts';
import { constraintProblems, withConstraints } from '../constraints.ts';
import type { ObjectiveDefinition, Problem } from '../definition.ts';
import { ruleOf } from './catalogue.ts';
import { DATASET_NAMES, type DatasetName, taskOf } from './datasets.ts';
import { type OwnData, ownDataSchema } from './own/spec.ts';
import { modelProblem } from './parameters.ts';

export interface ModelSpec {
  dataset: DatasetName | OwnData;
  folds: number;
  /** The most boosting rounds. The score after each is reported to the pruner. */
  rounds: number;
  /** Training stops after this many rounds without a better score. */
  earlyStopping: number;
}

const modelSchema = z.strictObject({
  dataset: z.union(
    [z.enum(DATASET_NAMES), ownDataSchema],
    'expected "breast-cancer" or "concrete"; for a file of your own, leave "objective" out and run with --data FILE --target COLUMN',
  ),
  folds: z._default(count(2, 10), 3),
  rounds: z._default(count(1, 500), 50),
  earlyStopping: z._default(count(1, 500), 10),
});

/** The experiment's XGBoost model, if that is its kind of objective. */
export function xgboostOf({ objective }: Pick<Problem, 'objective'>): ModelSpec | undefined {
  return objective && 'xgboost' in objective ? objective.xgboost : undefined;
}

/** What the experiment records of the user's own data, if it trains on such. */
export function ownDataOf(problem: Pick<Problem, 'objective'>): OwnData | undefined {
  const dataset = xgboostOf(problem)?.dataset;
  return typeof dataset === 'string' ? undefined : dataset;
}

/** The objective without the layout of its file, since the same data in another layout gives the same results. */
export function withoutLayout(problem: Pick<Problem, 'objective'>): Problem['objective'] {
  const [model, data] = [xgboostOf(problem), ownDataOf(problem)];
  return model && data
    ? { xgboost: { ...model, dataset: { ...data, layout: undefined } } }
    : problem.objective;
}

export const xgboost: ObjectiveDefinition<{ xgboost: ModelSpec }, { xgboost: z.input<typeof modelSchema> }> =
  {
    schema: z.strictObject({ xgboost: modelSchema }),
    name: 'XGBoost model',
    first: { xgboost: modelSchema.parse({ dataset: 'breast-cancer' }) },
    directions: ['minimize'],
    usage: '"xgboost"',
    replays: false,
    quick: false,
    // Training can be stopped at any round, and early stopping leaves only these sure.
    effort: ({ xgboost: { rounds, earlyStopping } }) => ({
      seconds: 0,
      reports: Math.min(rounds, earlyStopping),
    }),
    problems: (spec, problem) =>
      [modelProblem(problem, taskOf(spec.xgboost.dataset)) ?? [], constraintProblems(problem)].flat(),
    limits(_, name) {
      const rule = ruleOf(name);
      return rule && [rule.low, rule.high];
    },
    async load(spec, problem, resources) {
      const { xgboostObjective } = await import('./objective.ts');
      return withConstraints(await xgboostObjective(spec.xgboost, problem.seed, resources), problem);
    },
    async review({ xgboost: { dataset, ...settings } }, { seed }, best, resources) {
      if (typeof dataset === 'string' || best.attrs?.heldOut) return undefined;
      const { scoreHeldOut } = await import('./objective.ts');
      return { heldOut: await scoreHeldOut({ ...settings, dataset }, seed, best, resources) };
    },
  };
