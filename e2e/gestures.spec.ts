import { parseExperiment } from '../src/experiment/schema.ts';
import { linkTo } from '../src/formats/link/write.ts';
import { inNode, press, pullWall, screenAt, visitExample } from './explore-support.ts';
import { expectAddress } from './sharing/page.ts';
import { expect, plotted, settled, test, trace } from './support.ts';

const upperWall = (page) => page.getByRole('slider', { name: /^Upper wall/ }).first();
const timeline = (page) => page.getByRole('slider', { name: 'Trial', exact: true });
const canvas = (page, plot) => page.locator(`[data-motion="${plot}"]`);
const undo = (page) => page.getByRole('button', { name: 'Undo', exact: true }).first();
const curveEnd = async (page) => (await trace(page, 'densities', 'l')).x.at(-1);

async function open(page, plan = undefined, place = {}) {
  const link = plan && (await linkTo(await inNode(parseExperiment(plan)), { view: 'explore', ...place }));
  const painter = page.waitForResponse(/\/paint-.*\.js$/);
  await page.goto(`./${link?.fragment ?? ''}`);
  await (await painter).finished();
  await settled(page);
}

const planWith = (x, formula, sampler = { kind: 'tpe' }) => ({
  version: 1,
  objective: { formula },
  steps: [{ space: { x, y: { type: 'float', low: -2, high: 2 } }, trials: 40, sampler }],
});

/** The share of the ink that has clearly changed between two screenshots, with the second moved by `shift` pixels. */
function changedInk(page, shots, shift) {
  return page.evaluate(
    async ([files, shift]) => {
      const [one, other] = await Promise.all(
        files.map(async (file) => {
          const image = await createImageBitmap(
            new Blob([Uint8Array.from(atob(file), (c) => c.charCodeAt(0))]),
          );
          const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
          pen.drawImage(image, 0, 0);
          return pen.getImageData(0, 0, image.width, image.height);
        }),
      );
      const grey = ({ data }, at) => (data[4 * at] + data[4 * at + 1] + data[4 * at + 2]) / 3;
      const offset = shift * (one.width + 1);
      let [ink, changed, washed] = [0, 0, 0];
      for (let at = 0; at < one.width * one.height - offset; at++) {
        const difference = Math.abs(grey(one, at) - grey(other, at + offset));
        ink += grey(one, at) < 160;
        changed += difference > 64;
        washed += difference > 6;
      }
      return { ink: changed / ink, area: washed / (one.width * one.height) };
    },
    [shots.map((shot) => shot.toString('base64')), shift],
  );
}

/** Lets go, and holds what was painted against what Plotly then draws. */
async function expectNoJump(page, plots) {
  for (const plot of plots) await expect(canvas(page, plot)).toBeVisible();
  await expect(page.locator('.plot-holder[aria-busy="true"]')).toHaveCount(0);
  const shoot = async () => {
    const shots = [];
    for (const plot of plots) shots.push(await page.locator(`[data-plot="${plot}"]`).screenshot());
    return shots;
  };
  const painted = await shoot();
  await page.mouse.up();
  for (const plot of plots) await expect(canvas(page, plot)).toBeHidden();
  await settled(page);
  const drawn = await shoot();
  for (const [index, plot] of plots.entries()) {
    const shots = [painted[index], drawn[index]];
    const [still, moved] = [await changedInk(page, shots, 0), await changedInk(page, shots, 1)];
    expect(still.ink, plot).toBeLessThan(0.1);
    expect(still.area, plot).toBeLessThan(0.06);
    // A jump of a single pixel would have been seen, even among bars, of which it changes only the edges.
    expect(moved.ink, plot).toBeGreaterThan(Math.max(0.15, 2.5 * still.ink));
  }
}

/** Pulls the upper wall by a share of the plot's width, without letting go. */
async function pullBy(page, share) {
  const { x, y } = await upperWall(page).boundingBox();
  const { width } = await page.locator('.walls').boundingBox();
  await page.mouse.move(x + 10, y + 15);
  await page.mouse.down();
  await page.mouse.move(x + 10 + share * width, y + 15, { steps: 3 });
}

