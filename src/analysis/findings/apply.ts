import { clamp } from '../../core/maths.ts';
import { mapValues, own } from '../../core/records.ts';
import { canSearch, SAMPLER_DEFAULTS } from '../../core/samplers/options.ts';
import { contains, type Parameter, type Params, type Space, type Value } from '../../core/space/parameter.ts';
import { parameterProblem } from '../../core/space/problems.ts';
import type { Step } from '../../core/study/study.ts';
import { editStepAt, stepAt, USUAL_TRIALS } from '../../experiment/edits.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { withoutRunningTrials } from '../../experiment/leave-out.ts';
import { withOwnTrial } from '../../experiment/own-trials.ts';
import type { Finding, Fix } from './finding.ts';

/** A finding may be about a continuous range of an earlier step, on which a climb cannot walk. */
function withRange(step: Step, name: string, range: Parameter): Step {
  const space = { ...step.space, [name]: range };
  if (canSearch(step.sampler, range)) return { ...step, space };
  return { ...step, space, sampler: SAMPLER_DEFAULTS.tpe, trials: step.trials ?? USUAL_TRIALS };
}

function heldAt(parameter: Parameter, value: Value): Parameter {
  if (parameter.type === 'categorical') return { ...parameter, choices: [value], idle: true };
  const { typedHigh: _typed, around: _around, ...range } = parameter;
  return { ...range, low: Number(value), high: Number(value), idle: true };
}

/** A parameter that the step does not tune is held already. */
function withHeld(step: Step, values: Params): Step {
  const space = mapValues(step.space, (parameter, name) =>
    Object.hasOwn(values, name) ? heldAt(parameter, values[name]) : parameter,
  );
  return { ...step, space };
}

function withSettings(experiment: Experiment, { mend, parameter }: Finding, later?: number): Experiment {
  const { steps, trials } = experiment;
  const fromNow = (change: (step: Step) => Step): Experiment =>
    later === undefined
      ? editStepAt(experiment, trials.length, change)
      : { ...experiment, steps: steps.with(later, change(steps[later])) };
  if (!mend) return experiment;
  if ('leaveOut' in mend) return withoutRunningTrials(experiment);
  if ('sampler' in mend)
    return fromNow((step) => ({
      ...step,
      sampler: mend.sampler,
      ...(mend.trials && { trials: mend.trials }),
    }));
  if ('declare' in mend)
    return fromNow((step) =>
      Object.entries(mend.declare).reduce((next, [name, range]) => withRange(next, name, range), step),
    );
  if ('pruner' in mend) return fromNow((step) => ({ ...step, pruner: mend.pruner }));
  if ('hold' in mend) return fromNow((step) => withHeld(step, mend.hold));
  if (!('range' in mend) || parameter === null) return experiment;
  return fromNow((step) => withRange(step, parameter, mend.range));
}

/** The trials that a finding's fix asks to be run first. */
export function testsOf({ mend }: Finding): Params[] {
  return (mend && 'tests' in mend && mend.tests) || [];
}

/** The experiment with a finding's fix in force from the next trial on, and its tests waiting to run. */
export function withFix(experiment: Experiment, finding: Finding): Experiment {
  // A step that is still to come is fixed where it stands.
  const later = finding.step > stepAt(experiment, experiment.trials.length) ? finding.step : undefined;
  return testsOf(finding).reduce(withOwnTrial, withSettings(experiment, finding, later));
}

export const hasFix = (finding: Finding): finding is Finding & { mend: Fix } => finding.mend !== undefined;

/** `earlier`, with whatever `later` changes in the range that both were proposed for. */
function joined(judged: Parameter | undefined, earlier: Parameter | undefined, later: Parameter): Parameter {
  if (!judged || !earlier) return later;
  if (judged.type === 'categorical' && earlier.type === 'categorical' && later.type === 'categorical') {
    const isRemoved = (choice: Value): boolean =>
      judged.choices.includes(choice) &&
      !(earlier.choices.includes(choice) && later.choices.includes(choice));
    const choices = [...new Set([...earlier.choices, ...later.choices])].filter((one) => !isRemoved(one));
    return choices.length > 0 ? { ...later, choices } : earlier;
  }
  const was = new Map(Object.entries(judged));
  const changed = Object.entries(later).filter(([key, value]) => value !== was.get(key));
  const both: Parameter = { ...earlier, ...Object.fromEntries(changed) };
  return parameterProblem(both) ? earlier : both;
}

/** A test was proposed before the other fixes held or narrowed anything. */
function within(space: Space, test: Params): Params {
  return mapValues(test, (value, name) => {
    const range = own(space, name);
    if (!range || contains(range, value)) return value;
    return range.type === 'categorical' ? range.choices[0] : clamp(Number(value), range.low, range.high);
  });
}

/** The experiment with all these fixes in force from the next trial on, in one step that keeps their reasons. */
export function withFixes(experiment: Experiment, findings: readonly Finding[]): Experiment {
  const chosen = findings.filter(hasFix);
  if (chosen.length === 0) return experiment;
  const ranges = new Map<string, Parameter>();
  const current = stepAt(experiment, experiment.trials.length);
  // Later steps go first, since a fix from now on may put a step before them.
  const inTurn = chosen.toSorted((a, b) => Number(b.step > current) - Number(a.step > current));
  const mended = inTurn.reduce((sofar, finding) => {
    const { parameter: name, step } = finding;
    const mend = 'tests' in finding.mend ? { ...finding.mend, tests: [] } : finding.mend;
    if (!('range' in mend) || name === null) return withFix(sofar, { ...finding, mend });
    const range = joined(own(experiment.steps[step].space, name), ranges.get(`${step} ${name}`), mend.range);
    ranges.set(`${step} ${name}`, range);
    return withFix(sofar, { ...finding, mend: { ...mend, range } });
  }, experiment);

  const reasons = chosen.map(({ message, mend: { label, caution } }) => ({
    reason: message,
    change: label,
    caution,
  }));
  const explained = editStepAt(mended, mended.trials.length, (step) => ({
    ...step,
    mends: [...(step.mends ?? []), ...reasons],
  }));
  const { space } = explained.steps[stepAt(explained, explained.trials.length)];
  return chosen
    .flatMap(testsOf)
    .map((test) => within(space, test))
    .reduce(withOwnTrial, explained);
}
