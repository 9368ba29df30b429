/** A job is timed at its usual size, and at ten times that. */
export const SCALES = [1, 10] as const;
export type Scale = (typeof SCALES)[number];

/** Does the job once, checks that it was done, and gives the seconds that a user waited. */
type Timed = (scale: Scale) => Promise<number> | number;

export interface Job {
  feature: string;
  /** The usual size. Its first number is the one that grows. */
  size: string;
  ours: Timed;
  /** The best other tool that does the same job. A slow one is timed at the usual size only. */
  peer?: { name: string; run: Timed; slow?: boolean };
}

/** An interface's jobs. Each is timed before the next is asked for, so `finally` can close what they share. */
export type Jobs = (inputs: Inputs) => AsyncIterable<Job> | Iterable<Job>;

export interface Inputs {
  /** A folder for the job's own files, which goes when the benchmark ends. */
  folder: string;
  /** A study of 1,000 or 10,000 trials × 20 mixed parameters, as Optuna wrote it. Another seed gives its rival. */
  study(scale: Scale, form: 'sqlite' | 'journal' | 'csv', seed?: number): string;
}

export async function secondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
