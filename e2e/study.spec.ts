import { runStudy } from '../src/core/steps/run.ts';
import { experimentToJson } from '../src/experiment/file.ts';
import { parseExperiment } from '../src/experiment/schema.ts';
import { linkTo } from '../src/formats/link/write.ts';
import { loadObjective } from '../src/objectives/registry.ts';
import { recordedCase } from '../test/support/recorded-cases.ts';
import { choice, experiment, float, run } from '../test/support/studies.ts';
import { axe } from './axe.ts';
import { chooseFiles, visitBlank } from './sharing/page.ts';
import { expect, plotted, settled, test, trace } from './support.ts';

const MARKUP = '<a href="#">y</a>';
const space = { x: float(0, 1), [MARKUP]: float(0, 1), kind: choice('a', 'b') };

function loss(params, { number, report }) {
  if (number === 3) throw new Error('out of memory');
  const value = (params.x - 1.5) ** 2 + (params[MARKUP] - 0.5) ** 2 + (params.kind === 'a' ? 0 : 0.2);
  for (const epoch of [1, 2, 3]) report(epoch, value + 1 / epoch);
  return number === 5 ? Infinity : value;
}

const studyOf = (trials, kind = 'tpe') => run(experiment([{ space, trials, sampler: { kind } }]), loss);
const tab = (page, name) => page.getByRole('navigation').getByRole('button', { name });
const rows = (page) => page.getByRole('table', { name: 'Trials' }).locator('tbody tr[aria-rowindex]');

async function openStudy(page, study) {
  await page.goto(`./${(await linkTo(study, { view: 'study' })).fragment}`);
  await expect(page.getByRole('heading', { name: /^Findings \(/ })).toBeVisible();
  await settled(page);
}

async function show(page, name) {
  await page.locator(`[data-figure="${name}"]`).scrollIntoViewIfNeeded();
  await expect(page.locator(`[data-plot="${name}"].js-plotly-plot`)).toBeVisible();
  await settled(page);
}

test('a ticked fix is applied in Study, previews the densities under the new bound, and can be undone', async ({
  page,
}) => {
  await openStudy(page, await studyOf(60));
  await expect(page.getByText('The best trials press against the upper bound of x, 1,')).toBeVisible();
  expect(Math.min(...(await trace(page, 'evidence-at-bound', 'below')).x)).toBeGreaterThan(0.9);

  await page.getByLabel('Raise the bound to 2').check();
  await page.getByRole('button', { name: 'Apply 1 fix' }).click();
  await expect(page.getByRole('region', { name: 'Applied fixes (1)' })).toContainText('upper bound of x, 1,');
  await page.getByRole('button', { name: 'Preview in Explore' }).click();
  const curveEnd = async () => (await trace(page, 'densities', 'l'))?.x.at(-1);
  await expect.poll(curveEnd).toBe(2);
  await page.getByRole('banner').getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByLabel('Raise the bound to 2')).not.toBeChecked();
});

test('a notebook cell opens on the result and the verdict, and has the findings beside the evidence of the one in focus', async ({
  page,
}) => {
  await page.setViewportSize({ width: 900, height: 640 });
  const study = await studyOf(60);
  const best = study.trials.filter(({ values }) => values).sort((a, b) => a.values[0] - b.values[0])[0];
  await openStudy(page, { ...study, title: 'My net' });
  await expect(page.getByRole('heading', { name: 'My net' })).toBeInViewport();
  await expect(page.getByText('60 trials (59 complete, 1 failed) · 3 parameters')).toBeInViewport();
  const result = page.getByRole('region', { name: 'Best result' });
  await expect(result).toContainText(`trial ${best.number}${Number(best.values[0].toPrecision(4))}`);
  await expect(result.getByRole('term')).toHaveText(Object.keys(space));
  await expect(page.getByRole('region', { name: 'Did tuning help?' })).toBeInViewport({ ratio: 1 });
  await show(page, 'evidence-at-bound');

  const last = page.locator('.findings li[data-kind]').last();
  await last.getByRole('button').first().press('Enter');
  await expect(page.locator('.evidence')).toHaveCount(1);
  const [row, evidence] = [
    await last.locator('.finding').boundingBox(),
    await last.locator('.evidence').boundingBox(),
  ];
  expect(evidence.x).toBeGreaterThan(row.x + row.width);
});

test('a likely held-out score is offered, plotted and kept, and can be taken back', async ({ page }) => {
  await openStudy(page, parseExperiment(recordedCase('noisy1')));
  const verdict = page.getByRole('region', { name: 'Did tuning help?' });
  await expect(verdict).toContainText('Tuning gained nothing');
  await verdict.getByRole('button', { name: 'Check against test_auc' }).click();
  await expect(page.locator('.findings li').first()).toHaveAttribute('data-kind', 'overtuned');
  await show(page, 'holdout');
  const best = await trace(page, 'holdout', 'below');
  expect([best.customdata[0], best.x[0], best.y[0]]).toEqual([
    34,
    expect.closeTo(0.767),
    expect.closeTo(0.667),
  ]);
  expect((await axe(page).include('.study-verdict').analyze()).violations).toEqual([]);
  await page.reload();
  await expect(verdict).toContainText('did not hold up');
  await verdict.getByLabel('Held-out score').selectOption('none');
  await expect(verdict).toContainText('cannot be known');
});

