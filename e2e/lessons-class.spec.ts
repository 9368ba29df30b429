import { expectAccessible } from './axe.ts';
import { explanation, task } from './lessons/learner.ts';
import { button } from './sharing/page.ts';
import { expect, idle, plotted, settled, test, trace } from './support.ts';

test.use({ viewport: { width: 1280, height: 720 } });

test('a lecturer presents with a clicker, and the explanation waits to be asked for', async ({ page }) => {
  const look = async () => {
    await settled(page);
    const sizeOf = (selector) =>
      page
        .locator(selector)
        .first()
        .evaluate((text) => Number.parseFloat(getComputedStyle(text).fontSize));
    return [
      await sizeOf('.lesson-opening > p'),
      await sizeOf('.xtick text'),
      (await trace(page, 'densities', 'l')).line.width,
    ];
  };
  await page.goto('./#lesson.split');
  const usual = await look();
  await expect(button(page, /^(Next|Skip)/)).toBeInViewport({ ratio: 1 });
  await button(page, 'Present').click();
  await expect(page.getByRole('banner')).toBeHidden();
  for (const [index, size] of (await look()).entries()) expect(size).toBeGreaterThan(1.3 * usual[index]);
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThanOrEqual(720);

  await page.getByRole('slider', { name: /Good share/ }).press('ArrowUp');
  await expect(task(page)).toContainText('γ 0.15');
  // The slider still has the focus.
  await page.keyboard.press('ArrowRight');
  await expect(task(page)).toContainText(/Done.*γ 0.5/);
  await expect(explanation(page)).toBeHidden();
  await expect(page.locator('[data-right="true"]')).toHaveCount(0);
  await page.keyboard.press('PageDown');
  await expect(explanation(page)).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
  await page.keyboard.press('PageDown');
  await expect(page).toHaveURL(/#lesson\.split\/2\/present$/);
  await page.reload();
  await settled(page);
  await page.keyboard.press('ArrowLeft');
  await expect(button(page, 'Show the explanation')).toBeVisible();
  await page.keyboard.press('ArrowRight');
  await expect(explanation(page)).toBeVisible();
  await button(page, 'Start this lesson again').click();
  await expect(button(page, 'Show me')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('banner')).toBeVisible();
});

test('the clicker plays a build-up, and the fullest slides fit', async ({ page }) => {
  await page.goto('./#lesson.split/2/present');
  await settled(page);
  const shown = page.getByRole('slider', { name: 'Trial', exact: true }).evaluate(
    (slider) =>
      new Promise((resolve) => {
        const seen = new Set();
        const look = () =>
          seen.add(slider.value).has('30') ? resolve(seen.size) : requestAnimationFrame(look);
        look();
      }),
  );
  await page.keyboard.press('ArrowRight');
  expect(await shown).toBeGreaterThan(10);

  const expectFit = async () => {
    await settled(page);
    for (const part of await page
      .locator('.guide-text > section:visible, .guide button:visible, .plot')
      .all())
      await expect(part).toBeInViewport({ ratio: 0.99 });
  };
  for (const part of ['ranges/2', 'real-world/2', 'gp/2']) {
    await page.goto(`./#lesson.${part}/present`);
    await expect(button(page, 'Show me')).toBeVisible();
    await expectFit();
    await page.keyboard.press('ArrowRight');
    await button(page, 'Show the explanation').click();
    await expectFit();
  }
});

test('practice gives fresh rounds, and a score that a reload neither loses nor raises', async ({ page }) => {
  const answer = page.getByRole('region', { name: 'Answer' });
  const score = page.getByText(/^Score:/);
  await page.goto('./#lessons');
  await page.getByRole('link', { name: /Pick the next trial/ }).click();
  const seen = new Set();
  for (const wins of [true, false]) {
    await settled(page);
    const [{ layout }, l, g] = [
      await plotted(page, 'guess'),
      await trace(page, 'guess', 'l'),
      await trace(page, 'guess', 'g'),
    ];
    const ratioAt = (letter) => {
      const at = l.x.findIndex((x) => x >= layout.shapes.find(({ name }) => name === letter).x0);
      return l.y[at] / g.y[at];
    };
    seen.add(l.y.join());
    await button(
      page,
      `Pick ${[...'ABCD'].sort((a, b) => ratioAt(b) - ratioAt(a)).at(wins ? 0 : -1)} in the plot`,
    ).click();
    await expect(answer).toContainText(wins ? 'Right.' : 'Not quite.');
    if (wins) await button(page, 'Next round').click();
  }
  expect(seen.size).toBe(2);
  await page.reload();
  await page.getByRole('button', { name: /★ wins/ }).click();
  await expect(score).toHaveText('Score: 1 of 2 right');

  await button(page, 'What is wrong with this space?').click();
  await settled(page);
  await button(page, 'Nothing is wrong').click();
  await expect(answer.locator('[data-right="true"]')).toHaveCount(1);
  const isRight = (await button(page, /^Nothing is wrong/).getAttribute('data-right')) === 'true';
  await expect(score).toHaveText(`Score: ${Number(isRight)} of 1 right`);
  await expectAccessible(page);
});

test('a lesson that nobody has done prints with its figures, numbers, formulas and references', async ({
  page,
}) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.goto('./#lesson.improvement');
  await button(page, 'Notes').click();
  await expect(button(page, 'Print')).toBeEnabled();
  await idle(page);
  await expectAccessible(page);
  await page.emulateMedia({ media: 'print' });
  const notes = page.getByRole('article');
  await expect(page.getByRole('banner').or(button(page, 'Print'))).toHaveCount(0);
  expect(await notes.locator('img').evaluateAll((all) => all.map((image) => image.naturalWidth > 0))).toEqual(
    [true, true],
  );
  const peak = /peaks at ([\d.]+)\.$/.exec(await notes.locator('img').last().getAttribute('alt'))[1];
  await expect(notes).toContainText(`Expected improvement peaks at ${peak}, and`);
  await expect(notes.locator('.katex-display')).toHaveCount(4);
  await expect(notes).toContainText('Algorithms for Hyper-Parameter Optimization');
});

test('a worksheet has the questions and the opening figures, and no answers, even once it is solved', async ({
  page,
}) => {
  await page.goto('./#lesson.ratio');
  await button(page, 'Show me').click();
  await expect(explanation(page)).toContainText('TPE runs D');
  await expect(page.getByRole('main')).not.toContainText(/you picked|your pick/i);
  await button(page, 'Notes').click();
  const sheet = page.getByRole('article');
  await expect(sheet).toContainText('The answer is');
  await page.getByRole('radio', { name: 'Worksheet' }).click();
  await expect(page).toHaveURL(/#lesson\.ratio\/worksheet$/);
  await idle(page);
  await expect(sheet.getByText('What happened, and why?')).toHaveCount(2);
  await expect(sheet).toContainText('What makes a place promising to TPE?');
  await expect(sheet).not.toContainText(/The answer is|TPE runs D/);
  await expect(sheet.locator('.katex-display')).toHaveCount(0);
  await expect(sheet.locator('img').first()).toHaveAttribute('alt', /^At A, /);
});
