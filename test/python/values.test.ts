import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { test } from 'vitest';
import { adaptorEnvironment, pythonWith } from '../../scripts/python-env.ts';
import { scratchFolder } from '../support/cli.ts';
import { LOOK_ALIKES, valueData } from '../support/values.ts';

const SEEDS = { optuna5: 1, optuna4: 2 };

// The script makes Python's own values of this data, and compares each `repr` that comes back with theirs.
test.each(Object.entries(SEEDS))(
  'under %s, awkward choices come back from every route with the same repr',
  async (version, seed) => {
    const drawn = fc.sample(fc.array(valueData, { minLength: 2, maxLength: 6 }), { seed, numRuns: 5 });
    const shapes = [
      { tuple: [64] },
      { tuple: [64, 64] },
      [64, { float: 2 }],
      [[1, 2], [3]],
      { tuple: [[], { tuple: [] }] },
    ];
    const lists = JSON.stringify([LOOK_ALIKES, shapes, ...drawn]);
    await promisify(execFile)(pythonWith(version), [resolve('test/python/value_routes.py'), lists], {
      env: adaptorEnvironment(),
      cwd: scratchFolder(),
    });
  },
);
