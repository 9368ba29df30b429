// Run directly, it takes a number of seeds: tsx bench/tuners.bench.ts 2

import { formatNumber } from '../src/core/format.ts';
import { mean } from '../src/core/maths.ts';
import { runPython } from './python/run.ts';
import { printHead, printRow } from './table.ts';

interface Run {
  way: string;
  data: string;
  error: number;
  held: number;
  seconds: number;
}

const WAYS = {
  untuned: 'Untuned',
  theirs: "optuna-integration's `LightGBMTunerCV`",
  default_steps: '`LightGBMTuner`, default steps',
  one_gp_step: '`LightGBMTuner`, one `gp` step with `widen`',
};

const [seeds = '10'] = process.argv.slice(2);
const runs = runPython<Run[]>('optuna5', 'tuners.py', [seeds]);
const sets = [...new Set(runs.map(({ data }) => data))];
const runsOf = (way: string): Run[] => runs.filter((run) => run.way === way);

/** The mean difference from LightGBMTunerCV on the same data and folds, with two standard errors. */
function against(way: string, key: 'error' | 'held'): string {
  const gaps = runsOf(way).map((run, index) => 100 * Math.log(run[key] / runsOf('theirs')[index][key]));
  const centre = mean(gaps);
  const error = Math.sqrt(mean(gaps.map((gap) => (gap - centre) ** 2)) / (gaps.length - 1));
  return `${centre > 0 ? '+' : ''}${centre.toFixed(1)}% ± ${(2 * error).toFixed(1)}`;
}

console.log(`The mean cross-validated error over ${seeds} seeds, with the processor time of one run.\n`);
printHead('', ...sets, 'Against `LightGBMTunerCV`', 'The same, on held-out rows');
for (const [way, title] of Object.entries(WAYS)) {
  const cells = sets.map((set) => {
    const own = runsOf(way).filter(({ data }) => data === set);
    const time = way === 'untuned' ? '' : `, ${mean(own.map(({ seconds }) => seconds)).toFixed(1)} s`;
    return formatNumber(mean(own.map(({ error }) => error))) + time;
  });
  printRow(title, ...cells, ...(way === 'theirs' ? ['', ''] : [against(way, 'error'), against(way, 'held')]));
}
