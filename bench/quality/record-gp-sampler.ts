// Records Optuna's GPSampler on the problems of many parameters, so that the benchmark needs no PyTorch.
// Usage: tsx bench/quality/record-gp-sampler.ts PYTHON SEEDS, where PYTHON has optuna 5.0.0, scipy and torch.
// A seed takes minutes, so each is saved as it ends, and those on record are kept.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MANY_PARAMETERS, RECORDED_GP_SAMPLER, recordedGpSampler } from './many-parameters.ts';

const [python, seeds] = process.argv.slice(2);
const inProject = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const env = { ...process.env, PYTHONPATH: inProject('python/src'), OMP_NUM_THREADS: '1' };

const recorded = existsSync(RECORDED_GP_SAMPLER) ? recordedGpSampler() : {};
const folder = mkdtempSync(join(tmpdir(), 'parzen-'));
try {
  for (let seed = 0; seed < Number(seeds); seed++) {
    const due = MANY_PARAMETERS.filter(({ name }) => (recorded[name]?.length ?? 0) === seed);
    if (due.length === 0) continue;
    const plans = due.map(({ name, experiment }) => {
      const path = join(folder, `${name}.json`);
      writeFileSync(path, JSON.stringify(experiment));
      return path;
    });
    const args = [inProject('bench/python/regret.py'), 'GPSampler', `${seed}:${seed + 1}`, ...plans];
    const bests: number[][] = JSON.parse(execFileSync(python, args, { env, encoding: 'utf8' }));
    due.forEach(({ name }, index) => {
      recorded[name] = [...(recorded[name] ?? []), Number(bests[index][0].toPrecision(4))];
    });
    writeFileSync(RECORDED_GP_SAMPLER, `${JSON.stringify(recorded, null, 2)}\n`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
