import { explainTrial } from '../src/core/steps/explain.ts';
import {
  forRange,
  inNode,
  planOf,
  press,
  pullWall,
  screenAt,
  trialPlaces,
  type,
  typeFormula,
  using,
  visitExample,
} from './explore-support.ts';
import { answerDeclaration } from './problem-support.ts';
import { visit } from './sharing/page.ts';
import { expect, plotted, settled, test, trace } from './support.ts';

const wall = planOf('wall');
const counts = (page) => page.locator('.counts');
const curveEnd = async (page, name) => (await trace(page, 'densities', name))?.x.at(-1);

test('opens on a pile-up at a wall; a drag refits the densities, and Run goes on as Node does', async ({
  page,
}) => {
  await visit(page);
  const [first] = wall.steps;
  const wider = {
    ...first,
    trials: 30,
    space: { ...first.space, reg_alpha: { type: 'float', low: 0, high: 2 } },
  };
  const study = await inNode({ ...wall, steps: [first, wider] });

  expect(Math.min(...(await trace(page, 'densities', 'below')).x)).toBeGreaterThan(0.95);
  expect((await trace(page, 'densities', 'candidates')).x).toHaveLength(24);
  await expect(page.getByText('The best trials press against this wall')).toBeVisible();
  const before = await trace(page, 'densities', 'l');

  await pullWall(page, 1, 1.5);
  await expect.poll(() => curveEnd(page, 'l')).toBe(1.5);
  expect((await trace(page, 'densities', 'l before')).y).toEqual(before.y);
  const end = await screenAt(page, 'densities', { x: 2 });
  await page.mouse.move(end.x + 8, end.y);
  await page.mouse.up();
  await settled(page);
  await expect(counts(page)).toHaveText('40 used, 0 out of range');
  const { shapes } = (await plotted(page, 'densities')).layout;
  expect(shapes.find(({ name }) => name === 'new territory')).toMatchObject({ x0: 1, x1: 2 });
  await using(page, 'marginal', (radio) => radio.check());
  await settled(page);
  const g = await trace(page, 'densities', 'g');
  const [model] = explainTrial(study, 40).decision.models;
  expect(g.y).toEqual(g.x.map((x) => expect.closeTo(Math.exp(model.above.logDensity({ reg_alpha: x })), 9)));
  expect((await trace(page, 'densities', 'winner')).x).toEqual([study.trials[40].params.reg_alpha]);

  await press(page, 'Run step 2');
  expect(await trialPlaces(page, 'densities')).toEqual(study.trials.map(({ params }) => params.reg_alpha));
  expect((await trace(page, 'best', 'best so far')).y.at(-1)).toBe(
    Math.min(...study.trials.map(({ values }) => values[0])),
  );
  expect((await plotted(page, 'map')).layout.shapes).toMatchObject([
    { name: 'old bound', x1: 1 },
    { name: 'bounds', x1: 2 },
  ]);
  await expect(page.getByText('reg_alpha is outside the joint model')).toBeVisible();

  await press(page, 'Undo');
  await press(page, 'Undo');
  expect(await curveEnd(page, 'l')).toBe(1);
});

test('a wall moves by keyboard and by touch', async ({ page }) => {
  await visit(page);
  const handle = page.getByRole('slider', { name: 'Upper wall of reg_alpha' });
  await handle.press('ArrowRight');
  await handle.press('ArrowRight');
  await expect.poll(() => curveEnd(page, 'l')).toBe(1.1);

  const [start, end] = [
    await screenAt(page, 'densities', { x: 1.1 }),
    await screenAt(page, 'densities', { x: 0.5 }),
  ];
  const finger = await page.context().newCDPSession(page);
  for (const [type, at] of [['touchStart', start], ['touchMove', end], ['touchEnd']]) {
    await finger.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: at ? [{ x: at.x + 8, y: at.y }] : [],
    });
  }
  await expect.poll(() => curveEnd(page, 'l')).toBe(0.5);
  const inside = (await inNode(wall)).trials.filter(({ params }) => params.reg_alpha <= 0.5).length;
  await expect(counts(page)).toHaveText(`${inside} used, ${40 - inside} out of range`);
});

test('typed bounds mean what was meant, and bad ones leave the study on screen', async ({ page }) => {
  await visit(page);
  await type(page, 'reg_alpha high', ' 0,5 ');
  expect(await curveEnd(page, 'l')).toBe(0.5);
  for (const [label, text, fix] of [
    ['lr low', '0', 'a log range needs low > 0'],
    ['reg_alpha high', '1e-', 'unfinished'],
    ['reg_alpha low', '2', 'low (2) is above high'],
  ]) {
    await type(page, label, text);
    await expect(page.getByLabel(label, { exact: true })).toHaveAccessibleDescription(
      new RegExp(fix.replace(/[()]/g, '\\$&')),
    );
    expect(await curveEnd(page, 'l')).toBe(label.startsWith('lr') ? 0.1 : 0.5);
  }
  await type(page, 'reg_alpha high', '3');
  expect((await trace(page, 'densities', 'l')).x[0]).toBe(2);
  await expect(page.getByText('No history applies')).toBeVisible();
});

