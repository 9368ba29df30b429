// Run directly, it takes one sampler and a number of seeds: tsx bench/python-regret.bench.ts gp 10

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { adaptorEnvironment } from '../scripts/python-env.ts';
import { formatNumber } from '../src/core/format.ts';
import { mean } from '../src/core/maths.ts';
import { mapValues } from '../src/core/records.ts';
import { SAMPLER_KINDS, type SamplerKind, traitsOf } from '../src/core/samplers/options.ts';
import type { Space } from '../src/core/space/parameter.ts';
import { runPython } from './python/run.ts';
import { SUITE } from './quality/problem.ts';
import { geometricMean, logRegret } from './quality/regret.ts';
import { printHead, printRow } from './table.ts';

const [only, seeds = '20'] = process.argv.slice(2);
const isCompared = (kind: SamplerKind): boolean =>
  only ? kind === only : !['optuna', 'random'].includes(kind) && !traitsOf({ kind }).plansAhead;

const stepped = (space: Space): Space =>
  mapValues(space, (range) => (range.type === 'float' ? { ...range, step: 0.125 } : range));

/** Writes each problem's plan, with the change of ranges `late` trials later. A climb gets steps, and so no log scale. */
function writePlans(folder: string, kind: SamplerKind, late: number): string[] {
  const { needsLattice } = traitsOf({ kind });
  return SUITE.flatMap(({ name, experiment: { objective, steps } }) => {
    const ranges = steps.flatMap(({ space }) => Object.values(space));
    if (needsLattice && ranges.some((range) => 'log' in range)) return [];
    const planned = steps.map(({ space, trials = 0 }, index) => ({
      space: needsLattice ? stepped(space) : space,
      trials: trials + (index === 0 ? late : -late),
    }));
    const path = join(folder, `${name}-${late}.json`);
    writeFileSync(path, JSON.stringify({ version: 1, objective, steps: planned }));
    return [path];
  });
}

function raced(path: string, kind: SamplerKind): number[] {
  const args = ['race', path, '--samplers', kind, '--seeds', seeds, '--json'];
  const json = execFileSync('parzen', args, { env: adaptorEnvironment(), encoding: 'utf8', stdio: 'pipe' });
  return Object.values<number[]>(JSON.parse(json))[0];
}

/** The ratio of the geometric means, with its 95% interval. One seed's runs share their first draws, so seeds are the unit. */
function ratioText(ours: number[][], theirs: number[][]): string {
  const bySeed = ours[0].map((_, seed) =>
    mean(ours.map((regrets, problem) => logRegret(regrets[seed]) - logRegret(theirs[problem][seed]))),
  );
  const centre = mean(bySeed);
  const error = Math.sqrt(mean(bySeed.map((gap) => (gap - centre) ** 2)) / (bySeed.length - 1));
  const [ratio, low, high] = [0, -1.96, 1.96].map((z) => formatNumber(Math.exp(centre + z * error), 3));
  return `${ratio} (${low} to ${high})`;
}

console.log(`Geometric mean regret on the widening suite over ${seeds} seeds. Inside Optuna the ranges are edited between two
calls of optimize. The race widens one trial later, since that trial is the one in which the adaptor sees the change.\n`);
printHead('Sampler', 'Problems', 'Inside Optuna', '`parzen race`', 'Ratio (95% interval)');
const folder = mkdtempSync(join(tmpdir(), 'parzen-'));
try {
  for (const kind of SAMPLER_KINDS.filter(isCompared)) {
    const inside = runPython<number[][]>('optuna5', 'regret.py', [
      kind,
      `0:${seeds}`,
      ...writePlans(folder, kind, 0),
    ]);
    const race = writePlans(folder, kind, 1).map((path) => raced(path, kind));
    const means = [inside, race].map((regrets) => formatNumber(geometricMean(regrets.flat()), 3));
    printRow(`\`${kind}\``, inside.length, ...means, ratioText(inside, race));
  }
} finally {
  rmSync(folder, { recursive: true });
}
