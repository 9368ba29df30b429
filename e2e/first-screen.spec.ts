import type { Page } from '@playwright/test';
import { add, press, pullWall, type, using } from './explore-support.ts';
import { button, planOf, replayOf, visit } from './sharing/page.ts';
import { expect, plotted, settled, test } from './support.ts';

/** The controls that are at least partly on the screen, with their sizes. */
const controlsInView = (page: Page) =>
  page.evaluate(() =>
    [
      ...document.querySelectorAll(
        'button, a, input, select, textarea, summary, [contenteditable="true"], [role="slider"]',
      ),
    ]
      .filter((control) => control.checkVisibility({ visibilityProperty: true }))
      .map((control) => {
        const { top, bottom, width, height } = (
          control.closest('.checkbox, .formula') ?? control
        ).getBoundingClientRect();
        const name = control.ariaLabel ?? control.textContent;
        return { name, top, bottom, width, height, inText: control.matches('.link, .term') };
      })
      .filter(({ top, bottom, width }) => width > 1 && bottom > 0 && top < innerHeight),
  );

const NAMES = Array.from({ length: 10 }, (_, index) => `parameter_${index}`);
const TEN = {
  version: 1,
  objective: { formula: `-20 * ${NAMES[3]} + ${NAMES.map((name) => `(${name} - 0.5)**2`).join(' + ')}` },
  steps: [
    {
      trials: 80,
      space: Object.fromEntries(NAMES.map((name) => [name, { type: 'float', low: 0, high: 1 }])),
    },
  ],
};

test.describe('on a laptop', () => {
  test.use({ viewport: { width: 1280, height: 720 } });

  test('at most 40 controls are in view, and so is the best trial, after a run too', async ({ page }) => {
    await visit(page);
    expect((await controlsInView(page)).length).toBeLessThanOrEqual(40);
    await pullWall(page, 1, 2);
    await page.mouse.up();
    await settled(page);
    expect((await controlsInView(page)).length).toBeLessThanOrEqual(40);
    await using(page, 'Trials to run', (field) => expect(field).toHaveValue('30'));
    await press(page, 'Run step 2');
    await expect(page.getByText('Next: trial 70')).toBeVisible();
    for (const part of ['.standing', '.best-params'])
      await expect(page.locator(part)).toBeInViewport({ ratio: 1 });
  });

  test('ten ranges are seen together, the pressed one stands out, and each selects the plot', async ({
    page,
  }) => {
    await visit(page, replayOf(TEN));
    for (const picture of await page.locator('.range-picture').all())
      await expect(picture).toBeInViewport({ ratio: 1 });
    await expect(page.locator('.range-picture path.below')).toHaveCount(10);
    const pressed = page.locator('.range-card:has([data-pressed="high"])');
    await expect(pressed).toHaveAttribute('data-range', NAMES[3]);
    await pressed.click();
    await settled(page);
    await expect(page.locator('[data-plot="densities"]')).toHaveAccessibleName(new RegExp(NAMES[3]));
    // The small picture peaks where the main plot's l does.
    const l = (await plotted(page, 'densities')).data.find(({ name }) => name === 'l');
    const outline = await page.locator('.folded path.below').getAttribute('d');
    const [peak] = [...outline.matchAll(/L([\d.]+) ([\d.]+)/g)].sort((a, b) => a[2] - b[2]);
    expect(Number(peak[1])).toBeCloseTo(l.x[l.y.indexOf(Math.max(...l.y))], 1);
  });

  test('when every trial fails, the reason is in view', async ({ page }) => {
    await visit(page, replayOf(planOf('Fails', 12, { objective: { formula: 'log(x - 5) + y' } })));
    await expect(page.locator('.failures')).toContainText(/All 12 trials failed.*is undefined/);
    await expect(page.locator('.failures')).toBeInViewport({ ratio: 1 });
  });

  test('a press outside a popover takes what was typed in it, unless that is refused', async ({ page }) => {
    await visit(page);
    await button(page, 'Search settings').click();
    const [count, outside] = [page.getByLabel('Trials to run'), page.getByRole('heading', { level: 1 })];
    await count.fill('many');
    await outside.click();
    await expect(count).toHaveAttribute('aria-invalid', 'true');
    await count.fill('7');
    await outside.click();
    await expect(count).toBeHidden();
    await expect(button(page, 'Run 7 more')).toBeVisible();
  });

  test('a pasted objective brings its formula, and any other result is named', async ({ page }) => {
    await visit(page);
    await add(page, 'Paste Optuna code…');
    const start = 'def objective(trial):\n    x = trial.suggest_float("x", -10, 10)\n    return ';
    await page.locator('textarea').fill(`${start}train(x)`);
    await expect(page.getByRole('dialog')).toContainText('Line 3, return train(x), is not used');
    await page.locator('textarea').fill(`${start}(x - 2) ** 2`);
    await button(page, 'Declare 1 parameter').click();
    await expect(page.getByRole('textbox', { name: 'Objective formula' })).toHaveText('(x - 2) ** 2');
    await type(page, 'Trials to run', '60');
    await press(page, 'Run 60 trials');
    expect(Number(await page.locator('.best-params b').textContent())).toBeCloseTo(2, 0);
  });
});

test('on a phone the header is one row, the picture and Run are in view, and targets are 44 px', async ({
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await visit(page);
  expect((await page.locator('.header').boundingBox()).height).toBeLessThan(50);
  for (const part of [page.locator('[data-plot="densities"]'), button(page, 'Run 30 more')])
    await expect(part).toBeInViewport({ ratio: 1 });
  const small = (await controlsInView(page)).filter(
    ({ width, height, inText }) => !inText && Math.min(width, height) < 43.5,
  );
  expect(small).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test('an embed fits its frame, whatever it has to show', async ({ page }) => {
  const plan = planOf('Embedded', 30, {
    objective: { formula: 'x + y / epoch', epochs: 5 },
  });
  for (const [width, height, phase] of [
    [720, 960],
    [720, 960, 'draw'],
    [1200, 600],
    [390, 700],
  ]) {
    await page.setViewportSize({ width, height });
    await page.goto('about:blank');
    await visit(page, replayOf(plan, { place: { view: 'explore', embed: true, phase } }));
    expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(height);
    await expect(page.locator('[data-plot="densities"]')).toBeInViewport({ ratio: 1 });
  }
});
