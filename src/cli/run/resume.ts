import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../core/errors.ts';
import { counted, listed } from '../../core/format.ts';
import { asSaved } from '../../core/pruners/registry.ts';
import { mapValues, own } from '../../core/records.ts';
import type { Limits, Parameter, Value } from '../../core/space/parameter.ts';
import { parameterProblem } from '../../core/space/problems.ts';
import { numberOf } from '../../core/space/value.ts';
import { failedInOwnCode } from '../../core/steps/failures.ts';
import { declarationAt, withEachParams } from '../../core/study/floats.ts';
import {
  chainsOf,
  plannedIndex,
  type Step,
  unrun,
  unrunSteps,
  withoutTrials,
} from '../../core/study/study.ts';
import { hasResult, type Trial } from '../../core/study/trial.ts';
import { stepReached } from '../../experiment/edits.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { experimentFromJson, experimentToJson } from '../../experiment/file.ts';
import { withoutLayout } from '../../objectives/xgboost/definition.ts';
import { readText } from '../read-file.ts';
import { tell } from '../terminal.ts';
import { withMoreTrials } from './more.ts';
import type { StudyFile } from './study-file.ts';

interface ResumeOptions {
  overwrite?: boolean;
  more?: number | null;
  exec?: string;
  newCommand?: boolean;
}

const refusal = (path: string, what: string): InputError =>
  new InputError(`--out: ${path} ${what}; give --out another name, or add --overwrite`);

async function readSaved(path: string): Promise<Experiment | undefined> {
  const text = existsSync(path) ? await readText(path) : '';
  try {
    return text.trim() === '' ? undefined : experimentFromJson(text);
  } catch {
    throw refusal(path, 'exists and is not an experiment file');
  }
}

/** Earlier releases saved a choice or a default of 1.0 as 1. Gives the study as `plan` writes them, and their names. */
function withFloatsOf(plan: Experiment, saved: Experiment): { study: Experiment; names: string[] } {
  const names = new Set<string>();
  const planned = (value: Value, name: string): Value => {
    const ranges = plan.steps.flatMap(({ space }) => own(space, name) ?? []);
    const choices = ranges.flatMap((range) => (range.type === 'categorical' ? range.choices : []));
    const written = [...choices, own(plan.defaults, name)];
    const float = written.includes(value) ? undefined : written.find((one) => numberOf(one) === value);
    if (float !== undefined) names.add(name);
    return float ?? value;
  };
  const steps = saved.steps.map((step) => ({
    ...step,
    space: mapValues(step.space, (range, name) =>
      range.type === 'categorical'
        ? { ...range, choices: range.choices.map((choice) => planned(choice, name)) }
        : range,
    ),
  }));
  const study = withEachParams({ ...saved, steps }, (params, index) =>
    mapValues(params, (value, name) => {
      const isInRange = ['int', 'float'].includes(declarationAt(steps, index, name)?.type ?? '');
      return isInRange ? value : planned(value, name);
    }),
  );
  // Reading it again has `when` and `start` follow the choices.
  return { study: experimentFromJson(experimentToJson(study)), names: [...names] };
}

/** Whether `later` has every result of `earlier`. A failed trial may have been run again since, or the best reviewed. */
function hasResultsOf(later: Experiment, earlier: Experiment): boolean {
  const isKept = (trial: Trial): boolean => {
    const other = later.trials.at(trial.number);
    return isDeepStrictEqual({ attrs: other?.attrs, ...trial }, { attrs: undefined, ...other });
  };
  return earlier.trials.filter(hasResult).every(isKept);
}

/** What decides the trials of every step. */
const recipeOf = ({ seed, objective, directions, constraints, defaults }: Experiment): object => ({
  seed,
  objective: withoutLayout({ objective }),
  directions,
  constraints,
  defaults,
});

/** What decides a step's trials, apart from how many there are and how far they may widen. */
const searchOf = ({
  space,
  sampler,
  pruner,
  workers,
  history,
  widen = false,
}: Step): Record<string, unknown> => ({
  space: mapValues(space, (range) => ({ ...range, limits: undefined })),
  sampler,
  pruner,
  workers,
  history,
  widen,
});

