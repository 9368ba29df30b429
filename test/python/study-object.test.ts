import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { adaptorEnvironment, pythonWith } from '../../scripts/python-env.ts';

describe.each(['notebook', 'optuna4', 'optuna3'])('%s', (version) => {
  test.each(['test_reader.py', 'test_check.py'])('%s passes', async (script) => {
    const { stderr } = await promisify(execFile)(pythonWith(version), [`test/python/adaptor/${script}`], {
      env: adaptorEnvironment(),
    });
    expect(stderr).toMatch(/Ran \d+ tests.*\s+OK\n$/);
  });
});
