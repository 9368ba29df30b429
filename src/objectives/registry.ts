import * as z from 'zod/mini';
import { UNKNOWN_EFFORT } from '../core/cost/estimate.ts';
import { InputError } from '../core/errors.ts';
import { rejected } from '../core/schema/fields.ts';
import { refuse } from '../core/schema/refusal.ts';
import type { ModelLimits } from '../core/space/reach.ts';
import type { Effort, Objective } from '../core/steps/objective.ts';
import type { PlanProblem } from '../core/steps/plan-problems.ts';
import type { Study } from '../core/study/study.ts';
import { bestTrial, type Trial } from '../core/study/trial.ts';
import type { Landscape, ObjectiveDefinition, ObjectiveProblem, Problem, Resources } from './definition.ts';
import { formula, formulaSeconds } from './formula/definition.ts';
import { table } from './table/definition.ts';
import { xgboost } from './xgboost/definition.ts';

export const OBJECTIVES = { formula, xgboost, table };

export type ObjectiveKind = keyof typeof OBJECTIVES;

export const OBJECTIVE_KINDS = Object.keys(OBJECTIVES) as ObjectiveKind[];

type AnySchema = (typeof OBJECTIVES)[keyof typeof OBJECTIVES]['schema'];

/** How an experiment says what to optimise. */
export type ObjectiveSpec = z.output<AnySchema>;

const KINDS: [string, ObjectiveDefinition<ObjectiveSpec, unknown>][] = Object.entries(OBJECTIVES);

const everyKey: z.ZodMiniObject = z.strictObject(
  Object.fromEntries(KINDS.flatMap(([, { schema }]) => Object.entries(schema.shape))),
);

// One object rather than a union, so that a misspelt key is named instead of every form being rejected.
export const objectiveSchema = z.pipe(
  z.partial(everyKey),
  z.transform((fields, payload) => {
    const given = Object.entries(fields).filter(([, value]) => value !== undefined);
    const fits = KINDS.some(
      ([kind, { schema }]) => fields[kind] !== undefined && given.every(([key]) => key in schema.shape),
    );
    if (fits) return Object.fromEntries(given);
    return rejected(payload, `give either ${KINDS.map(([, { usage }]) => usage).join(' or ')}`);
  }),
) as z.ZodMiniType as z.ZodMiniType<ObjectiveSpec, z.input<AnySchema>>;

export function kindOf(spec: ObjectiveSpec): ObjectiveKind {
  const kind = OBJECTIVE_KINDS.find((one) => one in spec);
  if (!kind) throw new Error('an objective of no known kind has passed the schema');
  return kind;
}

const ofKind = (spec: ObjectiveSpec): ObjectiveDefinition<ObjectiveSpec, unknown> => OBJECTIVES[kindOf(spec)];

/** What makes the experiment unfit even to open, such as a formula that cannot be read. */
export function objectiveFaults(problem: Problem): PlanProblem[] {
  const { objective } = problem;
  return (objective && ofKind(objective).faults?.(objective, problem)) ?? [];
}

/** Why the objective cannot run this plan: a model's limits, unknown names, the number of directions. */
export function objectiveProblems(problem: Problem): ObjectiveProblem[] {
  const { objective } = problem;
  return objective ? ofKind(objective).problems(objective, problem) : [];
}

/** Results that come from outside are never quick, and cannot be had again from the plan. */
export function objectiveTraits({ objective }: Pick<Problem, 'objective'>): {
  quick: boolean;
  replays: boolean;
} {
  return objective ? ofKind(objective) : { quick: false, replays: false };
}

export function effortOf({ objective, constraints }: Problem): Effort {
  const { seconds, reports } = objective ? ofKind(objective).effort(objective) : UNKNOWN_EFFORT;
  return {
    seconds: constraints.reduce((sum, text) => sum + formulaSeconds(text), seconds),
    reports,
    constraints: constraints.length,
  };
}

export function objectiveLimits({ objective }: Study & Pick<Problem, 'objective'>): ModelLimits | undefined {
  return objective && ((name) => ofKind(objective).limits?.(objective, name));
}

/** To be awaited before `landscapeOf`. */
export async function fetchLandscape({ objective }: Pick<Problem, 'objective'>): Promise<void> {
  if (objective) await ofKind(objective).fetchLandscape?.();
}

export function landscapeOf(problem: Problem): Landscape | undefined {
  const { objective } = problem;
  return objective && ofKind(objective).landscape?.(objective, problem);
}

export async function loadObjective(problem: Problem, resources: Resources = {}): Promise<Objective> {
  const { objective } = problem;
  if (!objective) {
    throw new InputError(
      'this experiment has no objective; add "objective": {"formula": "..."}, or have a command give the values with --exec',
    );
  }
  for (const fault of objectiveProblems(problem)) refuse(fault);
  return {
    ...(await ofKind(objective).load(objective, problem, resources)),
    limits: objectiveLimits(problem),
    effort: effortOf(problem),
  };
}

/** The best trial with what its objective adds after a run, such as a score on held-out rows; or nothing new. */
export async function reviewBest(problem: Problem, resources: Resources = {}): Promise<Trial | undefined> {
  const { objective } = problem;
  const best = bestTrial(problem.trials, problem.directions);
  const attrs = objective && best && (await ofKind(objective).review?.(objective, problem, best, resources));
  return best && attrs && { ...best, attrs: { ...best.attrs, ...attrs } };
}