test('the formula editor marks errors, adds unknown names, and keeps the trials when a constant is tuned', async ({
  page,
}) => {
  await visit(page);
  const places = await trialPlaces(page, 'densities');
  await typeFormula(page, '(reg_alpha - 1.6)**2 + * lr');
  await expect(page.getByRole('alert')).toContainText('Line 1, column 24');
  await expect(page.locator('.cm-lintRange-error')).toHaveText('*');
  expect(await trialPlaces(page, 'densities')).toEqual(places);

  await typeFormula(page, wall.objective.formula.replace('0.1', 'k'));
  await press(page, 'Add k as a parameter');
  await press(page, 'Add');
  await expect(counts(page)).toHaveText('40 used, 0 out of range');
  expect(await trialPlaces(page, 'densities')).toEqual(Array(40).fill(0.1));

  await typeFormula(page, 'sqrt(z - 0.5) + reg_alpha');
  await press(page, 'Add z as a parameter');
  await answerDeclaration(page, { type: 'float', low: 0, high: 1 });
  await settled(page);
  expect(Math.max(...(await trace(page, 'densities', 'failed')).x)).toBeLessThan(0.5);
  expect(await trialPlaces(page, 'densities')).toHaveLength(40);
  await expect(page.getByText(/trials failed, the latest .* with: .*sqrt/)).toBeVisible();
});

test('seed, direction and type are edited, and a parameter is held', async ({ page }) => {
  await visit(page);
  await type(page, 'Seed', '7');
  await using(page, 'Direction', (field) => field.selectOption('maximize'));
  await settled(page);
  const study = await inNode({ ...wall, seed: 7, directions: ['maximize'] });
  expect(await trialPlaces(page, 'densities')).toEqual(study.trials.map(({ params }) => params.reg_alpha));

  await using(page, 'reg_alpha type', (field) => field.selectOption('categorical'));
  await type(page, 'reg_alpha choices', '0, 0.5, 1');
  expect(await trace(page, 'densities', 'l')).toMatchObject({ type: 'bar', x: [0, 0.5, 1] });
  await press(page, 'Undo');
  await press(page, 'Undo');

  await forRange(page, 'reg_alpha', 'Hold at the best value so far');
  await press(page, 'Run step 2');
  const best = study.trials.toSorted((a, b) => b.values[0] - a.values[0])[0];
  await page.getByLabel('Parameter to draw').selectOption('reg_alpha');
  await settled(page);
  expect((await trialPlaces(page, 'densities')).slice(40)).toEqual(Array(30).fill(best.params.reg_alpha));
});

test('the player plays and scrubs; an edit branches there, and Ctrl+Z in its field brings the rest back', async ({
  page,
}) => {
  await visit(page);
  await page.getByRole('button', { name: 'Play' }).click();
  await expect(page.getByRole('heading', { name: /^Why trial ([3-9]|[12]\d)\?/ })).toBeVisible();
  await press(page, 'Pause');
  await page.getByRole('slider', { name: 'Trial', exact: true }).fill('19');
  await press(page, 'Next trial');
  const study = await inNode(wall);
  expect((await trace(page, 'densities', 'winner')).x).toEqual([study.trials[20].params.reg_alpha]);

  await type(page, 'reg_alpha high', '2');
  await expect(page.getByText('The branch at trial 20 set aside 20 trials.')).toBeVisible();
  expect(await trialPlaces(page, 'densities')).toHaveLength(20);
  await page.getByLabel('reg_alpha high').press('Control+z');
  await expect(page.getByLabel('reg_alpha high')).toHaveValue('1');
  await press(page, 'End of the study');
  expect(await trialPlaces(page, 'densities')).toHaveLength(40);
});

test('"Why this trial?" walks through the decision, previews settings, and lights a trial everywhere', async ({
  page,
}) => {
  await visit(page);
  const { decision } = explainTrial(await inNode(wall), 40);
  await page.getByRole('region', { name: 'Trials by rank' }).getByRole('row').nth(1).hover();
  await expect(page.locator('.plot-ring')).toHaveCount(3);
  await expect.poll(async () => (await trace(page, 'densities', 'l kernels'))?.x.length).toBe(162);

  await page.getByRole('radio', { name: 'fit' }).check();
  await expect(page.getByRole('region', { name: 'Kernels' }).getByRole('row').nth(5)).toContainText('prior');
  await page.getByRole('radio', { name: 'draw' }).check();
  await expect(page.getByRole('region', { name: 'Candidates by score' }).getByRole('row')).toHaveCount(25);
  await page.getByRole('radio', { name: 'pick' }).check();
  await expect(page.getByText(`Candidate ${decision.models[0].winner + 1} (`)).toBeVisible();

  await page.getByRole('slider', { name: 'Good share' }).press('ArrowRight');
  await page.getByRole('slider', { name: 'Candidates' }).press('ArrowRight');
  await settled(page);
  expect((await trace(page, 'densities', 'below')).x).toHaveLength(6);
  expect((await trace(page, 'densities', 'candidates')).x).toHaveLength(48);
  await press(page, 'Reset');
  expect((await trace(page, 'densities', 'below')).x).toHaveLength(4);
});

