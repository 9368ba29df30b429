import type { PrunerOptions } from '../../src/core/pruners/registry.ts';
import type { Random } from '../../src/core/random.ts';
import type { Params, Space } from '../../src/core/space/parameter.ts';
import type { Evaluation, TrialContext } from '../../src/core/steps/objective.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import type { Study } from '../../src/core/study/study.ts';
import type { Direction } from '../../src/core/study/trial.ts';
import { defineExperiment } from '../../src/experiment/schema.ts';

export interface Problem {
  space: Space;
  trials: number;
  sampler: 'tpe' | 'random';
  seed: number;
  direction: Direction;
  pruner?: PrunerOptions;
  evaluate(params: Params, random: Random, report: TrialContext['report']): Evaluation;
}

/** With `later`, the second half of the trials run in that space. */
export function studyOf(problem: Problem, later?: Space): Promise<Study> {
  const { space, trials, sampler, pruner, seed, direction, evaluate } = problem;
  const spaces = later ? [space, later] : [space];
  const steps = spaces.map((each) => ({
    space: each,
    trials: trials / spaces.length,
    sampler: { kind: sampler },
    pruner,
  }));
  return runStudy(defineExperiment({ version: 1, seed, directions: [direction], steps }), {
    needs: [],
    evaluate: (params, { random, report }) => evaluate(params, random, report),
  });
}
