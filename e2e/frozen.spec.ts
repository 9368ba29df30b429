import { readFileSync } from 'node:fs';
import { restoreDatabase } from './sharing/database.ts';
import { openSaved, savedRows, shown, visit, visitBlank } from './sharing/page.ts';
import { expect, test } from './support.ts';

const frozen = (name: string) => readFileSync(`test/fixtures/v1/${name}`, 'utf8');

test('an experiment that the first release saved opens with its trials', async ({ page }) => {
  await page.goto('icon.svg');
  await restoreDatabase(page, frozen('typed-in.record.json'));
  await visitBlank(page);
  await openSaved(page, 'typed-in');
  // Keys that later releases added have their defaults.
  const { steps, ...saved } = JSON.parse(frozen('typed-in.json'));
  expect(await shown(page)).toEqual({ ...saved, steps: steps.map((step) => ({ ...step, hold: 'best' })) });
});

test('what a tab of commit c1f2c49 had saved, and what it had only handed over, opens whole', async ({
  page,
}) => {
  const read = (name) => JSON.parse(readFileSync(`test/fixtures/v1-c1f2c49/browser.${name}.txt`, 'utf8'));
  const { database, session, state } = read('storage');
  await page.goto('icon.svg');
  await restoreDatabase(page, JSON.stringify(database));
  await page.evaluate((items) => Object.assign(sessionStorage, items) && undefined, session);
  await page.addInitScript((visit) => history.replaceState(visit, ''), state);
  await visit(page);
  expect(await shown(page)).toEqual(read('shown'));
  // The edit that was handed over goes to the same entry.
  expect(await savedRows(page)).toEqual([expect.stringMatching(/^kept\s+open now/)]);
});

test('a link of the first release opens with its trials and no warning', async ({ page }) => {
  await visit(page, frozen('reg-alpha.link.txt').trim());
  expect((await shown(page)).trials).toEqual(JSON.parse(frozen('reg-alpha.json')).trials);
  await expect(page.locator('.notice-warning')).toHaveCount(0);
});
