import { linkOf, parzenOn, payloadOf } from './sharing/command.ts';
import { button, expectAddress, exported, runButton, setHigh, shown, visit } from './sharing/page.ts';
import { expect, idle, test } from './support.ts';

const names = Array.from({ length: 20 }, (_, index) => `x${index}`);
const space = Object.fromEntries(names.map((name) => [name, { type: 'float', low: -5, high: 5 }]));
// It is too large to hand over in a reload, and goes to a worker in more than one batch.
const steps = [
  { space, trials: 2000, sampler: { kind: 'random' } },
  { space, trials: 10 },
];
const experiment = { version: 1, objective: { formula: names.map((name) => `${name}**2`).join('+') }, steps };
const LINK = linkOf({ experiment, runs: steps.map(({ trials }) => ({ replay: trials, carried: [] })) });

test('a large study keeps its link through an edit, and after a run Share makes it again', async ({
  page,
}) => {
  await visit(page, LINK);
  await expect(page.getByText(/Next: trial 2,?010/)).toBeVisible();
  await page.getByRole('slider', { name: 'Trial', exact: true }).fill('2005');
  await expectAddress(page, { place: { trial: 2005 }, runs: [{ replay: 2000 }, { replay: 10 }] });
  await page.getByRole('slider', { name: 'Trial', exact: true }).fill('2010');
  await setHigh(page, 'x0', 8);
  await expectAddress(page, { runs: [{ replay: 2000 }, { replay: 10 }, { replay: 0 }] });

  await runButton(page).click();
  await expect(page.getByText(/Next: trial 2,?0[2-9]\d/)).toBeVisible();
  await idle(page);
  const ran = await shown(page);
  await page.reload();
  await expect(page.getByText(/Next: trial 2,?0[2-9]\d/)).toBeVisible();
  await button(page, 'Share').click();
  const field = page.getByRole('dialog').getByRole('textbox').first();
  await expect(field).toHaveValue(/#v1\./);
  const shared = payloadOf(await field.inputValue());
  expect(shared.runs).toEqual(
    [2000, 10, ran.trials.length - 2010].map((replay) => ({ replay, carried: [] })),
  );
  // Node writes the same link from the page's file.
  expect(shared.digest).toBe(payloadOf(parzenOn(ran, 'convert', '--to', 'link')).digest);
});

test('its exports have every trial once', async ({ page }) => {
  await visit(page, LINK);
  await expect(page.getByText(/Next: trial 2,?010/)).toBeVisible();
  const { trials } = await shown(page);
  expect(trials.map(({ number }) => number)).toEqual([...Array(2010).keys()]);
  const rows = (await exported(page, 'CSV')).text.split('\n');
  expect(rows.slice(1).map((row) => row.split(',')[1])).toEqual([
    ...trials.map(({ values }) => String(values[0])),
    undefined,
  ]);
  const script = (await exported(page, 'Python')).text;
  expect(script.match(/^ {4}\{"step": \d, "state": "COMPLETE", .*\},$/gm)).toHaveLength(2010);
});
