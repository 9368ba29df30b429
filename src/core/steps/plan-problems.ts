import { InputError, messageOf } from '../errors.ts';
import { formatCount } from '../format.ts';
import { LIMITS } from '../limits.ts';
import { prunerDefinition } from '../pruners/registry.ts';
import { canSearch, plannedSize } from '../samplers/options.ts';
import { definitionOf } from '../samplers/registry.ts';
import { type Parameter, parentsFirst } from '../space/parameter.ts';
import type { Step, Study } from '../study/study.ts';
import type { Declarations } from './holding.ts';
import { nextOpenStep } from './schedule.ts';

export interface PlanProblem {
  path: (string | number)[];
  message: string;
}

function* parameterProblems(study: Study, step: Step, earlier: Declarations): Generator<PlanProblem> {
  const sampler = definitionOf(step.sampler);
  const hasValue = (name: string): boolean => earlier.has(name) || Object.hasOwn(study.defaults, name);
  for (const [name, parameter] of Object.entries(step.space)) {
    const problem = (message: string): PlanProblem => ({ path: ['space', name], message });
    for (const parent of Object.keys(parameter.when ?? {})) {
      if (!Object.hasOwn(step.space, parent) && !hasValue(parent)) {
        yield problem(
          `"when" names "${parent}", which has no value here; add that parameter or remove the condition`,
        );
      }
    }
    if ('around' in parameter && parameter.around !== undefined && !hasValue(name)) {
      yield problem(
        'there is no best value to search around; give it a default, or tune it in an earlier step',
      );
    }
    if (!canSearch(step.sampler, parameter)) {
      const fix =
        'log' in parameter && parameter.log
          ? 'give the sampler a "perDecade", such as 5'
          : 'give it a "step"';
      yield problem(`${sampler.name.toLowerCase()} moves in steps, and this range is continuous; ${fix}`);
    }
  }
}

function* stepProblems(study: Study, step: Step, earlier: Declarations): Generator<PlanProblem> {
  yield* parameterProblems(study, step, earlier);
  const sampler = definitionOf(step.sampler);
  for (const { path, message } of sampler.problems?.(step.sampler, step.space) ?? [])
    yield { path: ['sampler', ...path], message };
  for (const { path, message } of (step.pruner && prunerDefinition(step.pruner).problems?.(step.pruner)) ??
    [])
    yield { path: ['pruner', ...path], message };
  if (step.widen && sampler.traits.plansAhead) {
    yield {
      path: ['widen'],
      message: `a ${sampler.name.toLowerCase()} fixes its points in advance, so it cannot widen; remove "widen" or use another sampler`,
    };
  }
  try {
    parentsFirst(
      new Map([...earlier, ...Object.entries(step.space)].map(([name, { when }]) => [name, when])),
    );
  } catch (error) {
    yield { path: ['space'], message: messageOf(error) };
  }
  const limits = [step.trials, step.seconds, study.budget?.trials, study.budget?.seconds, step.ended];
  const message = limits.every((limit) => limit === undefined) && endlessness(step);
  if (message) yield { path: ['trials'], message };
}

function endlessness(step: Step): string | undefined {
  const { name, traits } = definitionOf(step.sampler);
  if (!traits.endsByItself) return 'nothing would end this step; give it "trials" or "seconds"';
  const size = plannedSize(step) ?? 0;
  if (size <= LIMITS.trials) return undefined;
  return `this ${name.toLowerCase()} has ${formatCount(size)} points and the limit is 100,000 trials; give it "trials" or coarser steps`;
}

/** Faults in how the steps fit together; each declaration on its own is `parameterProblem`'s business. */
export function* planProblems(study: Study): Generator<PlanProblem> {
  const earlier = new Map<string, Parameter>();
  for (const [index, step] of study.steps.entries()) {
    for (const { path, message } of stepProblems(study, step, earlier))
      yield { path: ['steps', index, ...path], message };
    for (const [name, parameter] of Object.entries(step.space)) earlier.set(name, parameter);
  }
}

/** Refuses a plan in which a step still to run can be seen to have no value for a name that is needed. */
export function requireValues(study: Study, needs: readonly string[]): void {
  const index = nextOpenStep(study);
  if (index === undefined) return;
  for (const name of needs) {
    const first = study.steps.findIndex((step) => Object.hasOwn(step.space, name));
    // A conditional parameter may well be unused until the step that brings it in.
    const provided = first >= 0 && (first <= index || study.steps[first].space[name].when !== undefined);
    if (!provided && !Object.hasOwn(study.defaults, name)) {
      throw new InputError(
        `steps[${index}]: the objective needs "${name}", which has no value here; add it to this step's space or to "defaults"`,
      );
    }
  }
}
