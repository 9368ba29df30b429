import exactChoices from '../../../python/src/parzen_playground/handouts/exact_choices.py?raw';
import script from '../../../python/src/parzen_playground/handouts/study_script.py?raw';
import { counted } from '../../core/format.ts';
import { replayPruner } from '../../core/pruners/replay.ts';
import { nextOpenStep } from '../../core/steps/schedule.ts';
import { withFloats } from '../../core/study/floats.ts';
import { firstTrialOf, originOf } from '../../core/study/study.ts';
import { isWaiting, type Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { aroundPlaceholders } from '../../objectives/formula/python-text.ts';
import { OPTUNA_STATES } from '../optuna/stored-study.ts';
import { FINISH_PRUNED, finishesPruned } from './carry-over.ts';
import { indented, literal, shortDigest } from './literals.ts';
import { objectiveLines } from './objective.ts';
import { stepsLines } from './steps.ts';

const [HEAD, RUNNER, END] = aroundPlaceholders(script);

function settingsLines(
  { title, seed, directions, names, defaults, budget, steps }: Experiment,
  digest: string,
): string[] {
  const spent = steps.reduce((sum, { elapsed = 0 }) => sum + elapsed, 0);
  const left = { trials: budget?.trials ?? Infinity, seconds: (budget?.seconds ?? Infinity) - spent };
  return [
    `NAME = ${literal(`${title?.slice(0, 100) ?? 'parzen'} ${digest}`)}  # change it after editing STEPS, to get fresh studies`,
    `SEED = ${literal(seed)}`,
    `DIRECTIONS = ${literal(directions)}`,
    `METRIC_NAMES = ${literal(names ?? [])}`,
    `DEFAULTS = ${literal(withFloats(defaults, steps, 0))}  # each parameter's value until a step tunes it`,
    `BUDGET = ${literal(left)}`,
  ];
}

/** Optuna's halving knows earlier trials only by their values at the rungs. These are for the step that goes on. */
function rungsReached(study: Experiment): Map<number, object> {
  const index = nextOpenStep(study);
  const step = index === undefined ? undefined : study.steps[index];
  if (index === undefined || step?.pruner?.kind !== 'halving') return new Map();
  const trials = study.trials.slice(firstTrialOf(study.trials, originOf(study.steps, index)));
  return new Map(
    replayPruner({ ...study, step }, step.pruner, trials).map(({ trial, checks }) => [
      trial.number,
      { rungs: checks.flatMap(({ value }) => (Number.isNaN(value) ? [] : value)), rungs_in: index },
    ]),
  );
}

function trialLine(trial: Trial, { steps }: Experiment, rungs?: object): string {
  const { step, state, params, values, constraints, intermediate, attrs, started, seconds } = trial;
  const row = {
    step,
    state: OPTUNA_STATES[state],
    params: withFloats(params, steps, step),
    ...(values && state !== 'failed' && { values }),
    // Optuna refuses NaN here; as in this program, it counts as infinitely violated.
    ...(constraints && { constraints: constraints.map((value) => (Number.isNaN(value) ? Infinity : value)) }),
    ...(intermediate && { intermediate }),
    ...rungs,
    ...(attrs && { attrs }),
    // Python reads the Z only from 3.11 on.
    ...(started && { started: started.replace(/Z$/, '+00:00') }),
    ...(seconds !== undefined && { seconds }),
  };
  return `${literal(row)},`;
}

function trialsLines(experiment: Experiment): string[] {
  const { trials } = experiment;
  const finished = trials.filter(({ state }) => state !== 'running');
  const rungs = rungsReached(experiment);
  const running = trials.length - finished.length - trials.filter(isWaiting).length;
  return [
    `# The trials so far${running > 0 ? `, without ${counted(running, 'trial')} still running` : ''}.`,
    'TRIALS = [  # "step" is an index into STEPS',
    ...indented(finished.map((trial) => trialLine(trial, experiment, rungs.get(trial.number)))),
    ']',
  ];
}

/** A script for stock Optuna 4 or 5. What a user would edit comes first, and the trials last. */
export function toPython(experiment: Experiment): string {
  const [steps, objective, trials] = [stepsLines, objectiveLines, trialsLines].map((linesOf) =>
    linesOf(experiment).join('\n'),
  );
  // Two different exports to one storage must not land in each other's studies.
  const settings = settingsLines(experiment, shortDigest(steps + objective + trials)).join('\n');
  const finishing = finishesPruned(experiment)
    ? `\n${FINISH_PRUNED}\nfor each_step in STEPS:\n    parzen_finish_pruned(each_step.pruner)\n\n`
    : '';
  return `${HEAD}${settings}\n\n${steps}\n\n${objective}${RUNNER}${exactChoices}\n\nparzen_exact_choices()\n\n${finishing}${trials}${END}`;
}
