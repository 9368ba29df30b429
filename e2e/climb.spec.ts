import { planOf, press, pullWall, screenAt, visitExample } from './explore-support.ts';
import { expect, plotted, settled, test, trace } from './support.ts';

const headline = (page) => page.getByRole('region', { name: 'Map', exact: true }).getByRole('heading');
const wall = (page, name) => page.getByRole('slider', { name, exact: true });

test('a climb that stopped at a wall walks on after a drag on the map, and a click chooses its start', async ({
  page,
}) => {
  await visitExample(page, 'climb-wall');
  await expect(headline(page)).toHaveText('Stuck at the wall x = 8, where no neighbour beats 87.5');
  expect(await trace(page, 'map', 'local optima')).toMatchObject({ x: [8], y: [6] });
  expect((await trace(page, 'map', 'neighbours')).text).toEqual(['82', '86.5', '86.5']);

  await pullWall(page, 8.5, 15.5, 'map');
  await expect(headline(page)).toHaveText('The climber can now look past the old bound, at x = 9');
  await page.mouse.up();
  await expect(wall(page, 'Upper wall of x')).toHaveAttribute('aria-valuenow', '15');
  await press(page, 'Run step 2');
  const { x } = await trace(page, 'map', 'moves');
  expect([x[1], ...x.slice(-6)]).toEqual([1, 8, 9, 10, 11, 12, 13]);
  const summits = await trace(page, 'map', 'local optima');
  expect([summits.x[0], summits.y[0]]).toEqual([13, 6]);
  await expect(page.locator('[data-plot="map"] .annotation', { hasText: 'restart 1' })).toBeVisible();

  const corner = await screenAt(page, 'map', { x: 14.2, y: 0.9 });
  await page.mouse.click(corner.x, corner.y);
  await expect.poll(async () => (await trace(page, 'map', 'starts')).x[1]).toBe(14);
  expect((await trace(page, 'map', 'starts')).y[1]).toBe(1);
});

test('all four walls lie on the box, and move by pointer and by keyboard', async ({ page }) => {
  await visitExample(page, 'climb-wall');
  const [from, to] = [
    await screenAt(page, 'map', { x: 12, y: 10.5 }),
    await screenAt(page, 'map', { x: 12, y: 4.5 }),
  ];
  await page.mouse.move(from.x, from.y - 8);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y - 8, { steps: 4 });
  await page.mouse.up();
  await settled(page);
  await expect(wall(page, 'Upper wall of y')).toHaveAttribute('aria-valuenow', '4');
  expect(await trace(page, 'map', 'current')).toMatchObject({ x: [8], y: [4] });

  for (const [name, key] of [
    ['Lower wall of y', 'ArrowUp'],
    ['Lower wall of x', 'ArrowRight'],
    ['Upper wall of x', 'ArrowLeft'],
  ]) {
    await wall(page, name).press(key);
    await settled(page);
  }
  const box = (await plotted(page, 'map')).layout.shapes.find(({ name }) => name === 'bounds');
  expect(box).toMatchObject({ x0: 0.5, x1: 7.5, y0: 0.5, y1: 4.5 });
});

test('with more parameters, every neighbour is drawn, and a selected range comes onto the map', async ({
  page,
}) => {
  await visitExample(page, 'climb-many');
  await expect(page.locator('[data-plot="neighbours"]')).toBeInViewport();
  expect((await plotted(page, 'path')).data.map(({ name }) => name)).toEqual(
    Object.keys(planOf('climb-many').steps[0].space),
  );
  await page.locator('[data-range="subsample"]').click();
  await expect(wall(page, 'Upper wall of subsample')).toBeVisible();
  await page.getByLabel('Map across').selectOption('booster');
  await expect(page.getByLabel('Map up')).toHaveValue('subsample');
  await expect(wall(page, 'Upper wall of depth')).toBeHidden();
});