const isRaised = (planned: Step, saved: Step, limit: 'trials' | 'seconds'): boolean =>
  (planned[limit] ?? 0) > (saved[limit] ?? Infinity);

const wantsMore = (planned: Step, saved: Step): boolean =>
  isRaised(planned, saved, 'trials') || isRaised(planned, saved, 'seconds');

/** The keys of planned step `index` that do not fit the saved trials. Only the step that they reach can be extended. */
export function stepChange(plan: Experiment, saved: Experiment, index: number): string[] {
  const [planned, had] = [unrunSteps(plan.steps)[index], unrunSteps(saved.steps)[index]];
  const [wanted, searched] = [
    searchOf({ ...planned, pruner: asSaved(planned.pruner, had.pruner) }),
    searchOf(had),
  ];
  const raised = (['trials', 'seconds'] as const).filter((key) => isRaised(planned, had, key));
  return [
    ...Object.keys(wanted).filter((key) => !isDeepStrictEqual(wanted[key], searched[key])),
    ...(index < plannedIndex(saved.steps, stepReached(saved)) ? raised : []),
  ];
}

/** The steps that `planned` has become, with the last open for whatever the others have left of its limits. */
function reopened(chain: Step[], planned: Step): Step[] {
  const [closed, last] = [chain.slice(0, -1), chain[chain.length - 1]];
  const left = (limit: number | undefined, key: 'trials' | 'elapsed'): number | undefined =>
    limit &&
    Math.max(
      0,
      closed.reduce((rest, step) => rest - (step[key] ?? 0), limit),
    );
  const seconds = left(planned.seconds, 'elapsed');
  if (seconds === 0) return [...closed, { ...last, ended: 'seconds' }];
  const name = closed.length > 0 ? last.name : planned.name;
  return [...closed, { ...last, name, trials: left(planned.trials, 'trials'), seconds, ended: undefined }];
}

/** The chain with the parameters' `limits` that the plan now has, so that a bound that stopped can go further. */
function withLimitsOf(planned: Step, chain: Step[]): Step[] {
  const [first] = unrunSteps(chain);
  const limitsIn = ({ space }: Step, name: string): Limits | undefined => {
    const range = own(space, name);
    return range?.type === 'categorical' ? undefined : range?.limits;
  };
  const limited = (range: Parameter, name: string): Parameter => {
    const limits = limitsIn(planned, name);
    if (range.type === 'categorical' || isDeepStrictEqual(limits, limitsIn(first, name))) return range;
    const problem = parameterProblem({ ...range, limits });
    if (problem)
      throw new InputError(
        `--out: the saved run has widened ${name}, and its ${problem.message}; loosen the limit, or add --overwrite`,
      );
    return { ...range, limits };
  };
  return chain.map((step) => ({
    ...step,
    space: mapValues(step.space, limited),
    ...(step.widenedFrom && { widenedFrom: mapValues(step.widenedFrom, limited) }),
  }));
}

/** The saved study under the plan's limits and later steps; undefined if it did not come from this plan. */
export function carriedOn(plan: Experiment, saved: Experiment): Experiment | undefined {
  const [wanted, had] = [unrunSteps(plan.steps), unrunSteps(saved.steps)];
  const [plannedChains, savedChains] = [chainsOf(plan.steps), chainsOf(saved.steps)];
  // Moving bounds makes several steps of a planned one, so all that follows counts planned steps.
  const reached = plannedIndex(saved.steps, stepReached(saved));
  if (!hasResultsOf(saved, plan) || !isDeepStrictEqual(recipeOf(plan), recipeOf(saved))) return undefined;
  // With --more, a study may have gone on in a step that its plan lacks.
  const shared = wanted.slice(0, reached + 1);
  if (shared.some((_, index) => stepChange(plan, saved, index).length > 0)) return undefined;
  const steps = Array.from({ length: Math.max(reached + 1, wanted.length) }, (_, index): Step[] => {
    const planned = wanted.at(index);
    if (!planned || index < reached) return savedChains[index];
    // A file of the first release keeps its rule for held values, which its plan cannot know of.
    if (index > reached)
      return plannedChains[index].map((step) =>
        had.at(index)?.hold === 'in-range' ? { ...step, hold: 'in-range' } : step,
      );
    const chain = withLimitsOf(planned, savedChains[index]);
    const { ended } = chain[chain.length - 1];
    const isOver = ended !== undefined && ended !== 'budget' && !wantsMore(planned, had[index]);
    return isOver ? chain : reopened(chain, planned);
  }).flat();
  const { commandDigest, fingerprint } = saved;
  return { ...plan, commandDigest, fingerprint, steps, trials: saved.trials };
}

