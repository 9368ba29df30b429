import { constants } from 'node:os';
import { counted } from '../../core/format.ts';
import { finishedSince, lastFailures } from '../../core/steps/failures.ts';
import { hasTrialsToRun, isOverBudget } from '../../core/steps/schedule.ts';
import { hasResult } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { BAD_INPUT, FAILED } from '../terminal.ts';
import type { RunEnd } from './interruptible.ts';

export interface RunOutcome {
  code: number;
  message?: string;
  /** The run was cut short, and the same run can go on. */
  isCutShort?: boolean;
  mayNeedFixing?: boolean;
}

export interface Circumstances {
  maxFailures?: number;
  /** The shell could not start the command. */
  cannotStart?: boolean;
  /** A script that changed during the run. */
  editedScript?: string;
}

function nothingLeft(study: Experiment): string {
  return isOverBudget(study)
    ? 'Nothing is left to run: the budget is spent. To go on, add --more N, or raise "budget" and add a step to "steps".'
    : 'Nothing is left to run: every step has ended. To go on, add --more N, or add a step to "steps" with new ranges.';
}

/** How a run that began with `start` ended, for a person and for a script. */
export function outcomeOf(
  start: Experiment,
  { experiment, signal, refusal }: RunEnd,
  { maxFailures = Infinity, cannotStart, editedScript }: Circumstances,
): RunOutcome {
  if (signal) return { code: 128 + constants.signals[signal], message: 'Stopped.', isCutShort: true };
  const finished = finishedSince(start.trials, experiment.trials);
  const failures = lastFailures(finished);
  const last = finished.findLast(({ state }) => state === 'failed');
  const reason = last ? ` Trial ${last.number} failed: ${last.error}` : '';
  if (cannotStart) {
    const message = `Stopped, because the command cannot be found or started.${reason}`;
    return { code: FAILED, message, isCutShort: true, mayNeedFixing: true };
  }
  if (editedScript && hasTrialsToRun(experiment)) {
    const message = `Stopped, because ${editedScript} has changed, and its values may not compare with those so far. Add --new-command if it measures the same.`;
    return { code: FAILED, message, isCutShort: true };
  }
  if (failures.length >= maxFailures) {
    const message = `Stopped after ${counted(failures.length, 'failure')} in a row; --max-failures N allows more.${reason}`;
    return { code: FAILED, message, isCutShort: true, mayNeedFixing: true };
  }
  const noneWorked = finished.length > 0 && !finished.some(hasResult);
  if (noneWorked) {
    const sequel = refusal
      ? `\nMend that first, since it may be why the run stopped at ${refusal.message}`
      : '';
    return { code: FAILED, message: `Every trial of this run failed.${reason}${sequel}` };
  }
  if (refusal) return { code: BAD_INPUT, message: `parzen: ${refusal.message}` };
  const code = experiment.trials.some(({ state }) => state === 'complete') ? 0 : FAILED;
  if (finished.length === 0 && !hasTrialsToRun(experiment)) return { code, message: nothingLeft(experiment) };
  if (failures.length > 1)
    return { code, message: `The last ${failures.length} trials all failed.${reason}` };
  return { code };
}
