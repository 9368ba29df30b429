import { linkOf, parzenOn, payloadOf } from './sharing/command.ts';
import { button, expectAddress, exported, runButton, setHigh, shown } from './sharing/page.ts';
import { expect, idle, settled, test } from './support.ts';

const names = Array.from({ length: 20 }, (_, index) => `x${index}`);
const space = Object.fromEntries(names.map((name) => [name, { type: 'float', low: -5, high: 5 }]));
const steps = [
  { space, trials: 18_000, sampler: { kind: 'random' } },
  { space, trials: 10 },
];
const experiment = { version: 1, objective: { formula: names.map((name) => `${name}**2`).join('+') }, steps };
const LINK = linkOf({ experiment, runs: steps.map(({ trials }) => ({ replay: trials, carried: [] })) });
const SLOWLY = { timeout: 120_000 };

test.describe.configure({ timeout: 300_000 });

async function openLarge(page) {
  await page.goto(`./${LINK}`);
  const next = page.getByText(/Next: trial 18,?010/);
  await expect(button(page, 'Replay').or(next)).toBeVisible(SLOWLY);
  if (await button(page, 'Replay').isVisible()) await button(page, 'Replay').click();
  await expect(next).toBeVisible(SLOWLY);
  await settled(page);
}

test('a large study keeps its link through an edit, and after a run Share makes it again', async ({
  page,
}) => {
  await openLarge(page);
  await page.getByRole('slider', { name: 'Trial', exact: true }).fill('18005');
  await expectAddress(page, { place: { trial: 18_005 }, runs: [{ replay: 18_000 }, { replay: 10 }] });
  await page.getByRole('slider', { name: 'Trial', exact: true }).fill('18010');
  await setHigh(page, 'x0', 8);
  await expectAddress(page, { runs: [{ replay: 18_000 }, { replay: 10 }, { replay: 0 }] });

  await runButton(page).click();
  await expect(page.getByText(/Next: trial 18,?0[2-9]\d/)).toBeVisible(SLOWLY);
  await idle(page);
  const ran = await shown(page);
  await page.reload();
  await expect(page.getByText(/Next: trial 18,?0[2-9]\d/)).toBeVisible(SLOWLY);
  await button(page, 'Share').click();
  const field = page.getByRole('dialog').getByRole('textbox').first();
  await expect(field).toHaveValue(/#v1\./, SLOWLY);
  const shared = payloadOf(await field.inputValue());
  expect(shared.runs).toEqual(
    [18_000, 10, ran.trials.length - 18_010].map((replay) => ({ replay, carried: [] })),
  );
  // Node writes the same link from the page's file.
  expect(shared.digest).toBe(payloadOf(parzenOn(ran, 'convert', '--to', 'link')).digest);
});

test('its exports have every trial once', async ({ page }) => {
  await openLarge(page);
  const { trials } = await shown(page);
  expect(trials.map(({ number }) => number)).toEqual([...Array(18_010).keys()]);
  const rows = (await exported(page, 'CSV')).text.split('\n');
  expect(rows.slice(1).map((row) => row.split(',')[1])).toEqual([
    ...trials.map(({ values }) => String(values[0])),
    undefined,
  ]);
  const script = (await exported(page, 'Python')).text;
  expect(script.match(/^ {4}\{"step": \d, "state": "COMPLETE", .*\},$/gm)).toHaveLength(18_010);
});
