import { InputError } from '../core/errors.ts';
import { rangeText, roundSize } from '../core/format.ts';
import { mapValues, own, without } from '../core/records.ts';
import { isClimb } from '../core/samplers/hill-climb/definition.ts';
import { canSearch } from '../core/samplers/options.ts';
import { contains, type Parameter, sameRange, type Value } from '../core/space/parameter.ts';
import { plainValue } from '../core/space/value.ts';
import { heldValueFinder, latestDeclarations } from '../core/steps/holding.ts';
import { heldParams, stageOf } from '../core/steps/stage.ts';
import { firstTrialOf, type Step, withoutTrials } from '../core/study/study.ts';
import { editStepAt, hasOutsideResults, type StepChange, stepAt, successor } from './edits.ts';
import type { Experiment } from './experiment.ts';
import { withOwnTrialsOf } from './own-trials.ts';

const looks = (value: Value): string => String(plainValue(value)).toLowerCase();

/** What has become of each old choice: one that gave its place in the list to a new one was renamed. */
function renaming(before: Value[], after: Value[]): (choice: Value) => Value {
  const gone = before.filter((choice) => !after.includes(choice));
  const fresh = after.filter((choice) => !before.includes(choice));
  return (choice) => {
    if (!gone.includes(choice)) return choice;
    const respelt = fresh.find((other) => looks(other) === looks(choice));
    if (respelt !== undefined) return respelt;
    const inPlace = after[before.indexOf(choice)];
    return gone.length === fresh.length && fresh.includes(inPlace) ? inPlace : choice;
  };
}

/** The step with a new range for `name`. The conditions that name its choices follow them. */
export function withRange(step: Step, name: string, range: Parameter): Step {
  const before = own(step.space, name);
  const follow = (parameter: Parameter, child: string): Parameter => {
    const values = own(parameter.when ?? {}, name);
    if (!values || before?.type !== 'categorical') return parameter;
    if (range.type !== 'categorical')
      throw new InputError(`${child} is tuned only for some choices of ${name}; remove that condition first`);
    const renamed = [...new Set(values.map(renaming(before.choices, range.choices)))];
    return { ...parameter, when: { ...parameter.when, [name]: renamed } };
  };
  return { ...step, space: { ...mapValues(step.space, follow), [name]: range } };
}

const USUAL_STEPS = 20;
const USUAL_PER_DECADE = 5;

/**
 * A climb with steps to walk on in every range. Each range stays a range, so that the earlier trials stay within it
 * and the climb sets out from the best of them.
 */
export function madeDiscrete(step: Step): Step {
  const { sampler } = step;
  if (!isClimb(sampler)) return step;
  const space = mapValues(step.space, (range): Parameter => {
    if (range.type === 'categorical' || canSearch(sampler, range)) return range;
    const { log, ...linear } = range;
    // Within a factor of ten, a log scale is nearly linear, and would have too few points.
    if (log && range.high >= 10 * range.low) return range;
    return { ...linear, step: roundSize((range.high - range.low) / USUAL_STEPS), typedHigh: range.high };
  });
  const isEnough = Object.values(space).every((range) => canSearch(sampler, range));
  return { ...step, space, sampler: isEnough ? sampler : { ...sampler, perDecade: USUAL_PER_DECADE } };
}

/** Stops tuning `name` from trial `cursor` on, at its best value within its present range, or at a default that did better. */
export function holdAt(experiment: Experiment, cursor: number, name: string): Experiment {
  const opened = editStepAt(experiment, cursor, (same) => same);
  const index = stepAt(opened, opened.trials.length);
  const step = opened.steps[index];
  const range = step.space[name];
  if (Object.keys(step.space).length === 1)
    throw new InputError(
      `${name} is all that this step tunes, so every trial would be the same; tune another first`,
    );
  // A later step knows a range only from a step that had it, so one that never ran stays, with no trials.
  const earlier = latestDeclarations(opened.steps, index - 1).get(name);
  const isKnown = earlier ? sameRange(earlier, range) : index === 0;
  const record: Step[] = isKnown ? [] : [{ ...successor(step), trials: 0, ended: 'trials' }];
  const steps = opened.steps.toSpliced(index, 1, ...record, { ...step, space: without(step.space, name) });
  const held = { ...opened, steps };
  const value = heldValueFinder(held, index + record.length)(name);
  const wasTried = held.trials.some(
    ({ state, params }) => state === 'complete' && contains(range, own(params, name)),
  );
  if (contains(range, value) || (wasTried && value === own(held.defaults, name))) return held;
  throw new InputError(
    `no finished trial has ${name} in ${rangeText(range)}, so there is no best value yet; run some trials, or leave one value in its range`,
  );
}

/** A new study that begins with step `index` as it stands. What that step holds keeps its value. */
export function startOverAt(experiment: Experiment, index: number): Experiment {
  const stage = stageOf(experiment, index);
  const first = { ...successor(stage.step), name: stage.step.name, space: stage.space };
  const begun = withoutTrials({
    ...experiment,
    defaults: { ...experiment.defaults, ...heldParams(stage) },
    steps: [first, ...experiment.steps.slice(index + 1)],
  });
  return withOwnTrialsOf(experiment, begun, index);
}

/** Takes step `index` back to its first trial, with a change. */
export function restartStep(experiment: Experiment, index: number, change: StepChange): Experiment {
  const changed = editStepAt(experiment, firstTrialOf(experiment.trials, index), change);
  return hasOutsideResults(experiment) ? changed : withOwnTrialsOf(experiment, changed, index);
}
