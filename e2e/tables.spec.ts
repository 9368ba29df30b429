import { resolve } from 'node:path';
import { visitBlank } from './sharing/page.ts';
import { expect, plotted, settled, test } from './support.ts';

const MODELS = ['svm', 'rf', 'net'];
const SHEET = [
  'trial,model,learning_rate,accuracy,score,started,seconds',
  ...Array.from({ length: 30 }, (_, n) => {
    const accuracy = 0.6 + n / 100;
    return `${n},${MODELS[n % 3]},${((n + 1) * 0.618) % 1},${accuracy},${accuracy},2026-03-01 10:${10 + n}:00,${n === 28 ? 5 : 50 + n}`;
  }),
].join('\n');

async function pick(page, file) {
  await visitBlank(page);
  await page.locator('input[type="file"]').first().setInputFiles(file);
  return page.getByRole('dialog', { name: /^Open / });
}

test('a sheet asks for its result and direction, and Study then answers from its times', async ({ page }) => {
  const form = await pick(page, { name: 'runs.csv', mimeType: 'text/csv', buffer: Buffer.from(SHEET) });
  const confirm = form.getByRole('button', { name: 'Confirm and open' });
  await confirm.click();
  await expect(form.getByRole('alert')).toHaveText('Choose the result first.');
  await form.getByLabel('Which column is the result?').selectOption({ label: 'score' });
  await expect(form.getByLabel('score direction')).toHaveValue('');
  await confirm.click();
  await expect(form.getByLabel('score direction')).toBeFocused();
  await form.getByLabel('score direction').selectOption('maximize');
  await form.getByLabel('learning_rate role').selectOption('attr');
  await expect(form.getByLabel('learning_rate low')).toHaveCount(0);
  await form.getByLabel('learning_rate role').selectOption('param');
  await expect(form.getByLabel('learning_rate range is guessed')).toBeChecked();
  await expect(form.getByLabel('score direction')).toHaveValue('maximize');
  await confirm.click();
  await page.getByRole('button', { name: 'Done' }).click();

  await expect(page.getByText('The best score, 0.89 in trial 29, beats trial 0 (0.6) by 0.29')).toBeVisible();
  await page.getByLabel('Nearly as good').fill('5');
  await page.getByLabel('Nearly as good').press('Enter');
  await expect(page.getByText('trial 28 is the fastest: 5 s against 79 s')).toBeVisible();
  await page.getByRole('button', { name: 'Filters and axes' }).click();
  await page.getByLabel('Only with').selectOption({ label: 'model = rf' });
  await page.keyboard.press('Escape');
  await expect(page.getByText('Showing 10 of 30 trials')).toBeVisible();
  await page.getByLabel('Across', { exact: true }).selectOption({ label: 'accuracy' });
  await settled(page);

  await page.reload();
  await expect(page.getByText('Showing 10 of 30 trials')).toBeVisible();
  await page.locator('[data-figure="timeline"]').scrollIntoViewIfNeeded();
  await expect(page.locator('[data-plot="timeline"].js-plotly-plot')).toBeVisible();
  expect((await plotted(page, 'timeline')).layout.xaxis.title.text).toBe('time since the start (min)');
  await expect(page.getByRole('columnheader', { name: 'duration (s)' })).toBeAttached();
  await page.getByRole('button', { name: 'Remove the filter model = rf' }).click();
  await expect(page.getByText('Showing 30 of 30 trials')).toBeVisible();
});

test('a workbook opens with its directions settled', async ({ page }) => {
  const form = await pick(page, 'test/fixtures/tables/optuna.xlsx');
  await expect(form.getByLabel('values_recall direction')).toHaveValue('maximize');
  await form.getByRole('button', { name: 'Confirm and open' }).click();
  await expect(page.getByRole('dialog')).toContainText('8 trials');
});

test('the page asks about just the columns that could be outputs', async ({ page }) => {
  const form = await pick(page, 'test/fixtures/sheets/outputs.csv');
  const confirm = form.getByRole('button', { name: 'Confirm and open' });
  await expect(form.getByRole('radiogroup')).toHaveCount(2);
  await form.getByRole('radiogroup', { name: 'Is gpu_mem_gb a parameter?' }).getByText('Yes').click();
  await expect(form.getByLabel('gpu_mem_gb low')).toBeVisible();
  await confirm.click();
  await expect(form.getByRole('alert')).toHaveText('Say which columns are parameters first.');
  await form.getByRole('button', { name: 'None is' }).click();
  await confirm.click();
  await expect(page.getByRole('dialog')).toContainText('60 trials (60 complete) over 3 parameters');
});

test('a Keras Tuner project opens when its folder is dropped', async ({ page }) => {
  await visitBlank(page);
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [resolve('test/fixtures/tools/keras-hyperband')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browser.send('Input.dispatchDragEvent', { type, x: 600, y: 20, data });
  await expect(page.getByRole('dialog')).toContainText('8 trials (5 complete, 3 pruned) over 4 parameters');
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByRole('region', { name: 'Best result' })).toContainText('trial 3 (run 5)');
});
