import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { adaptorEnvironment, pythonWith } from '../../scripts/python-env.ts';

test.each(['notebook', 'optuna4', 'optuna3'])('study objects are read under %s', async (version) => {
  const script = ['test/python/adaptor/test_reader.py'];
  const { stderr } = await promisify(execFile)(pythonWith(version), script, { env: adaptorEnvironment() });
  expect(stderr).toMatch(/Ran \d+ tests.*\s+OK\n$/);
});
