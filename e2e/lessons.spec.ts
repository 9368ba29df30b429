import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Page } from '@playwright/test';
import { COURSE } from '../src/lessons/course/course.ts';
import { expectAccessible, expectUsable } from './axe.ts';
import { explanation, SOLUTIONS, strayClick, task } from './lessons/learner.ts';
import { NUMBERS, numbersPlotted, numbersQuoted } from './lessons/numbers.ts';
import { button, visit } from './sharing/page.ts';
import { expect, idle, plotted, settled, test, trace } from './support.ts';

const question = (page: Page) => page.getByRole('group', { name: /^Predict/ });

async function openFile(page: Page, opener: string, lesson: unknown) {
  const chooser = page.waitForEvent('filechooser');
  await button(page, opener).click();
  const buffer = Buffer.from(JSON.stringify(lesson));
  await (await chooser).setFiles({ name: 'mine.json', mimeType: 'application/json', buffer });
}

/** Parts that between them show every kind of panel. */
const AUDITED = ['improvement/1', 'ranges/1', 'gp/0', 'gp/2', 'climb/0', 'real-world/1', 'debug/1'];

/** Parts that between them keep every kind of work: clicks, a what-if, a run, variants, a race, a view, a picture. */
const RELOADED = ['optimiser/0', 'split/0', 'ranges/0', 'ranges/1', 'real-world/2', 'pruning/2', 'lucky/1'];

for (const [id, { title, stages }] of COURSE) {
  test(`a learner completes "${title}", with a stray click in each part, and is told what is plotted`, async ({
    page,
  }) => {
    await page.goto(`./#lesson.${id}`);
    for (const [index, stage] of stages.entries()) {
      await expect(page.getByRole('group', { name: /^Predict/, disabled: false })).toBeVisible();
      await idle(page);
      await question(page)
        .getByRole('radio')
        .nth(stage.question.options.indexOf(stage.question.answer))
        .check();
      await expect(explanation(page)).toBeHidden();
      await strayClick(page);
      await idle(page);
      await SOLUTIONS[id][index](page);
      await expect(explanation(page)).toContainText('As you predicted');
      await settled(page);
      const quoted = await numbersQuoted(page);
      const words = await explanation(page).textContent();

      if (RELOADED.includes(`${id}/${index}`)) {
        await page.reload();
        await settled(page);
        await expect(explanation(page)).toHaveText(words);
      }
      const drawn = await numbersPlotted(page, NUMBERS[id][index]);
      expect(quoted).toEqual(drawn.map((value) => value ?? expect.any(Number)));
      expect(words).not.toContain('The plot has changed');
      if (AUDITED.includes(`${id}/${index}`)) await expectAccessible(page);
      if (index < stages.length - 1) await button(page, 'Next').click();
    }
  });
}

