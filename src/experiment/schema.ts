import * as z from 'zod/mini';
import { LIMITS } from '../core/limits.ts';
import { count, list, positiveSchema } from '../core/schema/fields.ts';
import { withLatest } from '../core/schema/latest.ts';
import { parseWith, refuse } from '../core/schema/refusal.ts';
import { stepSchema } from '../core/schema/step.ts';
import { STUDY_FIELDS, trialNumber, trialProblems, withValuesAsDeclared } from '../core/schema/study.ts';
import { type PlanProblem, planProblems } from '../core/steps/plan-problems.ts';
import { parameterNames } from '../core/study/study.ts';
import { formulaSchema } from '../objectives/formula/definition.ts';
import { objectiveFaults, objectiveSchema } from '../objectives/registry.ts';
import type { Experiment } from './experiment.ts';
import { migrated } from './migrate.ts';

const versionSchema = z.literal(1, {
  error: ({ input }) =>
    typeof input === 'number' && input > 1
      ? `version ${input} comes from a newer Parzen Playground; update to open it`
      : `an experiment needs "version": 1${typeof input === 'string' ? ', a number without quotes' : ''}`,
});

export const fingerprintSchema = z.strictObject({
  method: z.string(),
  name: z.optional(z.string()),
  parts: z.record(z.string(), z.nullable(z.string())),
});

const experimentSchema = z.strictObject({
  version: versionSchema,
  title: z.optional(z.string()),
  notes: z.optional(z.array(z.string())),
  seed: STUDY_FIELDS.seed,
  objective: z.optional(objectiveSchema),
  commandDigest: z.optional(z.string()),
  fingerprint: z.optional(fingerprintSchema),
  seal: z.optional(z.string()),
  directions: STUDY_FIELDS.directions,
  names: z.optional(list(z.string(), LIMITS.objectives, 'objectives')),
  holdout: z.optional(z.string()),
  constraints: z._default(list(formulaSchema, LIMITS.parameters, 'constraints'), []),
  defaults: STUDY_FIELDS.defaults,
  budget: z.optional(
    z.strictObject({ trials: z.optional(count(0, LIMITS.trials)), seconds: z.optional(positiveSchema) }),
  ),
  steps: list(stepSchema, LIMITS.steps, 'steps', 'add at least one step'),
  trials: STUDY_FIELDS.trials,
  best: z.optional(z.nullable(trialNumber)),
});

/** An experiment as people write it, with settings left to their defaults. */
export type ExperimentInput = z.input<typeof experimentSchema>;

function* consistencyProblems(experiment: Experiment): Generator<PlanProblem> {
  if (parameterNames(experiment).length > LIMITS.parameters) {
    yield { path: ['steps'], message: `the limit is ${LIMITS.parameters} parameters over all steps` };
  }
  if (experiment.names && experiment.names.length !== experiment.directions.length) {
    yield { path: ['names'], message: 'give one name for each direction' };
  }
  yield* planProblems(experiment);
  yield* objectiveFaults(experiment);
  yield* trialProblems(experiment);
}

/** The one way in, for files, links, imports, storage and the editor. Throws a `Refusal`. */
export function parseExperiment(input: unknown): Experiment {
  const { best: _workedOutAgain, ...read } = parseWith(experimentSchema, migrated(withLatest(input)));
  const experiment = withValuesAsDeclared(read);
  for (const problem of consistencyProblems(experiment)) refuse(problem);
  return experiment;
}

/** For experiments written in this project's own source, where the compiler can check the shape. */
export const defineExperiment: (input: ExperimentInput) => Experiment = parseExperiment;
