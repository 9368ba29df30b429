import { BY_HAND_EXAMPLE, MODEL_EXAMPLES } from '../src/experiment/model-examples.ts';
import { expectUsable } from './axe.ts';
import { pickExample, visitExample } from './explore-support.ts';
import { linkOf, runInNode } from './sharing/command.ts';
import { shown, visit, visitBlank } from './sharing/page.ts';
import { expect, settled, test, trace } from './support.ts';

const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });
const sentence = (page) => page.locator('.plan-sentence');
const result = (page) => page.getByRole('region', { name: 'Best result' });
const rows = (page) => page.getByRole('table', { name: 'Steps and parameters' }).locator('tbody tr');

const visitValley = (page) => visitExample(page, 'stepwise-stalls', { view: 'steps' });

async function choose(page, menu, item) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item, exact: true }).click();
}

async function type(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

test('a stepwise run is an axis-parallel path, and loses to joint tuning in a valley', async ({ page }) => {
  await visitValley(page);
  const { x, y } = await trace(page, 'map', 'stepwise path');
  expect(x.length).toBeGreaterThan(3);
  for (let point = 1; point < x.length; point++)
    expect(x[point] === x[point - 1] || y[point] === y[point - 1]).toBe(true);
  const tuned = await rows(page).nth(0).locator('.tuned b').textContent();
  await expect(rows(page).nth(1).locator('.held')).toHaveText(`${tuned.replace('tuned to ', '')} held`);
  await button(page, 'Compare with joint tuning').click();
  await expect(page.getByRole('heading', { name: 'All at once wins' })).toBeVisible({ timeout: 120_000 });
  await expectUsable(page);
});

test('titles and headings are whole, and the result is in view', async ({ page }) => {
  await visitValley(page);
  await expect(result(page)).toBeInViewport({ ratio: 1 });
  await choose(page, 'Presets', 'Use XGBoost’s four steps');
  await type(page, 'Name', 'the size of the trees, before anything else is touched');
  for (const title of await page.locator('.step-title, .step-name').all())
    expect(await title.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  const lines = await page.getByRole('columnheader', { name: 'max_depth' }).evaluate((heading) => {
    const text = document.createRange();
    text.selectNodeContents(heading);
    return new Set([...text.getClientRects()].map(({ top }) => top)).size;
  });
  expect(lines).toBe(1);
});

test('editing a step that has run drops the trials from there on, says so, and can be undone', async ({
  page,
}) => {
  await visitValley(page);
  await type(page, 'Name', 'first go');
  await expect(rows(page).first()).toContainText('first go');
  await expect(sentence(page)).toContainText('80 trials run');
  await rows(page).nth(2).getByRole('button').click();
  await type(page, 'x high', '9');
  await expect(sentence(page)).toContainText(/^40 trials run.*The rest will take 40 trials/);
  await page
    .locator('.notice', { hasText: 'set aside 40 trials' })
    .getByRole('button', { name: 'Undo' })
    .click();
  await expect(sentence(page)).toContainText('80 trials run');
  await expect(page.getByLabel('x high')).toHaveValue('5');
});

test("a step's pruner is chosen, set and taken away", async ({ page }) => {
  await visitValley(page);
  await page.getByText('Pruner, workers and sampler settings').click();
  const pruner = page.getByLabel('Stop poor trials early');
  await pruner.selectOption('Median pruner');
  await expect(page.locator('small', { hasText: '· Median pruner' })).toBeVisible();
  await type(page, 'Warm-up epochs', '-1');
  await expect(page.getByText(/must be at least 0/)).toBeVisible();
  await type(page, 'Warm-up epochs', '3');
  await expect(page.getByText(/must be at least 0/)).toBeHidden();
  await pruner.selectOption('Never');
  await expect(page.getByLabel('Warm-up epochs')).toBeHidden();
});

test('steps can be added, duplicated, moved and removed, within a budget', async ({ page }) => {
  await visitValley(page);
  await button(page, 'Add a step').click();
  await choose(page, 'Tune a parameter', 'x');
  await choose(page, 'More for x', 'Search around the best so far');
  await page.getByLabel('Sampler', { exact: true }).selectOption('grid');
  await choose(page, 'More for step 5', 'Duplicate');
  await button(page, 'Move step 5 up').click();
  await choose(page, 'More for step 6', 'Remove');
  await expect(rows(page).locator('.tuned small')).toHaveText([
    '-5 to 5',
    '-5 to 5',
    '-5 to 5',
    'best ± 1',
    '-5 to 5',
  ]);
  await type(page, 'Trials in all', '70');
  await expect(sentence(page)).toContainText('at most 10 trials, all that the budget allows');
  await button(page, 'Run the rest').click();
  await expect(sentence(page)).toContainText(/^70 trials run.*budget is spent/);
  await expect(rows(page).nth(3)).toContainText('no points left');
  await expect(rows(page).nth(4)).toContainText('the budget');
});

test('XGBoost loads only when run, stops and goes on, and ends where the command line does', async ({
  page,
  context,
}) => {
  const fetched = [];
  context.on('request', (request) => fetched.push(request.url()));
  const loadedModel = () => fetched.some((url) => /\/(objective|breast-cancer)-[\w-]+\.js/.test(url));
  await visitBlank(page);
  await pickExample(page, 'XGBoost in four steps');
  await expect(sentence(page)).toHaveText('This plan of 4 steps will take at most 70 trials.');
  await expect(page.getByText(/Real XGBoost, as of February 2018.*Wolberg.*CC BY 4.0/)).toBeVisible();
  await type(page, 'max_depth low', '-3');
  await expect(page.getByRole('alert')).toContainText('"max_depth" cannot be -3');
  await page.keyboard.press('Escape');
  expect(loadedModel()).toBe(false);

  await button(page, 'Run the plan').click();
  await expect(sentence(page)).toContainText('trials run');
  await button(page, 'Stop').click();
  await expect(button(page, 'Run the rest')).toBeEnabled();
  await expect(sentence(page)).toContainText('The rest will take');
  expect(loadedModel()).toBe(true);

  const budget = { trials: (await shown(page)).trials.length + 3 };
  await type(page, 'Trials in all', String(budget.trials));
  await button(page, 'Run the rest').click();
  await expect(sentence(page)).toContainText('budget is spent');
  const { experiment } = MODEL_EXAMPLES.find(({ id }) => id === 'xgboost-steps');
  const { trials, best } = runInNode({ ...experiment, budget });
  expect((await shown(page)).trials).toEqual(trials);
  await expect(result(page)).toContainText(`trial ${best}${Number(trials[best].values[0].toPrecision(4))}`);
});

test("LightGBMTuner's preset shows how its names map, and fits a phone", async ({ page }) => {
  await visitValley(page);
  await page.setViewportSize({ width: 390, height: 844 });
  await choose(page, 'Presets', 'Use LightGBMTuner’s six steps');
  await expect(sentence(page)).toContainText('at most 68 trials');
  await expect(page.getByText('bagging_fraction → subsample')).toBeVisible();
  await choose(page, 'Tune a parameter', 'max_bin');
  await expect(page.getByLabel('max_bin default')).toHaveValue('64');
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectUsable(page);
});

test('results can be typed in, marked as failed, and kept when a range widens', async ({ page }) => {
  await visit(page, linkOf({ experiment: BY_HAND_EXAMPLE.experiment, place: { view: 'steps' } }));
  const field = 'Result (higher is better)';
  await type(page, field, 'tasty');
  await expect(page.getByRole('alert')).toContainText('not a number');
  const milk = await page.locator('.suggestion > div', { hasText: 'milk_ml' }).locator('dd').textContent();
  await type(page, field, '7,5');
  await expect(page.getByText('Try this for trial 1')).toBeVisible();
  await settled(page);
  await button(page, 'It failed').click();
  await expect(sentence(page)).toContainText('2 trials run');
  await expect(result(page)).toContainText(/trial 0.*7\.5.*milk_ml/);
  await expect(rows(page).first()).toContainText(new RegExp(`${milk}.*1 failed`));
  await type(page, 'milk_ml high', '500');
  await expect(rows(page).nth(1)).toContainText('150 to 500');
  await expect(sentence(page)).toContainText('2 trials run');
});
