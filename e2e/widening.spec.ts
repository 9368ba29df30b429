import { linkTo } from '../src/formats/link/write.ts';
import { inNode, pickExample, planOf, press, trialPlaces, type, using } from './explore-support.ts';
import { visit, visitBlank } from './sharing/page.ts';
import { expect, plotted, settled, test } from './support.ts';

const SWITCH = 'Let the bounds widen themselves';
const upperWall = (page, name) => page.getByRole('slider', { name: `Upper wall of ${name}` });

test('one switch moves the wall up to its limit; the move plays back, reloads and is undone', async ({
  page,
}) => {
  const wall = planOf('wall');
  const [first] = wall.steps;
  const space = { ...first.space, reg_alpha: { ...first.space.reg_alpha, limits: [null, 1.75] } };
  const study = await inNode({ ...wall, steps: [first, { ...first, space, trials: 30, widen: true }] });

  await visit(page);
  await page.getByLabel(SWITCH).check();
  await type(page, 'reg_alpha limit above', '0.5');
  await expect(page.getByText('high (1) is above its limit (0.5)')).toBeVisible();
  await type(page, 'reg_alpha limit above', '1.75');
  await expect(page.getByText('Running on first widens reg_alpha to [0, 1.75]')).toBeVisible();
  await press(page, 'Run step 2');
  expect(await trialPlaces(page, 'densities')).toEqual(study.trials.map(({ params }) => params.reg_alpha));
  await expect(page.getByText('The upper bound of reg_alpha moved from 1 to 1.75')).toBeVisible();
  await expect(page.getByText('stopped at 1.75: that is its limit.')).toBeVisible();
  expect(study.steps).toHaveLength(2);

  await press(page, 'First trial');
  await expect(upperWall(page, 'reg_alpha')).toHaveAttribute('aria-valuenow', '1');
  await press(page, 'End of the study');
  await page.reload();
  await settled(page);
  await expect(upperWall(page, 'reg_alpha')).toHaveAttribute('aria-valuenow', '1.75');

  await press(page, 'Undo this move');
  await using(page, 'reg_alpha limit above', (field) => expect(field).toHaveValue('1'));
  const places = await trialPlaces(page, 'densities');
  expect([places.length, Math.max(...places) <= 1]).toEqual([70, true]);
});

test('the real table opens with its credit and its map, and widens to its edge', async ({ page }) => {
  await visitBlank(page);
  await pickExample(page, 'Real networks: protein structure');
  await settled(page);
  await expect(page.getByRole('link', { name: 'Klein and Hutter 2019' })).toBeVisible();
  const field = (await plotted(page, 'map')).data.find(({ z }) => z);
  expect(field.z.flat().filter((cell) => cell !== null).length).toBeGreaterThan(8);

  await page.getByLabel(SWITCH).check();
  await type(page, 'Trials to run', '50');
  await press(page, 'Run step 2');
  await using(page, 'n_units_1 high', (field) => expect(field).toHaveValue('5'));
  await expect(page.getByText('The best trials press against this wall')).toBeHidden();
  expect((await plotted(page, 'densities')).layout.xaxis.range[1]).toBeLessThan(7);
});

test('a size stops by itself, the page says where, and a limit lets it go on', async ({ page }) => {
  const space = { units: { type: 'int', low: 32, high: 512, log: true } };
  const plan = {
    version: 1,
    objective: { formula: '1 / units' },
    steps: [{ trials: 60, widen: true, space }],
  };
  await page.goto(`./${(await linkTo(await inNode(plan))).fragment}`);
  await settled(page);
  await expect(page.getByText(/units stopped at 8,?192: .* in “limit above”/)).toBeVisible();
  await type(page, 'units limit above', '20000');
  await page.getByRole('button', { name: /^Run step/ }).click();
  await expect(page.getByLabel('units high')).toHaveValue('20000');
});
