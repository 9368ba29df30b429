import { expectAccessible } from './axe.ts';
import { pickExample, planOf } from './explore-support.ts';
import { visitBlank } from './sharing/page.ts';
import { expect, settled, test } from './support.ts';

test('a rung is dragged to see who would survive, and the step runs again with it', async ({ page }) => {
  await visitBlank(page);
  await pickExample(page, planOf('slow-starters').title);
  await settled(page);
  const stage = page.getByRole('region', { name: 'Pruning' });
  const headline = stage.getByRole('heading');
  await expect(headline).toHaveText(/^\d+ of 50 trials stopped early, saving \d+% of the epochs$/);
  await expectAccessible(page);

  const rung = page.getByRole('slider', { name: 'First rung' });
  const grip = await rung.locator('.wall-grip').boundingBox();
  await page.mouse.move(grip.x + 10, grip.y + 10);
  await page.mouse.down();
  await page.mouse.move(grip.x + 110, grip.y + 10, { steps: 2 });
  await expect(stage).toContainText('would go on past the last report');
  await page.mouse.move(grip.x - 400, grip.y + 10, { steps: 2 });
  await page.mouse.up();
  await expect(headline).toHaveText('The best trial would be stopped at epoch 1');

  await page.getByRole('button', { name: 'Run again like this' }).click();
  await settled(page);
  await expect(headline).toHaveText(/stopped early/);
  await expect(rung).toHaveAttribute('aria-valuenow', '1');
  await page.getByRole('slider', { name: 'Trial', exact: true }).fill('9');
  await expect(stage).toContainText(/ranks \d+(st|nd|rd|th) of \d+/);

  await page.getByRole('radio', { name: 'Sampler' }).check();
  await expect(page.locator('[data-plot="densities"]')).toBeVisible();
});
