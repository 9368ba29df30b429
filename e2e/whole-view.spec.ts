import { entrantOf } from '../src/analysis/race/entrants.ts';
import { press, using } from './explore-support.ts';
import { addParameter } from './problem-support.ts';
import { button, planOf, replayOf, runButton, visit, visitBlank } from './sharing/page.ts';
import { expect, plotted, settled, test } from './support.ts';

async function shared(page, what = 'Link') {
  await button(page, 'Share').click();
  if (what !== 'Link') await page.getByText('Embed in a page').click();
  const text = await page.getByRole('textbox', { name: what }).inputValue();
  await button(page, 'Close').click();
  return text.match(/http:[^"]+/)[0];
}

async function asRecipient(browser, address) {
  const page = await browser.newPage();
  await page.goto(address);
  await settled(page);
  return page;
}

test('a link shows the curves, the part of the decision and the what-if that its sender saw', async ({
  page,
  browser,
}) => {
  await visit(page);
  await using(page, 'marginal', (radio) => radio.check());
  await page.getByRole('radio', { name: '3 Draw' }).check();
  await page.getByRole('slider', { name: 'Good share' }).press('ArrowRight');
  await settled(page);
  const other = await asRecipient(browser, await shared(page));
  expect((await plotted(other, 'densities')).data).toEqual((await plotted(page, 'densities')).data);
  await expect(other.locator('.why-panel')).toHaveText(await page.locator('.why-panel').textContent());
  await other.close();
});

test('a link to Study has its filter and its order, and an embed of Race shows the race', async ({
  page,
  browser,
}) => {
  const race = { entrants: ['tpe', 'random'].map((kind) => entrantOf(kind)), seeds: 4 };
  await visit(page, replayOf(planOf('Views'), { place: { view: 'study', race } }));
  await page.getByRole('columnheader').getByRole('button', { name: 'y', exact: true }).click();
  await page.getByLabel('Contour across').selectOption('y');
  await page.getByRole('button', { name: 'Filters and axes' }).click();
  await page.getByLabel('Parameter axes').selectOption('log');
  await page.keyboard.press('Escape');
  const other = await asRecipient(browser, await shared(page));
  await expect(other.getByLabel('Contour across')).toHaveValue('y');
  await other.getByRole('button', { name: 'Filters and axes' }).click();
  await expect(other.getByLabel('Parameter axes')).toHaveValue('log');
  await expect(other.locator('[aria-sort="ascending"]')).toHaveText('y');
  await other.close();

  await press(page, 'Race');
  const reader = await asRecipient(browser, await shared(page, 'Embed code'));
  expect((await plotted(reader, 'race-finals')).data).toEqual((await plotted(page, 'race-finals')).data);
  await reader.close();
});

test('a linked study is still there after a lesson and a reload', async ({ page }) => {
  await visit(page, replayOf(planOf('Linked')));
  await button(page, 'Lessons').click();
  await page.getByText('Be the optimiser').click();
  await settled(page);
  await page.reload();
  await button(page, 'All lessons').click();
  await press(page, 'Explore');
  await expect(page).toHaveTitle(/^Linked/);
});

test('a laptop shows three new ranges and Run together', async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await visitBlank(page);
  for (const name of ['a', 'b', 'c']) await addParameter(page, name, { type: 'float', low: 0, high: 1 });
  await page.locator('.explore-problem').evaluate((sidebar) => sidebar.scrollTo(0, 0));
  await expect(page.getByLabel('c high')).toBeInViewport({ ratio: 1 });
  await expect(runButton(page)).toBeInViewport({ ratio: 1 });
});
