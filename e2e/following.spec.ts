import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  asJournal,
  databaseOf,
  floats,
  journalOf,
  journalRecords,
  scattered,
  times,
} from '../test/support/optuna.ts';
import { axe } from './axe.ts';
import { planOf, savedRows, shown, visitBlank } from './sharing/page.ts';
import { test as base, expect, plotted, settled } from './support.ts';

const trial = (n) => ({
  params: { x: [scattered(n), floats(0, 1)], y: [scattered(n, 0.3819), floats(0, 1)] },
  value: (scattered(n) - 2) ** 2,
  state: n === 3 ? 'FAIL' : 'COMPLETE',
});

/** `parzen FILE` on a file that the test writes. After a stop it starts again on the same port. */
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  served: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'parzen-'));
    let child: ReturnType<typeof spawn> | undefined;
    const served = {
      file: join(folder, 'study'),
      url: undefined,
      async start(...flags) {
        const port = served.url ? new URL(served.url).port : '0';
        child = spawn(process.execPath, ['dist/cli/parzen.js', served.file, '--port', port, ...flags]);
        served.url = String((await once(child.stdout, 'data'))[0]).trim();
        return served.url;
      },
      stop: async () => child?.kill() && once(child, 'close'),
      grow(from, to, trialAt = trial) {
        const had = journalRecords(times(from, trialAt)).length;
        appendFileSync(served.file, asJournal(journalRecords(times(to, trialAt)).slice(had)));
      },
      replace(content) {
        writeFileSync(`${served.file}.new`, content);
        renameSync(`${served.file}.new`, served.file);
      },
    };
    await use(served);
    await served.stop();
    rmSync(folder, { recursive: true });
  },
});

const bar = (page) => page.getByRole('region', { name: 'Following' });
const tab = (page, name) => page.getByRole('navigation').getByRole('button', { name });
const upperBound = (page) => page.getByRole('slider', { name: 'Upper wall of x' });

test('a growing study keeps the view, the selection, the filter and a range being tried', async ({
  page,
  served,
}) => {
  served.replace(journalOf([]));
  await page.goto(await served.start());
  await expect(bar(page)).toContainText('Waiting The study has no trials yet.');
  served.grow(0, 6);
  await expect(bar(page)).toContainText('Following “study” in study: 6 trials');
  const failed = page.getByRole('checkbox', { name: /failed/i });
  await failed.uncheck();
  await page.getByRole('button', { name: 'Select trial 1', exact: true }).click();

  served.grow(6, 60);
  await expect(page.getByText('The best trials press against the upper bound of x')).toBeVisible();
  await expect(failed).not.toBeChecked();
  await expect(page.getByRole('button', { name: 'Select trial 1', pressed: true })).toBeVisible();

  await page.getByLabel(/^Raise the bound/).check();
  await page.getByRole('button', { name: 'Apply 1 fix' }).click();
  await page.getByRole('button', { name: 'Preview in Explore' }).click();
  await settled(page);
  const tried = await upperBound(page).getAttribute('aria-valuenow');
  expect(Number(tried)).toBeGreaterThan(1);
  const drawn = (await plotted(page, 'densities')).data;
  served.grow(60, 70);
  await expect(bar(page)).toContainText('70 trials');
  await settled(page);
  expect((await plotted(page, 'densities')).data).not.toEqual(drawn);
  await expect(upperBound(page)).toHaveAttribute('aria-valuenow', tried);

  await page.getByRole('banner').getByRole('button', { name: 'Undo' }).click();
  await expect(tab(page, 'Study')).toHaveAttribute('aria-current', 'page');
  await expect(bar(page)).toContainText('70 trials');
  await page.getByRole('banner').getByRole('button', { name: 'Redo' }).click();

  await page.reload();
  served.grow(70, 75);
  await expect(bar(page)).toContainText('Following “study” in study: 75 trials');
  await expect(upperBound(page)).toHaveAttribute('aria-valuenow', tried);
  await expect(page).toHaveURL(new URL('/#served', served.url).href);
});

