import { databaseOf, floats, journalOf, scattered, times } from '../test/support/optuna.ts';
import { expectAccessible } from './axe.ts';
import { inNode } from './explore-support.ts';
import { chooseFiles, planOf, shown, visitBlank } from './sharing/page.ts';
import { expect, test } from './support.ts';

const trial = (n) => ({
  params: { x: [scattered(n), floats(0, n < 15 ? 1 : 2)], y: [scattered(n, 0.3819), floats(0, 1)] },
  value: scattered(n, 0.377),
  state: [4, 9, 11].includes(n) ? 'RUNNING' : 'COMPLETE',
});

test.beforeEach(({ page }) => visitBlank(page));

test('a database opens in the Study view, and its assumptions can be changed later', async ({ page }) => {
  const requests = [];
  page.on('request', (request) => requests.push(request.method()));
  await chooseFiles(page, ['studies.db', await databaseOf({ empty: [], '<b>night</b>': times(30, trial) })]);
  await expect(page.getByRole('button', { name: 'empty 0 trials' })).toBeDisabled();
  await page.getByRole('button', { name: '<b>night</b> 30 trials' }).click();

  const summary = page.getByRole('dialog', { name: 'Imported: <b>night</b>' });
  await expect(summary).toContainText('30 trials (27 complete, 3 running) over 2 parameters, in 2 steps');
  await expectAccessible(page, 'dialog');
  await summary.getByRole('button', { name: 'Leave out 3 running trials' }).click();
  await expect(summary).toContainText('27 trials (27 complete)');
  await summary.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByRole('button', { name: 'Study', exact: true })).toHaveAttribute(
    'aria-current',
    'page',
  );

  await page.getByRole('button', { name: 'What was assumed about this study' }).click();
  await summary.getByText('Change it for every imported step').click();
  await summary.getByLabel('Model parameters jointly').uncheck();
  await summary.getByRole('button', { name: 'Done' }).click();
  const { steps, trials } = await shown(page);
  expect([trials.length, ...steps.map(({ sampler }) => sampler.multivariate)]).toEqual([27, false, false]);
  expect(requests.filter((method) => method !== 'GET')).toEqual([]);
});

test("a dropped CSV's ranges are confirmed first", async ({ page }) => {
  const csv =
    'number;value;params_lr;params_size;state\r\n0;0,9;0,2;16;COMPLETE\r\n1;0,8;0,7;64;COMPLETE\r\n';
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'night.csv'));
    return transfer;
  }, csv);
  await page.dispatchEvent('main', 'dragenter', { dataTransfer });
  await expect(page.getByText('Drop to open')).toBeVisible();
  await page.dispatchEvent('main', 'drop', { dataTransfer });

  const form = page.getByRole('dialog', { name: 'Open night.csv' });
  await expect(form.getByLabel('lr high')).toHaveValue('0.7');
  await expectAccessible(page, 'dialog');
  await form.getByLabel('value direction').selectOption('maximize');
  await form.getByLabel('size type').selectOption({ label: 'choices' });
  await form.getByLabel('lr log scale').check();
  await form.getByLabel('lr low').fill('0');
  await form.getByLabel('lr low').press('Enter');
  await form.getByRole('button', { name: 'Confirm and open' }).click();
  await expect(form.getByRole('alert')).toContainText('a log range needs low > 0');
  await form.getByLabel('lr low').fill('0.01');
  await form.getByRole('button', { name: 'Confirm and open' }).click();
  await page.getByRole('button', { name: 'Done' }).click();
  expect(await shown(page)).toMatchObject({
    directions: ['maximize'],
    steps: [{ space: { lr: { low: 0.01, high: 0.7, log: true }, size: { choices: [16, 64] } } }],
  });
});

test('a bad file or Cancel leaves the experiment alone, and an experiment file replaces it', async ({
  page,
}) => {
  await chooseFiles(page, ['work.json', JSON.stringify(await inNode(planOf('Work')))]);
  await expect(page).toHaveTitle(/^Work/);
  const before = await shown(page);
  await chooseFiles(page, ['cut.db', (await databaseOf({ a: times(30, trial) })).slice(0, 9000)]);
  await expect(page.getByText('cut.db could not be opened: this SQLite database is cut short')).toBeVisible();

  // Holding back the worker's script keeps the reading in progress for as long as the test needs.
  await page.route('**/import.worker*', () => {});
  await chooseFiles(page, ['journal.log', journalOf(times(30, trial))]);
  await expect(page.getByRole('dialog').getByRole('progressbar')).toBeVisible();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.unroute('**/import.worker*');
  expect(await shown(page)).toEqual(before);

  await chooseFiles(page, ['mine.json', JSON.stringify({ ...before, title: 'Mine' })]);
  await expect.poll(async () => (await shown(page)).title).toBe('Mine');
});
