import { entrantOf } from '../src/analysis/race/entrants.ts';
import { using } from './explore-support.ts';
import { button, exported, replayOf, savedRows, setHigh, visit } from './sharing/page.ts';
import { expect, test } from './support.ts';

const markup = (mark) => `<a href="/taken-${mark}">${mark}</a><img src="/taken" onerror="taken()">&amp;%{x}`;
const [title, number, category, choice, step] = ['T', 'N', 'C', 'V', 'S'].map(markup);

const hostile = {
  version: 1,
  title,
  objective: { formula: '__proto__ + noise(1)' },
  steps: [
    {
      name: step,
      trials: 20,
      space: Object.fromEntries([
        [number, { type: 'float', low: 0, high: 1 }],
        [category, { type: 'categorical', choices: [choice, '=1+1'] }],
        ['__proto__', { type: 'float', low: 0, high: 1 }],
      ]),
    },
  ],
};

test('titles, names and choices stay text in every view, and nothing leaves the origin', async ({
  page,
  context,
  baseURL,
}) => {
  const requests: string[] = [];
  context.on('request', (request) => requests.push(request.url()));
  const expectOnlyText = async () => {
    await expect(page.locator('[aria-busy="true"]')).toHaveCount(0);
    await expect(page.locator('a[*|href*="taken"], img[src*="taken"], [onerror]')).toHaveCount(0);
  };
  const race = { entrants: ['tpe', 'random'].map((kind) => entrantOf(kind)), seeds: 3 };
  const place = { view: 'explore', race, trial: 15, parameter: category, map: { x: number, y: category } };
  await visit(page, replayOf(hostile, { place }));
  await expect(page).toHaveTitle(`${title} · Parzen Playground`);
  for (const text of [choice, number]) {
    await expect(
      page.locator('.js-plotly-plot svg text', { hasText: text.slice(0, 16) }).first(),
    ).toBeVisible();
  }
  await page.locator('.js-plotly-plot .scatterlayer .point').first().hover({ force: true });
  await expect(page.locator('.hoverlayer .hovertext')).toContainText('<a href');
  await expectOnlyText();
  await using(page, 'End of the study', (control) => control.click());
  await setHigh(page, '__proto__', 2);
  for (const view of ['Steps', 'Study']) {
    await button(page, view).click();
    await expect(page.getByRole('main')).toContainText(view === 'Steps' ? category : number);
    await expectOnlyText();
  }
  for (const view of ['Race', 'Lessons']) {
    await button(page, view).click();
    await expect(page.getByRole('main')).not.toHaveText('Loading…');
    await expectOnlyText();
  }
  expect(await savedRows(page)).toEqual([expect.stringContaining(title)]);
  await button(page, 'Share').click();
  await expect(page.getByRole('img', { name: 'QR code' })).toBeVisible();
  await expectOnlyText();
  await button(page, 'Close').click();
  const { name, text } = await exported(page, 'CSV');
  expect(name).toMatch(/^[\w-]+\.csv$/);
  expect(text).toContain(`"'=1+1"`);
  expect(text).not.toMatch(/[,\n]"?=/);

  expect(requests.filter((url) => url.includes('worker')).length).toBeGreaterThan(1);
  const foreign = requests.filter(
    (url) => !url.replace(/^blob:/, '').startsWith(baseURL) || url.endsWith('/taken'),
  );
  expect(foreign).toEqual([]);
});

// On a page of its own, because the usual one fails a test on any breach of the policy.
test('the policy stops eval, inline scripts and other origins', async ({ context, baseURL }) => {
  const page = await context.newPage();
  // The same server under another name is another origin.
  const elsewhere = baseURL.replace('127.0.0.1', 'localhost');
  // Code that the test evaluates itself is exempt from the policy, so this is loaded as a script.
  const probe = `
    const blocked = (globalThis.blocked = []);
    addEventListener('securitypolicyviolation', (event) => blocked.push(event.effectiveDirective));
    try { eval('1'); } catch {}
    document.body.append(Object.assign(document.createElement('script'), { textContent: '1' }));
    new Image().src = '${elsewhere}icon.svg';
    fetch('${elsewhere}').catch(() => {});`;
  await page.route('**/probe.js', (route) => route.fulfill({ contentType: 'text/javascript', body: probe }));
  await visit(page);
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement('script'), { src: 'probe.js' })),
  );
  await expect
    .poll(() => page.evaluate(() => globalThis.blocked?.toSorted()))
    .toEqual(['connect-src', 'img-src', 'script-src', 'script-src-elem']);
});
