import { axe } from './axe.ts';
import { type, using } from './explore-support.ts';
import { linkOf, runInNode } from './sharing/command.ts';
import {
  button,
  downloaded,
  expectAddress,
  highOf,
  openSaved,
  planOf,
  replayOf,
  runButton,
  savedRows,
  setHigh,
  shown,
  visit,
  visitBlank,
} from './sharing/page.ts';
import { expect, fromMore, settled, test } from './support.ts';

test('only changed experiments are listed, to reopen, rename and delete', async ({ page }) => {
  await visit(page);
  await visit(page, replayOf(planOf('Only looked at')));
  await using(page, 'Previous trial', (control) => control.click());
  expect(await savedRows(page)).toEqual([]);
  await visit(page, replayOf(planOf('Changed')));
  await setHigh(page, 'x', 5);
  const changed = await shown(page);

  await visit(page, replayOf(planOf('Another')));
  await expect(page).toHaveTitle(/^Another/);
  await fromMore(page, 'Saved in this browser');
  await button(page, 'Rename Changed').click();
  await page.getByRole('dialog').getByLabel('Title').fill('Renamed');
  await page.keyboard.press('Enter');
  await expect(page.locator('.saved-open')).toHaveText(/^Renamed.*20 trials/);
  expect((await axe(page).include('dialog').withTags(['wcag2a', 'wcag2aa']).analyze()).violations).toEqual(
    [],
  );
  await button(page, 'Close').click();
  await openSaved(page, 'Renamed');
  expect(await shown(page)).toEqual({ ...changed, title: 'Renamed' });

  await fromMore(page, 'Saved in this browser');
  await button(page, 'Delete Renamed').click();
  await button(page, 'Delete').click();
  await expect(page.getByText('Nothing is saved yet')).toBeVisible();
});

// The second step makes Run finish the plan, however many trials that is.
const longPlan = planOf('Long', 100_000, { objective: { formula: '(x - 1.6)**2 + y / epoch', epochs: 1 } });
longPlan.steps = [99_000, 1].map((trials) => ({
  ...longPlan.steps[0],
  trials,
  sampler: { kind: 'tpe', candidates: 5000 },
}));
const countShown = async (page) =>
  Number(await page.getByRole('slider', { name: 'Trial', exact: true }).getAttribute('max'));

/** It looks often, because the run takes a whole core for as long as it is left going. */
const expectMoreThan = (page, count) =>
  expect.poll(() => countShown(page), { intervals: [50] }).toBeGreaterThan(count);

async function expectRunToGoOn(page) {
  const kept = await countShown(page);
  await runButton(page).click();
  await expectMoreThan(page, kept + 2);
  await button(page, 'Stop').click();
  await settled(page);
  const { trials } = await shown(page);
  expect(trials).toEqual(runInNode({ ...longPlan, budget: { trials: trials.length } }).trials);
}

test('a reload in mid-run loses no trial that was shown, and the run goes on', async ({ page }) => {
  await visit(page, linkOf({ experiment: longPlan }));
  await runButton(page).click();
  await expectMoreThan(page, 15);
  await page.evaluate(() => {
    addEventListener('pagehide', () => {
      sessionStorage.lastShown = document.querySelector('input[aria-label="Trial"]').max;
    });
  });
  await page.reload();
  await settled(page);
  expect(await page.evaluate(() => Number(sessionStorage.lastShown))).toBeGreaterThan(15);
  expect(await countShown(page)).toBeGreaterThanOrEqual(
    await page.evaluate(() => Number(sessionStorage.lastShown)),
  );
  await expectRunToGoOn(page);
  expect(await savedRows(page)).toHaveLength(1);
});

test('closing the tab in mid-run asks first', async ({ page }) => {
  await visit(page, linkOf({ experiment: planOf('Long', 100_000) }));
  await runButton(page).click();
  await expect(page.getByText(/Running: [1-9]/)).toBeVisible();
  const [dialog] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
  expect(dialog.type()).toBe('beforeunload');
  await dialog.accept();
});

test('killed workers lose no trial that was shown, and the run goes on', async ({ page }) => {
  await page.addInitScript(() => {
    globalThis.workers = [];
    globalThis.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        workers.push(this);
      }
    };
  });
  await visit(page, linkOf({ experiment: longPlan }));
  await runButton(page).click();
  await expectMoreThan(page, 15);
  const seen = await countShown(page);
  await page.evaluate(() => {
    for (const worker of workers.splice(0)) {
      worker.terminate();
      worker.dispatchEvent(new ErrorEvent('error', { message: 'out of memory' }));
    }
  });
  await expect(page.getByText(/worker failed/).first()).toBeVisible();
  expect(await countShown(page)).toBeGreaterThanOrEqual(seen);
  await expectRunToGoOn(page);
  await expectAddress(page, { runs: [{ replay: await countShown(page) }, {}] });
});

