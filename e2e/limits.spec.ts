import { readFileSync } from 'node:fs';
import { linkOf } from './sharing/command.ts';
import { button, planOf, replayOf, runButton, savedRows, shown, visit } from './sharing/page.ts';
import { pageUsage } from './strain.ts';
import { expect, settled, test } from './support.ts';

const fixture = (name) => readFileSync(`test/fixtures/limits/${name}`, 'utf8').trim();
const SLOWLY = { timeout: 120_000 };

// These caps only end a hang. `npm run bench -- large-page` has the figures.
test.describe.configure({ timeout: 300_000 });

test('a link of 10,000 epochs asks first, and then opens, saves and reloads', async ({ page, browser }) => {
  await page.goto(`./${fixture('epochs-10000.txt')}`);
  await expect(page.getByRole('dialog')).toContainText('Its 300 trials must be computed here');
  await button(page, 'Replay').click();
  await expect(page.locator('[data-plot="curves"].js-plotly-plot')).toBeVisible(SLOWLY);
  await settled(page);
  expect((await pageUsage(browser)).megabytes).toBeLessThan(1000);
  await expect(async () =>
    expect(await savedRows(page)).toEqual([expect.stringContaining('300 trials')]),
  ).toPass(SLOWLY);
  await page.reload();
  await expect(page.getByText('Next: trial 300')).toBeVisible(SLOWLY);
});

test('a slow link that is declined opens as its plan, and one that no file could hold only so', async ({
  page,
}) => {
  await page.goto(`./${fixture('epochs-10000.txt')}`);
  await button(page, 'Open the plan alone').click();
  await expect(page.getByText('This is the plan of the link, without its trials.')).toBeVisible();
  expect(await shown(page)).toMatchObject({ objective: { epochs: 10_000 }, trials: [] });

  await page.goto(`./${replayOf(planOf('Huge', 100_000, { objective: { formula: 'x', epochs: 10_000 } }))}`);
  await expect(page.getByRole('dialog')).toContainText('the limit is 500 MB');
  await expect(button(page, 'Replay')).toHaveCount(0);
  await button(page, 'Open the plan alone').click();
  await expect(page).toHaveTitle(/^Huge/);
});

test('twenty grids of 100,000 points in 200 parameters run', async ({ page }) => {
  await visit(page, fixture('grid-100000-points-20-steps.txt'));
  await runButton(page).click();
  await expect(page.getByText('Next: trial 100')).toBeVisible(SLOWLY);
});

test('a climb with 199,800 neighbours runs, and says why it is not drawn', async ({ page }) => {
  await page.goto(`./${fixture('climb-200x1000.txt')}`);
  await expect(page.getByText(/the limit for an explanation is 500,000/).first()).toBeVisible(SLOWLY);
  await runButton(page).click();
  await expect(page.getByText('Next: trial 5')).toBeVisible(SLOWLY);
});

test('a plan that is over a limit opens, and Run names the limit', async ({ page }) => {
  const [step] = planOf('', 60_000).steps;
  for (const [title, plan, message] of [
    ['1,000 workers', JSON.parse(fixture('workers-1000-x100000.json')), /the limit is 40 MB/],
    ['10,000 epochs', JSON.parse(fixture('epochs-10000-x5000.json')), /the limit is 40 MB.*parzen run/],
    ['Two long steps', planOf('', 1, { steps: [step, step] }), /the limit for a study is 100,000/],
  ]) {
    await visit(page, linkOf({ experiment: { ...plan, title } }));
    await expect(page).toHaveTitle(`${title} · Parzen Playground`);
    await expect(page.getByText(/^Nothing was run/)).toBeHidden();
    await runButton(page).click();
    await expect(page.getByText(/^Nothing was run/)).toContainText(message);
  }
});
