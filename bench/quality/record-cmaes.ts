// Records the `cmaes` package, for the benchmark and for the test of one update, so that neither needs it.
// Usage: tsx bench/quality/record-cmaes.ts PYTHON SEEDS, where PYTHON has cmaes 0.13.1.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { SAMPLER_DEFAULTS } from '../../src/core/samplers/options.ts';
import { FIXED_RANGES, RECORDED_CMAES } from './cma-es.ts';

const [python, seeds] = process.argv.slice(2);
const input = JSON.stringify({
  seeds: Number(seeds),
  sigma0: SAMPLER_DEFAULTS['cma-es'].sigma0,
  plans: Object.fromEntries(FIXED_RANGES.map(({ name, experiment }) => [name, experiment])),
});
const script = fileURLToPath(new URL('run_cmaes.py', import.meta.url));
const env = { ...process.env, OMP_NUM_THREADS: '1' };
const { regrets, updates } = JSON.parse(execFileSync(python, [script], { input, env, encoding: 'utf8' }));
writeFileSync(RECORDED_CMAES, `${JSON.stringify(regrets)}\n`);
writeFileSync(
  new URL('../../test/fixtures/cmaes-updates.json', import.meta.url),
  `${JSON.stringify(updates)}\n`,
);
