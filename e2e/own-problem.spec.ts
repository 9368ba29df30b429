import { add, forRange, inNode, press, trialPlaces, type, typeFormula, using } from './explore-support.ts';
import { addParameter, answerDeclaration, stored } from './problem-support.ts';
import { button, replayOf, runButton, visit, visitBlank } from './sharing/page.ts';
import { expect, idle, plotted, settled, test } from './support.ts';

const space = {
  lr: { type: 'float', low: 1e-5, high: 0.1, log: true },
  depth: { type: 'int', low: 2, high: 12 },
  booster: { type: 'categorical', choices: ['gbtree', 'dart'] },
};
const formula = '(log10(lr) + 3)**2 + abs(depth - 7) + (booster == "dart")';
const CODE = `def objective(trial):
    lr = trial.suggest_float("lr", 1e-5, 0.1, log=True)
    depth = trial.suggest_int("depth", 2, 12)
    booster = trial.suggest_categorical("booster", ["gbtree", "dart"])
    width = trial.suggest_int("width", 8, max_width(data))`;

const editor = (page) => page.getByRole('textbox', { name: 'Objective formula' });

const ORDERS = {
  async 'the formula first, and Run too early'(page) {
    await typeFormula(page, formula);
    for (const [name, range] of Object.entries(space).reverse()) {
      await runButton(page).click();
      await expect(page.getByText('Nothing was run: fix the formula first')).toBeVisible();
      await button(page, `Add ${name} as a parameter`).click();
      await answerDeclaration(page, range);
    }
  },
  async 'pasted from Optuna'(page) {
    await add(page, 'Paste Optuna code…');
    await page.getByRole('dialog').getByRole('textbox').fill(CODE);
    await expect(page.getByRole('list', { name: 'Not read' })).toContainText(/Line 5.*max_width/);
    await button(page, 'Declare 3 parameters').click();
    await typeFormula(page, formula);
  },
  async 'parameters first, of wrong types and ranges, fixed after a reload'(page) {
    for (const name of Object.keys(space)) await addParameter(page, name, { type: 'float', low: 0, high: 1 });
    await typeFormula(page, formula.slice(0, 20));
    await page.reload();
    await expect(editor(page)).toHaveText(formula.slice(0, 20));
    await type(page, 'lr low', '1e-5');
    await type(page, 'lr high', '0,1');
    await using(page, 'lr log scale', (field) => field.check());
    await using(page, 'depth type', (field) => field.selectOption('int'));
    await type(page, 'depth low', '2');
    await type(page, 'depth high', '12');
    await using(page, 'booster type', (field) => field.selectOption('categorical'));
    await type(page, 'booster choices', 'gbtree, dart');
    await typeFormula(page, formula);
  },
};

async function axisAlong(page, name) {
  await page.getByLabel('Parameter to draw').selectOption(name);
  await settled(page);
  const ticks = await page.locator('[data-plot="densities"] .xtick').allTextContents();
  return { ...(await plotted(page, 'densities')).layout.xaxis, ticks };
}

for (const [order, build] of Object.entries(ORDERS)) {
  test(`a problem of mixed types from a blank start: ${order}`, async ({ page }) => {
    await visitBlank(page);
    await build(page);
    await idle(page);
    expect(await stored(page)).toMatchObject({ trials: [], steps: [{ space }] });

    await press(page, 'Run 30 trials');
    const { trials } = await inNode({ version: 1, objective: { formula }, steps: [{ trials: 30, space }] });
    const study = await stored(page);
    expect([study.title, study.trials]).toEqual([undefined, trials]);
  });
}

test('each type of parameter has an axis of its own kind', async ({ page }) => {
  const plan = { version: 1, objective: { formula }, steps: [{ trials: 30, space }] };
  const { trials } = await inNode(plan);
  await visit(page, replayOf(plan));
  expect((await axisAlong(page, 'lr')).type).toBe('log');
  expect(await trialPlaces(page, 'densities')).toEqual(trials.map(({ params }) => params.lr));
  expect((await axisAlong(page, 'depth')).ticks.join()).toMatch(/^(\d+,?)+$/);
  expect((await axisAlong(page, 'booster')).ticks).toEqual(['gbtree', 'dart']);
});

