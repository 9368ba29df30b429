import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { doTask, type JobName, type OnProgress, type ResultOf, takeTasks, type Work } from './tasks.ts';

/** A thread loads and compiles the code anew, which less work than this would not repay. */
const SECONDS_PER_THREAD = 0.5;

/** Each holds its own copy of the study, or of a model's data. */
const MOST_THREADS = 8;

/** The results in the order of the tasks, which take about `seconds` in all. Only this thread's tasks tell of progress. */
export async function onAllCores<Name extends JobName>(
  work: Work<Name>,
  seconds: number,
  onProgress?: OnProgress,
): Promise<ResultOf<Name>[]> {
  const threads = Math.min(availableParallelism(), MOST_THREADS, work.tasks, seconds / SECONDS_PER_THREAD);
  const next = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const helpers = Array.from(
    { length: threads - 1 },
    () =>
      new Worker(new URL(/* @vite-ignore */ './thread.js', import.meta.url), { workerData: { work, next } }),
  );
  try {
    const theirs = helpers.map(async (helper) => (await once(helper, 'message'))[0]);
    const done = new Map<number, ResultOf<Name>>(
      (await Promise.all([takeTasks(work, next, onProgress), ...theirs])).flat(),
    );
    const results: ResultOf<Name>[] = [];
    // A task that was refused is done again here, so that the error is the first task's, whichever thread met one.
    for (let task = 0; task < work.tasks; task++) results.push(done.get(task) ?? (await doTask(work, task)));
    return results;
  } finally {
    for (const helper of helpers) void helper.terminate();
  }
}
