import AxeBuilder from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { expect } from './support.ts';

/** Legacy mode opens no second page, and details of what passed are never read. Together they halve an audit's time. */
export const axe = (page: Page) =>
  new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });

/** Nothing serious or critical is wrong with the page, or with the part that `within` selects. */
export async function expectAccessible(page: Page, within?: string) {
  const { violations } = await (within ? axe(page).include(within) : axe(page)).analyze();
  const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(grave.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

/** The page fits the screen, and each plot says in words what it shows. */
export async function expectLegible(page: Page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
  for (const plot of await page.locator('.js-plotly-plot').all())
    await expect(plot).toHaveAccessibleName(/\d/);
}

export async function expectUsable(page: Page, within?: string) {
  await expectAccessible(page, within);
  await expectLegible(page);
}
