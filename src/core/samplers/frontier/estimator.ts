import pow from '@stdlib/math-base-special-pow';
import { scratch } from '../../columns.ts';
import { mean } from '../../maths.ts';
import type { Space } from '../../space/parameter.ts';
import { ChoiceAxis } from '../tpe/axis.ts';
import { type Bandwidth, gapBandwidth } from '../tpe/kernels.ts';
import { RawWeights } from '../tpe/mixture.ts';
import type { Group } from '../tpe/rules.ts';
import { Estimator } from '../tpe/sampler.ts';
import type { EstimatorOptions } from '../tpe/settings.ts';
import type { History, Split } from '../tpe/split.ts';
import type { Recipe } from './recipe.ts';

/** As a share of the range. */
const WIDEST_SIGMA = 0.4;
/** In steps of a discrete range, so that the best value's neighbours stay within reach. */
const NARROWEST_STEPS = 0.7;
/** Choices are smoothed this much more than in `tpe`, since one trial carries most of l's weight. */
const CHOICE_SMOOTHING = 2;

const spareRanks = scratch(Int32Array);

/** The weights of `trials`, ascending, by their place in `ranked`, with a mean of 1. Those not in it share the last place. */
function weightsByRank(trials: number[], ranked: number[], powerOf: (rank: number) => number): number[] {
  const end = (trials.at(-1) ?? 0) + 1;
  const ranks = spareRanks(end);
  for (const trial of trials) ranks[trial] = ranked.length + 1;
  for (let place = 0; place < ranked.length; place++)
    if (ranked[place] < end) ranks[ranked[place]] = place + 1;
  const weights: number[] = [];
  for (const trial of trials) weights.push(powerOf(ranks[trial]));
  const usual = mean(weights);
  for (let k = 0; k < weights.length; k++) weights[k] /= usual;
  return weights;
}

function rememberedPowers(power: number): (rank: number) => number {
  const powers: number[] = [];
  return (rank) => {
    while (powers.length < rank) powers.push(pow(powers.length + 1, power));
    return powers[rank - 1];
  };
}

/** l and g weighed by rank, with one σ per parameter that follows the good trials and shrinks over time. */
export class FrontierEstimator extends Estimator {
  private readonly belowWeight: (rank: number) => number;
  private readonly aboveWeight: (rank: number) => number;

  constructor(
    group: Group,
    space: Space,
    options: EstimatorOptions,
    private readonly recipe: Recipe,
  ) {
    // In many dimensions a candidate is far from every trial above, and only the marginals tell good from bad.
    const marginalShare = group.names.length > 1 ? recipe.marginals : 0;
    super(group, space, options, gapBandwidth, marginalShare);
    this.belowWeight = rememberedPowers(-recipe.belowPower);
    this.aboveWeight = rememberedPowers(recipe.abovePower);
  }

  override fit(history: History, split: Split): void {
    // A Pareto front has no one best trial to close in on.
    if (split.belowWeights) {
      super.fit(history, split);
      return;
    }
    const { locations, recipe } = this;
    const { priorWeight, kernelWidth } = this.options;
    locations.extend(history.params);
    const below = locations.having(split.below);
    const allAbove = locations.having(split.above);
    const { trials: above, counts } = sampleOf(allAbove, recipe.memory);
    const ranked = locations.having(history.ranked());
    const belowWeights = weightsByRank(below, ranked.slice(0, below.length), this.belowWeight);
    const aboveWeights = weightsByRank(above, ranked.slice(below.length), this.aboveWeight);
    for (let k = 0; k < above.length; k++) aboveWeights[k] *= counts[k];
    // A branch that flat ground has starved of trials gets few more, so it closes in at the whole study's pace.
    const age = history.setAside.size > 0 ? history.ranked().length : ranked.length;
    const floor = recipe.floor * pow(30 / Math.max(age, 1), recipe.floorPower);
    const sigmas = this.axes.map((_, axis) => this.sigmaAlong(axis, below, belowWeights, ranked[0], floor));
    const bandwidths =
      (trials: number[], share: number) =>
      (axis: number): Bandwidth => ({
        least: share * sigmas[axis],
        most: share * sigmas[axis],
        scale: kernelWidth,
        smoothing: (CHOICE_SMOOTHING * priorWeight) / (trials.length + 1),
      });
    this.below.fit(
      below,
      locations.columns,
      new RawWeights(below.length, priorWeight, belowWeights),
      bandwidths(below, 1),
    );
    this.above.fit(
      above,
      locations.columns,
      new RawWeights(above.length, recipe.abovePrior * priorWeight, aboveWeights),
      bandwidths(allAbove, recipe.aboveShare),
    );
  }

  private sigmaAlong(index: number, below: number[], weights: number[], best: number, floor: number): number {
    const axis = this.axes[index];
    if (axis instanceof ChoiceAxis || below.length === 0) return Math.min(floor, WIDEST_SIGMA);
    const column = this.locations.columns[index];
    const centre = column[best];
    let squares = 0;
    for (let k = 0; k < below.length; k++) {
      const offset = column[below[k]] - centre;
      squares += weights[k] * offset * offset;
    }
    const spread = this.recipe.spread * Math.sqrt(squares / below.length);
    return Math.min(Math.max(spread, floor, NARROWEST_STEPS * axis.cellAround(centre).width), WIDEST_SIGMA);
  }
}

const GOLDEN = 0.6180339887498949;

/** Some of a list of trials, which stand for them all. */
interface Sample {
  trials: number[];
  /** How many trials each one stands for. */
  counts: number[];
}

/**
 * About `most` of the ascending `trials`: the newest quarter of that, and an even share of the older ones.
 * Multiples of the golden ratio spread evenly with no period, so the choice changes little as trials are added.
 */
function sampleOf(trials: readonly number[], most: number): Sample {
  const newest = Math.ceil(most / 4);
  const older = trials.length - newest;
  const share = trials.length > most ? (most - newest) / older : 1;
  const sample: Sample = { trials: [], counts: [] };
  for (let place = 0; place < trials.length; place++) {
    const turns = trials[place] * GOLDEN;
    if (place < older && turns - Math.floor(turns) >= share) continue;
    sample.trials.push(trials[place]);
    sample.counts.push(place < older ? 1 / share : 1);
  }
  return sample;
}
