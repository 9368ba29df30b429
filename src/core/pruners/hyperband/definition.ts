// Hyperband (Li et al., 2018), as Optuna's `HyperbandPruner` applies it: trials are dealt into brackets, each of
// which runs successive halving by itself, from a later first rung than the one before.

import crc32 from 'crc-32';
import * as z from 'zod/mini';
import { count } from '../../schema/fields.ts';
import { furthestReport, type Trial } from '../../study/trial.ts';
import type { Check, Ladder, Pruner, PrunerDefinition, PrunerStage, ShouldPrune } from '../definition.ts';
import { HalvingPruner, halving } from '../halving/definition.ts';

export interface HyperbandOptions {
  kind: 'hyperband';
  minResource: number;
  /** Without it, one more than the last step of the first complete trial. */
  maxResource?: number;
  reductionFactor: number;
  /** Trials get the brackets that Optuna gives them in a study of this name. Without it, the seed is the name. */
  studyName?: string;
}

interface Bracket {
  pruner: HalvingPruner;
  /** Its share of the trials is in proportion to this. */
  weight: number;
}

/** Optuna counts brackets by a logarithm, which at these exact powers falls just short, and so makes one fewer. */
const ROUNDED_DOWN = [243, 1000, 59_049, 1_000_000];

function bracketsUpTo(maxResource: number, stage: PrunerStage, options: HyperbandOptions): Bracket[] {
  const { minResource, reductionFactor: factor } = options;
  const fits = (power: number): boolean =>
    ROUNDED_DOWN.includes(power) ? minResource * power < maxResource : minResource * power <= maxResource;
  const powers = [1];
  for (let power = factor; fits(power); power *= factor) powers.push(power);
  const count = powers.length;
  return powers.map((power, index) => ({
    pruner: new HalvingPruner(stage, { first: minResource * power, factor, bracket: { index, count } }),
    weight: Math.ceil((count * powers[count - 1 - index]) / (count - index)),
  }));
}

class HyperbandPruner implements Pruner {
  private brackets: Bracket[] = [];
  /** The trial that showed how long a curve is, where the settings do not say. */
  private measuredBy = -Infinity;

  constructor(
    private readonly stage: PrunerStage,
    private readonly options: HyperbandOptions,
  ) {
    if (options.maxResource !== undefined) this.brackets = bracketsUpTo(options.maxResource, stage, options);
  }

  add(trial: Trial): void {
    this.prunerOf(trial.number, trial.number - this.stage.step.workers)?.add(trial);
    const last = this.brackets.length === 0 && trial.state === 'complete' && furthestReport(trial);
    if (!last) return;
    this.brackets = bracketsUpTo(Math.min(last[0] + 1, Number.MAX_SAFE_INTEGER), this.stage, this.options);
    this.measuredBy = trial.number;
  }

  follow(number: number, newest: number, onCheck?: (check: Check) => void): ShouldPrune {
    return this.prunerOf(number, newest)?.follow(number, newest, onCheck) ?? (() => false);
  }

  ladderOf(number: number, newest: number): Ladder | undefined {
    return this.prunerOf(number, newest)?.ladderOf();
  }

  private prunerOf(number: number, newest: number): HalvingPruner | undefined {
    if (newest < this.measuredBy) return undefined;
    const total = this.brackets.reduce((sum, { weight }) => sum + weight, 0);
    let lot = (crc32.str(`${this.options.studyName ?? this.stage.seed}_${number}`) >>> 0) % total;
    for (const { pruner, weight } of this.brackets) {
      lot -= weight;
      if (lot < 0) return pruner;
    }
    return undefined;
  }
}

export const hyperband: PrunerDefinition<HyperbandOptions> = {
  name: 'Hyperband',
  blurb: 'Deals trials into brackets of successive halving. Some brackets judge early, and some are patient.',
  defaults: { kind: 'hyperband', minResource: 1, reductionFactor: 3 },
  settings: {
    minResource: halving.settings.minResource,
    maxResource: { schema: count(1, Number.MAX_SAFE_INTEGER), label: 'Most epochs', hint: 'max_resource' },
    reductionFactor: halving.settings.reductionFactor,
    studyName: { schema: z.string() },
  },
  create: (stage, options) => new HyperbandPruner(stage, options),
  inOptuna: ({ minResource, maxResource, reductionFactor }) => ({
    use: 'HyperbandPruner',
    keywords: {
      min_resource: minResource,
      ...(maxResource !== undefined && { max_resource: maxResource }),
      reduction_factor: reductionFactor,
    },
  }),
  seconds: (_, trials) => 2e-10 * trials,
  *problems({ minResource, maxResource = Infinity }) {
    if (maxResource < minResource)
      yield { path: ['maxResource'], message: `must be at least the first rung, which is ${minResource}` };
  },
};
