import { renderSVG } from 'uqr';
import { axe } from './axe.ts';
import { press } from './explore-support.ts';
import { linkFromNode, linkOf, payloadOf, runInNode, studyInFile } from './sharing/command.ts';
import {
  button,
  downloaded,
  expectAddress,
  exported,
  highOf,
  planOf,
  replayOf,
  runButton,
  savedRows,
  setHigh,
  shown,
  visit,
} from './sharing/page.ts';
import { expect, settled, test } from './support.ts';

const typedIn = (count) =>
  planOf('Typed in', count, {
    objective: undefined,
    trials: Array.from({ length: count }, (_, number) => ({
      number,
      step: 0,
      state: 'complete',
      params: { x: 1 / (number + 1), y: Math.sqrt(number) % 1 },
      values: [Math.sqrt(number + 0.5)],
    })),
  });

test('Share copies a link that reopens the same trials, view, trial and parameter', async ({
  page,
  context,
  browser,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await visit(page, replayOf(planOf('Lecture'), { place: { view: 'explore', parameter: 'y' } }));
  await setHigh(page, 'y', 2);
  await runButton(page).click();
  await settled(page);
  await page.getByRole('slider', { name: 'Trial', exact: true }).fill('23');
  await button(page, 'Study').click();
  await button(page, 'Share').click();
  await expect(page.getByText('Copied to the clipboard')).toBeVisible();
  await expect(page.getByRole('img', { name: 'QR code' })).toBeVisible();
  expect((await axe(page).include('dialog').withTags(['wcag2a', 'wcag2aa']).analyze()).violations).toEqual(
    [],
  );
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await expect(page).toHaveURL(link);
  expect(link.split('#')[1].length).toBeLessThan(600);
  await button(page, 'Close').click();

  const student = await browser.newPage();
  await student.goto(link);
  await expect(button(student, 'Study')).toHaveAttribute('aria-current', 'page');
  await button(student, 'Explore').click();
  await expect(student.getByRole('slider', { name: 'Trial', exact: true })).toHaveValue('23');
  await expect(student.getByRole('slider', { name: 'Upper wall of y' })).toBeVisible();
  expect((await shown(student)).trials).toEqual((await shown(page)).trials);
  await student.close();
});

test('pasting a link, Back and Forward keep every edit, across a reload too', async ({ page }) => {
  await visit(page, replayOf(planOf('First')));
  await setHigh(page, 'x', 3);
  await visit(page, replayOf(planOf('Second')));
  await expect(page).toHaveTitle(/^Second/);
  await button(page, 'Steps').click();
  await page.goBack();
  await expect(button(page, 'Explore')).toHaveAttribute('aria-current', 'page');
  await page.goBack();
  await expect(page).toHaveTitle(/^First/);
  expect(highOf(await shown(page))).toBe(3);
  await expectAddress(page, { experiment: { title: 'First', steps: [{}, { space: { x: { high: 3 } } }] } });
  await page.reload();
  await expect(page).toHaveTitle(/^First/);
  await page.goForward();
  await expect(page).toHaveTitle(/^Second/);
  await page.goForward();
  await expect(button(page, 'Steps')).toHaveAttribute('aria-current', 'page');
  expect(await savedRows(page)).toEqual([expect.stringContaining('First')]);
});

test('a slow replay shows progress, and Stop keeps the trials so far', async ({ page }) => {
  const slow = planOf('Slow', 50_000);
  slow.steps[0].sampler = { kind: 'tpe', candidates: 10_000 };
  await page.goto(`./${replayOf(slow)}`);
  await button(page, 'Replay').click();
  await expect(page.getByText(/Replayed [1-9]\d+ of 50,000 trials/)).toBeVisible();
  await button(page, 'Stop').dblclick();
  await expect(page.getByText(/replay was stopped/)).toBeVisible();
  slow.steps[0].trials = 10;
  expect((await shown(page)).trials.slice(0, 10)).toEqual(runInNode(slow).trials);
});

test('a replay that misses the digest says so', async ({ page }) => {
  const payload = payloadOf(linkFromNode(runInNode(planOf('Altered'))));
  await visit(page, linkOf(payload));
  await expect(page.locator('.notice-warning')).toHaveCount(0);
  await visit(page, linkOf({ ...payload, experiment: { ...payload.experiment, seed: 1 } }));
  await expect(page.getByText(/different trials from the ones its sender saw/)).toBeVisible();
});

test('a bad link names its cause and leaves the work in place', async ({ page }) => {
  const good = replayOf(planOf('Mine'));
  await visit(page, good.slice(0, 80));
  await expect(page.getByText(/cut short/)).toBeVisible();
  await visit(page, `${good.replace(/(.{60})/g, '$1%0A')}%3E.`);
  await expect(page).toHaveTitle(/^Mine/);
  const range = { type: 'int', low: 0, high: 1e9 };
  const grid = [{ sampler: { kind: 'grid' }, space: { x: range, y: range } }];
  for (const [link, cause] of [
    ['#v2.abc', /newer Parzen Playground/],
    [linkOf({ experiment: { title: ' '.repeat(50e6) } }), /16 MB/],
    [linkOf({ experiment: planOf('Grid', 1, { steps: grid }) }), /this grid has/],
    ['#saved.abc', /saved in another browser/],
  ]) {
    await page.goto(`./${link}`);
    await expect(page.getByText(cause)).toBeVisible();
    await expect(page).toHaveTitle(/^Mine/);
  }
});

test('a link that must carry its trials gives its length and offers the file', async ({ page }) => {
  await visit(page, linkOf({ experiment: typedIn(400) }));
  await button(page, 'Share').click();
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  await expect(
    page.getByText(`${link.length.toLocaleString('en-US')} characters, because it has to carry 400 trials`),
  ).toBeVisible();
  await expect(page.getByRole('img', { name: 'QR code' })).toHaveCount(0);
  const file = await downloaded(page, () => button(page, 'Download the file').click());
  expect(studyInFile(file.bytes.toString()).trials).toEqual(typedIn(400).trials);
});

test('a study too long for the address bar still survives a reload', async ({ page }) => {
  await visit(page, linkOf({ experiment: typedIn(6000) }));
  await expect(page).toHaveURL(/#saved\./);
  await page.reload();
  expect((await shown(page)).trials).toEqual(typedIn(6000).trials);
});

test('an embed has the plots and the player, and leaves storage and history alone', async ({
  page,
  browser,
  baseURL,
}) => {
  await visit(page, replayOf(planOf('"><b>Notes')));
  await button(page, 'Share').click();
  await page.getByText('Embed in a page').click();
  const code = await page.getByRole('textbox', { name: 'Embed code' }).inputValue();

  const reader = await browser.newPage();
  await reader.addInitScript(() => {
    globalThis.touched = [];
    IDBFactory.prototype.open = () => touched.push('IndexedDB');
    Storage.prototype.setItem = (key) => touched.push(key);
    History.prototype.pushState = History.prototype.replaceState = () => touched.push('history');
  });
  await reader.route('**/notes.html', (route) => route.fulfill({ contentType: 'text/html', body: code }));
  await reader.goto(`${baseURL}notes.html`);
  await expect(reader.locator('iframe')).toHaveAttribute('title', '"><b>Notes');
  const frame = reader.frameLocator('iframe');
  await expect(frame.locator('.js-plotly-plot').first()).toBeVisible();
  await frame.getByRole('slider', { name: 'Trial', exact: true }).press('ArrowLeft');
  await expect(frame.getByRole('button', { name: /^(Share|Run )/ })).toHaveCount(0);
  await expect(frame.getByRole('textbox')).toHaveCount(0);
  const way = frame.getByRole('link', { name: 'Open in Parzen Playground' });
  await expect
    .poll(async () => payloadOf(await way.getAttribute('href')).place)
    .toEqual({ view: 'explore', trial: 19 });
  expect(await reader.frames()[1].evaluate(() => touched)).toEqual([]);
  await reader.close();
});

test('exports JSON, CSV, Python, and a plot as SVG and PNG', async ({ page }) => {
  await visit(page, replayOf(planOf('My study / 2')));
  const { trials } = runInNode(planOf(''));
  const json = await exported(page, 'JSON');
  expect([json.name, JSON.parse(json.text).trials]).toEqual(['my-study-2.json', trials]);
  const rows = trials.map(({ number, values, params }) => [
    number,
    ...values,
    params.x,
    params.y,
    'COMPLETE',
  ]);
  expect((await exported(page, 'CSV')).text).toBe(
    `number,value,params_x,params_y,state\n${rows.join('\n')}\n`,
  );
  expect((await exported(page, 'Python')).text).toContain('import optuna');
  for (const [format, start] of [
    ['SVG', /^<svg[\s\S]*class="point"/],
    ['PNG', /^.PNG/],
  ]) {
    const image = await downloaded(page, () => press(page, `Save as ${format}`));
    expect(image.bytes.toString('latin1')).toMatch(start);
  }
});

test('text attributes travel only once they are ticked, in the link, the QR code and the embed', async ({
  page,
}) => {
  const study = typedIn(4);
  const trials = study.trials.map((trial, n) => ({
    ...trial,
    attrs: { mb: n, api_key: `sk-hunter${n}`, model: '<b>forest</b>' },
  }));
  await visit(page, linkOf({ experiment: { ...study, trials }, place: { view: 'study' } }));
  await button(page, 'Share').click();
  await page.getByText('Embed in a page').click();
  const field = (name) => page.getByRole('textbox', { name });
  const embedded = async () => /src="(.*)"/.exec(await field('Embed code').inputValue())[1];
  const attrsIn = (link) => payloadOf(link).runs[0].carried[3].attrs;
  const qrCode = () => page.getByRole('img', { name: 'QR code' }).getAttribute('src');
  const expectCarried = async (attrs) => {
    const link = await field('Link').inputValue();
    expect([attrsIn(link), attrsIn(await embedded())]).toEqual([attrs, attrs]);
    expect(decodeURIComponent(await qrCode())).toContain(renderSVG(link, { border: 4 }));
  };
  await expectCarried({ mb: 3 });

  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/api_key\s*sk-hunter0\s*sk-hunter1.*model\s*<b>forest<\/b>/s);
  await button(page, 'Show 2 more').click();
  await expect(dialog).toContainText('sk-hunter3');
  expect((await axe(page).include('.text-picker').analyze()).violations).toEqual([]);
  await page.getByRole('checkbox', { name: 'api_key' }).check();
  await page.getByRole('checkbox', { name: 'model' }).check();
  await page.getByRole('checkbox', { name: 'api_key' }).uncheck();
  await expectCarried({ mb: 3, model: '<b>forest</b>' });
  await expect.poll(() => payloadOf(page.url()).runs?.[0].carried[3].attrs).toEqual({ mb: 3 });

  await page.goto(await embedded());
  const wayOut = page.getByRole('link', { name: 'Open in Parzen Playground' });
  await expect.poll(async () => payloadOf(await wayOut.getAttribute('href')).place.embed).toBeUndefined();
  expect(attrsIn(await wayOut.getAttribute('href'))).toEqual({ mb: 3, model: '<b>forest</b>' });
});
