import { ints, journalOf, times } from '../test/support/optuna.ts';
import { chooseFiles, visitBlank } from './sharing/page.ts';
import { expect, test } from './support.ts';

const LINE = 'sampler=parzen_playground.Sampler("frontier")';

test('advice to change the sampler of an Optuna study comes with the line to paste', async ({ page }) => {
  const journal = journalOf(times(40, (n) => ({ params: { n: [1 + (n % 4), ints(1, 9)] }, value: n % 4 })));
  await visitBlank(page);
  await chooseFiles(page, ['study.log', journal]);
  await page.getByRole('button', { name: 'Done' }).click();
  const finding = page.locator('[data-kind=repeats]');
  await finding.getByRole('button', { name: 'Suggestions repeat' }).click();
  await expect(finding.getByRole('figure', { name: 'Line for Optuna' }).locator('code')).toHaveText(LINE);
  await finding.getByLabel(/Use frontier/).check();
  await page.getByRole('button', { name: 'Apply 1 fix' }).click();
  await page.getByRole('button', { name: 'Preview in Explore' }).click();
  await page.getByRole('button', { name: 'The line for Optuna…' }).click();
  await expect(
    page.locator('.popover').getByRole('figure', { name: 'Line for Optuna' }).locator('code'),
  ).toHaveText(LINE);
});