test('the end of a lesson opens in the playground, and the list marks the lesson as finished', async ({
  page,
}) => {
  await page.goto('./#lesson.ratio');
  for (const onwards of ['Next', 'Open this in the playground']) {
    await button(page, 'Show me').click();
    await expect(explanation(page)).toBeVisible();
    await button(page, onwards).click();
  }
  await expect(button(page, 'Explore')).toHaveAttribute('aria-current');
  await expect(page).toHaveURL(/#v1\./);
  await button(page, 'Lessons').click();
  await expect(page.getByRole('link', { name: 'Why the ratio finished' })).toBeVisible();
});

test('a climb that starts on the tallest hill says why it is not done, and a finished text stays', async ({
  page,
}) => {
  await page.goto('./#lesson.climb');
  await settled(page);
  const map = await page.locator('[data-plot="map"] .nsewdrag').boundingBox();
  await page.mouse.click(map.x + 0.72 * map.width, map.y + 0.32 * map.height);
  await expect(task(page)).toContainText('This climb began on the tallest hill');
  await page.mouse.click(map.x + 0.2 * map.width, map.y + 0.8 * map.height);
  await expect(explanation(page)).toContainText('a height of 5,');

  await button(page, 'Next').click();
  await settled(page);
  await SOLUTIONS.climb[1](page);
  await page.getByRole('slider', { name: 'Upper wall of x' }).press('ArrowRight');
  await expect(explanation(page)).toContainText(/rose from 87.5 to 100.*The plot has changed/);
  await button(page, 'Show it as it was').click();
  await expect(explanation(page)).not.toContainText('The plot has changed');
  await settled(page);
  expect((await plotted(page, 'densities')).layout.shapes.findLast(({ name }) => name === 'bound').x0).toBe(
    15,
  );
});

test('a finished part keeps its answer and its picture, through its tab and in a later visit', async ({
  page,
  context,
}) => {
  await page.goto('./#lesson.split');
  await settled(page);
  await question(page).getByRole('radio').first().check();
  await SOLUTIONS.split[0](page);
  await button(page, 'Next').click();
  await button(page, 'The cut').click();
  await expect(explanation(page)).toContainText(/Not quite.*Now 15 trials/);

  const later = await context.newPage();
  await later.goto('./#lessons');
  await later.getByRole('link', { name: /Good and the rest 1 of 2 done/ }).click();
  await expect(later).toHaveURL(/#lesson\.split\/2$/);
  await button(later, 'The cut').click();
  await expect(explanation(later)).toContainText(/Not quite.*Now 15 trials/);
  await settled(later);
  expect((await trace(later, 'densities', 'below')).x).toHaveLength(15);

  await button(later, 'All lessons').click();
  await button(later, 'Forget my progress').click();
  await expect(later.getByText('1 of 2 done')).toBeHidden();
  await later.goto('./#lesson.split');
  await later.reload();
  await expect(button(later, 'Show me')).toBeVisible();
});

test('a comparison stands side by side, and a task that needs no wall offers none', async ({ page }) => {
  await page.goto('./#lesson.joint');
  await settled(page);
  await button(page, 'Independent').click();
  await expect(explanation(page)).toContainText('multivariate=True is the joint model');
  await settled(page);
  const [left, right] = await Promise.all(
    ['Joint', 'Independent'].map((name) =>
      page.getByRole('region', { name, exact: true }).locator('.plot').boundingBox(),
    ),
  );
  expect(right.y).toBeCloseTo(left.y, 0);
  expect(right.x).toBeGreaterThan(left.x + left.width);

  for (const [part, walls] of [
    ['split', 0],
    ['ranges', 2],
  ]) {
    await page.goto(`./#lesson.${part}`);
    await expect(page.locator('[data-plot="densities"]')).toBeVisible();
    await settled(page);
    await expect(page.getByRole('slider', { name: /wall of/ })).toHaveCount(walls);
    await expect(page.locator('.headline:visible')).toHaveCount(1);
  }
});

test('an explanation says so once the plot is along another parameter', async ({ page }) => {
  await page.goto('./#lesson.ranges/3');
  await button(page, 'Show me').click();
  await expect(explanation(page)).toContainText('hollow trials');
  const parameter = page.getByRole('combobox', { name: 'Parameter to draw' });
  await parameter.selectOption('lr');
  await button(page, 'Show it as it was').click();
  await expect(parameter).toHaveValue('reg_alpha');
});

test('an author is warned of a check that cannot hold, and finds the last draft in the list', async ({
  page,
}) => {
  const lesson = { ...COURSE.get('ranges'), title: 'My walls' };
  const stages = [{ ...lesson.stages[0], check: [{ fact: 'high:reg_alpha', atLeast: 3 }] }];
  await page.goto('./#lessons');
  await openFile(page, 'Open a lesson file', { ...lesson, stages });
  await expect(page.getByText('Part 1: its check does not hold after Show me')).toBeVisible();
  await button(page, 'All lessons').click();
  await openFile(page, 'Open a lesson file', { ...lesson, summary: 'Second draft.' });
  await button(page, 'All lessons').click();
  await page.reload();
  const card = page.getByRole('link', { name: /My walls/ });
  await expect(card).toHaveText(/Second draft/);
  await idle(page);
  await expect(page.locator('.lesson-card:not(:has(circle))')).toHaveCount(0);
  await button(page, 'Take “My walls” off the list').click();
  await expect(card).toBeHidden();
  await page.locator('.notices').getByRole('button', { name: 'Undo' }).click();
  await card.click();
  await expect(page.getByRole('heading', { name: 'My walls' })).toBeVisible();
});

test.describe('on a phone, in the dark', () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, colorScheme: 'dark' });

  test('the two games are played by touch and by keyboard, and the formulas come from this site', async ({
    page,
  }) => {
    const requests: string[] = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto('./#lesson.optimiser');
    await settled(page);
    for (const part of [page.locator('[data-plot="hunt"]'), task(page)])
      await expect(part).toBeInViewport({ ratio: 1 });
    for (const control of await page.locator('main :is(button:not(.term), label:has(input)):visible').all())
      expect((await control.boundingBox()).height).toBeGreaterThanOrEqual(44);
    await page.locator('[data-plot="hunt"]').tap();
    await expect(page.getByText('9 trials left')).toBeVisible();
    const slider = page.getByRole('slider', { name: 'The x to try' });
    for (let left = 9; left > 0; left--)
      for (const key of ['ArrowRight', 'ArrowRight', 'Enter']) await slider.press(key);
    await expect(task(page)).toBeInViewport();
    await button(page, 'Read why').tap();
    await expect(explanation(page).getByRole('heading')).toBeInViewport();
    const { x, y } = await trace(page, 'hunt', 'you');
    expect(x.at(-1)).toBeCloseTo(6.8);
    await expect(explanation(page)).toContainText(
      `on the curve is ${Number(Math.min(...y).toPrecision(3))}.`,
    );

    expect(requests.filter((url) => /katex/i.test(url))).toEqual([]);
    await button(page, 'Show the formulas').tap();
    await expect(page.locator('dialog .katex-html')).toContainText('0.65');
    const fonts = () => requests.filter((url) => url.includes('KaTeX_'));
    await expect.poll(() => fonts().length).toBeGreaterThan(0);
    for (const url of fonts()) expect(url).toMatch(/^http:\/\/127\.0\.0\.1.*\.woff2$/);
    await expectAccessible(page);

    await page.goto('./#lesson.ratio');
    await expect(button(page, /^A x =/)).toBeVisible();
    await settled(page);
    const { data } = await plotted(page, 'guess');
    expect(data.filter(({ name }) => ['winner', 'objective'].includes(name))).toEqual([]);
    await button(page, /^B x =/).press('Enter');
    await expect(explanation(page)).toContainText('TPE runs D');
    await expect(button(page, /your pick/)).toContainText('B');
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});

test('a lesson survives reload and Back, and the user’s experiment waits for them', async ({ page }) => {
  const fetched: string[] = [];
  page.on('request', (request) => fetched.push(basename(request.url())));
  await visit(page);
  const assets = readdirSync('dist/site/assets').filter((file) => fetched.includes(file));
  expect(assets).not.toEqual([]);
  expect(
    assets.filter((file) => readFileSync(`dist/site/assets/${file}`).includes('Be the optimiser')),
  ).toEqual([]);
  await page.getByLabel('reg_alpha high').fill('1.75');
  await page.keyboard.press('Enter');
  await button(page, 'Lessons').click();
  await expect(page.getByRole('link', { name: /Why the ratio/ })).toBeVisible();
  await expectUsable(page);

  await page.getByRole('link', { name: /Why the ratio/ }).click();
  await question(page).getByRole('radio').first().check();
  await button(page, /^C x =/).click();
  await button(page, 'Next').click();
  await expect(page).toHaveURL(/#lesson\.ratio\/2$/);
  await page.goBack();
  await expect(button(page, /^C your pick/)).toBeVisible();
  await page.reload();
  await expect(explanation(page)).toContainText('Not quite');
  await expect(button(page, /^C your pick/)).toBeVisible();
  await expect(page).toHaveURL(/#lesson\.ratio$/);

  await button(page, 'All lessons').click();
  await expect(page.getByRole('heading', { name: 'TPE in twenty minutes' })).toBeVisible();
  await button(page, 'Explore').click();
  await expect(page.getByLabel('reg_alpha high')).toHaveValue('1.75');
});

test('a teacher changes a template and shares it, and its text stays text', async ({ page, browser }) => {
  await page.goto('./#lessons');
  await button(page, 'Download a template').click();
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'Why the ratio' }).click();
  const lesson = JSON.parse(readFileSync(await (await download).path(), 'utf8'));
  const [stage] = lesson.stages;

  await openFile(page, 'Open a lesson file', { ...lesson, stages: [{ ...stage, intro: 'Best: {bets}' }] });
  await expect(page.getByRole('alert')).toContainText(
    'stages[0].intro: there is no fact "bets"; did you mean "best"?',
  );

  const markup = '<img src="icon.svg"> <a href="#here">link</a>';
  const formulas = ['\\href{#here}{link} \\includegraphics{icon.svg}', '\\def\\a{\\a\\a}\\a'].map((tex) => ({
    tex,
    caption: markup,
  }));
  const stages = [
    { ...stage, intro: `${markup} **Überblick** **{trials}** $\\gamma$`, explanation: markup, formulas },
  ];
  await openFile(page, 'Open', { ...lesson, title: markup, stages });
  await button(page, 'Link to this lesson').click();
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();

  const pupil = await browser.newPage({ serviceWorkers: 'block' });
  await pupil.goto(`${link.slice(0, -50)}%20${link.slice(-50)}`.replaceAll('_', '\\_'));
  await expect(pupil.locator('.lesson-opening > p').locator('strong, b, .katex-html')).toHaveText([
    'Überblick',
    '28',
    'γ',
  ]);
  await expect(pupil.getByRole('heading', { name: markup })).toBeVisible();
  await button(pupil, /^A x =/).click();
  await expect(explanation(pupil)).toContainText(markup);
  await button(pupil, 'Show the formulas').click();
  await expect(pupil.getByRole('dialog')).toContainText('Too many expansions');
  await expect(pupil.locator('.guide').locator('a, img')).toHaveCount(0);

  await pupil.goto(link.slice(0, -100));
  await expect(pupil.getByRole('alert')).toContainText('cut short');
  await pupil.close();
});
