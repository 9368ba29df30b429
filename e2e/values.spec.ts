import { add, press, typeFormula, using } from './explore-support.ts';
import { addParameter, stored } from './problem-support.ts';
import { button, expectAddress, exported, visitBlank } from './sharing/page.ts';
import { expect, idle, settled, test } from './support.ts';

/** The values of a parameter as the exported file spells them. */
async function spelt(page, name) {
  const { text } = await exported(page, 'JSON');
  const values = text.matchAll(new RegExp(`"${name}":(\\{"tuple":\\[.*?\\]\\}|\\[.*?\\]|[^ ,}]+)`, 'g'));
  return new Set(Array.from(values, ([, value]) => value));
}

test('typed and pasted choices keep their types through plots, storage, a link and a file', async ({
  page,
  browser,
}) => {
  await visitBlank(page);
  await addParameter(page, 'share', { type: 'categorical', choices: ['1', '1.0', '"1"', 'True'] });
  await add(page, 'Paste Optuna code…');
  await page
    .getByRole('dialog')
    .getByRole('textbox')
    .fill('trial.suggest_categorical("layers", [(64,), (64, 2.0), [64]])');
  await button(page, 'Declare 1 parameter').click();
  await typeFormula(page, '5 if share == "1" else share + 1');
  await idle(page);
  await press(page, 'Run 30 trials');
  const { trials } = await stored(page);
  expect(new Set(trials.map(({ values }) => values[0]))).toEqual(new Set([2, 5]));

  await page.getByLabel('Parameter to draw').selectOption('share');
  await settled(page);
  await expect(page.locator('[data-plot="densities"] .xtick')).toHaveText(['1', '1.0', '"1"', 'True']);
  await expectAddress(page, { runs: [{ replay: 30 }] });
  const link = page.url();

  await page.reload();
  const elsewhere = await browser.newPage();
  await elsewhere.goto(link);
  await settled(elsewhere);
  for (const each of [page, elsewhere]) {
    await using(each, 'layers choices', (field) => expect(field).toHaveValue('(64,), (64, 2.0), [64]'));
    expect(await spelt(each, 'share')).toEqual(new Set(['1', '1.0', '"1"', 'true']));
    expect(await spelt(each, 'layers')).toEqual(new Set(['{"tuple":[64]}', '{"tuple":[64,2.0]}', '[64]']));
  }
  await elsewhere.close();

  // The mark that memory puts on such values is never seen.
  for (const view of ['Explore', 'Steps', 'Study']) {
    await page.getByRole('navigation').getByRole('button', { name: view }).click();
    await settled(page);
    expect(await page.locator('body').innerHTML()).toContain('(64, 2.0)');
    expect(await page.locator('body').innerHTML()).not.toContain('\uFDD0');
  }
});
