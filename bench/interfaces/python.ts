import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { adaptorEnvironment, pythonWith } from '../../scripts/python-env.ts';
import { runPython } from '../python/run.ts';
import { type Job, type Jobs, type Scale, secondsOf } from './job.ts';

const importing = (name: string) => (): Promise<number> => {
  const [python, env] = [pythonWith('peers'), adaptorEnvironment()];
  return secondsOf(() => execFileSync(python, ['-c', `import ${name}`], { env }));
};

/** `ours` and a peer's `job` are functions of bench/python/jobs.py, and each runs in a process of its own. */
function row(
  feature: string,
  [count, unit]: [number, string],
  ours: string,
  peer?: { name: string; job: string; slow?: boolean },
  storage?: (scale: Scale) => string,
): Job {
  const timed = (job: string) => (scale: Scale) =>
    runPython<number>('peers', 'jobs.py', [job, count * scale, ...(storage ? [storage(scale)] : [])]);
  const size = `${count.toLocaleString('en')} ${unit}`;
  return { feature, size, ours: timed(ours), peer: peer && { ...peer, run: timed(peer.job) } };
}

const trials = (count: number): [number, string] => [count, 'trials × 10'];

const TPE = { name: 'TPESampler', job: 'optuna_tpe' };
const GP = { name: 'GPSampler', job: 'optuna_gp', slow: true };
const UNWRAPPED = { name: 'The same without it', job: 'optuna_tpe' };
const PLOTS = { name: "Three of Optuna's plots", job: 'optuna_plots', slow: true };
const COPY = { name: 'Study.add_trials', job: 'optuna_copy' };
const STUDIES = { name: 'A study for each step', job: 'optuna_steps' };
const LIGHTGBM = { name: 'LightGBMTunerCV', job: 'optuna_lightgbm' };
const JOURNAL = { name: 'Optuna with a journal', job: 'optuna_journal', slow: true };

export const jobs: Jobs = ({ folder, study }) => {
  const file = (): string => join(folder, randomUUID());
  const sqlite = (): string => `sqlite:///${file()}`;
  const stored = (scale: Scale): string => `sqlite:///${study(scale, 'sqlite')}`;
  return [
    {
      feature: 'import',
      size: 'once',
      ours: importing('parzen_playground'),
      peer: { name: 'import optuna', run: importing('optuna') },
    },
    row('Sampler("tpe")', trials(100), 'our_tpe', TPE),
    row('Sampler("tpe") on SQLite', trials(15), 'our_tpe', TPE, sqlite),
    row('Sampler("gp")', trials(30), 'our_gp', GP),
    row('flexible', trials(50), 'flexible', UNWRAPPED),
    row('flexible on SQLite', trials(15), 'flexible', UNWRAPPED, sqlite),
    row('ranges', trials(300), 'ranges'),
    row('check', trials(1000), 'check', PLOTS),
    row('check of a SQLite file', [1000, 'trials × 20'], 'check', PLOTS, stored),
    row('report.apply', trials(1000), 'apply', COPY),
    row('StepwiseTuner', trials(150), 'stepwise', STUDIES),
    row('StepwiseTuner on SQLite', trials(15), 'stepwise', STUDIES, sqlite),
    row('LightGBMTuner', [500, 'rows × 10'], 'our_lightgbm', LIGHTGBM),
    row('XGBoostTuner', [300, 'rows × 10'], 'our_xgboost'),
    row('tune', trials(200), 'tune', JOURNAL, file),
  ];
};
