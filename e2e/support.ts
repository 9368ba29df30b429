import { test as base, expect, type Page } from '@playwright/test';

export { expect };

/** Every test also fails on an uncaught error or a breach of the Content-Security-Policy. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) faults.push(message.text());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** The traces and layout on show now: Plotly's, or during a gesture those painted over them. */
export async function plotted(page: Page, name: string) {
  const plot = page.locator(`[data-plot="${name}"].js-plotly-plot`).first();
  return plot.evaluate((element) => {
    const { data, layout } = element.parentElement.querySelector('canvas:not([hidden])') ?? element;
    const plain = (_key, value) => (ArrayBuffer.isView(value) ? Array.from(value) : value);
    return JSON.parse(JSON.stringify({ data, layout }, plain));
  });
}

export async function trace(page: Page, plot: string, name: string) {
  return (await plotted(page, plot)).data.find((candidate) => candidate.name === name);
}

/** Waits for the page's own signal: whatever is running, loading or out of date is marked `aria-busy`. */
export async function idle(page: Page) {
  await expect(page.locator('[aria-busy="true"]')).toHaveCount(0, { timeout: 60_000 });
}

/** The page is idle, and has a plot. */
export async function settled(page: Page) {
  await expect(page.locator('.js-plotly-plot').first()).toBeVisible();
  await idle(page);
}

/** Picks an item of the header's menu. */
export async function fromMore(page: Page, item: string) {
  await page.getByRole('banner').getByRole('button', { name: 'More', exact: true }).click();
  await page.getByRole('menuitem', { name: item }).click();
}
