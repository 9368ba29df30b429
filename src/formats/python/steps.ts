import { counted } from '../../core/format.ts';
import { traitsOf } from '../../core/samplers/options.ts';
import {
  type Condition,
  idleValueOf,
  isActive,
  isGuessed,
  parentsFirst,
} from '../../core/space/parameter.ts';
import { latestDeclarations } from '../../core/steps/holding.ts';
import { openSteps } from '../../core/steps/schedule.ts';
import { withFloats } from '../../core/study/floats.ts';
import { type Step, type Study, trialsOfStep } from '../../core/study/study.ts';
import { hasResult, isWaiting, type Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { distribution, indented, keywords, literal } from './literals.ts';
import { adaptorArgument, counterpartOf, prunerCall, samplerExpression } from './samplers.ts';

/** For a sampler that ends by itself, where what stands in for it does not. */
const TRIALS_FOR_A_STAND_IN = 100;

/** Every tuned or held parameter's condition, parents first. An imported step holds only what its trials have. */
function conditionsIn(
  { steps, defaults }: Study,
  index: number,
  done: readonly Trial[],
): Map<string, Condition | undefined> {
  const { space, ended } = steps[index];
  const declared = latestDeclarations(steps, index);
  const names = [...Object.keys(defaults), ...declared.keys()].filter(
    (name) =>
      ended !== 'imported' || Object.hasOwn(space, name) || Object.hasOwn(done[0]?.params ?? {}, name),
  );
  const conditions = new Map(names.map((name) => [name, declared.get(name)?.when]));
  return new Map(parentsFirst(conditions).map((name) => [name, conditions.get(name)]));
}

function trialsLeft({ trials, seconds, sampler }: Step, done: number, { budget }: Study): number {
  const endless =
    traitsOf(sampler).endsByItself &&
    counterpartOf(sampler).use !== 'grid' &&
    [seconds, budget?.trials, budget?.seconds].every((limit) => limit === undefined);
  return Math.max(0, (trials ?? (endless ? TRIALS_FOR_A_STAND_IN : Infinity)) - done);
}

/** Parameters that an imported trial may lack with no condition to say why. Steps planned on top still use it. */
function optionalNames({ steps, trials }: Study, index: number): string[] {
  const { space } = steps[index];
  const done = trials.filter(
    (trial) => trial.step <= index && steps[trial.step].ended === 'imported' && hasResult(trial),
  );
  const lacksIt = (name: string, { params }: Trial): boolean =>
    !Object.hasOwn(params, name) && isActive(space[name].when, params);
  return Object.keys(space).filter((name) => done.some((trial) => lacksIt(name, trial)));
}

function spaceLines({ space }: Step, optional: readonly string[]): string[] {
  return Object.entries(space).map(([name, parameter]) => {
    const remarks = [
      isGuessed(parameter) && 'this range was guessed from the values in a table; put in the real one',
      parameter.moving && 'its range differed from trial to trial; this one covers them all',
      optional.includes(name) && 'only some trials had it; it is now always suggested',
    ].filter(Boolean);
    return `${literal(name)}: ${distribution(parameter)},${remarks.length > 0 ? `  # ${remarks.join('; ')}` : ''}`;
  });
}

const unlessEmpty = (entries: [string, unknown][]): string | false =>
  entries.length > 0 && literal(Object.fromEntries(entries));

/** No storage records its pruner, so Optuna's default stands in where an imported study had one. */
function prunerArgument(study: Study, { pruner }: Step): string | false {
  return pruner ? prunerCall(pruner) : hadOwnPruner(study) && 'PRUNER';
}

function hadOwnPruner({ steps, trials }: Study): boolean {
  return trials.some(
    ({ state, step }) => state === 'pruned' && steps[step].ended === 'imported' && !steps[step].pruner,
  );
}

const OWN_PRUNER = [
  "# YOUR PRUNER GOES HERE: trials were pruned, but a study does not record by what. This is Optuna's default.",
  'PRUNER = optuna.pruners.MedianPruner()',
  '',
];

function stepLines(study: Study, index: number, open: boolean, constrained: boolean): string[] {
  const step = study.steps[index];
  const { space, sampler, seconds, elapsed = 0 } = step;
  const done = trialsOfStep(study.trials, index).filter(({ state }) => state !== 'running');
  const conditions = [...conditionsIn(study, index, done)];
  const when = conditions.filter(([, condition]) => condition);
  const hold = conditions.map(([name]) => name).filter((name) => !Object.hasOwn(space, name));
  const optional = optionalNames(study, index);
  const idle = Object.keys(space).filter((name) => idleValueOf(space[name]) !== undefined);
  const first = trialsOfStep(study.trials, index).filter(isWaiting);
  const counterpart = counterpartOf(sampler);
  const around = unlessEmpty(
    Object.entries(space).flatMap(([name, range]) =>
      'around' in range && range.around ? [[name, range.around]] : [],
    ),
  );
  const settings = keywords({
    // A list of pairs, because their order matters and a record would put names such as "1" first.
    when: when.length > 0 && literal(when),
    hold: hold.length > 0 && literal(hold),
    optional: optional.length > 0 && literal(optional),
    idle: idle.length > 0 && literal(idle),
    in_range: step.hold === 'in-range' && (hold.length > 0 || around) && 'True',
    around,
    sampler: `lambda seed: ${samplerExpression(counterpart, { objectives: study.directions.length, conditional: when.length > 0, constrained })}`,
    grid: counterpart.use === 'grid' && literal(counterpart.points),
    centred: counterpart.use === 'grid' && counterpart.centred === true && around && 'True',
    pruner: prunerArgument(study, step),
    first: first.length > 0 && literal(first.map(({ params }) => withFloats(params, study.steps, index))),
    trials: literal(open ? trialsLeft(step, done.length, study) : 0),
    seconds: open && seconds !== undefined && literal(Math.max(0, seconds - elapsed)),
    workers: step.workers > 1 && literal(step.workers),
    forget: step.history === 'step' && 'True',
  });
  const real = adaptorArgument(step.sampler);
  return [
    `# Step ${index + 1}${step.name === undefined ? '' : `, ${literal(step.name)}`}: ${counted(done.length, 'trial')} so far.`,
    ...(counterpart.remark ? [`# ${counterpart.remark}`] : []),
    ...(real ? [`# For this very sampler in your own create_study: ${real}`] : []),
    ...(step.widened === undefined ? [] : [`# The run made this step: ${literal(step.widened)}`]),
    ...(step.widen && step.ended !== 'widened'
      ? ['# Optuna does not widen bounds by itself: in this script, this step keeps the ranges below.']
      : []),
    'Step(',
    ...indented([
      'space={',
      ...indented(spaceLines(step, optional)),
      '},',
      ...settings.map((setting) => `${setting},`),
    ]),
    '),',
  ];
}

export function stepsLines(study: Experiment): string[] {
  const constrained = study.constraints.length > 0 || study.trials.some(({ constraints }) => constraints);
  const open = new Set(openSteps(study));
  return [
    ...(hadOwnPruner(study) ? OWN_PRUNER : []),
    'STEPS = [',
    ...indented(study.steps.flatMap((_, index) => stepLines(study, index, open.has(index), constrained))),
    ']',
  ];
}
