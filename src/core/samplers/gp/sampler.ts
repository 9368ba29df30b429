import { type Dimension, dimensionsOf, pointOf } from '../../gp/coding.ts';
import type { Focus } from '../../gp/warp.ts';
import type { Random } from '../../random.ts';
import { contains, type Params, type Value } from '../../space/parameter.ts';
import { drawUniform } from '../../space/scale.ts';
import { assemble, type Stage } from '../../steps/stage.ts';
import type { Trial } from '../../study/trial.ts';
import type { Sampler, Suggestion } from '../definition.ts';
import { randomUntried } from '../hill-climb/terrain.ts';
import { uniformPoint, Visited } from '../points.ts';
import { Acquisition } from './acquisition.ts';
import type { GpOptions } from './definition.ts';
import { History } from './history.ts';
import { drawWeights } from './losses.ts';
import { Search } from './search.ts';

export interface GpDecision {
  form: 'gp';
  kind: 'gp';
  suggestion: Suggestion;
  /** Drawn at random; the models then show what they make of the history so far. */
  startup: boolean;
  /** The parameters that it takes the study's defaults for, as the very first trial does. */
  atDefaults: string[];
  /** The history's complete and pruned trials, in range or not, which start-up counts. */
  finished: number;
  /** The trials that have a place in the model, ascending. In a long study the models hold only some of them. */
  eligible: readonly number[];
  acquisition: Acquisition;
  /** Best first, so the first is the suggestion. Empty if that was drawn at random. */
  candidates: Params[];
  /** The best trials had nothing more to tell, so the model was refitted to the whole landscape, to look elsewhere. */
  scouting: boolean;
  /** How many points were scored on the way to those. */
  scored: number;
}

type SearchResult = Pick<GpDecision, 'suggestion' | 'acquisition' | 'candidates' | 'scouting' | 'scored'>;

/**
 * Expected improvement alone would polish one basin or a flat branch for ever. So when the uncertainty at its winner is
 * below SURE, every third trial scouts instead, and on a plateau every trial does.
 */
const SURE = 0.15;
const SCOUT_EVERY = 3;

/** Whether trying `winner` would only polish what is known. */
function isSure(
  acquisition: Acquisition,
  dimensions: readonly Dimension[],
  winner: Params | undefined,
): boolean {
  return (
    winner !== undefined &&
    !acquisition.isSeekingFeasible &&
    acquisition.uncertainty(pointOf(dimensions, winner)) < SURE
  );
}

/** Fits a Gaussian process to the history, and takes the untried point of highest expected improvement. */
export class GpSampler implements Sampler<GpDecision> {
  private readonly dimensions: Dimension[];
  private readonly history: History;
  private readonly visited: Visited;

  constructor(
    private readonly stage: Stage,
    private readonly options: GpOptions,
  ) {
    this.dimensions = dimensionsOf(stage.space);
    this.history = new History(stage, this.dimensions);
    this.visited = new Visited(stage);
  }

  suggest(trials: readonly Trial[], random: Random): Suggestion {
    return this.readStartup(trials) ? this.atStart(random) : this.decide(trials, random, false).suggestion;
  }

  explain(trials: readonly Trial[], random: Random): GpDecision {
    const startup = this.readStartup(trials);
    const { finished, numbers } = this.history;
    const head = { form: 'gp', kind: 'gp', startup, finished, eligible: [...numbers] } as const;
    return {
      ...head,
      atDefaults: startup ? [...this.firstDefaults().keys()] : [],
      ...this.decide(trials, random, startup),
    };
  }

  /** Reads the new trials, and says whether there are still too few to go by. */
  private readStartup(trials: readonly Trial[]): boolean {
    this.history.update(trials);
    this.visited.readUpTo(trials);
    return this.history.finished < this.options.startupTrials;
  }

  private decide(trials: readonly Trial[], random: Random, startup: boolean): SearchResult {
    const { stage, dimensions, options } = this;
    const drawn = startup ? this.atStart(random) : undefined;
    const weights = drawWeights(stage.directions.length, random);
    const placed = this.history.modelled(trials);
    const searchWith = (focus: Focus): Search =>
      new Search(
        stage,
        dimensions,
        new Acquisition(stage, dimensions, placed, weights, focus),
        this.visited,
        random,
      );

    let search = searchWith('best');
    const { acquisition } = search;
    const isGuided = !startup && acquisition.isInformed;
    let candidates = isGuided && !acquisition.isOnPlateau ? search.improve(options.candidates) : [];
    const scouting =
      isGuided &&
      (acquisition.isOnPlateau ||
        (trials.length % SCOUT_EVERY === 0 && isSure(acquisition, dimensions, candidates.at(0))));
    if (scouting) {
      search = searchWith('whole');
      candidates = search.scout(options.candidates);
    }
    const suggestion = drawn ?? candidates.at(0) ?? this.atRandom(random);
    return { suggestion, acquisition: search.acquisition, candidates, scouting, scored: search.scored };
  }

  /** The defaults that lie in range, while no trial has a place. They are usually a better guess than a random one. */
  private firstDefaults(): Map<string, Value> {
    const { space, defaults } = this.stage;
    const given = this.history.numbers.length === 0 ? Object.entries(defaults) : [];
    return new Map(
      given.filter(([name, value]) => Object.hasOwn(space, name) && contains(space[name], value)),
    );
  }

  private atStart(random: Random): Suggestion {
    const defaults = this.firstDefaults();
    if (defaults.size === 0) return this.atRandom(random);
    return assemble(this.stage, (name, _, allowed) => {
      const value = defaults.get(name);
      return value === undefined ? drawUniform(allowed, random) : value;
    });
  }

  private atRandom(random: Random): Suggestion {
    const params = uniformPoint(this.stage, random);
    if (!this.visited.has(params)) return params;
    return randomUntried(this.stage, this.visited, random) ?? 'exhausted';
  }
}
