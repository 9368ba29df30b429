import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base } from '@playwright/test';
import { FRAME, jupyterLab, marimo, openNotebook } from './notebooks/hosts.ts';
import { asPage, bar, dragWall, themeOf } from './notebooks/widget.ts';
import { studyInFile } from './sharing/command.ts';
import { button, exported } from './sharing/page.ts';
import { expect, settled, test } from './support.ts';

// The run rests after 12 trials and after 15, until the test writes a file.
const SET_UP = `import pathlib, threading, time
import optuna
import parzen_playground as pp

optuna.logging.set_verbosity(optuna.logging.WARNING)

def objective(trial):
    trial.set_user_attr("api_key", "sk-hunter" + "2")
    return (trial.suggest_float("x", 0, 1) - 1.6) ** 2 + trial.suggest_categorical("share", [0.5, 1.0])

def rest(study, trial):
    while trial.number + 1 in (12, 15) and not pathlib.Path(f"after-{trial.number + 1}").exists():
        time.sleep(0.05)

study = optuna.create_study(study_name="</script>bowl", sampler=optuna.samplers.TPESampler(seed=0, n_startup_trials=5))
`;
const OPTIMIZE = 'study.optimize(pp.flexible(objective, widen=False), n_trials=20, callbacks=[rest])';
const HIGHS = '"highs: " + " ".join(f"{trial.distributions[\'x\'].high:g}" for trial in study.trials[11:])';

const resume = (after: number) => writeFileSync(test.info().outputPath(`after-${after}`), '');
const expectTrials = (widget, count: number) => expect(bar(widget)).toContainText(`: ${count} trials`);
const confirm = (widget) => button(widget, 'Search x in [0, 1.1] from the next trial').click();

// The notebooks' own pages have errors that are none of ours, so these do not fail on every one.
base(
  'JupyterLab: trials arrive and a wall moves in a busy cell, and the saved notebook has a picture',
  async ({ page }) => {
    const folder = test.info().outputPath();
    const lab = await jupyterLab(folder, [
      `${SET_UP}pp.show(study)\n${OPTIMIZE}`,
      'pp.show(study.trials_dataframe(), direction="minimize", height=400)',
      HIGHS,
      'time.sleep(1)\n"following:", [thread.name for thread in threading.enumerate()].count("parzen-show")',
    ]);
    const command = (name: string, args = {}) =>
      page.evaluate(([name, args]) => void jupyterapp.commands.execute(name, args), [name, args]);
    try {
      await page.setViewportSize({ width: 1100, height: 1300 });
      await openNotebook(page, lab.address);
      await command('notebook:run-cell-and-select-next');
      const widget = asPage(page, page.frameLocator(FRAME).first());
      await expectTrials(widget, 12);
      const pictures = page.locator('.jp-OutputArea img');
      await expect(pictures).toBeHidden();
      await dragWall(widget);
      await confirm(widget);
      await expect(bar(widget)).toContainText('The next trial will search x in [0, 1.1]');
      resume(12);
      await expectTrials(widget, 15);
      await expect(bar(widget)).not.toContainText('next trial');
      await command('apputils:change-theme', { theme: 'JupyterLab Dark' });
      await expect(themeOf(widget)).toHaveAttribute('data-theme', 'dark');
      resume(15);
      await expectTrials(widget, 20);

      const { text } = await exported(widget, 'JSON');
      expect(text).toMatch(/"choices": \[\s*0\.5,\s*1\.0\s*\]/);
      expect(JSON.parse(text).steps).toMatchObject([
        { sampler: { startupTrials: 5 }, trials: 12 },
        { widened: expect.stringContaining('by hand'), trials: 8 },
      ]);
      const sent = studyInFile((await exported(widget, 'One file to send')).text);
      expect([sent.trials.length, sent.trials[0].attrs]).toEqual([20, undefined]);

      await command('notebook:run-cell-and-select-next');
      await expect(page.locator(FRAME)).toHaveCount(2);
      await settled(asPage(page, page.frameLocator(FRAME).last()));

      await command('notebook:run-cell-and-select-next');
      await expect(page.getByText(`highs: 1${' 1.1'.repeat(8)}'`)).toBeAttached();

      await command('docmanager:save');
      const saved = () => readFileSync(join(folder, 'study.ipynb'), 'utf8');
      await expect.poll(() => saved().match(/image\/svg\+xml"/g)?.length).toBe(2);
      const [first] = JSON.parse(saved()).cells;
      expect(first.outputs.at(-1).data['image/svg+xml'].join('')).toContain('20 complete trials');
      expect(saved()).not.toContain('hunter2');
      expect(saved().length).toBeLessThan(100_000);

      // With its output cleared, the first widget has nothing to follow for, and a table never had.
      await page.evaluate(() => jupyterapp.shell.currentWidget.content.model.cells.get(0).clearExecution());
      await command('notebook:run-cell');
      await expect(page.getByText("('following:', 0)")).toBeAttached();

      await page.evaluate(() => jupyterapp.shell.currentWidget.sessionContext.shutdown());
      await page.evaluate('jupyterapp.shell.currentWidget.context.model.dirty = false');
      await openNotebook(page, lab.address);
      await expect(pictures.first()).toBeVisible();
      await expect(pictures.first()).toHaveAttribute('alt', /<\/script>bowl\s+20 complete trials/);
      expect(await pictures.first().evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
    } finally {
      await lab.stop();
    }
  },
);

base('marimo: trials arrive while another cell is busy, and the notebook reopens', async ({ page }) => {
  const notebook = await marimo(test.info().outputPath(), [
    [SET_UP, 'pp', 'study', 'objective', 'rest', 'pathlib', 'time'],
    ['playground = pp.show(study)\nplayground', 'playground'],
    [`while not pathlib.Path("after-0").exists():\n    time.sleep(0.05)\n${OPTIMIZE}`],
  ]);
  try {
    await page.setViewportSize({ width: 1300, height: 1500 });
    await page.goto(notebook.address);
    const widget = asPage(page, page.frameLocator(FRAME));
    await expect(widget.getByRole('main')).toHaveText('The trials will appear here as they finish.');
    resume(0);
    await expectTrials(widget, 12);
    await dragWall(widget);
    await confirm(widget);
    resume(12);
    await expectTrials(widget, 15);
    // marimo passes nothing to a busy kernel.
    await expect(bar(widget)).toContainText('Waiting for the kernel');
    resume(15);
    await expectTrials(widget, 20);
    await expect(bar(widget)).toContainText('The next trial will search x in [0, 1.1]');
    await page.emulateMedia({ colorScheme: 'dark' });
    await expect(themeOf(widget)).toHaveAttribute('data-theme', 'dark');

    await page.reload();
    await expectTrials(widget, 20);
    await settled(widget);
  } finally {
    await notebook.stop();
  }
});