test('two tabs that change one experiment each keep their own', async ({ page, context }) => {
  await visit(page, replayOf(planOf('Shared')));
  await setHigh(page, 'x', 2);
  await savedRows(page);
  const other = await context.newPage();
  await visitBlank(other);
  await openSaved(other, 'Shared');
  await setHigh(other, 'x', 3);
  await savedRows(other);
  await setHigh(page, 'x', 5);
  await expect(page.getByText(/saves its own copy/)).toBeVisible();

  expect((await savedRows(page)).map((row) => row.split('\n')[0])).toEqual([
    'Shared (copy from a second tab)',
    'Shared',
  ]);
  await page.setViewportSize({ width: 320, height: 700 });
  await fromMore(page, 'Saved in this browser');
  const mark = page.getByRole('dialog').getByText('Shared (copy from a second tab)');
  expect(await mark.evaluate((title) => title.scrollWidth - title.clientWidth)).toBe(0);
  await expect(page.locator('.saved-differences')).toHaveText([/^x in \[.*, 5\]$/, /^x in \[.*, 3\]$/]);
});

test('a new seed does not overwrite trials that are slow to make again', async ({ page }) => {
  const costly = planOf('Costly', 2001);
  costly.steps[0].sampler = { kind: 'random' };
  await visit(page, replayOf(costly));
  await type(page, 'Seed', '9');
  await page.keyboard.press('Enter');
  await settled(page);
  await page.reload();
  expect(await savedRows(page)).toEqual([expect.stringMatching(/\b0 trials/)]);
  await fromMore(page, 'Saved in this browser');
  await page.getByText('1 earlier version').click();
  await page.locator('.saved-version', { hasText: '2,001 trials' }).click();
  await expect.poll(() => countShown(page)).toBe(2001);
});

test('with storage blocked, the page works on, says so, and Back still returns to the work', async ({
  page,
}) => {
  await page.addInitScript(() => {
    for (const name of ['indexedDB', 'localStorage', 'sessionStorage']) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException('Access is denied', 'SecurityError');
        },
      });
    }
  });
  await visit(page, replayOf(planOf('Unsaved')));
  await expect(page.getByText(/Not saving: this browser blocks/)).toBeVisible();
  await setHigh(page, 'x', 2);
  await visit(page, replayOf(planOf('Another')));
  const file = await downloaded(page, () => button(page, 'Download it').click());
  expect(highOf(JSON.parse(file.bytes))).toBe(2);
  await page.goBack();
  await expectAddress(page, { experiment: { title: 'Unsaved', steps: [{}, {}] } });
  await page.reload();
  expect(highOf(await shown(page))).toBe(2);
  await expect(button(page, 'Not saving')).toBeVisible();
});

test('with storage full, the page says so, and saves again once there is room', async ({
  page,
  context,
  baseURL,
}) => {
  const devtools = await context.newCDPSession(page);
  const setQuota = (quotaSize) =>
    devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(baseURL).origin, quotaSize });
  await setQuota(1);
  await visit(page, replayOf(planOf('No room')));
  await setHigh(page, 'x', 2);
  await expect(page.getByText(/Not saving: this browser's storage is full/)).toBeVisible();
  await setQuota(undefined);
  await setHigh(page, 'x', 3);
  expect(await savedRows(page)).toEqual([expect.stringContaining('No room')]);
  await expect(page.getByText(/Not saving/)).toHaveCount(0);
});

test('a reload that crosses a rewrite of the address still shows the last edit', async ({ page }) => {
  const link = replayOf(planOf('Crossed'));
  await visit(page, link);
  await setHigh(page, 'x', 2);
  // What Chromium leaves the new page with.
  await page.addInitScript((old) => history.replaceState(null, '', old), link);
  await page.reload();
  await settled(page);
  expect(highOf(await shown(page))).toBe(2);
});

test('a render error leaves a way to download the experiment, and a way back', async ({ page }) => {
  await visit(page, replayOf(planOf('Crash')));
  await setHigh(page, 'x', 2);
  const before = await shown(page);
  await page.route('**/RaceView-*.js', (route) => route.abort());
  await button(page, 'Race').click();
  const file = await downloaded(page, () => button(page, 'Download the experiment').click());
  expect(JSON.parse(file.bytes)).toEqual(before);
  await button(page, 'Back to Explore').click();
  expect(await shown(page)).toEqual(before);
});
