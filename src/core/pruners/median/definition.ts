import { LIMITS } from '../../limits.ts';
import { quantile } from '../../maths.ts';
import { count } from '../../schema/fields.ts';
import { signOf, type Trial } from '../../study/trial.ts';
import type { Pruner, PrunerDefinition, ShouldPrune } from '../definition.ts';

export interface MedianOptions {
  kind: 'median';
  startupTrials: number;
  warmupSteps: number;
}

class MedianPruner implements Pruner {
  /** By report step: the losses of the complete trials, in ascending order. */
  private readonly reports = new Map<number, { trial: number; loss: number }[]>();
  private complete = 0;

  constructor(
    private readonly options: MedianOptions,
    private readonly sign: number,
  ) {}

  add(trial: Trial): void {
    if (trial.state !== 'complete') return;
    this.complete++;
    for (const [step, value] of trial.intermediate ?? []) {
      if (Number.isNaN(value)) continue;
      const loss = this.sign * value;
      const peers = this.reports.get(step) ?? [];
      peers.splice(peers.findLastIndex((peer) => peer.loss <= loss) + 1, 0, { trial: trial.number, loss });
      this.reports.set(step, peers);
    }
  }

  follow(_number: number, newest: number): ShouldPrune {
    const started = this.complete >= this.options.startupTrials;
    let bestLoss = Infinity;
    return (step, value) => {
      if (!Number.isNaN(value)) bestLoss = Math.min(bestLoss, this.sign * value);
      if (!started || step < this.options.warmupSteps) return false;
      const losses = (this.reports.get(step) ?? [])
        .filter((peer) => peer.trial <= newest)
        .map((peer) => peer.loss);
      return losses.length > 0 && bestLoss > quantile(losses, 0.5);
    };
  }
}

/** The median stopping rule, as Optuna's `MedianPruner` applies it. */
export const median: PrunerDefinition<MedianOptions> = {
  name: 'Median pruner',
  blurb: 'Stops a trial whose best report is worse than the median of the complete trials at that epoch.',
  defaults: { kind: 'median', startupTrials: 5, warmupSteps: 0 },
  settings: {
    startupTrials: { schema: count(0, LIMITS.trials), label: 'Full trials first', hint: 'n_startup_trials' },
    warmupSteps: {
      schema: count(0, Number.MAX_SAFE_INTEGER),
      label: 'Warm-up epochs',
      hint: 'n_warmup_steps',
    },
  },
  create: ({ directions }, options) => new MedianPruner(options, signOf(directions[0])),
  inOptuna: ({ startupTrials, warmupSteps }) => ({
    use: 'MedianPruner',
    keywords: { n_startup_trials: startupTrials, n_warmup_steps: warmupSteps },
  }),
  seconds: (_, trials) => 5e-9 * trials,
};
