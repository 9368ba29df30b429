import { add } from './explore-support.ts';
import { button, visit } from './sharing/page.ts';
import { expect, test } from './support.ts';

const OBJECTIVE = `def objective(trial):
    params = {
        "learning_rate": trial.suggest_float("learning_rate", 1e-4, 0.3),
        "num_leaves": trial.suggest_int("num_leaves", 20, 3000),
        "max_depth": trial.suggest_int("max_depth", 3, 8),
        "min_child_samples": trial.suggest_int("min_child_samples", -1, 50),
        "bagging_fraction": trial.suggest_float("bagging_fraction", 0.5, 1),
        "bagging_freq": 1,
    }
    return cross_validate(lgb.LGBMRegressor(**params))`;

test('known mistakes are fixed as code is pasted, beside the ranges, and in Study', async ({ page }) => {
  await visit(page);
  await expect(page.getByRole('button', { name: /likely mistake/ })).toHaveCount(0);
  await button(page, 'New problem').click();
  await add(page, 'Paste Optuna code…');
  await page.locator('textarea').fill(OBJECTIVE);
  const mistakes = page.getByRole('list', { name: 'Likely mistakes' }).getByRole('listitem');
  await expect(mistakes).toHaveCount(3);
  await expect(button(page, 'Declare 5 parameters')).toBeInViewport();
  await page.getByRole('checkbox', { name: 'Use a log scale' }).check();
  await expect(page.getByRole('dialog')).toContainText('"learning_rate", 0.0001, 0.3, log=True)');
  await button(page, 'Declare 5 parameters').click();

  // The pasted code set bagging_freq, which the ranges alone do not show.
  await button(page, '2 likely mistakes').click();
  await button(page, 'Search 4 to 256 on a log scale').click();
  await expect(page.getByLabel('num_leaves high')).toHaveValue('256');
  await page.keyboard.press('Escape');

  await button(page, 'Study').click();
  await expect(mistakes).toContainText(['min_child_samples starts at -1']);
  await button(page, 'Leave it').click();
  await expect(mistakes).toHaveCount(0);
});
