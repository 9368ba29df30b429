import { LIMITS } from '../../limits.ts';
import { clamp, quantile } from '../../maths.ts';
import { count, isPlainObject } from '../../schema/fields.ts';
import { signOf, type Trial } from '../../study/trial.ts';
import type { Check, Pruner, PrunerDefinition, ShouldPrune } from '../definition.ts';
import { Standings } from '../standings.ts';

export interface MedianOptions {
  kind: 'median';
  startupTrials: number;
  warmupSteps: number;
  minTrials: number;
}

class MedianPruner implements Pruner {
  /** Of the complete trials alone. */
  private readonly standings = new Standings();
  private complete = 0;

  constructor(
    private readonly options: MedianOptions,
    private readonly sign: number,
  ) {}

  add(trial: Trial): void {
    if (trial.state !== 'complete') return;
    this.complete++;
    for (const [step, value] of trial.intermediate ?? [])
      if (!Number.isNaN(value)) this.standings.add(step, trial.number, this.sign * value);
  }

  follow(_number: number, newest: number, onCheck?: (check: Check) => void): ShouldPrune {
    const { options, sign } = this;
    const started = this.complete >= options.startupTrials;
    let bestLoss = Infinity;
    return (step, value) => {
      if (!Number.isNaN(value)) bestLoss = Math.min(bestLoss, sign * value);
      if (!started || step < options.warmupSteps) return false;
      const peers = this.standings.at(step, newest);
      if (peers.length < options.minTrials) return false;
      const middle = peers.slice((peers.length - 1) >> 1, (peers.length >> 1) + 1);
      const cut = quantile(
        middle.map(({ loss }) => loss),
        0.5,
      );
      const stops = bestLoss > cut;
      // A trial that reported a step twice is still one curve.
      const curves = new Set<number>();
      if (stops && !peers.some(({ trial }) => curves.add(trial).size >= options.minTrials)) return false;
      onCheck?.({ step, value: sign * bestLoss, cut: sign * cut, peers: peers.length, stops });
      return stops;
    };
  }
}

/** The median stopping rule, as Optuna's `MedianPruner` applies it. */
export const median: PrunerDefinition<MedianOptions> = {
  name: 'Median pruner',
  blurb: 'Stops a trial whose best report is worse than the median of the complete trials at that epoch.',
  defaults: { kind: 'median', startupTrials: 5, warmupSteps: 0, minTrials: 5 },
  settings: {
    startupTrials: { schema: count(0, LIMITS.trials), label: 'Full trials first', hint: 'n_startup_trials' },
    warmupSteps: {
      schema: count(0, Number.MAX_SAFE_INTEGER),
      label: 'Warm-up epochs',
      hint: 'n_warmup_steps',
    },
    minTrials: { schema: count(1, LIMITS.trials), label: 'Curves to compare', hint: 'n_min_trials' },
  },
  create: ({ directions }, options) => new MedianPruner(options, signOf(directions[0])),
  inOptuna: ({ startupTrials, warmupSteps, minTrials }) => ({
    use: 'MedianPruner',
    keywords: { n_startup_trials: startupTrials, n_warmup_steps: warmupSteps, n_min_trials: minTrials },
  }),
  seconds: (_, trials) => 5e-10 * trials,
};

/** No more curves are awaited than there are full trials first, so it matters only where curves differ in length. */
export const usualMinTrials = (startupTrials: number): number =>
  clamp(startupTrials, 1, median.defaults.minTrials);

/** Fills in the one default that depends on another setting. `input` has not been checked yet. */
export function withMinTrials(input: unknown): unknown {
  if (!isPlainObject(input) || input.kind !== 'median' || !Number.isInteger(input.startupTrials))
    return input;
  return { ...input, minTrials: input.minTrials ?? usualMinTrials(Number(input.startupTrials)) };
}
