import type { Page } from '@playwright/test';
import { using } from '../explore-support.ts';
import { button } from '../sharing/page.ts';
import { expect, plotted, settled } from '../support.ts';

type Act = (page: Page) => Promise<unknown>;

export const task = (page: Page) => page.getByRole('region', { name: 'Task' });
export const explanation = (page: Page) => page.getByRole('region', { name: 'Explanation' });

const press =
  (name: string | RegExp): Act =>
  (page) =>
    page.getByRole('button', { name }).click();

const choose =
  (name: string): Act =>
  (page) =>
    button(page, name).click();

const slideToEnd =
  (name: RegExp): Act =>
  (page) =>
    page.getByRole('slider', { name }).press('End');

const inTurn =
  (...acts: Act[]): Act =>
  async (page) => {
    for (const act of acts) {
      await act(page);
      await settled(page);
    }
  };

const scrubToEnd = slideToEnd(/^Trial$/);

const play: Act = async (page) => {
  await using(page, 'Trials per second', (field) => field.selectOption({ label: '15/s' }));
  await page.getByRole('button', { name: 'Play', exact: true }).click();
  await expect(explanation(page)).toBeVisible();
  await using(page, 'End of the study', (control) => control.click());
};

/** Where `x` is on the screen, in a plot whose margins are fixed. */
async function pixelOf(page: Page, plot: string, x: number) {
  const element = page.locator(`[data-plot="${plot}"]`);
  await element.evaluate((shown) => shown.scrollIntoView({ block: 'end' }));
  const { margin, xaxis } = (await plotted(page, plot)).layout;
  const box = await element.boundingBox();
  const share = (x - xaxis.range[0]) / (xaxis.range[1] - xaxis.range[0]);
  return { x: box.x + margin.l + share * (box.width - margin.l - margin.r), y: box.y + box.height / 2 };
}

const CLICKS = [1, 3, 5, 9, 7, 8, 6.5, 7.5, 7.2, 7.7];

const hunt: Act = async (page) => {
  for (const [made, x] of CLICKS.entries()) {
    const at = await pixelOf(page, 'hunt', x);
    await page.mouse.click(at.x, at.y);
    await expect(page.getByText(new RegExp(`^${9 - made} trials? left`))).toBeVisible();
  }
};

const dragWall =
  (name: string, to: number, plot = 'densities'): Act =>
  async (page) => {
    const target = await pixelOf(page, plot, to);
    const wall = await page.getByRole('slider', { name }).boundingBox();
    const edge = name.startsWith('Upper') ? wall.x + 3 : wall.x + wall.width - 3;
    await page.mouse.move(edge, target.y);
    await page.mouse.down();
    await page.mouse.move(target.x, target.y, { steps: 3 });
    await page.mouse.up();
  };

const fix =
  (name: string): Act =>
  (page) =>
    page
      .getByRole('listitem')
      .filter({ hasText: name })
      .getByRole('button', { name: /the bound/ })
      .click();

/** On a trial if one is drawn, as when the learner misses a control. */
export async function strayClick(page: Page) {
  const dots = page.locator('.lesson-panels .point');
  const target =
    (await dots.count()) > 2
      ? dots.nth(2)
      : page.locator('.lesson-panels :is(h2, .stage-subtitle):visible').first();
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
}

const pickInTree: Act = async (page) => {
  const box = await page.locator('[data-plot="tree"] .annotation', { hasText: 'momentum' }).boundingBox();
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
};

const race = press(/^Race \d+ seeds/);

/** What each stage's task asks for, done with the pointer and the keyboard. */
export const SOLUTIONS: Record<string, Act[]> = {
  optimiser: [hunt],
  split: [slideToEnd(/Good share/), play],
  ratio: [press('Pick A in the plot'), slideToEnd(/Candidates/)],
  joint: [choose('Independent'), choose('Independent')],
  ranges: [
    inTurn(dragWall('Upper wall of reg_alpha', 2), press('Run step 2')),
    inTurn(choose('Stock Optuna'), choose('Frontier TPE'), race),
    dragWall('Lower wall of reg_alpha', 1.1),
  ],
  climb: [scrubToEnd, inTurn(dragWall('Upper wall of x', 15.5, 'map'), press('Run step 2'))],
  stepwise: [choose('All at once'), choose('All at once')],
  'real-world': [
    choose('Log scale'),
    pickInTree,
    (page) => page.getByRole('slider', { name: 'Trial', exact: true }).fill('51'),
    choose('Count them as poor'),
  ],
  improvement: [slideToEnd(/Good share/), press('Draw the expected improvement')],
  gp: [
    press('Fit a Gaussian process'),
    race,
    scrubToEnd,
    inTurn(dragWall('Upper wall of x', 13, 'map'), press('Run step 2')),
  ],
  pruning: [
    choose('Stop those that lag'),
    choose('Halve from epoch 1'),
    inTurn(
      ...Array(3).fill((page: Page) => page.getByRole('slider', { name: 'First rung' }).press('ArrowRight')),
    ),
    race,
  ],
  explore: [race, race],
  lucky: [press('Run the best trial 20 more times'), press('Train 50 models')],
  debug: [
    press('Show the findings'),
    inTurn(fix('init_lr'), fix('n_units_1'), fix('n_units_2'), press(/^Run (step|\d+ more)/)),
    race,
  ],
  seeds: [choose('Random search'), race, race],
};
