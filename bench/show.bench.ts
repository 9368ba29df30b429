import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { FRAME, jupyterLab, openNotebook } from '../e2e/notebooks/hosts.ts';
import { findChromium } from '../scripts/find-browser.ts';
import { printHead, printRow } from './table.ts';

const TARGET_SECONDS = 3;

// The trials are random, to save time, and the sampler that is drawn is TPE.
const SET_UP = `import optuna, parzen_playground as pp
optuna.logging.set_verbosity(optuna.logging.WARNING)
study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
study.optimize(lambda t: sum((t.suggest_float(f"x{i}", 0, 1) - 0.3) ** 2 for i in range(10)), 1000)
study.sampler = optuna.samplers.TPESampler()
print("ready")`;

const folder = mkdtempSync(join(tmpdir(), 'parzen-'));
const lab = await jupyterLab(folder, [SET_UP, 'pp.show(study)', 'pp.show(study)']);
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage({ viewport: { width: 1100, height: 1800 } });
  page.setDefaultTimeout(120_000);
  const runCell = () =>
    page.evaluate("void jupyterapp.commands.execute('notebook:run-cell-and-select-next')");
  await openNotebook(page, lab.address);
  await runCell();
  await page.locator('.jp-OutputArea', { hasText: 'ready' }).waitFor();
  console.log('From running the cell in JupyterLab to the densities, for 1,000 trials × 10 parameters.\n');
  printHead('Widget', 'Seconds', 'Target');
  for (const [index, name] of ['The first of a kernel', 'The next'].entries()) {
    const start = performance.now();
    await runCell();
    // A locator would look only every half second.
    const element = await page.waitForFunction(
      ([selector, index]) => document.querySelectorAll(selector)[index],
      [FRAME, index],
    );
    const frame = await element.asElement().contentFrame();
    await frame.waitForFunction(() => document.querySelector('[data-plot="densities"] .trace'));
    const seconds = (performance.now() - start) / 1000;
    printRow(name, seconds.toFixed(1), `${TARGET_SECONDS}: ${seconds <= TARGET_SECONDS ? 'met' : 'missed'}`);
    await frame.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
  }
} finally {
  await browser.close();
  await lab.stop();
  rmSync(folder, { recursive: true });
}