test('hill climbing on continuous ranges offers to give them steps', async ({ page }) => {
  await visit(page);
  await page.getByLabel('Sampler').selectOption('hill-climb');
  await press(page, 'Add steps and switch');
  await press(page, 'Run step 2');
  for (const x of (await trialPlaces(page, 'densities')).slice(40))
    expect(x * 20).toBeCloseTo(Math.round(x * 20), 9);
  expect((await trace(page, 'map', 'current')).x).toHaveLength(1);
});

test('the cloud of CMA-ES follows a wall that moves, and is built up move by move', async ({ page }) => {
  await visitExample(page, 'cma-valley');
  const reach = async () => Math.max(...(await trace(page, 'map', 'cloud')).x);
  expect(await reach()).toBeCloseTo(8);
  await type(page, 'x high', '14');
  await settled(page);
  await expect(page.getByRole('heading', { name: /^The cloud follows the wall/ })).toBeVisible();
  expect(await reach()).toBeGreaterThan(11);
  await page.getByRole('radio', { name: 'Rank' }).check();
  await expect(page.getByRole('region', { name: 'The last generation' }).getByRole('row')).toHaveCount(7);
  await settled(page);
  expect((await trace(page, 'map', 'selected')).x).toEqual([]);
});

test('a long run shows progress, and Stop keeps every finished trial', async ({ page }) => {
  await visit(page);
  await type(page, 'Trials to run', '90000');
  await page.getByRole('button', { name: /^Run/ }).click();
  await expect(page.getByText(/^Running: [1-9][\d,]{2,} of 90,000 trials/)).toBeVisible();
  const shown = Number(await page.getByRole('slider', { name: 'Trial', exact: true }).getAttribute('max'));
  await press(page, 'Stop');
  const kept = Number(await page.getByRole('slider', { name: 'Trial', exact: true }).getAttribute('max'));
  expect(kept).toBeGreaterThanOrEqual(shown);
  expect(kept).toBeLessThan(90_000);
  await expect(counts(page)).toHaveText(`${kept.toLocaleString('en-US')} used, 0 out of range`);
});

test('constraints, workers, pruning, several objectives and conditions each show in the plots', async ({
  page,
}) => {
  await visitExample(page, 'constrained');
  const isShaded = async (point) => {
    const at = await screenAt(page, 'map', point);
    const fills = page.locator('[data-plot="map"] .contour').last().locator('.contourfill path');
    return fills.evaluateAll(
      (paths, { x, y }) =>
        paths.some((path) =>
          path.isPointInFill(new DOMPoint(x, y).matrixTransform(path.getScreenCTM().inverse())),
        ),
      at,
    );
  };
  expect([await isShaded({ x: 3, y: 3 }), await isShaded({ x: -2, y: 0 })]).toEqual([true, false]);
  expect((await trace(page, 'best', 'best so far')).y.at(-1)).toBeGreaterThanOrEqual(2);

  await visitExample(page, 'parallel');
  expect((await trace(page, 'densities', 'running')).x).toHaveLength(7);
  const gap = async () =>
    Number.parseFloat(await page.getByText('A trial typically lands').locator('strong').innerText());
  const apart = await gap();
  await page.getByLabel('Keep workers apart').uncheck();
  await settled(page);
  expect(await gap()).toBeLessThan(apart);

  await visitExample(page, 'pruning');
  const pruned = (await inNode(planOf('pruning'))).trials.filter(({ state }) => state === 'pruned');
  expect((await trace(page, 'curves', 'pruned')).x).toEqual(
    pruned.map(({ intermediate }) => intermediate.length),
  );

  await visitExample(page, 'pareto');
  const front = await inNode(planOf('pareto'));
  expect((await trace(page, 'pareto', 'below')).customdata).toEqual(explainTrial(front, 100).decision.below);

  await visitExample(page, 'conditional');
  await expect(page.locator('[data-range="momentum"]')).toContainText('only when optimizer is sgd');
  await type(page, 'optimizer choices', 'adam');
  await press(page, 'Run step 2');
  await expect(counts(page)).toHaveText(/[1-9]\d* out of range/);
});
