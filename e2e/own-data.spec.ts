import { csvOf, houses, throughSpreadsheet } from '../test/support/training-data.ts';
import { payloadOf } from './sharing/command.ts';
import { button, chooseFiles, expectAddress, shown, visitBlank } from './sharing/page.ts';
import { expect, fromMore, idle, test } from './support.ts';

async function give(page, text, name = 'houses.csv') {
  const file = { name, mimeType: 'text/csv', buffer: Buffer.from(text) };
  await page.getByRole('dialog').locator('input[type="file"]').setInputFiles(file);
}

async function setField(page, name, value) {
  await page.getByRole('textbox', { name, exact: true }).fill(String(value));
  await page.keyboard.press('Enter');
}

const storedTables = (page) =>
  page.evaluate(async () => {
    const answer = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const storage = await answer(indexedDB.open('parzen-data'));
    return answer(storage.transaction('tables').objectStore('tables').count());
  });

test('a CSV is tuned and judged on held-out rows, and stays in its own browser', async ({
  page,
  browser,
}) => {
  await visitBlank(page);
  await button(page, 'Tune XGBoost on your own CSV').click();
  await give(page, csvOf(houses()));
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Predicts "price": regression, scored by root mean squared error');
  await expect(dialog).toContainText('240 to tune on, and 60 held out');
  await expect(dialog).toContainText('"house_id" left out: it looks like an ID');
  await dialog.getByLabel('Column to predict').selectOption('house_id');
  await expect(dialog.getByRole('alert')).toContainText('"house_id" looks like an ID');
  await expect(button(page, 'Use this data')).toBeDisabled();
  await dialog.getByLabel('Column to predict').selectOption('band');
  await expect(dialog).toContainText('three classes or more, scored by log loss');
  await button(page, 'Use this data').click();
  await setField(page, 'Most trees', 10);
  await expectAddress(page, { experiment: { objective: { xgboost: { rounds: 10 } } } });

  await page.reload();
  await button(page, 'Run the plan').click();
  const results = page.getByRole('region', { name: 'The tuned model' });
  await expect(results.getByRole('columnheader', { name: 'On 60 held-out rows' })).toBeVisible({
    timeout: 120_000,
  });
  await expect(results.getByRole('rowheader')).toHaveText([/Untuned/, /Tuned \(trial \d+\)/]);
  await expect(results.getByRole('figure')).toHaveText(/XGBClassifier.*def prepare/s);
  const { trials, best } = await shown(page);
  expect(trials).toHaveLength(40);
  await expect.poll(() => JSON.stringify(payloadOf(page.url()))).toContain('heldOut');
  expect(JSON.stringify(payloadOf(page.url()))).not.toMatch(/Aldwick|middle/);

  const other = await browser.newPage({ serviceWorkers: 'block' });
  await other.goto(page.url());
  await expect(other.getByRole('rowheader', { name: `Tuned (trial ${best})` })).toBeVisible();
  await expect(other.getByText('houses.csv (300 rows) is not in this browser')).toBeVisible();
  await expect(other.getByRole('dialog')).toBeHidden();
  await setField(other, 'Patience', 11);
  await button(other, 'Run the plan').click();
  await give(other, csvOf(houses().with(7, houses()[7].with(2, 99))));
  await expect(other.getByRole('dialog').getByRole('alert')).toContainText('its values differ in "area"');
  await give(other, throughSpreadsheet(houses()), 'Häuser.csv');
  await expect(other.getByRole('rowheader', { name: /Tuned/ })).toBeVisible({ timeout: 120_000 });
  expect((await shown(other)).trials).toEqual(trials);
  await other.close();
});

test('a long trial shows its rounds and stops, and its data is deleted with the experiment', async ({
  page,
}) => {
  await visitBlank(page);
  await chooseFiles(page, ['houses.csv', csvOf(houses(5000))]);
  await button(page, 'Tune XGBoost on it').click();
  await button(page, 'Use this data').click();
  await setField(page, 'Most trees', 500);
  await setField(page, 'Patience', 500);
  await button(page, 'Run the plan').click();
  await expect(page.getByText(/This trial: round \d+ of at most 500/)).toBeVisible();
  await button(page, 'Stop').click();
  await idle(page);
  await expect(button(page, 'Run the rest')).toBeEnabled();

  expect(await storedTables(page)).toBe(1);
  await fromMore(page, 'Saved in this browser');
  await page
    .getByRole('button', { name: /^Delete/ })
    .first()
    .click();
  await page
    .getByRole('button', { name: /^Delete/ })
    .first()
    .click();
  await expect.poll(() => storedTables(page)).toBe(0);
});
