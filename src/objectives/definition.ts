import type * as z from 'zod/mini';
import type { stepSchema } from '../core/schema/step.ts';
import type { Limits, Params } from '../core/space/parameter.ts';
import type { Effort, Objective } from '../core/steps/objective.ts';
import type { PlanProblem } from '../core/steps/plan-problems.ts';
import type { Study } from '../core/study/study.ts';
import type { Direction, Trial } from '../core/study/trial.ts';
import type { ObjectiveSpec } from './registry.ts';
import type { DataTable } from './xgboost/own/table.ts';

/** A study with what it optimises. An experiment is one. */
export type Problem = Study & { objective?: ObjectiveSpec; constraints: string[] };

export interface ObjectiveProblem extends PlanProblem {
  /** A name that a formula reads and nothing declares, which an editor can offer to add. */
  unknownName?: string;
}

/** The objective without noise, fast enough to fill a map. Undefined where a trial would fail. */
export type Landscape = (params: Params) => { values: number[]; constraints: number[] } | undefined;

/** Slow work awaits this often, saying how far it is, so that whoever runs it can show that or stop it. */
export type Pause = (progress: string) => Promise<unknown>;

/** What whoever runs an objective gives it. */
export interface Resources {
  pause?: Pause;
  /** The user's training data, which an experiment never holds. */
  table?: DataTable;
}

/** All that the rest of the program knows of a kind of objective. `Input` is `Spec` as people write it. */
export interface ObjectiveDefinition<Spec, Input = Spec> {
  /** Of the file's `objective`. One of its keys is the kind's name in the registry, and tells the kinds apart. */
  schema: z.ZodMiniType<Spec, Input> & Pick<z.ZodMiniObject, 'shape'>;
  /** What the page calls it. */
  name: string;
  /** What the page starts from when the user chooses this kind. */
  first: Spec;
  /** The plan that goes with `first`, where no other would fit it. */
  firstPlan?: { defaults: Params; steps: z.input<typeof stepSchema>[] };
  /** Given where the objective leaves no choice. */
  directions?: Direction[];
  /** Its keys, to end the sentence "give either …". */
  usage: string;
  /** Whether the plan alone gives the same results again, in every engine and every later release. */
  replays: boolean;
  /** Whether `effort` has all of an evaluation's time, so that the page may run a few unasked. */
  quick: boolean;
  /** Of one evaluation, without the constraints. */
  effort(spec: Spec): Omit<Effort, 'constraints'>;
  /** What makes the experiment unfit even to open. */
  faults?(spec: Spec, problem: Problem): PlanProblem[];
  /** Why the plan cannot run. It still opens, to be fixed. */
  problems(spec: Spec, problem: Problem): ObjectiveProblem[];
  /** The values that it takes for a parameter, past which neither widening nor a fix goes. */
  limits?(spec: Spec, name: string): Limits | undefined;
  /** Asked only when there are no problems. Anything heavy belongs behind an `import()` in here. */
  load(spec: Spec, problem: Problem, resources: Resources): Promise<Objective>;
  /** What more there is to record of the best trial once a run is over, as `attrs` that it lacks. */
  review?(spec: Spec, problem: Problem, best: Trial, resources: Resources): Promise<Trial['attrs']>;
  /** Fetches what `landscape` reads, which until then is undefined everywhere. */
  fetchLandscape?(): Promise<void>;
  landscape?(spec: Spec, problem: Problem): Landscape | undefined;
}
