import { press, type, using } from './explore-support.ts';
import { addParameter } from './problem-support.ts';
import { button, planOf, replayOf, runButton, visit } from './sharing/page.ts';
import { expect, plotted, settled, test, trace } from './support.ts';

async function shared(page, what = 'Link') {
  await button(page, 'Share').click();
  if (what !== 'Link') await page.getByText('Embed in a page').click();
  const text = await page.getByRole('textbox', { name: what }).inputValue();
  await button(page, 'Close').click();
  return text.match(/http:[^"]+/)[0];
}

async function asRecipient(browser, address, width = 1440) {
  const page = await browser.newPage({ viewport: { width, height: 900 } });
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
  await visit(page, replayOf(planOf('Views'), { place: { view: 'study' } }));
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

test('a race keeps its entrants and its seeds through a reload, from one of its runs too', async ({
  page,
}) => {
  await visit(page, replayOf(planOf('Raced', 300)));
  await button(page, 'Race').click();
  await type(page, 'Seeds', '4');
  await page.getByLabel('Seeds', { exact: true }).fill('1000');
  await page.keyboard.press('Enter');
  await button(page, /^(Start the race|Resume)$/).click();
  const seeds = async () => (await trace(page, 'race-finals', 'random')).x;
  await expect.poll(async () => (await seeds()).length).toBeGreaterThan(4);
  await press(page, 'Stop');
  const before = await seeds();
  await press(page, 'Open in Explore');
  await page.reload();
  await settled(page);
  await press(page, 'Race');
  await expect(page.getByLabel('Seeds', { exact: true })).toHaveValue('1000');
  expect(await seeds()).toEqual(before);
});

test('a laptop shows the header on one line, three ranges and a lesson’s Next; an embed is short', async ({
  page,
  browser,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await visit(page);
  await expect(button(page, 'New problem')).toBeInViewport({ ratio: 1 });
  expect((await page.locator('.header').boundingBox()).height).toBeLessThan(60);
  const embed = await asRecipient(browser, await shared(page, 'Embed code'), 760);
  expect(await embed.evaluate(() => document.documentElement.scrollHeight)).toBeLessThanOrEqual(960);
  await embed.close();

  await button(page, 'New problem').click();
  for (const name of ['a', 'b', 'c']) await addParameter(page, name, { type: 'float', low: 0, high: 1 });
  await page.locator('.explore-problem').evaluate((sidebar) => sidebar.scrollTo(0, 0));
  await expect(page.getByLabel('c high')).toBeInViewport({ ratio: 1 });
  await expect(runButton(page)).toBeInViewport({ ratio: 1 });
  await visit(page, '#lesson.split');
  await expect(button(page, /^(Next|Skip)/)).toBeInViewport({ ratio: 1 });
});