test('a study in which every trial failed opens with the reason', async ({ page }) => {
  const study = await run(experiment([{ space, trials: 12 }]), (params) => loss(params, { number: 3 }));
  // A link would leave the reason out.
  await visitBlank(page);
  await chooseFiles(page, ['study.json', experimentToJson(study)]);
  await expect(page.locator('.failures')).toBeVisible();
  await tab(page, 'Study').click();
  await expect(page.getByRole('region', { name: 'Best result' })).toContainText('failed: out of memory');
});

test('filters, sorting, pointing and selection reach every plot, and Explore', async ({ page }) => {
  const study = await studyOf(60);
  const best = study.trials.filter(({ values }) => values).sort((a, b) => a.values[0] - b.values[0])[0];
  await openStudy(page, study);
  await show(page, 'history');
  expect((await trace(page, 'history', 'failed')).customdata).toEqual([3]);
  // Had Plotly widened the margin for "no value", it would have drawn every dot twice.
  const widened = ({ layout, _fullLayout }) => _fullLayout._size.l - layout.margin.l;
  expect(await page.locator('[data-plot="history"]').evaluate(widened)).toBe(0);
  await page.getByLabel('failed (1)').uncheck();
  await expect.poll(() => trace(page, 'history', 'failed')).toBeUndefined();
  await page.getByRole('button', { name: 'Filters and axes' }).click();
  await page.getByLabel('Log objective').check();
  await expect.poll(async () => (await plotted(page, 'history')).layout.yaxis.type).toBe('log');
  await page.getByLabel('Only the best').fill('5');
  await page.keyboard.press('Enter');
  await expect(rows(page)).toHaveCount(5);
  await page.getByRole('button', { name: 'Filters and axes' }).click();

  await page.getByRole('columnheader', { name: 'objective' }).getByRole('button').click();
  await expect(rows(page).first().getByRole('button')).toHaveAccessibleName(`Select trial ${best.number}`);
  await rows(page).first().hover();
  await expect(page.locator('[data-figure="history"] .plot-ring')).toHaveCount(1);
  await rows(page).first().getByRole('button').press('Enter');
  await show(page, 'history');
  await expect.poll(async () => (await trace(page, 'history', 'selected'))?.x[0]).toBeCloseTo(best.number);
  await page.getByRole('button', { name: 'Why this trial?' }).click();
  await expect(page.getByRole('heading', { name: `Why trial ${best.number}?` })).toBeVisible();
});

test('on a phone every plot draws, names stay text, and nothing is out of reach', async ({ page }) => {
  await openStudy(page, await studyOf(60));
  await page.setViewportSize({ width: 390, height: 844 });
  for (const name of ['history', 'importance', 'slice-kind', 'contour', 'curves', 'edf', 'parallel'])
    await show(page, name);
  await expect(page.locator('[data-plot="contour"]')).toContainText(MARKUP);
  await expect(page.locator('.study a')).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  for (const target of [page.locator('.finding > h3 > button').first(), rows(page).first()])
    expect((await target.boundingBox()).height).toBeGreaterThanOrEqual(44);
  const { violations } = await axe(page).include('.study').exclude('.plot-canvas *').analyze();
  expect(violations.filter(({ impact }) => /serious|critical/.test(impact)).map(({ id }) => id)).toEqual([]);
});

test('a large study draws only what is in view, and its table reaches the last trial', async ({ page }) => {
  await openStudy(page, await studyOf(5000, 'random'));
  await expect(page.locator('[data-plot="parallel"]')).toHaveCount(0);
  await show(page, 'history');
  await expect(page.locator('[data-figure="history"]')).toContainText('of 5,000 trials drawn');
  await page.locator('.trial-table').evaluate((table) => table.scrollTo(0, table.scrollHeight));
  await expect(page.getByRole('button', { name: 'Select trial 4999' })).toBeVisible();
  expect(await rows(page).count()).toBeLessThan(40);
});

test("a misleading pruner's tests run to their end in the page", async ({ page }) => {
  const plan = experiment(
    [
      {
        trials: 60,
        sampler: { kind: 'random' },
        pruner: { kind: 'halving', minResource: 1 },
        space: { rate: float(0.15, 1), x: float(0, 1) },
      },
    ],
    { seed: 4, objective: { formula: '1 + rate + (x - 0.5)**2 + 4*exp(-rate*epoch)', epochs: 30 } },
  );
  const ran = await runStudy(plan, await loadObjective(plan));
  // The next step is as long as this one says, and after many more trials the test would be out of date.
  await openStudy(page, { ...ran, steps: [{ ...ran.steps[0], trials: 2 }] });
  await expect(page.locator('[data-plot="evidence-pruner-misleads"].js-plotly-plot')).toBeVisible();
  await page.getByRole('checkbox', { name: /finish 3 pruned trials/ }).check();
  await page.getByRole('button', { name: 'Apply 1 fix' }).click();
  await page.getByRole('button', { name: 'Preview in Explore' }).click();
  await page.getByRole('button', { name: /^Run/ }).first().click();
  await tab(page, 'Study').click();
  await expect(page.getByText(/The pruner stopped a winner.* Run to the end as trial 6\d/)).toBeVisible();
  await show(page, 'agreement');
});
