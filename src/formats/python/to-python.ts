import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import exactChoices from '../../../python/src/parzen_playground/handouts/exact_choices.py?raw';
import script from '../../../python/src/parzen_playground/handouts/study_script.py?raw';
import { inBatches, PIECE_BYTES } from '../../core/cost/size.ts';
import { counted } from '../../core/format.ts';
import { withFloats } from '../../core/study/floats.ts';
import { isWaiting, type Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { aroundPlaceholders } from '../../objectives/formula/python-text.ts';
import { indented, literal } from './literals.ts';
import { objectiveLines } from './objective.ts';
import { stepsLines } from './steps.ts';

const [HEAD, RUNNER, END] = aroundPlaceholders(script);

const STATE_NAMES = { complete: 'COMPLETE', pruned: 'PRUNED', failed: 'FAIL', running: 'RUNNING' };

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

function trialLine(trial: Trial, { steps }: Experiment): string {
  const { step, state, params, values, constraints, intermediate, attrs, started, seconds } = trial;
  const row = {
    step,
    state: STATE_NAMES[state],
    params: withFloats(params, steps, step),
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

function* trialsPieces(experiment: Experiment): Generator<string> {
  const { trials } = experiment;
  const finished = trials.filter(({ state }) => state !== 'running');
  const running = trials.length - finished.length - trials.filter(isWaiting).length;
  yield `# The trials so far${running > 0 ? `, without ${counted(running, 'trial')} still running` : ''}.\n`;
  yield 'TRIALS = [  # "step" is an index into STEPS\n';
  for (const batch of inBatches(finished, PIECE_BYTES))
    yield indented(batch.map((trial) => trialLine(trial, experiment)))
      .concat('')
      .join('\n');
  yield ']';
}

/**
 * A script for stock Optuna 4 or 5. What a user would edit comes first, and the trials last. The head names their
 * digest, so the first pieces are empty: they only let the caller pause.
 */
export function* pythonPieces(experiment: Experiment): Generator<string> {
  const [steps, objective] = [stepsLines(experiment), objectiveLines(experiment)].map((lines) =>
    lines.join('\n'),
  );
  // Two different exports to one storage must not land in each other's studies.
  const hash = sha256.create().update(utf8ToBytes(steps + objective));
  for (const piece of trialsPieces(experiment)) {
    hash.update(utf8ToBytes(piece));
    yield '';
  }
  const digest = bytesToHex(hash.digest()).slice(0, 6);
  yield `${HEAD}${settingsLines(experiment, digest).join('\n')}\n\n${steps}\n\n${objective}${RUNNER}`;
  yield `${exactChoices}\n\nparzen_exact_choices()\n\n`;
  // Written twice, since keeping them would add much to the memory of a page with a large study.
  yield* trialsPieces(experiment);
  yield END;
}

export const toPython = (experiment: Experiment): string => [...pythonPieces(experiment)].join('');
