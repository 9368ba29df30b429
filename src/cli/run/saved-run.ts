import { requireAffordable } from '../../core/cost/allowance.ts';
import { messageOf } from '../../core/errors.ts';
import { shellWord } from '../../core/format.ts';
import type { Objective } from '../../core/steps/objective.ts';
import { requireValues } from '../../core/steps/plan-problems.ts';
import { hasTrialsToRun } from '../../core/steps/schedule.ts';
import { hasResult } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { experimentToJson } from '../../experiment/file.ts';
import { sealed } from '../../formats/link/seal.ts';
import { FAILED, print, tell } from '../terminal.ts';
import { runInterruptibly } from './interruptible.ts';
import { outcomeOf } from './outcome.ts';
import { progressTeller, stopLines, summaryOf } from './report.ts';
import { Stopwatch } from './stopwatch.ts';
import type { StudyFile } from './study-file.ts';
import type { Training } from './training.ts';

export interface SavedRun {
  start: Experiment;
  objective: Objective;
  file?: StudyFile;
  maxFailures?: number;
  /** Set where the objective is a command. Either answer stops the run. */
  command?: { cannotStart(): boolean; editedScript(): string | undefined };
  /** Set where the objective trains on the user's data. */
  training?: Training;
  /** Print the experiment file, and not a summary. */
  json?: boolean;
  /** Set where the objective is a function of the calling program, which hears nothing while a trial runs. */
  isFunction?: boolean;
}

export interface RunResult {
  study: Experiment;
  /** The exit code. */
  code: number;
}

/** This form goes on whatever the run began from, and whichever flags began it. */
function howToGoOn(path: string, { start, training, command, isFunction }: SavedRun): string {
  if (isFunction) return `tune ${JSON.stringify(path)}, with that file as --out too`;
  const word = shellWord(path.startsWith('-') ? `./${path}` : path);
  const data = training?.dataPath === undefined ? '' : ` --data ${shellWord(training.dataPath)}`;
  const which = command?.cannotStart() ? 'a fixed' : 'the same';
  return `parzen run ${word} --out ${word}${data}${start.commandDigest ? `, with ${which} --exec` : ''}`;
}

/** Saves for the last time, elsewhere if need be. Gives where the study is, if anywhere, and what went wrong. */
function lastSave(file: StudyFile, experiment: Experiment): { path?: string; fault?: string } {
  try {
    file.save(experiment);
    return { path: file.path, fault: file.failed.aborted ? messageOf(file.failed.reason) : undefined };
  } catch (error) {
    return { path: file.rescue(experiment), fault: messageOf(error) };
  }
}

/** Checks the plan, runs, tells of progress, saves and prints the outcome. */
export async function runAndSave(run: SavedRun): Promise<RunResult> {
  const { start, objective, file, maxFailures, json, training, isFunction, command } = run;
  requireValues(start, objective.needs);
  requireAffordable(start, objective.effort);
  file?.save(start);
  if (file && (objective.isOutside || training) && hasTrialsToRun(start))
    tell(`Saving to ${file.path} as trials finish. To go on after a stop: ${howToGoOn(file.path, run)}`);

  const tellProgress = progressTeller(start, isFunction);
  const stopwatch = new Stopwatch();
  const watched: Objective = {
    ...objective,
    evaluate: (params, context) => stopwatch.time(context.number, objective.evaluate(params, context)),
  };
  const end = await runInterruptibly(start, objective.isOutside && !isFunction ? watched : objective, {
    maxFailures,
    review: training?.review,
    abandon: file?.failed,
    shouldStop: () => Boolean(command?.cannotStart() || command?.editedScript()),
    onChange(live, trial) {
      // This also notes the command's outputs, which the save has to know of.
      command?.editedScript();
      const isSafe = trial?.state !== 'running' && (file?.update(live) ?? true);
      if (trial) tellProgress(live, trial, isSafe);
    },
  }).finally(() => {
    stopwatch.stop();
    training?.end();
  });

  const isWholeRun = start.trials.length === 0 && !hasTrialsToRun(end.experiment);
  const experiment = isWholeRun && (file || json) ? sealed(end.experiment) : end.experiment;
  const editedScript = command?.editedScript();
  const { path, fault } = file ? lastSave(file, experiment) : {};
  const isHomeless = file !== undefined && path === undefined;
  if (json || isHomeless) {
    print(experimentToJson(experiment).trimEnd());
    for (const line of stopLines(experiment)) tell(line);
  } else print(summaryOf(experiment, training?.table));
  const outcome = outcomeOf(start, end, { maxFailures, cannotStart: command?.cannotStart(), editedScript });
  if (outcome.message) tell(outcome.message);
  if (fault) tell(`parzen: ${fault}, so the run has stopped.`);
  if (isHomeless) {
    tell(
      `${file.path} has the last good save. No other place would take the study, so all of it is printed on standard output: keep that.`,
    );
  } else if (path && (fault || outcome.isCutShort)) {
    tell(`All the trials are in ${path}. To go on: ${howToGoOn(path, run)}`);
    if (outcome.mayNeedFixing && experiment.trials.some(hasResult))
      tell(`If you fix the code first, add --new-${isFunction ? 'objective' : 'command'} too.`);
  } else if (path) {
    tell(`Saved to ${path}.`);
  } else if (outcome.isCutShort) {
    tell('Next time, add --out FILE to be able to go on from here.');
  }
  return { study: experiment, code: fault ? FAILED : outcome.code };
}
