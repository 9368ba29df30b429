import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { inBatches, PIECE_BYTES } from '../../core/cost/size.ts';
import { counted } from '../../core/format.ts';
import { idleValueOf } from '../../core/space/parameter.ts';
import { parameterNames } from '../../core/study/study.ts';
import { isWaiting, type Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { indented, literal } from './literals.ts';
import { objectiveLines } from './objective.ts';
import { counterpartOf } from './samplers.ts';
import { type Features, helpers, only, stepClass } from './script-helpers.ts';
import { runner } from './script-runner.ts';
import { optionalNames, stepsLines } from './steps.ts';

const HEADING = `"""Carries on a Parzen Playground experiment with stock Optuna 4 or 5 (pip install optuna).

    python study.py                                 run what is left of the steps
    python study.py --more 50                       and 50 more trials in the last step
    python study.py --storage postgresql://HOST/DB  share the work: run this on each machine
"""`;

const OPTUNA_IMPORTS = `import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import TrialState`;

const STATE_NAMES = { complete: 'COMPLETE', pruned: 'PRUNED', failed: 'FAIL', running: 'RUNNING' };

function featuresOf(experiment: Experiment): Features {
  const { steps, trials } = experiment;
  const parameters = steps.flatMap(({ space }) => Object.values(space));
  const names = parameterNames(experiment).length;
  const around = parameters.some((parameter) => 'around' in parameter);
  const grids = steps.map(({ sampler }) => counterpartOf(sampler)).filter((one) => one.use === 'grid');
  return {
    conditions: parameters.some(({ when }) => when),
    holding: steps.some(({ space }) => Object.keys(space).length < names),
    optional: steps.some((_, index) => optionalNames(experiment, index).length > 0),
    idle: parameters.some((parameter) => idleValueOf(parameter) !== undefined),
    queued: trials.some(isWaiting),
    around,
    grid: grids.length > 0,
    centred: around && grids.some(({ centred }) => centred),
    budget: experiment.budget !== undefined,
    constraints: experiment.constraints.length > 0 || trials.some(({ constraints }) => constraints),
    names: experiment.names !== undefined,
    attrs: trials.some(({ attrs }) => attrs),
    times: trials.some(({ started, seconds }) => started !== undefined || seconds !== undefined),
  };
}

function imports({ grid, times }: Features): string {
  const modules = ['argparse', ...(grid ? ['itertools'] : []), 'math', 'random', 'time', 'warnings'];
  return `${modules.map((name) => `import ${name}\n`).join('')}from dataclasses import dataclass\n${only(times, 'from datetime import datetime, timedelta\n')}\n${OPTUNA_IMPORTS}`;
}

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
    ...(names ? [`METRIC_NAMES = ${literal(names)}`] : []),
    `DEFAULTS = ${literal(defaults)}  # each parameter's value until a step tunes it`,
    ...(budget ? [`BUDGET = ${literal(left)}`] : []),
  ];
}

function trialLine(trial: Trial): string {
  const { step, state, params, values, constraints, intermediate, attrs, started, seconds } = trial;
  const row = {
    step,
    state: STATE_NAMES[state],
    params,
    ...(values && state !== 'failed' && { values }),
    // Optuna refuses NaN here; as in this program, it counts as infinitely violated.
    ...(constraints && { constraints: constraints.map((value) => (Number.isNaN(value) ? Infinity : value)) }),
    ...(intermediate && { intermediate }),
    ...(attrs && { attrs }),
    // Python reads the Z only from 3.11 on.
    ...(started && { started: started.replace(/Z$/, '+00:00') }),
    ...(seconds !== undefined && { seconds }),
  };
  return `${literal(row)},`;
}

function* trialsPieces(trials: readonly Trial[]): Generator<string> {
  const finished = trials.filter(({ state }) => state !== 'running');
  const running = trials.length - finished.length - trials.filter(isWaiting).length;
  yield `# The trials so far${running > 0 ? `, without ${counted(running, 'trial')} still running` : ''}.\n`;
  yield 'TRIALS = [  # "step" is an index into STEPS\n';
  for (const batch of inBatches(finished, PIECE_BYTES))
    yield indented(batch.map(trialLine)).concat('').join('\n');
  yield ']';
}

/**
 * A script for stock Optuna 4 or 5. What a user would edit comes first, and the trials last. The head names their
 * digest, so the first pieces are empty: they only let the caller pause.
 */
export function* pythonPieces(experiment: Experiment): Generator<string> {
  const features = featuresOf(experiment);
  const [steps, objective] = [stepsLines(experiment, features.constraints), objectiveLines(experiment)].map(
    (lines) => lines.join('\n'),
  );
  // Two different exports to one storage must not land in each other's studies.
  const hash = sha256.create().update(utf8ToBytes(steps + objective));
  for (const piece of trialsPieces(experiment.trials)) {
    hash.update(utf8ToBytes(piece));
    yield '';
  }
  const digest = bytesToHex(hash.digest()).slice(0, 6);
  yield [
    `${HEADING}\n\n${imports(features)}`,
    stepClass(features),
    `${settingsLines(experiment, digest).join('\n')}\n\n${steps}\n\n${objective}`,
    '# Nothing from here on needs editing.\nMISSING = object()',
    ...helpers(features),
    ...runner(features),
    '',
  ].join('\n\n\n');
  // Written twice, since keeping them would add much to the memory of a page with a large study.
  yield* trialsPieces(experiment.trials);
  yield '\n\nif __name__ == "__main__":\n    main()\n';
}

export const toPython = (experiment: Experiment): string => [...pythonPieces(experiment)].join('');
