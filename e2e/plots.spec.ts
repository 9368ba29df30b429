import { createRequire } from 'node:module';
import { PALETTES } from '../src/drawing/plot/palette.ts';
import { experimentToJson } from '../src/experiment/file.ts';
import { linkTo } from '../src/formats/link/write.ts';
import { toPlotly } from '../src/ui/plot/to-plotly.ts';
import { everyFigure } from '../test/support/figures.ts';
import { experiment, float, run } from '../test/support/studies.ts';
import { inNode, screenAt, visitExample } from './explore-support.ts';
import { expect, settled, test, trace } from './support.ts';

test("bare Plotly draws every figure as an SVG, in which users' text is still text", async ({ page }) => {
  const name = '<a href=#>x</a>';
  await page.addScriptTag({
    path: createRequire(import.meta.url).resolve('plotly.js/dist/plotly-cartesian.min.js'),
  });
  const unnamed = [];
  for (const [kind, figure] of Object.entries(await everyFigure(name, PALETTES.light))) {
    const drawn = await page.evaluate(
      async (input) => {
        const text = await Plotly.toImage(input, {
          format: 'svg',
          width: 700,
          height: 400,
          imageDataOnly: true,
        });
        const svg = new DOMParser().parseFromString(text, 'image/svg+xml').documentElement;
        const count = (selector) => svg.querySelectorAll(selector).length;
        return { marks: count('.trace path'), live: count('a, script, parsererror'), text: svg.textContent };
      },
      toPlotly(figure, PALETTES.light),
    );
    expect(drawn.marks, kind).toBeGreaterThan(0);
    expect(drawn.live, kind).toBe(0);
    if (!drawn.text.includes(name)) unnamed.push(kind.replace('Figure', ''));
  }
  expect(unnamed).toEqual([
    'agreement',
    'bands',
    'curves',
    'edf',
    'front',
    'heldOut',
    'history',
    'holdout',
    'neighbours',
    'parameter',
    'pareto',
    'pruning',
    'reruns',
    'rows',
    'timeline',
  ]);
});

test('values near the largest number have an axis and a dot each', async ({ page }) => {
  const values = [-1.7e308, 0, 1e308, 1.7e308];
  const study = await run(
    experiment([{ space: { x: float(0, 1) }, trials: 4 }]),
    (_, { number }) => values[number],
  );
  await page.route('**/experiment.json', (route) => route.fulfill({ body: experimentToJson(study) }));
  await page.goto('./#served');
  await settled(page);
  for (const name of ['densities', 'best']) {
    const plot = page.locator(`[data-plot="${name}"]`);
    await expect(plot.locator('.ytick', { hasText: /^1e\+308$/ })).toBeVisible();
    const heights = await plot
      .locator('.xy .point')
      .evaluateAll((dots) => dots.map((dot) => Math.round(dot.getBoundingClientRect().y)));
    expect(new Set(heights).size).toBe(4);
  }
});

test("a click beside a climb's map, on its titles or ticks, does nothing", async ({ page }) => {
  await visitExample(page, 'climb-wall');
  const before = await trace(page, 'map', 'moves');
  for (const part of ['.xtitle', '.ytitle', '.xtick', '.ytick']) {
    const { x, y, width, height } = await page.locator(`[data-plot="map"] ${part}`).last().boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    await settled(page);
    expect(await trace(page, 'map', 'moves')).toEqual(before);
  }
});

test("a click on a dot under a wall's handle selects the trial, and a drag from there does not", async ({
  page,
}) => {
  const steps = [{ space: { x: { type: 'int', low: 0, high: 8 } }, trials: 9, sampler: { kind: 'grid' } }];
  const study = await inNode({ version: 1, objective: { formula: '(x - 13)**2' }, steps });
  await page.goto(`./${(await linkTo(study, { view: 'explore' })).fragment}`);
  await settled(page);
  const { x, y, customdata } = await trace(page, 'densities', 'plain');
  const onWall = x.indexOf(8);
  const dot = await screenAt(page, 'densities', { x: 8, y: y[onWall] });
  const wall = page.getByRole('slider', { name: /^Upper wall/ });
  expect(await wall.evaluate((handle, { x, y }) => document.elementFromPoint(x + 1, y) === handle, dot)).toBe(
    true,
  );
  const pressAndMove = async (...offsets) => {
    await page.mouse.move(dot.x + 1, dot.y);
    await page.mouse.down();
    for (const offset of offsets) await page.mouse.move(dot.x + 1 + offset, dot.y);
    await page.mouse.up();
    await settled(page);
  };
  await pressAndMove(5, 0);
  expect((await trace(page, 'densities', 'selected')).x).toEqual([]);
  await pressAndMove(2);
  expect((await trace(page, 'densities', 'selected')).customdata).toEqual([customdata[onWall]]);
  await expect(wall).toHaveAttribute('aria-valuenow', '8');
});
