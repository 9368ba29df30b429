import { inNode, planOf, press, pullWall } from './explore-support.ts';
import { expect, plotted, settled, test, trace } from './support.ts';

test('a drag refits the Gaussian process, TPE is shown beside it, and Run goes on as Node does', async ({
  page,
}) => {
  await page.goto('./');
  await settled(page);
  await page.getByLabel('Sampler', { exact: true }).selectOption('gp');
  await expect.poll(async () => (await trace(page, 'densities', 'mean'))?.x.at(-1)).toBe(1);
  const lengthScale = async () =>
    (await plotted(page, 'densities')).layout.annotations.find(({ name }) => name === 'length scale').text;
  await settled(page);
  const before = await lengthScale();

  await pullWall(page, 1, 1.5);
  await expect.poll(async () => (await trace(page, 'densities', 'expected improvement')).x.at(-1)).toBe(1.5);
  await page.mouse.up();
  await settled(page);
  expect(await lengthScale()).not.toEqual(before);
  const [winner] = (await trace(page, 'densities', 'winner')).x;
  expect(winner).toBeGreaterThan(1);

  await page.getByRole('radio', { name: '2 Fit' }).click();
  await expect(page.getByRole('region', { name: 'Length scales' })).toContainText('reg_alpha');
  await expect(page.getByRole('region', { name: 'Length scales' })).toBeInViewport();
  await expect(page.locator('[data-plot="densities"]')).toBeInViewport({ ratio: 1 });
  await expect.poll(() => trace(page, 'densities', 'expected improvement')).toBeUndefined();
  await press(page, 'Show all');
  await page.getByRole('button', { name: /^Map options/ }).click();
  await page.getByRole('radio', { name: 'band' }).click();
  await page.keyboard.press('Escape');
  await expect.poll(async () => (await plotted(page, 'map')).data[0].name).toBe('band');
  await page.locator('[data-plot="versus-gp"]').scrollIntoViewIfNeeded();
  await expect.poll(async () => (await trace(page, 'versus-gp', 'selected'))?.x).toEqual([winner]);
  await expect.poll(async () => (await plotted(page, 'versus-tpe')).data[0].name).toBe('log l/g');

  const plan = planOf('wall');
  const [first] = plan.steps;
  const space = { ...first.space, reg_alpha: { type: 'float', low: 0, high: 1.5 } };
  const study = await inNode({
    ...plan,
    steps: [first, { ...first, space, trials: 30, sampler: { kind: 'gp' } }],
  });
  expect(study.trials[40].params.reg_alpha).toBe(winner);
  await press(page, /^Run/);
  await page.locator('[data-plot="densities"]').scrollIntoViewIfNeeded();
  await expect
    .poll(async () => (await trace(page, 'densities', 'plain')).x)
    .toEqual(study.trials.map(({ params }) => params.reg_alpha));
});