test('trials outlast a missing file, a stopped command and another study in their place', async ({
  page,
  served,
}) => {
  served.replace(journalOf(times(20, trial)));
  await page.goto(await served.start());
  await expect(bar(page)).toContainText('20 trials');
  const table = page.getByRole('table', { name: 'Trials' });

  rmSync(served.file);
  await expect(page.getByRole('alert')).toContainText(/is not there. The trials so far stay/);
  await expect(bar(page)).toContainText('Not up to date');
  await expect(table).toHaveAttribute('aria-rowcount', '21');
  served.replace(journalOf(times(22, trial)));
  await expect(bar(page)).toContainText('22 trials');
  await expect(page.getByRole('alert')).toHaveCount(0);

  await served.stop();
  await expect(page.getByRole('alert')).toContainText('does not answer');
  served.grow(22, 25);
  await served.start();
  await expect(bar(page)).toContainText('25 trials');

  served.replace(
    journalOf(
      times(4, (n) => trial(n + 100)),
      'second try',
    ),
  );
  await expect(bar(page)).toContainText('“second try” in study: 4 trials');
  await expect(page.getByRole('alert').filter({ hasText: 'was replaced' })).toContainText('25 trials');
  await page.getByRole('button', { name: 'Show it' }).click();
  await expect(table).toHaveAttribute('aria-rowcount', '26');
  await expect(bar(page)).toHaveCount(0);
});

test('among several studies the user chooses, and the address remembers which', async ({ page, served }) => {
  served.replace(await databaseOf({ day: times(5, trial), '<b>50% & night</b>': times(12, trial) }));
  await page.goto(await served.start());
  const night = page.getByRole('dialog').getByRole('button', { name: '<b>50% & night</b> 12 trials' });
  await expect(night).toBeVisible();
  const { violations } = await axe(page).include('dialog').include('.follow-bar').analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);
  await night.click();
  await expect(bar(page)).toContainText('“<b>50% & night</b>” in study: 12 trials');
  await expect(page).toHaveURL(/#served\..*night/);
  const address = page.url();

  await bar(page).getByRole('button', { name: 'Choose a study' }).click();
  await page.getByRole('button', { name: 'day 5 trials' }).click();
  await expect(bar(page)).toContainText('“day” in study: 5 trials');
  await page.goto('about:blank');
  await page.goto(address);
  await expect(bar(page)).toContainText('12 trials');

  // Studies that are compared go on growing, whether they are open or not.
  await bar(page).getByRole('button', { name: 'Choose a study' }).click();
  for (const name of ['day', '<b>50% & night</b>']) await page.getByLabel(`Compare ${name}`).check();
  await page.getByRole('button', { name: 'Compare', exact: true }).click();
  const compared = page.getByRole('list', { name: 'Studies' }).getByRole('listitem');
  await expect(compared).toHaveText([/of 5 trials/, /of 12 trials/]);
  served.replace(await databaseOf({ day: times(7, trial), '<b>50% & night</b>': times(13, trial) }));
  await expect(compared).toHaveText([/of 7 trials/, /of 13 trials/]);
});

test('a database that is written to after it was picked opens, and its warning outlasts a reload', async ({
  page,
  served,
}) => {
  const inWalMode = async (count) => (await databaseOf({ night: times(count, trial) })).fill(2, 18, 20);
  writeFileSync(served.file, await inWalMode(5));
  await page.route('**/import.worker*', async (route) => {
    writeFileSync(served.file, await inWalMode(6));
    await route.continue();
  });
  await visitBlank(page);
  await page.locator('input[type="file"]').first().setInputFiles(served.file);
  await expect(page.getByRole('dialog')).toContainText('6 trials');
  await page.reload();
  await page.getByRole('button', { name: 'What was assumed about this study' }).click();
  await expect(page.getByRole('dialog')).toContainText('keeps its newest trials in a second file');
});

test('a long journal that is written to while it is read opens with all that it had', async ({
  page,
  served,
}) => {
  writeFileSync(served.file, journalOf(times(8000, trial)));
  await visitBlank(page);
  const writing = setInterval(() => appendFileSync(served.file, '\n'), 20);
  try {
    await page.locator('input[type="file"]').first().setInputFiles(served.file);
    await expect(page.getByRole('dialog')).toContainText('8,000 trials', { timeout: 30_000 });
  } finally {
    clearInterval(writing);
  }
});

test('a study that grew while no page followed it is still one entry in Saved', async ({ page, served }) => {
  served.replace(journalOf(times(6, trial)));
  await page.goto(await served.start());
  await expect.poll(() => savedRows(page)).toEqual([expect.stringContaining('6 trials')]);
  await page.close();
  served.grow(6, 15);
  const later = await page.context().newPage();
  await later.goto(served.url);
  await expect.poll(() => savedRows(later)).toEqual([expect.stringContaining('15 trials')]);
});

