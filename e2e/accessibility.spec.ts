import { expectUsable } from './axe.ts';
import { goToView, planOf, showExamples, type } from './explore-support.ts';
import { expect, fromMore, settled, test } from './support.ts';

// The tests of Steps, Race and Lessons audit those views on a wide, light screen.
for (const [colorScheme, width, height, views] of [
  ['light', 1440, 900, ['Study']],
  ['dark', 390, 844, ['Steps', 'Study', 'Race', 'Lessons']],
] as const) {
  test(`the views pass axe, fit the screen and summarise their plots: ${colorScheme}, ${width} px`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    await page.goto('./');
    await settled(page);
    await type(page, 'reg_alpha high', '2');
    await type(page, 'lr low', '0');
    for (const summary of await page.locator('summary').all()) await summary.click();
    await expectUsable(page);

    for (const name of ['Objective settings', 'More for lr', 'Search settings']) {
      await page.getByRole('button', { name }).click();
      await expect(page.getByRole('dialog', { name })).toBeVisible();
      await expectUsable(page, '.popover');
      await page.keyboard.press('Escape');
    }

    await showExamples(page);
    await expect(page.getByRole('dialog')).toBeVisible();
    await expectUsable(page);
    await page
      .getByRole('dialog')
      .getByRole('button', { name: planOf('climb-many').title })
      .click();
    await settled(page);
    await expectUsable(page);

    for (const view of views) {
      await goToView(page, view);
      await (view === 'Lessons' ? expect(page.getByText('Be the optimiser')).toBeVisible() : settled(page));
      await expectUsable(page);
    }
  });
}

test('the theme switch reaches the plots and survives a reload', async ({ page }) => {
  const background = () =>
    page
      .locator('[data-plot="densities"] .main-svg')
      .first()
      .evaluate((svg) => svg.style.background);
  await page.goto('./');
  await settled(page);
  const light = await background();
  await fromMore(page, 'Switch to the dark theme');
  await expect.poll(background).not.toBe(light);
  await page.reload();
  await settled(page);
  expect(await background()).toBe(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  expect(await background()).not.toBe(light);
});
