import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { blankExperiment } from '../../src/experiment/readiness.ts';
import { FRESH_VIEW_STATE } from '../../src/experiment/view-state.ts';
import { type } from '../explore-support.ts';
import { expect, fromMore, settled } from '../support.ts';
import { linkOf, payloadOf } from './command.ts';

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });

export const planOf = (title: string, trials = 20, more = {}) => ({
  version: 1,
  title,
  objective: { formula: '(x - 1.6)**2 + y' },
  steps: [
    { trials, space: { x: { type: 'float', low: 0, high: 1 }, y: { type: 'float', low: 0, high: 1 } } },
  ],
  ...more,
});

/** A link that replays the whole of a one-step plan. */
export const replayOf = (experiment, more = {}) =>
  linkOf({ experiment, runs: [{ replay: experiment.steps[0].trials, carried: [] }], ...more });

export async function visit(page: Page, link = '') {
  await page.goto(`./${link}`);
  await settled(page);
}

/** A new problem. It has nothing to run or draw, so it is also the quickest start for a test that opens a file. */
export async function visitBlank(page: Page) {
  await page.goto(`./${linkOf({ experiment: blankExperiment(), place: FRESH_VIEW_STATE })}`);
  await expect(page.getByText('Declare what to tune')).toBeVisible();
}

export async function chooseFiles(page: Page, ...files: [name: string, content: string | Uint8Array][]) {
  await page
    .locator('header input[type="file"]')
    .setInputFiles(files.map(([name, content]) => ({ name, mimeType: '', buffer: Buffer.from(content) })));
}

export async function downloaded(page: Page, action: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function exported(page: Page, form: string) {
  await button(page, 'More').click();
  const file = await downloaded(page, () => page.getByRole('menuitem', { name: form }).click());
  return { name: file.name, text: file.bytes.toString() };
}

export const shown = async (page: Page) => JSON.parse((await exported(page, 'JSON')).text);

/** Waits for the link in the address bar to match. */
export async function expectAddress(page: Page, expected) {
  await expect.poll(() => (page.url().includes('#v1.') ? payloadOf(page.url()) : {})).toMatchObject(expected);
}

export async function setHigh(page: Page, name: string, high: number) {
  await type(page, `${name} high`, String(high));
  await settled(page);
}

export const highOf = (experiment, name = 'x') => experiment.steps.at(-1).space[name].high;

export const runButton = (page: Page) => page.getByRole('button', { name: /^Run / });

/** The text of each row in the list of saved experiments. */
export async function savedRows(page: Page) {
  await fromMore(page, 'Saved in this browser');
  await expect(page.locator('.saved-list')).toHaveAttribute('aria-busy', 'false');
  const rows = await page.locator('.saved-open').allInnerTexts();
  await button(page, 'Close').click();
  return rows;
}

export async function openSaved(page: Page, title: string, nth = 0) {
  await fromMore(page, 'Saved in this browser');
  await page.locator('.saved-open', { hasText: title }).nth(nth).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await settled(page);
}