const float = { type: 'float', low: 0, high: 1 };
const DRAGS = {
  'a range that widens': [undefined, 0.2],
  'a log axis, with l/g on the map': [
    planWith({ type: 'float', low: 1e-4, high: 1, log: true }, '(log10(x) + 2)**2 + y**2'),
    -0.2,
    { map: { layer: 'ratio' } },
  ],
  'whole numbers as bars': [planWith({ type: 'int', low: 1, high: 12 }, '(x - 5)**2 + y**2'), -0.2],
  'a Gaussian process': [planWith(float, '(x - 0.5)**2 + y**2', { kind: 'gp' }), -0.2],
};

for (const [name, [plan, share, place]] of Object.entries(DRAGS)) {
  test(`the picture does not jump at the end of a drag: ${name}`, async ({ page }) => {
    await open(page, plan, place);
    await pullBy(page, share);
    await expectNoJump(page, ['densities', 'map']);
  });
}

test('the picture does not jump at the end of a scrub, and Escape goes back', async ({ page }) => {
  await page.setViewportSize({ width: 1440, height: 1300 });
  await open(page);
  const scrubTo = async (...shares) => {
    const { x, y, width } = await timeline(page).boundingBox();
    for (const share of shares) await page.mouse.move(x + share * width, y + 12);
  };
  await scrubTo(0.9);
  await page.mouse.down();
  await scrubTo(0.5);
  await expect(timeline(page)).toHaveValue('20');
  await page.keyboard.press('Escape');
  await scrubTo(0.4);
  await page.mouse.up();
  await expect(timeline(page)).toHaveValue('40');

  await visitExample(page, 'climb-wall');
  await pullWall(page, 8.5, 15.5, 'map');
  await page.mouse.up();
  await press(page, 'Run step 2');
  await scrubTo(0.9);
  await page.mouse.down();
  await scrubTo(0.7, 0.2);
  await expect(upperWall(page)).toHaveAttribute('aria-valuenow', '8');
  await expectNoJump(page, ['densities', 'map', 'best']);
});

test('a drag edits once, at the release, with no history entry, and Escape cancels it', async ({ page }) => {
  await open(page);
  const entries = await page.evaluate(() => history.length);
  await pullWall(page, 1, 1.5);
  await expect.poll(() => curveEnd(page)).toBe(1.5);
  await expect.poll(async () => (await plotted(page, 'map')).layout.shapes.at(-1).x1).toBe(1.5);
  await expect(undo(page)).toBeDisabled();
  await page.keyboard.press('Escape');
  await page.mouse.move(900, 400);
  await page.mouse.up();
  await expect(upperWall(page)).toHaveAttribute('aria-valuenow', '1');
  await settled(page);
  expect(await curveEnd(page)).toBe(1);
  await expect(undo(page)).toBeDisabled();

  await pullWall(page, 1, 1.5);
  await page.mouse.up();
  await expect(page.getByLabel('reg_alpha high', { exact: true })).toHaveValue('1.5');
  await expectAddress(page, { experiment: { steps: [{}, { space: { reg_alpha: { high: 1.5 } } }] } });
  expect(await page.evaluate(() => history.length)).toBe(entries);
  await press(page, 'Undo');
  expect(await curveEnd(page)).toBe(1);
  await expect(undo(page)).toBeDisabled();
});

test('a wall keeps up with the pointer while the refit is stuck', async ({ page }) => {
  await open(page);
  await page.evaluate(() => {
    Worker.prototype.postMessage = () => undefined;
  });
  await pullWall(page, 1, 1.5);
  const { x } = await screenAt(page, 'densities', { x: 1.5 });
  expect((await upperWall(page).boundingBox()).x + 2).toBeCloseTo(x, 0);
  await expect(upperWall(page)).toHaveText('1.5');
  expect(await curveEnd(page)).toBe(1);
});

test('a wall that is left at the end of its axis gets more room', async ({ page }) => {
  await open(page);
  await pullBy(page, 0.7);
  await page.mouse.up();
  await settled(page);
  const bound = Number(await upperWall(page).getAttribute('aria-valuenow'));
  expect(bound).toBeGreaterThan(2);
  expect((await plotted(page, 'densities')).layout.xaxis.range[1]).toBeCloseTo(1.1 * bound);
});
