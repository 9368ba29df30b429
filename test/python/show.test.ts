import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { test } from 'vitest';
import { adaptorEnvironment, pythonWith } from '../../scripts/python-env.ts';

// e2e/notebooks.spec.ts has the widget in real notebooks.
test.each(['Script', 'ExecutedNotebook'])('show, in test_show.py: %s', async (name) => {
  await promisify(execFile)(pythonWith('notebook'), ['test/python/adaptor/test_show.py', name], {
    env: adaptorEnvironment(),
  });
});