test('parameters added to the example run only on their declared ranges, without its title', async ({
  page,
}) => {
  await page.goto('./');
  await settled(page);
  for (const name of ['depth', 'booster']) await addParameter(page, name, space[name]);
  await typeFormula(page, formula);
  const { title, trials } = await stored(page);
  expect([title, trials.length]).toEqual([undefined, 40]);
  expect(new Set(trials.map(({ params }) => params.booster))).toEqual(new Set(['gbtree', 'dart']));
  expect(trials.every(({ params }) => Number.isInteger(params.depth) && params.depth >= 2)).toBe(true);

  await type(page, 'reg_alpha low', '1e-5');
  await using(page, 'reg_alpha log scale', (field) => field.check());
  expect((await axisAlong(page, 'reg_alpha')).type).toBe('log');
  await press(page, 'Start over with these ranges');
  expect((await stored(page)).steps).toMatchObject([{ space: { reg_alpha: { log: true } } }]);
});

test('what was typed stays: a bound beside a step, a slow number, a half-written formula', async ({
  page,
}) => {
  await page.goto('./');
  await settled(page);
  const high = page.getByLabel('reg_alpha high');
  for (const step of ['0.3', '']) {
    await type(page, 'reg_alpha step', step);
    await expect(high).toHaveValue('1');
  }
  await high.clear();
  await high.pressSequentially('5e-2', { delay: 400 });
  await high.press('Enter');
  expect((await stored(page)).steps[1].space.reg_alpha).toEqual({ type: 'float', low: 0, high: 0.05 });

  await typeFormula(page, 'lr * gamma');
  await forRange(page, 'lr', 'Rename…');
  await page.getByRole('dialog').getByRole('textbox').fill('rate');
  await page.keyboard.press('Enter');
  await press(page, 'Study');
  await press(page, 'Explore');
  await expect(editor(page)).toHaveText('rate * gamma');
});

test('results by hand: a baseline, a slip fixed later, one failure for two presses, and a wider range', async ({
  page,
}) => {
  const result = 'Result (lower is better)';
  const results = async () => (await stored(page)).trials.map(({ values, state }) => values?.[0] ?? state);
  await visitBlank(page);
  await using(page, 'Kind of objective', (field) => field.selectOption('by-hand'));
  await addParameter(page, 'depth', space.depth);
  await addParameter(page, 'booster', space.booster);
  await using(page, 'Add your own trial…', (control) => control.click());
  const dialog = page.getByRole('dialog');
  for (const [label, text] of [
    ['depth', '6'],
    ['booster', 'gbtree'],
    [result, '9'],
  ])
    await dialog.getByLabel(label).fill(text);
  await press(page, 'Add');
  for (const value of ['77', '5', '4']) await type(page, result, value);
  await page.keyboard.press('Control+z');
  await settled(page);
  await button(page, 'It failed').dblclick();
  await settled(page);
  expect(await results()).toEqual([9, 77, 5, 'failed']);

  await button(page, 'Edit the result of trial 1').click();
  await dialog.getByLabel(result).fill('7');
  await press(page, 'Save');
  await button(page, 'Edit the result of trial 2').click();
  await press(page, 'Mark as failed');
  await page.getByRole('slider', { name: 'Trial', exact: true }).fill('1');
  await type(page, 'depth high', '20');
  await page.reload();
  expect(await results()).toEqual([9, 7, 'failed', 'failed']);
  expect(await stored(page)).toMatchObject({
    trials: { 0: { own: true, params: { depth: 6, booster: 'gbtree' } } },
    steps: [{}, { space: { depth: { high: 20 } } }],
  });
});

test('results by hand: a suggestion outlasts a wider range and a reload, and can be dropped', async ({
  page,
}) => {
  const suggestion = page.locator('.suggestion dd');
  const drop = button(page, 'drop this suggestion');
  await visitBlank(page);
  await using(page, 'Kind of objective', (field) => field.selectOption('by-hand'));
  await addParameter(page, 'depth', { type: 'int', low: 1, high: 9 });
  await type(page, 'Result (lower is better)', '3');
  await expect(drop).toBeHidden();
  const shown = await suggestion.textContent();
  await type(page, 'depth high', '9000');
  await page.reload();
  await expect(drop).toBeVisible();
  await expect(suggestion).toHaveText(shown);
  await type(page, 'Result (lower is better)', '2');
  expect((await stored(page)).trials[1]).toMatchObject({ params: { depth: Number(shown) }, values: [2] });

  await type(page, 'depth low', '9000');
  await drop.click();
  await expect(suggestion).toHaveText(/^9,?000$/);
});
