import { expose } from 'comlink';
import pLimit from 'p-limit';
import { type Course, type Run, runOnce } from '../analysis/race/run.ts';
import type { Experiment } from '../experiment/experiment.ts';
import type { DataTable } from '../objectives/xgboost/own/table.ts';
import { type Listener, teller } from './progress.ts';

const inTurn = pLimit(1);

const api = {
  /** Runs take turns, so the page can send the next before this one is done. */
  run(
    plan: Experiment,
    course: Course,
    table: DataTable | undefined,
    listener: Listener<number>,
  ): Promise<Run> {
    return inTurn(() => {
      const tell = teller(listener);
      return runOnce(plan, course, (spent) => tell(() => spent), table);
    });
  },
};

export type RaceApi = typeof api;

expose(api);
