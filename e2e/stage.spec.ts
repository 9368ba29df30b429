import type { Page } from '@playwright/test';
import { press, type } from './explore-support.ts';
import { planOf, replayOf, visit } from './sharing/page.ts';
import { expect, settled, test } from './support.ts';

test.use({ viewport: { width: 1280, height: 720 } });

const plot = (page: Page) => page.locator('[data-plot="densities"]');
const headline = (page: Page) => page.locator('.stage > .headline');
const along = (formula: string, space: object) =>
  replayOf(planOf('Stage', 40, { objective: { formula }, steps: [{ trials: 40, space }] }));

async function resize(page: Page, width: number, height: number) {
  await page.setViewportSize({ width, height });
  await expect
    .poll(() =>
      plot(page).evaluate((own) => Math.abs(own.clientWidth - own.querySelector('svg').clientWidth)),
    )
    .toBeLessThanOrEqual(1);
  await settled(page);
}

/** The labels that lie on a line, a marker or another label, as the browser itself has drawn them. */
const collisions = (page: Page) =>
  plot(page).evaluate((element) => {
    const labels = [...element.querySelectorAll('.annotation-text')].map((text) => {
      const { left, right, top, bottom } = text.getBoundingClientRect();
      // A line of type has empty space above and below its letters.
      return { text: text.textContent, left, right, top: top + 3, bottom: bottom - 3 };
    });
    const lines = element.querySelectorAll<SVGPathElement>('.js-line, .layer-above .shapelayer path');
    const ink = [...lines].flatMap((path) =>
      Array.from({ length: 400 }, (_, at) => {
        const { x, y } = path
          .getPointAtLength((at / 399) * path.getTotalLength())
          .matrixTransform(path.getScreenCTM());
        return { left: x, right: x, top: y, bottom: y };
      }),
    );
    const marks = [...element.querySelectorAll('.point')].map((point) => point.getBoundingClientRect());
    const touch = (a, b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    if (labels.length < 4 || ink.length === 0) return ['too little is drawn'];
    return labels
      .filter((label) => [...labels, ...ink, ...marks].some((other) => touch(label, other)))
      .map(({ text }) => text);
  });

test('the densities have 15% of the screen and grow with it, and their labels are clear at any size', async ({
  page,
}) => {
  const area = async () => {
    const { width, height } = await plot(page).locator('.draglayer .xy2 .nsewdrag').boundingBox();
    return width * height;
  };
  await visit(page);
  expect(await area()).toBeGreaterThanOrEqual(0.15 * 1280 * 720);
  await expect(headline(page)).toHaveText('Better values may lie beyond 1: drag the wall outwards');
  expect(await collisions(page)).toEqual([]);

  const box = await plot(page).boundingBox();
  await type(page, 'reg_alpha high', '2');
  await expect(headline(page)).toHaveText(
    'All 40 trials still count, and the next one crosses the old bound',
  );
  expect(await plot(page).boundingBox()).toEqual(box);
  for (const [width, height] of [
    [1280, 720],
    [390, 844],
    [1920, 1080],
  ]) {
    await resize(page, width, height);
    expect(await collisions(page)).toEqual([]);
    await expect(plot(page)).toContainText('old bound');
    expect(await headline(page).evaluate((own) => own.scrollWidth - own.clientWidth)).toBe(0);
  }
  expect(await area()).toBeGreaterThanOrEqual(0.15 * 1920 * 1080);
});

test('long choices are read whole, clear of each other and of the title', async ({ page }) => {
  const choices = ['linear', 'cosine', 'cosine_with_hard_restarts', 'polynomial_with_warmup', 'constant'];
  await visit(
    page,
    along('x', { kind: { type: 'categorical', choices }, x: { type: 'float', low: 0, high: 1 } }),
  );
  await expect(plot(page).locator('.xtick')).toHaveText(choices);
  expect(await collisions(page)).toEqual([]);
  for (const [width, height] of [
    [1280, 720],
    [390, 844],
  ]) {
    await resize(page, width, height);
    const [frame, title] = [
      await plot(page).boundingBox(),
      await plot(page).locator('.xtitle').boundingBox(),
    ];
    for (const tick of await plot(page).locator('.xtick').all()) {
      const box = await tick.boundingBox();
      expect(box.x).toBeGreaterThanOrEqual(frame.x);
      expect(box.y + box.height).toBeLessThanOrEqual(title.y + 2);
    }
    expect(title.y + title.height).toBeLessThanOrEqual(frame.y + frame.height + 2);
  }
});

test('a best trial on a bound that cannot widen has the reason at its wall', async ({ page }) => {
  await visit(page, along('-subsample', { subsample: { type: 'float', low: 0.5, high: 1 } }));
  await expect(headline(page)).toHaveText('The best trial is at the upper bound, and widening stops there');
  await expect(page.locator('.wall-hint')).toHaveText(
    'Widening stops here: the usual libraries go no further',
  );
  await expect(page.locator('.wall-hint')).toBeInViewport({ ratio: 1 });
});

test('a typed bound is seen to move the curves, while the page is busy, unless motion is reduced', async ({
  page,
}) => {
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  const painter = page.waitForResponse(/\/paint-.*\.js$/);
  await visit(page);
  await (await painter).finished();
  // Each painting begins by setting the canvas's scale.
  await page.locator('[data-motion="densities"]').evaluate((canvas: HTMLCanvasElement) => {
    const pen = canvas.getContext('2d', { alpha: false });
    const { setTransform } = pen;
    window.paintings = [];
    pen.setTransform = (...scale) => {
      window.paintings.push(canvas.parentElement.ariaBusy);
      setTransform.apply(pen, scale);
    };
  });
  const paintings = () => page.evaluate(() => window.paintings.splice(0));
  await type(page, 'reg_alpha high', '2');
  const seen = await paintings();
  expect(seen.length).toBeGreaterThan(1);
  expect(new Set(seen.slice(1))).toEqual(new Set(['true']));
  await expect(page.locator('[data-motion="densities"]')).toBeHidden();

  await page.emulateMedia({ reducedMotion: 'reduce' });
  await press(page, 'Undo');
  expect(await paintings()).toEqual([]);
});
