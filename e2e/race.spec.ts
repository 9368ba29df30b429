import { defaultSetup, entrantOf } from '../src/analysis/race/entrants.ts';
import { raceOf } from '../src/analysis/race/race.ts';
import { summarise } from '../src/analysis/race/summary.ts';
import { quantile } from '../src/core/maths.ts';
import { parseExperiment } from '../src/experiment/schema.ts';
import { linkTo } from '../src/formats/link/write.ts';
import { GALLERY } from '../src/objectives/gallery/gallery.ts';
import { openLink } from '../test/support/links.ts';
import { runRace } from '../test/support/races.ts';
import { axe, expectLegible } from './axe.ts';
import { press } from './explore-support.ts';
import { button, shown } from './sharing/page.ts';
import { expect, plotted, settled, test, trace } from './support.ts';

const widening = parseExperiment(GALLERY.find(({ id }) => id === 'reg-alpha').plan);
const forgetful = { ...entrantOf('tpe'), name: '<b>forgetful</b>', history: 'step' };
const small = { entrants: [entrantOf('tpe'), forgetful, entrantOf('random')], seeds: 12 };

async function openRace(page, experiment, race) {
  const { fragment } = await linkTo(experiment, { view: 'race', race });
  await page.goto(`/#${fragment.replace(/^#/, '')}`);
}

const verdict = (page) => page.getByRole('region', { name: 'Verdict' });
const seedsPlotted = async (page, name) => (await trace(page, 'race-finals', name))?.x;
const inAddress = async (page) => openLink(page.url());

test('the plots and the verdict show what Node computes from the same link', async ({ page }) => {
  const race = raceOf(widening, small);
  const runs = await runRace(race);
  await openRace(page, widening, small);
  await settled(page);

  const { data, layout } = await plotted(page, 'race-bands');
  expect(layout.yaxis.type).toBe('log');
  expect(layout.shapes.map(({ x0 }) => x0)).toEqual([30]);
  for (const [lane, name] of ['tpe', '&lt;b&gt;forgetful&lt;/b&gt;', 'random'].entries()) {
    const over = (share) =>
      race.checkpoints.map((_, at) =>
        quantile(Float64Array.from(runs[lane], ({ curve }) => curve[at]).sort(), share),
      );
    expect(data.find((line) => line.name === name).y).toEqual(over(0.5));
    expect(data.find((band) => band.name === `${name} band`).y).toEqual([
      ...over(0.25),
      ...over(0.75).reverse(),
    ]);
    expect(await seedsPlotted(page, name)).toEqual(runs[lane].map(({ best }) => best));
  }
  const { headline, detail } = summarise(race, runs).verdict;
  await expect(verdict(page).getByRole('status')).toHaveText(headline + detail);
  expect((await axe(page).analyze()).violations).toEqual([]);
  await expectLegible(page);
});

test('a clicked seed opens in Explore, and the Race tab leads back to the same race', async ({ page }) => {
  await openRace(page, widening, small);
  await settled(page);
  const before = await plotted(page, 'race-finals');
  const { x } = before.data.find(({ name }) => name?.includes('forgetful'));
  const seed = x.indexOf(Math.max(...x));
  const rows = page.locator('[data-plot="race-finals"] .trace:has(.point)');
  await rows.nth(1).locator('.point').nth(seed).click({ force: true });

  await expect(button(page, 'Explore')).toHaveAttribute('aria-current');
  await settled(page);
  const { trials, best, ...opened } = await shown(page);
  expect([opened.seed, opened.steps[1].history, trials[best].values[0]]).toEqual([seed, 'step', x[seed]]);

  await button(page, 'Race').click();
  await settled(page);
  expect((await plotted(page, 'race-finals')).data).toEqual(before.data);
});

test('a seed can be opened from the keyboard, and the notice leads back', async ({ page }) => {
  await openRace(page, widening, small);
  await settled(page);
  await page.getByLabel('Run of').selectOption('random');
  await page.getByLabel('Seed, best first').selectOption('7');
  await button(page, 'Open in Explore').press('Enter');
  await expect(page).toHaveTitle(/random, seed 7/);
  await button(page, 'Back to the race').click();
  await expect(verdict(page)).toContainText('3 entrants × 12 seeds');
});

test('it starts by itself, and edits reach the plots, the link and undo', async ({ page }) => {
  await page.goto('/');
  await button(page, 'Race').click();
  await settled(page);
  expect(await seedsPlotted(page, 'random')).toHaveLength(50);
  const suggested = defaultSetup(parseExperiment(GALLERY[0].plan));
  await expect.poll(async () => (await inAddress(page)).viewState.race).toEqual(suggested);

  await page.getByLabel('Seeds', { exact: true }).fill('8');
  await page.keyboard.press('Enter');
  const entrant = page.locator('.entrant').first();
  await entrant.locator('summary').click();
  await entrant.getByLabel('Good share').fill('0.5');
  await page.keyboard.press('Enter');
  await expect.poll(() => seedsPlotted(page, 'tpe (gamma = 0.5)')).toHaveLength(8);
  await expect
    .poll(async () => (await inAddress(page)).viewState.race)
    .toMatchObject({ seeds: 8, entrants: { 0: { sampler: { gamma: 0.5 } } } });

  await entrant.getByLabel('Sampler').selectOption('hill-climb');
  await expect(page.getByRole('alert')).toContainText('the entrant "hill-climb" cannot run');
  await page.getByRole('button', { name: /^Undo/ }).click();
  await expect(verdict(page)).toContainText('3 entrants × 8 seeds');
});

test('a long race waits to be started, streams in, stops, and goes on after a reload in one of its runs', async ({
  page,
}) => {
  const steps = widening.steps.map((step) => ({ ...step, trials: 300 }));
  await openRace(page, { ...widening, steps }, { ...small, seeds: 1000 });
  await expect(page.getByText(/This one takes about [\d.]+ \w+ of computing/)).toBeVisible();
  await button(page, 'Start the race').click();
  await expect(page.locator('[data-plot="race-finals"].js-plotly-plot')).toBeVisible();
  await verdict(page).getByRole('button', { name: 'Stop' }).click();
  await settled(page);
  const before = await seedsPlotted(page, 'tpe');
  const { length } = before;
  expect(await seedsPlotted(page, 'random')).toHaveLength(length);
  await expect(verdict(page)).toContainText(`${length} of 1,000 seeds done`);
  await expect(verdict(page).getByRole('heading')).toHaveText('No verdict yet');
  await expect.poll(() => page.workers().filter((worker) => worker.url().includes('race'))).toEqual([]);

  await press(page, 'Open in Explore');
  await page.reload();
  await settled(page);
  await press(page, 'Race');
  await expect(page.getByLabel('Seeds', { exact: true })).toHaveValue('1000');
  expect(await seedsPlotted(page, 'tpe')).toEqual(before);
  await expect(verdict(page).getByRole('heading')).toHaveText('No verdict yet');
  await button(page, 'Resume').click();
  await expect.poll(async () => (await seedsPlotted(page, 'tpe')).length).toBeGreaterThan(length);
});

test('a study without an objective says why it cannot race', async ({ page }) => {
  await openRace(page, { ...widening, objective: undefined });
  await expect(page.getByRole('region', { name: 'This study cannot race' })).toContainText(
    'needs an objective',
  );
});
