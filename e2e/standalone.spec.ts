import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { TABLE_EXAMPLE } from '../src/experiment/model-examples.ts';
import { axe } from './axe.ts';
import { pullWall } from './explore-support.ts';
import { linkOf, parzenOn, payloadOf, runInNode, studyInFile, textInFile } from './sharing/command.ts';
import { button, downloaded, exported, highOf, planOf, runButton, shown, visit } from './sharing/page.ts';
import { test } from './static-host.ts';
import { expect, settled } from './support.ts';

const TITLE = '</script><!-- <img src=x onerror=alert(1)> $& é';

function withText() {
  const study = runInNode(planOf(TITLE));
  const attrs = (n) => ({ mb: n, api_key: `sk-hunter${n}`, model: '</script><b>forest</b>' });
  return { ...study, trials: study.trials.map((trial, n) => ({ ...trial, attrs: attrs(n) })) };
}

/** The trials that Node gives when it runs the last step again. */
function againFrom({ steps, trials, ...plan }, count: number) {
  const last = { ...steps.at(-1), ended: undefined };
  return runInNode({ ...plan, steps: steps.with(-1, last), trials: trials.slice(0, count) }).trials;
}

/** Opens it from disk, and lists whatever it then asks of the network. */
async function openFromDisk(page, html: string) {
  const path = test.info().outputPath(`${html.length}.html`);
  writeFileSync(path, html);
  const asked = [];
  page.on('request', (request) => /^(blob|data):/.test(request.url()) || asked.push(request.url()));
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(path).href);
  await settled(page);
  return () => asked.slice(1);
}

test('the command’s file is the whole playground, with no network and no storage', async ({ page }) => {
  const study = withText();
  const html = parzenOn(study, 'convert', '--to', 'html', '--attrs', 'model');
  expect(textInFile(html)).not.toContain('hunter');
  const asked = await openFromDisk(page, html);
  await expect(page).toHaveTitle(`${TITLE} · Parzen Playground`);

  await pullWall(page, 1, 1.1);
  await page.mouse.up();
  await settled(page);
  await runButton(page).click();
  await settled(page);
  const ran = await shown(page);
  expect(highOf(ran)).toBeGreaterThan(1);
  expect(ran.trials[3].attrs).toEqual({ mb: 3, model: '</script><b>forest</b>' });
  expect(ran.trials).toEqual(againFrom(ran, 20));

  await button(page, 'Study').click();
  await settled(page);
  await button(page, 'Lessons').click();
  await page.locator('a[href^="#lesson."]').first().click();
  await settled(page);
  expect(asked()).toEqual([]);
  expect(await page.evaluate(async () => [localStorage.length, await indexedDB.databases()])).toEqual([
    0,
    [],
  ]);
});

test('a file exports a file, and its links lead to the site that it came from', async ({ page, host }) => {
  const site = host.url.replace('127.0.0.1', 'parzen.localhost');
  await page.goto(site + linkOf({ experiment: withText(), place: { view: 'study' } }));
  await settled(page);
  const first = await exported(page, 'One file to send');
  await expect(page.getByText(/Left out of the file.*api_key.*model/)).toBeVisible();
  expect(textInFile(first.text)).not.toMatch(/hunter|forest/);
  expect(host.requests.filter(({ file }) => file === 'standalone.html')).toHaveLength(1);
  expect(readFileSync('dist/site/sw.js', 'utf8')).not.toContain('standalone');

  await openFromDisk(page, first.text);
  await expect(button(page, 'Study')).toHaveAttribute('aria-current', 'page');
  await button(page, 'Share').click();
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  expect([link.split('#')[0], payloadOf(link).experiment.title]).toEqual([site, TITLE]);
  await expect(page.getByText('will not work for anyone else')).toBeHidden();
  const second = await downloaded(page, () => button(page, 'Download the file').click());
  expect(second.bytes.toString() === first.text).toBe(true);
});

test('on localhost Share offers the file first, with the text that is ticked, and needs no scrolling', async ({
  page,
}) => {
  await page.setViewportSize({ width: 900, height: 640 });
  await visit(page, linkOf({ experiment: withText() }));
  await button(page, 'Share').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/Download the file.*will not work for anyone else/s);
  await expect(dialog.getByRole('img', { name: 'QR code' })).toBeInViewport({ ratio: 1 });
  expect(await dialog.evaluate((element) => element.scrollHeight - element.clientHeight)).toBe(0);
  expect((await axe(page).include('dialog').analyze()).violations).toEqual([]);

  await page.getByRole('checkbox', { name: 'model' }).check();
  await page.route('**/standalone.html', (route) => route.abort(), { times: 1 });
  await button(page, 'Download the file').click();
  await expect(dialog).toContainText('could not be fetched');
  const file = await downloaded(page, () => button(page, 'Download the file').click());
  expect(Object.keys(studyInFile(file.bytes.toString()).trials[0].attrs)).toEqual(['mb', 'model']);
});

test('a file’s workers have what they load later, such as a real landscape', async ({ page }) => {
  await openFromDisk(page, readFileSync('dist/site/standalone.html', 'utf8'));
  await button(page, 'Examples').click();
  await page.getByRole('dialog').getByRole('button', { name: TABLE_EXAMPLE.title }).click();
  await settled(page);
  const ran = await shown(page);
  expect(ran.trials.length).toBeGreaterThan(0);
  expect(ran.trials).toEqual(againFrom(ran, 0));
});
