// The library as whole processes, Node's start and compiling included, beside its peers with Python's start.
import { ok } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pythonWith } from '../../scripts/python-env.ts';
import { formatCount } from '../../src/core/format.ts';
import { type Job, type Jobs, secondsOf } from './job.ts';
import { CHOICES, CONDITIONAL, CONTINUOUS, MIXED, STEPPED } from './library/spaces.ts';

/** What ours.js and peer.py are told. The other keys are options of `optimize`. */
interface Task extends Record<string, unknown> {
  space: object;
  trials: number;
}

/** A package, the class of its sampler, and perhaps that of its pruner. */
type Peer = [name: 'Optuna' | 'Rustuna', sampler: string, pruner?: string];

const RUSTUNA: Peer = ['Rustuna', 'TPESampler'];
const pruned = (pruner: string): Task => ({ space: MIXED, trials: 200, epochs: 30, pruner });

const ROWS: [feature: string, task: Task, peer?: Peer][] = [
  ['`tpe`, mixed', { space: MIXED, trials: 300 }, RUSTUNA],
  ['`tpe`, stepped', { space: STEPPED, trials: 100 }, RUSTUNA],
  ['`tpe`, continuous', { space: CONTINUOUS, trials: 700 }, RUSTUNA],
  ['`tpe`, conditions', { space: CONDITIONAL, trials: 200 }, RUSTUNA],
  ['`frontier`', { space: MIXED, trials: 200, sampler: 'frontier' }, RUSTUNA],
  ['`optuna`', { space: MIXED, trials: 300, sampler: 'optuna' }, ['Optuna', 'TPESampler']],
  ['`gp`', { space: MIXED, trials: 100, sampler: 'gp' }, ['Optuna', 'GPSampler']],
  ['`cma-es`', { space: CONTINUOUS, trials: 300, sampler: 'cma-es' }, ['Optuna', 'CmaEsSampler']],
  ['`random`', { space: MIXED, trials: 3000, sampler: 'random' }, ['Rustuna', 'RandomSampler']],
  ['`grid`', { space: CHOICES, trials: 300, sampler: 'grid' }, ['Optuna', 'GridSampler']],
  ['`hill-climb`', { space: STEPPED, trials: 30, sampler: 'hill-climb' }],
  ['Two objectives', { space: MIXED, trials: 200, objectives: 2 }, RUSTUNA],
  ['Four objectives', { space: MIXED, trials: 100, objectives: 4 }, RUSTUNA],
  ['Median pruner', pruned('median'), ['Optuna', 'TPESampler', 'MedianPruner']],
  ['Halving pruner', pruned('halving'), ['Optuna', 'TPESampler', 'SuccessiveHalvingPruner']],
  ['Hyperband pruner', pruned('hyperband'), ['Optuna', 'TPESampler', 'HyperbandPruner']],
  ['Widening', { space: MIXED, trials: 300, widen: true, shift: 0.5 }],
  ['A new range every 10 trials', { space: MIXED, trials: 200, every: 10 }],
  ['Eight workers', { space: MIXED, trials: 300, workers: 8 }],
  ['Ask and tell', { space: MIXED, trials: 200, loop: true }, RUSTUNA],
];

const script = (name: string): string => fileURLToPath(new URL(`library/${name}`, import.meta.url));

/** Runs the task, by default on the library, and checks that the study then has `total` trials and has improved. */
function timed(task: Task, peer?: Peer, total = task.trials): Promise<number> {
  const [program, ...args] = peer
    ? [pythonWith('peers'), script('peer.py'), ...peer]
    : [process.execPath, script('ours.js')];
  const env = { ...process.env, OMP_NUM_THREADS: '1' };
  return secondsOf(() => {
    const output = execFileSync(program, args, { input: JSON.stringify(task), env, encoding: 'utf8' });
    const losses: (number | null)[] = JSON.parse(output);
    const [first, ...later] = losses.filter((loss) => loss !== null);
    ok(losses.length === total && later.some((loss) => loss < first), `${args} did not do its task`);
  });
}

const sizeOf = ({ trials, space, epochs }: Task): string =>
  `${formatCount(trials)} trials × ${Object.keys(space).length}${epochs ? `, ${epochs} epochs` : ''}`;

function jobOf([feature, task, peer]: (typeof ROWS)[number]): Job {
  const run = (by?: Peer) => (scale: number) => timed({ ...task, trials: scale * task.trials }, by);
  return {
    feature,
    size: sizeOf(task),
    ours: run(),
    peer: peer && { name: `${peer[0]} ${peer.at(-1)}`, run: run(peer), slow: peer[0] === 'Optuna' },
  };
}

export const jobs: Jobs = function* ({ folder }) {
  yield* ROWS.map(jobOf);

  const saved: Task = { space: MIXED, trials: 1000, sampler: 'random' };
  const goOn = (name: string, more: Partial<Task>, peer?: Peer) => async (scale: number) => {
    const file = join(folder, `library-${name}-${scale}`);
    const trials = scale * saved.trials;
    await timed({ ...saved, trials, file }, peer && [peer[0], 'RandomSampler']);
    return timed({ space: MIXED, trials: 10, sampler: 'tpe', file, ...more }, peer, trials + 10);
  };
  yield {
    feature: 'Resume, add 10 trials and save',
    size: sizeOf(saved),
    ours: goOn('resumed', {}),
    peer: { name: 'Rustuna, with a journal', run: goOn('journal', {}, RUSTUNA) },
  };
  yield { feature: 'The same, and explain', size: sizeOf(saved), ours: goOn('explained', { explain: true }) };
};
