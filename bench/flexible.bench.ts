import { formatNumber } from '../src/core/format.ts';
import { mean } from '../src/core/maths.ts';
import { runPython } from './python/run.ts';
import { printHead, printRow } from './table.ts';

const SEEDS = 3;
/** A share of a smaller gap than this would be noise. */
const LEAST_GAP = 1.02;
const LOSSES = ['narrow', 'narrowFlexible', 'chosen', 'chosenFlexible'] as const;

interface Row {
  sampler: string;
  model: string;
  runs: Record<(typeof LOSSES)[number] | 'failures', number>[];
}

printHead(
  'Sampler',
  'Model',
  'Narrow',
  'With `flexible`',
  'Well chosen',
  'With `flexible`',
  'Gap closed',
  'Failed trials',
);
for (const { sampler, model, runs } of runPython<Row[]>('optuna5', '../mends/flexible.py', [SEEDS])) {
  const losses = LOSSES.map((key) => mean(runs.map((run) => run[key])));
  const [narrow, moved, chosen] = losses;
  printRow(
    `\`${sampler}\``,
    model,
    ...losses.map((loss) => formatNumber(loss, 3)),
    narrow > LEAST_GAP * chosen ? `${Math.round((100 * (narrow - moved)) / (narrow - chosen))}%` : 'no gap',
    runs.reduce((sum, { failures }) => sum + failures, 0),
  );
}
