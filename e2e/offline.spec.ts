import { readFileSync } from 'node:fs';
import { databaseOf, floats, scattered, times } from '../test/support/optuna.ts';
import { press, trialPlaces } from './explore-support.ts';
import { SOLUTIONS } from './lessons/learner.ts';
import { test } from './static-host.ts';
import { expect, settled } from './support.ts';

test.use({ serviceWorkers: 'allow' });

const NEXT = 'the-next-release';

const releaseOf = (page) => page.locator('html').getAttribute('data-release');
const offer = (page) => page.getByRole('alert').filter({ hasText: 'A new version' });
const storedReleases = (page) =>
  page.evaluate(async () => (await caches.keys()).map((name) => name.split(' ').at(-1)));

/** Opens the page and stays until the site has been stored. */
async function visit(page, url) {
  await page.goto(url);
  await settled(page);
  await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated');
  return page;
}

/** The same site as a later release would have it: every script has a new name, and the old names are gone. */
function nextRelease(files) {
  const [, id] = String(files.get('index.html')).match(/data-release="(\w+)"/);
  const renamed = (text) => text.replaceAll(id, NEXT).replace(/(-[\w-]{8})\.js\b/g, '$1-next.js');
  return new Map(
    [...files].map(([file, bytes]) => [
      renamed(file),
      /\.(js|html)$/.test(file) ? renamed(String(bytes)) : bytes,
    ]),
  );
}

async function comeBackTo(page) {
  await page.bringToFront();
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
}

async function openDatabase(page) {
  const study = times(20, (n) => ({ params: { x: [scattered(n), floats(0, 1)] }, value: n }));
  const file = { name: 'study.db', mimeType: '', buffer: Buffer.from(await databaseOf({ study })) };
  await page.locator('input[type="file"]').first().setInputFiles(file);
  await expect(page.getByRole('dialog')).toContainText('20 trials (20 complete)');
  await press(page, 'Done');
}

async function trainXgboost(page) {
  const plan = {
    version: 1,
    objective: { xgboost: { dataset: 'concrete' } },
    steps: [{ trials: 2, space: { max_depth: { type: 'int', low: 2, high: 4 } } }],
  };
  const file = { name: 'plan.json', mimeType: '', buffer: Buffer.from(JSON.stringify(plan)) };
  await page.locator('input[type="file"]').first().setInputFiles(file);
  await page.getByRole('button', { name: 'Steps', exact: true }).click();
  await page.getByRole('button', { name: 'Run the plan' }).click();
  await expect(page.locator('.plan-sentence')).toContainText('2 trials run');
  await expect(page.getByRole('region', { name: 'Best result' })).toContainText('Best value');
}

test('after one visit, every view, a lesson, SQLite and XGBoost work with no network', async ({
  page,
  context,
  host,
}) => {
  await visit(page, host.url);
  host.reachable = false;
  await context.setOffline(true);

  await page.goto(`${host.url}?from=slides`);
  await settled(page);
  expect(await trialPlaces(page, 'densities')).toHaveLength(40);
  await expect(page.locator('.cm-editor')).toBeVisible();
  for (const view of ['Steps', 'Study', 'Race']) {
    await page.getByRole('button', { name: view, exact: true }).click();
    await expect(page.locator('[data-plot="densities"]')).toBeHidden();
    await expect(page.locator('.js-plotly-plot .trace').first()).toBeAttached();
  }
  await openDatabase(page);
  await trainXgboost(page);
  await page.goto(`${host.url}#lesson.joint`);
  await page
    .getByRole('group', { name: /^Predict/ })
    .getByRole('radio')
    .first()
    .check();
  await SOLUTIONS.joint[0](page);
  await page.getByRole('button', { name: 'Show the formulas' }).click();
  await expect(page.locator('.katex').first()).toBeVisible();

  const files = [...host.files.keys()].filter(
    (file) => !['sw.js', 'standalone.html', 'widget.js'].includes(file),
  );
  const sizes = await page.evaluate(
    (all) => Promise.all(all.map(async (file) => (await (await fetch(file)).blob()).size)),
    files,
  );
  expect(sizes).toEqual(files.map((file) => host.files.get(file).length));
  await expect(offer(page)).toBeHidden();
});

test('a new release is offered to every tab, and each keeps its own until it reloads', async ({
  page,
  context,
  host,
}) => {
  await visit(page, host.url);
  const first = await releaseOf(page);
  const other = await visit(await context.newPage(), host.url);
  host.files = nextRelease(host.files);
  await comeBackTo(other);
  await expect(offer(page)).toBeVisible();

  await offer(other).getByRole('button', { name: 'Reload' }).click();
  await expect.poll(() => releaseOf(other)).toBe(NEXT);
  await settled(other);
  await expect(offer(other)).toBeHidden();

  // These load views and workers that the first tab has not yet asked for, and that the host no longer has.
  await page.bringToFront();
  await openDatabase(page);
  expect(await releaseOf(page)).toBe(first);
  expect(await storedReleases(page)).toEqual([first, NEXT]);

  await other.close();
  await offer(page).getByRole('button', { name: 'Reload' }).click();
  await expect.poll(() => releaseOf(page)).toBe(NEXT);
  await expect(page.getByRole('table', { name: 'Trials' })).toHaveAttribute('aria-rowcount', '21');
  await expect.poll(() => storedReleases(page)).toEqual([NEXT]);
});

test('a release is not taken until its page and every worker have been uploaded', async ({ page, host }) => {
  await visit(page, host.url);
  const [first, old, whole] = [await releaseOf(page), host.files, nextRelease(host.files)];
  // The worker comes first, because a failed try keeps whatever did arrive.
  for (const late of [/race\.worker/, /^index\.html$/]) {
    host.files = new Map([...old, ...[...whole].filter(([file]) => !late.test(file))]);
    const outcome = await page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((resolve) => installing.addEventListener('statechange', resolve));
      return installing.state;
    });
    expect(outcome, String(late)).toBe('redundant');
  }
  await page.reload();
  await settled(page);
  expect(await releaseOf(page)).toBe(first);

  host.files = whole;
  await expect(async () => {
    await comeBackTo(page);
    await expect(offer(page)).toBeVisible({ timeout: 5000 });
  }).toPass();
});

test('the file of parzen FILE is always fetched afresh, and never stored', async ({
  page,
  context,
  host,
}) => {
  await visit(page, host.url);
  const example = JSON.parse(readFileSync('examples/reg-alpha.json', 'utf8'));
  for (const title of ['Monday', 'Tuesday']) {
    host.files.set('experiment.json', JSON.stringify({ ...example, title }));
    const tab = await context.newPage();
    await tab.goto(`${host.url}#served`);
    await expect(tab).toHaveTitle(`${title} · Parzen Playground`);
    await tab.close();
  }
  expect(await page.evaluate(async () => Boolean(await caches.match('experiment.json')))).toBe(false);
});
