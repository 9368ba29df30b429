import type { Page } from '@playwright/test';
import { add } from './explore-support.ts';
import { dumpDatabase } from './sharing/database.ts';
import { savedRows } from './sharing/page.ts';
import { expect } from './support.ts';

/** Fills in the dialog that asks for a parameter, and submits it. */
export async function answerDeclaration(page: Page, { type, low, high, log, step, choices }) {
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Type').selectOption(type);
  if (log) await dialog.getByLabel('Log scale').check();
  const texts = { Low: low, High: high, Step: step, Choices: choices?.join(', ') };
  for (const [label, text] of Object.entries(texts))
    if (text !== undefined) await dialog.getByLabel(label).fill(String(text));
  await dialog.locator('[type="submit"]').click();
  await expect(dialog).toBeHidden();
}

export async function addParameter(page: Page, name: string, range) {
  await add(page, 'A parameter…');
  await page.getByRole('dialog').getByLabel('Name').fill(name);
  await answerDeclaration(page, range);
}

/** The newest experiment in the browser's database, read without the page's own code. */
export async function stored(page: Page) {
  await savedRows(page);
  const { stores } = await dumpDatabase(page);
  const [entries, pages] = ['experiments', 'trials'].map((name) => stores.find((one) => one.name === name));
  const [{ id, plan }] = entries.values
    .filter(({ version }) => !version)
    .sort((a, b) => b.savedAt - a.savedAt);
  return { ...plan, trials: pages.values.filter((_, at) => pages.keys[at][0] === id).flat() };
}