/**
 * Where a run of `given`, which was read from `source`, starts if it writes to `file`. A study of the same plan is
 * carried on. A file whose results, plan or objective would be lost is refused.
 */
async function resumed(
  given: Experiment,
  source: string,
  file: StudyFile,
  { exec, newCommand }: ResumeOptions,
): Promise<Experiment> {
  const { path } = file;
  const saved = await readSaved(path);
  if (!saved) return given;
  if (saved.objective && !given.objective)
    throw refusal(path, 'has an objective of its own, which would be lost');
  // An import or a link has to be compared in the form that saving gives it.
  const plan = experimentFromJson(experimentToJson(given));
  if (!saved.trials.some(hasResult)) {
    if (file.isAt(source)) return plan;
    const wasRun = saved.commandDigest !== undefined || saved.trials.some(({ state }) => state === 'failed');
    if (!wasRun && !isDeepStrictEqual(withoutTrials(plan), withoutTrials(saved)))
      throw refusal(path, 'holds another plan or seed');
    if (saved.trials.length > 0) tell(`No trial in ${path} has a result, so this run starts again.`);
    return plan;
  }
  if (hasResultsOf(plan, saved)) return plan;
  const held = counted(saved.trials.length, 'trial');
  const { study: retyped, names } = saved.fingerprint
    ? { study: saved, names: [] }
    : withFloatsOf(plan, saved);
  const study = carriedOn(plan, retyped);
  if (!study) throw refusal(path, `holds ${held} of another plan or seed`);
  // A function was always given the floats, and to a built-in objective they are the same numbers.
  if (names.length > 0 && exec !== undefined && !newCommand) {
    throw new InputError(
      `an earlier release gave the command 1 for 1.0 in ${listed(names, 5)}, so the ${held} in ${path} may not compare; add --new-command if it measures the same, or start a new study with another --out`,
    );
  }
  tell(`${path} already holds ${held} of this plan, which are kept. Add --overwrite to start again.`);
  return study;
}

/** The study that a run begins with, once any earlier run's file and `more` have had their say. */
export async function startingPoint(
  plan: Experiment,
  source: string,
  file: StudyFile | undefined,
  options: ResumeOptions,
): Promise<Experiment> {
  const saved = file && !options.overwrite ? await resumed(plan, source, file, options) : plan;
  return options.more ? withMoreTrials(saved, options.more) : saved;
}

/**
 * The study as it was before the failures that it ends with. They may be the command's fault and not the
 * parameters', so they are run again, cost neither trials nor time, and do not steer the sampler.
 */
export function withoutLastFailures(study: Experiment): Experiment {
  const { steps, trials } = study;
  const stays = (trial: Trial): boolean =>
    trial.own === true ||
    ['imported', 'stopped'].includes(steps[trial.step].ended ?? '') ||
    !(trial.state === 'running' || failedInOwnCode(trial));
  const failures = trials.slice(trials.findLastIndex(stays) + 1).filter(failedInOwnCode);
  if (failures.length === 0) return study;
  tell(`The last run ended with ${counted(failures.length, 'failed trial')}, which will be run again.`);
  const [first] = failures;
  const reopened = (step: Step, index: number): Step => {
    if (index !== first.step) return index < first.step ? step : unrun(step);
    const lost = failures.reduce((sum, trial) => sum + (trial.step === index ? (trial.seconds ?? 0) : 0), 0);
    return { ...unrun(step), elapsed: Math.max(0, (step.elapsed ?? 0) - lost / step.workers) };
  };
  return { ...study, steps: steps.map(reopened), trials: trials.slice(0, first.number) };
}
