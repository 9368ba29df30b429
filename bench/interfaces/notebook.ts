import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { chromium, type Frame, type Page } from '@playwright/test';
import { FRAME, jupyterLab, openNotebook } from '../../e2e/notebooks/hosts.ts';
import { findChromium } from '../../scripts/find-browser.ts';
import { pythonWith } from '../../scripts/python-env.ts';
import { type Jobs, type Scale, secondsOf } from './job.ts';

const TRIALS = 1000;
const UPDATES = 5;

/** Plotly comes from the peers' environment, after everything that the notebook's own has. */
function setUp(scale: Scale): string {
  const where = ['-c', 'import site; print(site.getsitepackages()[0])'];
  const peers = execFileSync(pythonWith('peers'), where, { encoding: 'utf8' }).trim();
  return `import sys
sys.path += ${JSON.stringify([resolve('bench/python'), peers])}
import mixed, optuna, parzen_playground as pp
study = mixed.finished(${TRIALS * scale})
print("ready")`;
}

const plotting = (...plots: string[]): string =>
  plots.map((plot) => `optuna.visualization.plot_${plot}(study).show("notebook")`).join('\n');

const runCell = (page: Page): Promise<unknown> =>
  page.evaluate("void jupyterapp.commands.execute('notebook:run-cell-and-select-next')");

/** A locator would look only every half second. */
const until = (where: Page | Frame, selector: string, count = 1) =>
  where.waitForFunction(
    ([selector, count]) => document.querySelectorAll(selector)[count - 1],
    [selector, count],
  );

async function shown(page: Page): Promise<Frame> {
  await runCell(page);
  const frame = await (await until(page, FRAME)).asElement().contentFrame();
  await until(frame, '[data-plot] .trace');
  return frame;
}

async function updated(page: Page, scale: Scale): Promise<number> {
  const frame = await shown(page);
  await until(frame, 'body:not(:has([aria-busy="true"]))');
  const seconds = await secondsOf(async () => {
    for (let added = 1; added <= UPDATES; added++) {
      const text = `: ${(TRIALS * scale + added).toLocaleString('en')} trials`;
      await runCell(page);
      await frame.waitForFunction((text) => document.body.textContent.includes(text), text);
    }
  });
  return seconds / UPDATES;
}

const drawn = (selector: string, count?: number) => (page: Page) =>
  secondsOf(async () => {
    await runCell(page);
    await until(page, selector, count);
  });

export const jobs: Jobs = ({ folder }) => {
  /** Each has a JupyterLab of its own, so it pays for all that a first call does. */
  const inLab =
    (cells: string[], time: (page: Page, scale: Scale) => Promise<number>) => async (scale: Scale) => {
      const lab = await jupyterLab(mkdtempSync(join(folder, 'lab-')), [setUp(scale), ...cells]);
      const browser = await chromium.launch({ executablePath: findChromium() });
      try {
        const page = await browser.newPage({ viewport: { width: 1100, height: 1800 } });
        page.setDefaultTimeout(120_000);
        await openNotebook(page, lab.address);
        await runCell(page);
        await page.locator('.jp-OutputArea', { hasText: 'ready' }).waitFor();
        return await time(page, scale);
      } finally {
        await browser.close();
        await lab.stop();
      }
    };
  const figures = (name: string, ...plots: string[]) => ({
    name,
    run: inLab([plotting(...plots)], drawn('.js-plotly-plot:has(.trace)', plots.length)),
  });
  const size = '1,000 trials × 10';
  return [
    {
      feature: 'show, to the first picture',
      size,
      ours: inLab(['pp.show(study)'], (page) => secondsOf(() => shown(page))),
      peer: figures("Optuna's history plot", 'optimization_history'),
    },
    {
      feature: 'A new trial reaches show',
      size,
      ours: inLab(['pp.show(study)', ...Array(UPDATES).fill('study.add_trial(study.best_trial)')], updated),
    },
    {
      feature: 'A displayed report',
      size,
      ours: inLab(['pp.check(study)'], drawn('.parzen-report svg')),
      peer: {
        ...figures("Three of Optuna's plots", 'optimization_history', 'param_importances', 'slice'),
        slow: true,
      },
    },
  ];
};
