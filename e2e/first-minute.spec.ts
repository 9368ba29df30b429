import { expectAccessible } from './axe.ts';
import { inNode, planOf, press, screenAt, trialPlaces, type, using } from './explore-support.ts';
import { button, expectAddress, replayOf, visit } from './sharing/page.ts';
import { expect, fromMore, plotted, settled, test, trace } from './support.ts';

const wall = planOf('wall');
const layers = async (page) =>
  (await plotted(page, 'densities')).data
    .map(({ name }) => name)
    .filter((name) => ['l', 'candidates', 'winner'].includes(name));

for (const [width, height] of [
  [1280, 720],
  [390, 844],
]) {
  test(`the first screen has the ways in on one line, the wall and Run, at ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await visit(page);
    for (const name of ['New problem', 'Open', 'Run 30 more'])
      await expect(button(page, name)).toBeInViewport({ ratio: 1 });
    await expect(page.getByRole('slider', { name: 'Upper wall' })).toBeInViewport({ ratio: 1 });
    expect((await page.locator('.header').boundingBox()).height).toBeLessThan(60);

    await expect(page.getByRole('region', { name: 'Welcome' })).toContainText('Drag a wall');

    await Promise.all([page.waitForEvent('filechooser'), button(page, 'Open').click()]);
    await button(page, 'New problem').click();
    await expect(page.getByText('Declare what to tune')).toBeVisible();
    await expect(page.getByRole('region', { name: 'Welcome' })).toBeHidden();
  });
}

test('who comes by a lesson’s link sees the star on its curve too, there and on the first screen', async ({
  page,
}) => {
  await visit(page, '#lesson.ranges');
  await using(page, 'slice', (radio) => expect(radio).toBeChecked());
  await page.goto('./#lessons');
  await button(page, 'Explore').click();
  await expect(page.getByRole('region', { name: 'Welcome' })).toBeVisible();
  await using(page, 'slice', (radio) => expect(radio).toBeChecked());
});

test('a term explains itself on a click or on focus, until Escape or the focus moves on', async ({
  page,
}) => {
  await visit(page);
  const card = page.getByRole('tooltip');
  await button(page, 'γ').click();
  await expect(card).toContainText('the share of the trials that count as good');
  await expectAccessible(page, '[role="tooltip"]');
  await page.keyboard.press('Escape');
  await expect(card).toBeHidden();
  await page.keyboard.press('Shift+Tab');
  await expect(card).toContainText('The line between the good trials');
  await page.getByRole('heading', { name: 'Why trial 40?' }).click();
  await expect(card).toBeHidden();

  await visit(page, '#lesson.split');
  await page.getByRole('main').locator('.guide .term').first().focus();
  await expect(card).toBeVisible();
});

test('five moves build the decision up beside their tables, run its trial as Node does, and begin again', async ({
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await visit(page);
  for (const [move, expected] of [
    ['1 Split', []],
    ['2 Fit', ['l']],
    ['3 Draw', ['l', 'candidates']],
    ['4 Pick', ['l', 'candidates', 'winner']],
    ['5 Evaluate', []],
  ] as const) {
    await page.locator('.moves :is(label, button)', { hasText: move }).click();
    await settled(page);
    expect(await layers(page)).toEqual(expected);
    if (move === '5 Evaluate') break;
    for (const part of ['[data-plot="densities"]', '.row-table'])
      await expect(page.locator(part)).toBeInViewport({ ratio: 1 });
  }
  const { trials } = await inNode({ ...wall, steps: [{ ...wall.steps[0], trials: 41 }] });
  await expect(page.getByText(/Trial 40 gave .* of 41/)).toBeVisible();
  expect((await trace(page, 'densities', 'newest')).x).toEqual([trials[40].params.reg_alpha]);

  await press(page, 'Previous trial');
  await press(page, '5 Evaluate');
  await expect(page.locator('.player-position')).toContainText('Next: trial 41');
  await press(page, 'Show all');
  await expect(page.locator('[data-plot="map"]')).toBeInViewport();
});

test('the cut moves by hand and by keys, travels in the link, and its star is the one evaluated', async ({
  page,
}) => {
  await visit(page);
  const cut = page.getByRole('slider', { name: 'The cut' });
  const good = async () => (await trace(page, 'densities', 'below')).x.length;
  await cut.press('ArrowUp');
  await expect.poll(good).toBe(5);
  await cut.press('ArrowDown');
  await expect(page.getByText('Preview:')).toBeHidden();
  await settled(page);

  await cut.hover();
  await page.mouse.down();
  await page.mouse.move(700, 0, { steps: 4 });
  await page.mouse.up();
  await expect.poll(good).toBe(40);
  await expectAddress(page, { place: { whatIf: { gamma: 1, maxBelow: 40 } } });

  await page.getByRole('slider', { name: 'Kernel width' }).press('ArrowLeft');
  await settled(page);
  const star = (await trace(page, 'densities', 'winner')).x;
  await press(page, '5 Evaluate');
  await expect.poll(async () => (await trialPlaces(page, 'densities')).slice(40)).toEqual(star);
});

test('trials placed by hand form l and g, and outlast a reload', async ({ page }) => {
  await visit(page);
  await using(page, 'Place trials', (box) => box.check());
  await press(page, 'Start with no trials');
  for (const x of [0.5, 3.6, 4.5]) {
    const at = await screenAt(page, 'densities', { x });
    await page.mouse.click(at.x, at.y);
    await settled(page);
  }
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Enter');
  const places = [0.5, 3.6, 4.5, 4.375].map((x) => expect.closeTo(x, 1));
  await expect.poll(() => trialPlaces(page, 'densities')).toEqual(places);
  await settled(page);
  const l = await trace(page, 'densities', 'l');
  expect(l.x[l.y.indexOf(Math.max(...l.y))]).toBeGreaterThan(3);
  await page.reload();
  await settled(page);
  expect(await trialPlaces(page, 'densities')).toEqual(places);
});

test('a link that names no look has marginals over plain values, and no welcome', async ({ page }) => {
  await visit(page, replayOf(wall, { place: { view: 'explore' } }));
  await using(page, 'marginal', (radio) => expect(radio).toBeChecked());
  await expect(page.getByRole('region', { name: 'Welcome' })).toBeHidden();
  const least = Math.min(...(await inNode(wall)).trials.map(({ values }) => values[0]));
  expect((await trace(page, 'densities', 'below')).y).toContain(least);
});

test('the two maps of a comparison share their axes and their shades', async ({ page }) => {
  await visit(page);
  await type(page, 'reg_alpha high', '2');
  await type(page, 'lr high', '1');
  await expect(
    page.getByText('and reg_alpha are outside').or(page.getByText('and lr are outside')),
  ).toBeVisible();
  await settled(page);
  const [ours, stock] = [await plotted(page, 'compare-tpe'), await plotted(page, 'compare-optuna')];
  const frame = ({ layout, data: [{ zmin, zmax }] }) => [layout.xaxis.range, layout.yaxis.range, zmin, zmax];
  expect(frame(stock)).toEqual(frame(ours));
  const heights = [ours, stock].flatMap(({ data }) => data[0].z.flat());
  expect(ours.data[0].zmax).toBe(Math.max(...heights.map(Math.abs)));
});

test('on a phone, the header of an import keeps its rows, and the examples keep to their cards', async ({
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await visit(page);
  const height = async () => (await page.locator('.header').boundingBox()).height;
  const before = await height();
  const trials = [{ number: 0, step: 0, state: 'complete', params: { reg_alpha: 1, lr: 0.1 }, values: [1] }];
  const imported = { version: 1, steps: [{ space: wall.steps[0].space, ended: 'imported' }], trials };
  const buffer = Buffer.from(JSON.stringify(imported));
  await page.locator('.header input[type="file"]').setInputFiles({ name: 'a.json', mimeType: '', buffer });
  await expect(button(page, 'What was assumed about this study')).toBeVisible();
  await page.keyboard.press('Escape');
  expect(await height()).toBe(before);
  await fromMore(page, 'Examples');
  await expect(page.getByText('A simple bowl')).toBeVisible();
  expect(await page.getByRole('dialog').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});
