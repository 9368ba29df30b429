import { type Dimension, type Point, pointOf } from '../../gp/coding.ts';
import { evenSample } from '../../maths.ts';
import { contains, type Params } from '../../space/parameter.ts';
import { standingOf, valueIn } from '../../steps/history.ts';
import { assemble, type Stage } from '../../steps/stage.ts';
import { Arrivals, type Trial } from '../../study/trial.ts';
import { Ranking } from '../tpe/ranking.ts';

/** A trial with a place in the model. */
export interface ModelledTrial {
  trial: Trial;
  params: Params;
  point: Point;
  isInRange: boolean;
}

/** The model holds no more trials than these add up to, so a suggestion takes no longer as the study grows. */
const QUOTAS = { best: 60, newest: 60, spread: 80 };
export const MOST_MODELLED = QUOTAS.best + QUOTAS.newest + QUOTAS.spread;

/** A step's history as the Gaussian process reads it. Each trial is read once. */
export class History {
  /** The complete and pruned trials, in range or not. */
  finished = 0;
  /** The numbers of the trials that have a place, ascending. */
  readonly numbers: number[] = [];
  private readonly places: (Omit<ModelledTrial, 'trial'> | undefined)[] = [];
  private readonly arrivals = new Arrivals();
  private readonly ranking: Ranking;

  constructor(
    private readonly stage: Stage,
    private readonly dimensions: readonly Dimension[],
  ) {
    this.ranking = new Ranking(stage.directions);
  }

  update(trials: readonly Trial[]): void {
    for (let number = this.places.length; number < trials.length; number++) {
      this.places.push(this.placeOf(trials[number]));
      if (this.places[number]) this.numbers.push(number);
    }
    const finished = this.arrivals.finishedIn(trials).filter(({ state }) => state !== 'failed');
    const isCounted = (trial: Trial): boolean =>
      this.places[trial.number] !== undefined || standingOf(this.stage, trial).status === 'out-of-range';
    this.finished += finished.filter(isCounted).length;
    this.ranking.add(finished.filter(({ number }) => this.places[number]?.isInRange));
  }

  /** In order of number: all that have a place, or else the best, the newest and an even spread. */
  modelled(trials: readonly Trial[]): ModelledTrial[] {
    const { numbers, ranking } = this;
    const chosen =
      numbers.length <= MOST_MODELLED
        ? numbers
        : new Set([
            ...ranking.best(Math.min(QUOTAS.best, ranking.size)),
            ...numbers.slice(-QUOTAS.newest),
            ...evenSample(numbers, QUOTAS.spread),
          ]);
    return [...chosen]
      .sort((a, b) => a - b)
      .flatMap((number) => {
        const place = this.places[number];
        return place ? [{ ...place, trial: trials[number] }] : [];
      });
  }

  /** A trial beyond a wall still tells of the ground inside, unless it is further off than the range is wide. */
  private placeOf(trial: Trial): Omit<ModelledTrial, 'trial'> | undefined {
    const { stage, dimensions } = this;
    const standing = standingOf(stage, trial);
    if (standing.status === 'usable')
      return { params: standing.params, point: pointOf(dimensions, standing.params), isInRange: true };
    if (standing.status !== 'out-of-range') return undefined;
    let hasPlace = true;
    const params = assemble({ ...stage, narrow: undefined }, (name, parameter) => {
      const value = valueIn(trial, name, stage.defaults);
      const coordinate = dimensions.find((dimension) => dimension.name === name)?.coordinateOf(value);
      const isNear = value !== undefined && coordinate !== undefined && Math.abs(coordinate - 0.5) <= 1.5;
      hasPlace &&= contains(parameter, value) || isNear;
      return value ?? null;
    });
    return hasPlace ? { params, point: pointOf(dimensions, params), isInRange: false } : undefined;
  }
}
