// How often the findings on pruning are right, where whole curves are known: `npx tsx bench/findings-pruning.ts [MODEL]`.
// With the path of the model of LCBench (see quality/lcbench.ts), its tasks are judged as well as LightGBM's.

import { withFix } from '../src/analysis/findings/apply.ts';
import { comparableAt } from '../src/analysis/findings/comparable-trials.ts';
import type { Finding } from '../src/analysis/findings/finding.ts';
import { nothingPruned } from '../src/analysis/findings/nothing-pruned.ts';
import { prunerDoubts } from '../src/analysis/findings/pruner-misleads.ts';
import { mean } from '../src/core/maths.ts';
import type { PrunerInput } from '../src/core/pruners/registry.ts';
import type { SamplerKind } from '../src/core/samplers/options.ts';
import { runStudy } from '../src/core/steps/run.ts';
import type { Experiment } from '../src/experiment/experiment.ts';
import { type KnownStudy, knownStudy, lightgbmTasks } from './findings/pruned-studies.ts';
import { type CurveTask, lcbenchTasks, objectiveOf } from './quality/lcbench.ts';
import { printHead, printRow } from './table.ts';

const PRUNERS: PrunerInput[] = [
  { kind: 'median' },
  { kind: 'median', warmupSteps: 10 },
  { kind: 'halving', minResource: 1, reductionFactor: 4 },
  { kind: 'halving' },
  { kind: 'hyperband' },
];

/** A pruned trial is a clear winner if its loss would have been lower than the best one's by this share. */
const CLEAR = 0.02;

interface Suite {
  name: string;
  tasks: CurveTask[];
  samplers: SamplerKind[];
  /** One study of each length, for every task, sampler and pruner. */
  lengths: number[];
}

function lossToPruning({ study, results }: KnownStudy): number {
  return 1 - Math.min(...results) / Math.min(...study.trials.flatMap(({ values }) => values ?? []));
}

const doubtOf = (study: Experiment): Finding | undefined =>
  prunerDoubts(comparableAt(study, study.steps.length - 1)).at(0);

const shareText = (hits: boolean[]): string =>
  `${Math.round(100 * mean(hits.map(Number)))}% of ${hits.length}`;

async function printDoubts({ name, tasks, samplers, lengths }: Suite): Promise<void> {
  const rows: { lost: number; first?: string; tested?: string; again?: number }[] = [];
  for (const task of tasks)
    for (const pruner of PRUNERS)
      for (const sampler of samplers)
        for (const trials of lengths) {
          const setup = { sampler, pruner, trials, seed: rows.length };
          const known = await knownStudy(task, setup);
          const [lost, doubt] = [lossToPruning(known), doubtOf(known.study)];
          const tested =
            doubt &&
            (await runStudy(withFix(known.study, doubt), objectiveOf(task), { shouldStop: () => true }));
          const later = lost > CLEAR && doubt?.mend && 'pruner' in doubt.mend && doubt.mend.pruner;
          const again = later
            ? lossToPruning(await knownStudy(task, { ...setup, pruner: later }))
            : undefined;
          rows.push({ lost, first: doubt?.kind, tested: tested && doubtOf(tested)?.kind, again });
        }
  for (const [truth, some] of [
    ['lost a clear winner', rows.filter(({ lost }) => lost > CLEAR)],
    ['lost nothing', rows.filter(({ lost }) => lost <= 0)],
  ] as const) {
    const again = some.flatMap((row) => (row.again === undefined ? [] : [row.again > CLEAR]));
    printRow(
      `${name}, ${truth}`,
      shareText(some.map(({ first }) => first === 'pruner-misleads')),
      shareText(some.map(({ first }) => first !== undefined)),
      shareText(some.map(({ tested }) => tested === 'pruner-misleads')),
      again.length > 0 ? shareText(again) : '',
    );
  }
}

/** The advice is taken from one study, and tried in another. */
async function printSavings({ name, tasks, samplers }: Suite): Promise<void> {
  const rows: { saved: number; lost: number }[] = [];
  let seed = 0;
  for (const task of tasks)
    for (const sampler of samplers) {
      const { study } = await knownStudy(task, { sampler, trials: 40, seed: seed++ });
      const mend = nothingPruned(comparableAt(study, 0)).at(0)?.mend;
      if (!mend || !('pruner' in mend)) continue;
      const next = await knownStudy(task, { sampler, trials: 40, seed: seed++, pruner: mend.pruner });
      const [before, after] = [study, next.study].map(
        ({ trials }) => trials.flatMap(({ intermediate }) => intermediate).length,
      );
      rows.push({ saved: 1 - after / before, lost: lossToPruning(next) });
    }
  printRow(
    name,
    `${rows.length} of ${tasks.length * samplers.length}`,
    `${Math.round(100 * mean(rows.map(({ saved }) => saved)))}%`,
    shareText(rows.map(({ lost }) => lost > CLEAR)),
  );
}

// A TPE would repeat the cells of LightGBM's small grid.
const suites: Suite[] = [
  { name: 'LightGBM', tasks: lightgbmTasks(), samplers: ['frontier', 'random'], lengths: [40, 40, 80, 80] },
];
const [modelPath] = process.argv.slice(2);
if (modelPath)
  suites.push({
    name: 'LCBench',
    tasks: await lcbenchTasks(modelPath),
    samplers: ['optuna', 'random'],
    lengths: [40, 80],
  });

printHead(
  'Studies',
  '`pruner-misleads`',
  'That, or cannot tell',
  '`pruner-misleads` after the test',
  'Loses one again with the later rung',
);
for (const suite of suites) await printDoubts(suite);
console.log();
printHead('Studies', '`pruning-would-save`', 'Steps saved in a new study', 'That loses a clear winner');
for (const suite of suites) await printSavings(suite);
