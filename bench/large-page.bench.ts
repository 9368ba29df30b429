// What the table of waits cannot show: the longest task and the peak memory, in the largest studies that a run may make.
import { pageUsage, tasksDuring } from '../e2e/strain.ts';
import { formatCount } from '../src/core/format.ts';
import { launch, newTab, serve } from './page/actions.ts';
import { exported, goTo, lookThrough, replay } from './page/visits.ts';
import { printHead, printRow } from './table.ts';

const SIZES = [
  [10_000, 20],
  [50_000, 20],
  [7000, 200],
];
/** The trials that are selected are `tpe`'s. Random ones fill the study more quickly. */
const BY_TPE = 300;

const { address, stop } = await serve();
printHead('Trials × parameters', 'Longest task', 'In', 'Peak memory');
try {
  for (const [trials, parameters] of SIZES) {
    const browser = await launch();
    try {
      const page = await newTab(browser);
      const worst = { task: 0, name: '', megabytes: 0 };
      const time = async (name: string, work: () => Promise<unknown>): Promise<void> => {
        const [task] = await tasksDuring(page, work);
        if (task > worst.task) Object.assign(worst, { task, name });
        // Chromium resets the system's count now and then.
        worst.megabytes = Math.max(worst.megabytes, (await pageUsage(browser)).megabytes);
      };
      const tab = { page, address, time };
      const names = Array.from({ length: parameters }, (_, index) => `x${index}`);
      const space = Object.fromEntries(names.map((name) => [name, { type: 'float', low: -5, high: 5 }]));
      const formula = names.map((name) => `${name}**2`).join(' + ');
      const steps = [{ trials: trials - BY_TPE, sampler: { kind: 'random' } }, { trials: BY_TPE }];
      await time('Open a link', () => replay(tab, steps, { formula, space }));
      await time('Open Study', () => goTo(page, 'Study'));
      await lookThrough(tab);
      for (const form of ['Experiment and trials', 'Trials (CSV)', 'Optuna script'])
        await exported(tab, form, form);
      const { task, name, megabytes } = worst;
      printRow(
        `${formatCount(trials)} × ${parameters}`,
        `${task.toFixed(0)} ms`,
        name,
        `${megabytes.toFixed(0)} MB`,
      );
    } finally {
      await browser.close();
    }
  }
} finally {
  stop();
}