test('the token leaves the address, and the bare address shows the study or the way to it', async ({
  page,
  context,
  served,
}) => {
  served.replace(await databaseOf({ day: times(5, trial), night: times(12, trial) }));
  const url = new URL(await served.start('--study', 'day'));
  const token = url.searchParams.get('token');
  await page.goto(url.origin);
  await expect(page.getByRole('dialog')).toContainText('needs its token. Open the whole address');

  const other = await context.newPage();
  await other.goto(url.href);
  await expect(bar(other)).toContainText('Following “day”');
  await expect(other).toHaveURL(`${url.origin}/#served`);
  await expect(other.getByRole('button', { name: 'Choose a study' })).toBeHidden();
  await other.close();
  await expect(bar(page)).toContainText('Following “day”');

  // A slip does not cost the token that the browser has.
  await page.goto(`${url.origin}/?token=${'0'.repeat(48)}`);
  await expect(bar(page)).toContainText('Following “day”');
  const sent = [];
  page.on('request', (request) => sent.push(request.url(), JSON.stringify(request.headers())));
  await page.reload();
  await expect(bar(page)).toContainText('Following “day”');
  await page.getByRole('button', { name: 'Share' }).click();
  await page.getByText('Embed in a page').click();
  await expect(page.getByRole('textbox', { name: 'Embed code' })).toHaveValue(/src="[^?]*#v1\./);
  await expect(page.getByRole('textbox', { name: 'Link' })).toHaveValue(/^[^?]*#v1\./);
  expect(sent.join()).toContain('updates.json');
  expect(sent.join()).not.toContain(token);
  expect(await context.cookies()).toEqual([]);
});

test('with storage blocked, the token leaves the address and still lasts the visit', async ({
  page,
  served,
}) => {
  served.replace(journalOf(times(5, trial)));
  await page.addInitScript(() =>
    Object.defineProperty(globalThis, 'localStorage', {
      get() {
        throw new DOMException('Blocked', 'SecurityError');
      },
    }),
  );
  await page.goto(await served.start());
  await expect(bar(page)).toContainText('5 trials');
  expect(page.url()).not.toContain('token');
  await page.getByRole('button', { name: 'New problem' }).click();
  await page.goBack();
  served.grow(5, 8);
  await expect(bar(page)).toContainText('8 trials');
});

test('a plain file opens too once the browser has the token', async ({ page, context, served }) => {
  served.replace(JSON.stringify(planOf('Private plan')));
  const url = new URL(await served.start());
  await page.goto(url.origin);
  await expect(page.getByRole('dialog')).toContainText('needs its token');
  const other = await context.newPage();
  await other.goto(url.href);
  for (const tab of [other, page]) await expect(tab).toHaveTitle(/^Private plan/);
  await expect(bar(page)).toBeHidden();
  await other.goto(url.origin);
  await expect(other).toHaveTitle(/^Private plan/);
});

test('with --study, the way to a copy is one argument, whatever its name', async ({ page, served }) => {
  const copy = [
    { op_code: 0, study_name: 'my $net-mended-0a1b2c', directions: [1] },
    { op_code: 2, study_id: 1, user_attr: { copied_from: 'my $net' } },
  ];
  served.replace(journalOf(times(5, trial), 'my $net'));
  appendFileSync(served.file, asJournal(copy));
  await page.goto(await served.start('--study', 'my $net'));
  await expect(bar(page).locator('code')).toHaveText("--study 'my $net-mended-0a1b2c'");
});

test("a followed study's whole floats and tuples keep their types", async ({ page, served }) => {
  const range = '{"name": "CategoricalDistribution", "attributes": {"choices": [1, 1.0, [64, 64]]}}';
  served.replace(journalOf(times(3, (n) => ({ params: { x: [n, range] }, value: n }))));
  await page.goto(await served.start());
  await tab(page, 'Explore').click();
  await expect(page.getByLabel('x choices')).toHaveValue('1, 1.0, (64, 64)');
});

test('a fix with a test trial does not pause following, and the copy that its code makes is offered', async ({
  page,
  served,
}) => {
  const sizes = JSON.stringify({ name: 'CategoricalDistribution', attributes: { choices: [8, 16, 32] } });
  const sized = (n) => ({ params: { size: [n % 3, sizes] }, value: scattered(n) / 10 - (n % 3) });
  served.replace(journalOf(times(60, sized)));
  await page.goto(await served.start());
  await page.getByLabel('Add 64 and test it in 1 trial').check();
  await page.getByRole('button', { name: 'Apply 1 fix' }).click();
  served.grow(60, 63, sized);
  await expect(bar(page).getByRole('paragraph')).toHaveText('Following “study” in study: 63 trials');
  expect((await shown(page)).trials.at(-1)).toMatchObject({ state: 'running', own: true });

  appendFileSync(
    served.file,
    asJournal([
      { op_code: 0, study_name: 'study-mended-0a1b2c', directions: [1] },
      { op_code: 2, study_id: 1, user_attr: { copied_from: 'study' } },
    ]),
  );
  await page.getByRole('button', { name: 'Follow its copy, “study-mended-0a1b2c”' }).click();
  await expect(page).toHaveURL(/#served\.study-mended-0a1b2c$/);
});
