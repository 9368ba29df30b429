import { test } from '@playwright/test';
import { pythonWith } from '../../scripts/python-env.ts';

test('the notebooks’ Python is installed', () => {
  test.setTimeout(0);
  pythonWith('notebook');
});
