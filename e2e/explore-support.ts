import type { Locator, Page } from '@playwright/test';
import { runStudy } from '../src/core/steps/run.ts';
import { parseExperiment } from '../src/experiment/schema.ts';
import { FRESH_VIEW_STATE } from '../src/experiment/view-state.ts';
import { linkTo } from '../src/formats/link/write.ts';
import { GALLERY } from '../src/objectives/gallery/gallery.ts';
import { loadObjective } from '../src/objectives/registry.ts';
import { expect, fromMore, idle, plotted, settled } from './support.ts';

const exampleOf = (id: string) => GALLERY.find((problem) => problem.id === id);

export const planOf = (id: string) => exampleOf(id).plan;

/** The same plan run in Node, to hold the page against. */
export async function inNode(plan) {
  const experiment = parseExperiment(plan);
  return runStudy(experiment, await loadObjective(experiment));
}

/** A phone has the examples and the views in menus. */
const isPhone = (page: Page) => page.viewportSize().width <= 700;

export async function showExamples(page: Page) {
  await (isPhone(page)
    ? fromMore(page, 'Examples')
    : page.getByRole('button', { name: /^Examples/ }).click());
}

export async function pickExample(page: Page, title: string) {
  await showExamples(page);
  await page.getByRole('dialog').getByRole('button', { name: title }).click();
}

export async function goToView(page: Page, view: string) {
  const views = page.getByRole('navigation', { name: 'Views' });
  await views.getByRole('button', { name: isPhone(page) ? undefined : view }).click();
  if (isPhone(page)) await page.getByRole('menuitem', { name: view }).click();
}

/** Opens an example by a link, without the first screen and the gallery's pictures on the way. */
export async function visitExample(page: Page, id: string, viewState = {}) {
  const [x, y] = exampleOf(id).map;
  const study = await inNode(planOf(id));
  const { fragment } = await linkTo(study, { ...FRESH_VIEW_STATE, map: { x, y }, ...viewState });
  await page.goto(`./${fragment}`);
  await expect(page).toHaveTitle(`${study.title} · Parzen Playground`);
  await settled(page);
}

const POPOVERS: [RegExp, string][] = [
  [/^(marginal|slice|Place trials|By rank|Start with no trials|Save as \w+)$/, 'View'],
  [/^(First|Previous|Next) trial$|^End of the study$|^Trials per second$/, 'Stepping and speed'],
  [/^(Seed|Direction|Epochs|Title|Kind of objective|Add a constraint)/, 'Objective settings'],
  [/^(Trials to run|Add your own trial|Start over|Parallel workers|Stop poor|start )/, 'Search settings'],
];

/** Opens whatever holds the control with this name, as a user would, acts on the control, and closes it again. */
export async function using(page: Page, name: string | RegExp, act: (control: Locator) => Promise<unknown>) {
  const control = page
    .getByLabel(name, { exact: true })
    .or(page.getByRole('button', { name, exact: true }))
    .first();
  const open = async (opener: Locator) => {
    if (!(await control.isVisible()) && (await opener.isVisible())) await opener.click();
  };
  const [, parameter, field] =
    /^(.+) (low|high|choices|step|type|log scale|limit \w+)$/.exec(String(name)) ?? [];
  const popover = parameter
    ? `More for ${parameter}`
    : POPOVERS.find(([names]) => names.test(String(name)))?.[1];
  if (popover) await idle(page);
  if (parameter) await open(page.locator(`[data-range=${JSON.stringify(parameter)}]`));
  const isFolded = popover && !/^(low|high|choices)$/.test(field);
  const opener = page
    .getByRole('button', { name: popover, exact: true })
    .and(page.locator('[aria-haspopup="dialog"]'));
  if (isFolded) await open(opener);
  await act(control);
  if (!isFolded) return;
  await expect(page.locator('[aria-busy][hidden]')).toHaveCount(0);
  // A dialog or a refusal is left for the test to see.
  const isWanted = await page.locator('dialog[open], .popover .problem').count();
  if (!isWanted && (await page.locator('.popover').count())) await opener.click();
}

export async function press(page: Page, name: string | RegExp) {
  const button = page.getByRole('button', { name, exact: true }).first();
  await using(page, name, () => button.click());
  await settled(page);
}

export async function type(page: Page, label: string, text: string) {
  await using(page, label, async (field) => {
    await field.fill(text);
    await page.keyboard.press('Enter');
  });
  await idle(page);
}

/** Does one of the things under a range's "More". */
export async function forRange(page: Page, name: string, action: string) {
  await using(page, `${name} low`, async () => {});
  await page.getByRole('button', { name: `More for ${name}` }).click();
  await page
    .getByRole('button', { name: action })
    .or(page.getByRole('menuitem', { name: action }))
    .click();
}

export async function add(page: Page, what: 'A parameter…' | 'Paste Optuna code…') {
  await page.getByRole('button', { name: '+ Add' }).click();
  await page.getByRole('menuitem', { name: what }).click();
}

export async function typeFormula(page: Page, text: string) {
  await page.getByRole('textbox', { name: 'Objective formula' }).fill(text);
  await idle(page);
}

/** Where a value on a linear axis is on the screen. */
export async function screenAt(page: Page, plot: string, value: { x: number; y?: number }) {
  const box = await page.locator(`[data-plot="${plot}"] .nsewdrag`).first().boundingBox();
  const { xaxis, yaxis } = (await plotted(page, plot)).layout;
  const share = ({ range: [low, high] }, at) => (at - low) / (high - low);
  return {
    x: box.x + box.width * share(xaxis, value.x),
    y: box.y + box.height * (value.y === undefined ? 0.5 : 1 - share(yaxis, value.y)),
  };
}

/** Takes hold of the upper wall at `from` and pulls it to `to`, without letting go. */
export async function pullWall(page: Page, from: number, to: number, plot = 'densities') {
  const [start, end] = [await screenAt(page, plot, { x: from }), await screenAt(page, plot, { x: to })];
  await page.mouse.move(start.x + 8, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x + 8, end.y, { steps: 6 });
}

/** The x of every trial in a plot, by trial number. */
export async function trialPlaces(page: Page, plot: string) {
  const dots = (await plotted(page, plot)).data
    .filter(({ meta }) => meta === 'trials')
    .flatMap(({ x, customdata }) => customdata.map((number, index) => [number, x[index]]));
  return dots.sort(([a], [b]) => a - b).map(([, x]) => x);
}
