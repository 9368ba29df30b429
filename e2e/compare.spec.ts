import { databaseOf, floats, journalOf, scattered, times } from '../test/support/optuna.ts';
import { expectAccessible } from './axe.ts';
import { button, chooseFiles, visitBlank } from './sharing/page.ts';
import { expect, settled, test, trace } from './support.ts';

const trials = (count, best, high = 1) =>
  times(count, (n) => ({ params: { x: [scattered(n), floats(0, high)] }, value: best + count - 1 - n }));
const shown = (page) => page.getByRole('list', { name: 'Studies' }).getByRole('listitem');

test('several files are compared, past a bad one, and the comparison outlasts a reload', async ({ page }) => {
  await visitBlank(page);
  const database = await databaseOf({ '<b>a</b>': trials(9, 3), b: trials(6, 1, 4), c: trials(2, 8) });
  await chooseFiles(page, ['s.db', database], ['bad.txt', 'hello'], ['j.log', journalOf(trials(4, 2))]);
  await expect(button(page, 'b 6 trials, best 1')).toBeVisible();
  for (const name of ['<b>a</b>', 'b']) await page.getByLabel(`Compare ${name}`, { exact: true }).check();
  await button(page, 'Compare').click();
  await expect(shown(page)).toHaveText([/<b>a<\/b>3best of 9/, /b1best of 6/, /study2best of 4/]);
  await expect(page.getByText('bad.txt could not be opened')).toBeVisible();
  await expect(page.getByRole('heading', { name: '“b” leads, but the noise is not known.' })).toBeVisible();
  await settled(page);
  expect((await trace(page, 'best-by-trial', 'b')).y.at(-1)).toBe(1);
  await expectAccessible(page);

  await button(page, 'Remove b').click();
  await button(page, 'Add a study').click();
  await button(page, 'c 2 trials, best 8').click();
  await expect(shown(page)).toHaveCount(3);
  await page.reload();
  await expect(shown(page)).toHaveText([/<b>a<\/b>3/, /study2/, /c8/]);
  const download = page.waitForEvent('download');
  await button(page, 'Download the report').click();
  expect(Buffer.concat(await (await (await download).createReadStream()).toArray()).toString()).toContain(
    '“study” leads',
  );
});

test('a carried-over study offers its parent, and a saved study can be added', async ({ page }) => {
  await visitBlank(page);
  const sql = `INSERT INTO study_user_attributes VALUES (1, 'copied_from', '"a"')`;
  await chooseFiles(page, ['j.log', journalOf(trials(3, 7), 'earlier')]);
  await button(page, 'Done').click();
  await chooseFiles(page, [
    's.db',
    await databaseOf({ a: trials(5, 2), 'a-fixed-0a1b2c': trials(8, 1, 4) }, sql),
  ]);
  await button(page, 'a-fixed-0a1b2c 8 trials, best 1').click();
  await button(page, 'Done').click();
  await button(page, 'Compare with its parent').click();
  await expect(shown(page)).toHaveText([/a2best of 5/, /a-fixed-0a1b2c1best of 8/]);
  await expect(page.getByText('[0, 1] in “a”; [0, 4] in “a-fixed-0a1b2c”')).toBeAttached();

  await button(page, 'Add a study').click();
  await page
    .getByRole('region', { name: 'Saved in this browser' })
    .getByRole('button', { name: 'earlier' })
    .click();
  await expect(shown(page)).toHaveCount(3);
  await button(page, 'a').click();
  await expect(page.getByRole('region', { name: 'Best result' })).toContainText('trial 4');
  await button(page, 'Compare…').click();
  await settled(page);
  await expect(shown(page)).toHaveCount(3);
});
