import type { Race } from '../../analysis/race/race.ts';
import { experimentOfRun, runOnce } from '../../analysis/race/run.ts';
import { InputError } from '../../core/errors.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { agreeingIn, type Piece } from '../../formats/link/audit.ts';
import type { DataTable } from '../../objectives/xgboost/own/table.ts';

/** Work that comes in numbered tasks, none of which needs another's result. Inputs and results are plain data. */
const JOBS = {
  /** The tasks go seed by seed, and within a seed lane by lane. */
  race({ race, table }: { race: Race; table?: DataTable }, task: number, onProgress?: OnProgress) {
    const { length } = race.lanes;
    const plan = experimentOfRun(race, task % length, Math.floor(task / length));
    return runOnce(plan, race, (spent) => onProgress?.(task, spent), table);
  },
  audit: ({ experiment, pieces }: { experiment: Experiment; pieces: Piece[] }, task: number) =>
    agreeingIn(experiment, pieces[task]),
};

export type OnProgress = (task: number, done: number) => void;
export type JobName = keyof typeof JOBS;
export type InputOf<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type ResultOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

const BY_NAME: {
  [Name in JobName]: (input: InputOf<Name>, task: number, onProgress?: OnProgress) => Promise<ResultOf<Name>>;
} = JOBS;

export interface Work<Name extends JobName> {
  job: Name;
  input: InputOf<Name>;
  tasks: number;
}

export const doTask = <Name extends JobName>(
  { job, input }: Work<Name>,
  task: number,
  onProgress?: OnProgress,
): Promise<ResultOf<Name>> => BY_NAME[job](input, task, onProgress);

/** Takes tasks until none is left. `next` is the counter that all threads share. A refused task ends the work of all. */
export async function takeTasks<Name extends JobName>(
  work: Work<Name>,
  next: Int32Array,
  onProgress?: OnProgress,
): Promise<[task: number, result: ResultOf<Name>][]> {
  const results: [number, ResultOf<Name>][] = [];
  try {
    for (let task = Atomics.add(next, 0, 1); task < work.tasks; task = Atomics.add(next, 0, 1))
      results.push([task, await doTask(work, task, onProgress)]);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    Atomics.store(next, 0, work.tasks);
  }
  return results;
}
