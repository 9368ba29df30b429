import type { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { USUAL_MAX_FAILURES } from '../../core/steps/failures.ts';
import type { Objective } from '../../core/steps/objective.ts';
import { hasTrialsToRun } from '../../core/steps/schedule.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { withConstraints } from '../../objectives/constraints.ts';
import type { Resources } from '../../objectives/definition.ts';
import { loadObjective } from '../../objectives/registry.ts';
import { ownDataOf } from '../../objectives/xgboost/definition.ts';
import { seconds, wholeNumber } from '../arguments.ts';
import { NamedFiles } from '../exec/named-files.ts';
import { commandObjective } from '../exec/objective.ts';
import { Processes } from '../exec/processes.ts';
import { type InputOptions, withInput } from '../input.ts';
import { type DataFlags, readWithData, withDataFlags } from '../own-data.ts';
import { withIdentity } from '../run/identity.ts';
import { outliveTerminal } from '../run/interruptible.ts';
import { firstAnswerTeller } from '../run/report.ts';
import { startingPoint, withoutLastFailures } from '../run/resume.ts';
import { type RunResult, runAndSave } from '../run/saved-run.ts';
import { SaveError, StudyFile } from '../run/study-file.ts';
import { Training } from '../run/training.ts';
import { FAILED, tell } from '../terminal.ts';

type RunFlags = InputOptions &
  DataFlags & {
    seed?: number;
    out?: string;
    overwrite?: boolean;
    more?: number;
    exec?: string;
    timeout?: number;
    maxFailures?: number;
    newCommand?: boolean;
    json?: boolean;
  };

export function register(program: Command): void {
  withDataFlags(withInput(program.command('run')))
    .description('run what is left of the steps')
    .option('--seed <n>', 'use this seed', wholeNumber(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER))
    .option('--more <n>', 'run this many more trials in the last ranges', wholeNumber(1, LIMITS.trials))
    .option(
      '--out <file>',
      'save the study here as trials finish (with --exec or your own data, a new file by default)',
    )
    .option('--overwrite', 'replace whatever the --out file holds')
    .option(
      '--exec <command>',
      'start this once per trial: parameters in as JSON, value out as the last line',
    )
    .option('--timeout <seconds>', 'with --exec: end a trial that takes longer, as failed', seconds)
    .option(
      '--max-failures <n>',
      `stop after this many failures in a row (with --exec, ${USUAL_MAX_FAILURES} by default)`,
      wholeNumber(1, Number.MAX_SAFE_INTEGER),
    )
    .option('--new-command', 'with --exec: go on though the command, or a file that it names, has changed')
    .option('--json', 'print the experiment file with its trials')
    .configureOutput({
      outputError: (text, write) =>
        write(text.replace(/too many arguments.*/, '$& Put a command or a name of several words in quotes.')),
    })
    .action(run);
}

function withSeed(experiment: Experiment, seed = experiment.seed): Experiment {
  if (seed !== experiment.seed && experiment.trials.length > 0) {
    throw new InputError(
      `--seed: this study has ${counted(experiment.trials.length, 'trial')} from seed ${experiment.seed}; leave out --seed to go on, or run the plan without its trials`,
    );
  }
  return { ...experiment, seed };
}

function forCommand({ objective, ...experiment }: Experiment, command: string): Experiment {
  if (command.trim() === '')
    throw new InputError('--exec: the command is empty; give one such as "python train.py"');
  if (objective && experiment.trials.length > 0) {
    throw new InputError(
      "--exec: these trials come from the file's own objective, and a study has only one; leave out --exec, or run the plan without its trials",
    );
  }
  if (objective) tell("The command takes the place of the file's objective.");
  return experiment;
}

/** A study with no trial left to run, such as an import, can be printed and saved without an objective. */
async function ownObjective(start: Experiment, resources?: Resources): Promise<Objective> {
  if (hasTrialsToRun(start) || (start.objective && !ownDataOf(start))) return loadObjective(start, resources);
  return { needs: [], evaluate: () => Promise.reject(new Error('there is no objective')) };
}

async function runCommand(
  start: Experiment,
  files: NamedFiles,
  flags: RunFlags,
  file?: StudyFile,
): Promise<RunResult> {
  const { timeout, json, newCommand, maxFailures = USUAL_MAX_FAILURES } = flags;
  const processes = new Processes();
  try {
    const script = commandObjective(files.command, processes, { timeout, onAnswer: firstAnswerTeller() });
    const objective = withConstraints(script, start);
    const watch = {
      cannotStart: script.cannotStart,
      editedScript: () => files.check(start.fingerprint, newCommand),
    };
    return await runAndSave({ start, objective, file, maxFailures, json, command: watch });
  } finally {
    await processes.close();
  }
}

async function run(source: string, flags: RunFlags): Promise<void> {
  outliveTerminal();
  const { exec, out, maxFailures, json } = flags;
  if (exec === undefined && (flags.timeout !== undefined || flags.newCommand))
    throw new InputError(
      `${flags.newCommand ? '--new-command' : '--timeout'} is for a command; add --exec, or remove the flag`,
    );
  const dataPath = flags.data ?? (flags.target === undefined ? undefined : source);
  if (exec !== undefined && dataPath !== undefined)
    throw new InputError(
      '--data and --target are for the built-in XGBoost, and --exec replaces that; remove one',
    );
  const { experiment, table } = await readWithData(source, flags);
  const seeded = withSeed(experiment, flags.seed);
  const plan = exec === undefined ? seeded : forCommand(seeded, exec);
  let file: StudyFile | undefined;
  try {
    if (out !== undefined) file = await StudyFile.at(out);
    const command = exec === undefined ? undefined : new NamedFiles(exec, [source, out ?? source]);
    const saved = await startingPoint(plan, source, file, flags);
    const start = command
      ? withoutLastFailures(withIdentity(saved, command.identity, 'command', flags.newCommand))
      : saved;
    if ((command ?? dataPath) !== undefined && hasTrialsToRun(start)) file ??= await StudyFile.beside(source);
    const training = ownDataOf(start) && new Training(dataPath, table);
    const { code } = command
      ? await runCommand(start, command, flags, file)
      : await runAndSave({
          start,
          objective: await ownObjective(start, training),
          file,
          training,
          maxFailures,
          json,
        });
    process.exitCode ||= code;
  } catch (error) {
    if (!(error instanceof SaveError)) throw error;
    tell(`parzen: ${error.message}. No trial was run, and no file was changed.`);
    process.exitCode = FAILED;
  } finally {
    file?.close();
  }
}
