import { clamp, exp, log, mean, quantile } from '../maths.ts';

/** Whether the model is to tell the best trials apart, or to see the whole landscape. */
export type Focus = 'best' | 'whole';

/** A rising map from losses to the targets that are modelled. The best loss goes to 0. */
export interface Warp {
  toTarget(loss: number): number;
  toLoss(target: number): number;
  /** The log of the slope of `toTarget`, but for a constant that all warps of the same losses share. */
  logSlope(loss: number): number;
  /** Whether its slope at the worst loss is over half of that at the best. */
  isNearlyStraight: boolean;
}

/** Above this a target is logged once more, so that even a loss of 1e300 stays below 10. */
const KNEE = 3;

/** Multiples of the usual gap. With the last, the warp is all but a straight line. */
const STRETCHES = [1, 8, 100, 10_000];

/** log(1 + (loss − best) / gap). The arguments are halves of losses, so that the difference of any two is finite. */
function logWarp(best: number, worst: number, gap: number): Warp {
  const logged = (loss: number): number =>
    log(1 + Math.min((clamp(loss / 2, best, worst) - best) / gap, Number.MAX_VALUE));
  return {
    isNearlyStraight: worst - best < gap,
    toTarget(loss) {
      const target = logged(loss);
      return target > KNEE ? KNEE + log(1 + target - KNEE) : target;
    },
    toLoss(target) {
      const once = target > KNEE ? KNEE + exp(target - KNEE) - 1 : target;
      // Straight on below the best, or the model would be sure that nothing beats it by more than the gap.
      return 2 * (best + gap * (target < 0 ? target : exp(once) - 1));
    },
    logSlope(loss) {
      const once = logged(loss);
      return -log(gap) - once - log(1 + Math.max(once - KNEE, 0));
    },
  };
}

/**
 * The warps that a fit may choose from. The strongest has a gap from the best loss to the 30th percentile, which keeps
 * the differences among good trials that a few terrible ones would flatten. It also turns a plain bowl into a funnel,
 * so weaker ones follow. For the whole landscape there is one, whose gap reaches to the mean. Infinities count as the
 * nearest finite loss.
 */
export function warpsOf(losses: readonly number[], focus: Focus): Warp[] {
  const halves = Float64Array.from(losses.filter(Number.isFinite), (loss) => loss / 2).sort();
  const [best = 0, worst = 0] = [halves.at(0), halves.at(-1)];
  // Trials that tie with the best say nothing of the scale.
  const behind = halves.filter((half) => half > best);
  if (behind.length === 0) return [logWarp(best, worst, Math.abs(best) || 1)];
  if (focus === 'whole') return [logWarp(best, worst, mean(behind) - best)];
  const gap = quantile(behind, 0.3) - best;
  return STRETCHES.map((stretch) => logWarp(best, worst, Math.min(stretch * gap, Number.MAX_VALUE)));
}
