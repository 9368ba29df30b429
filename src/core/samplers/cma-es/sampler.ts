import type { Random } from '../../random.ts';
import { extremesOf, type NumericParameter, type Params, type Value } from '../../space/parameter.ts';
import { assemble, type Stage } from '../../steps/stage.ts';
import type { Trial } from '../../study/trial.ts';
import type { Sampler, Suggestion } from '../definition.ts';
import { randomUntried } from '../hill-climb/terrain.ts';
import { Visited } from '../points.ts';
import type { Changes } from './carry.ts';
import { drawFrom } from './cloud.ts';
import type { CmaOptions } from './definition.ts';
import { after, type Evolution, entering, type Generation, type Model, populationOf } from './evolution.ts';

/** What a generation is drawn from, as plain data. Places run from 0 to 1 across each range, on its own scale. */
export interface Distribution {
  axes: { name: string; range: NumericParameter }[];
  mean: number[];
  covariance: number[][];
  choices: { name: string; values: Value[]; chances: number[] }[];
}

export interface CmaDecision extends Pick<Evolution, 'origin' | 'since' | 'restarts' | 'generations'> {
  form: 'cma';
  kind: 'cma-es';
  suggestion: Suggestion;
  distribution: Distribution;
  population: number;
  /** The finished trials of the generation that is being drawn. */
  members: number[];
  /** The generation before; or, at a start from earlier trials, the best of those. */
  last?: Omit<Generation, 'from'> & { from: Distribution };
  change?: Changes & { from: Distribution; centredOn?: number };
  /** How many draws were passed over, because their points had been tried. */
  repeats: number;
  /** No draw was new, so the suggestion is a random untried point. */
  atRandom: boolean;
}

/** A draw beyond a wall is made again so often, and then moved onto the wall. */
const REDRAWS = 2;
const MOST_REPEATS = 30;

/** Over all the choices, about this share of trials takes some value whatever has been learnt. */
const CURIOSITY = 0.2;

function chancesOf({ shares }: Model): number[][] {
  const even = CURIOSITY / shares.length;
  return shares.map((each) => each.map((share) => (1 - even) * share + even / each.length));
}

function distributionOf(model: Model): Distribution {
  const { frame, cloud } = model;
  const chances = chancesOf(model);
  return {
    axes: frame.axes.map(({ name, range }) => ({ name, range })),
    mean: [...cloud.mean],
    covariance: cloud.covariance.map((row) => [...row]),
    choices: frame.choices.map((choice, at) => ({ ...choice, chances: chances[at] })),
  };
}

/** The step as it is for trials with these values fixed. */
function holding(stage: Stage, fixed: Params): Stage {
  const space = Object.fromEntries(
    Object.entries(stage.space).filter(([name]) => !Object.hasOwn(fixed, name)),
  );
  const slots = stage.slots.map((slot) =>
    Object.hasOwn(fixed, slot.name) ? { name: slot.name, when: slot.when, held: fixed[slot.name] } : slot,
  );
  return { ...stage, space, slots };
}

const keyOf = (fixed: Params): string => JSON.stringify(Object.entries(fixed).sort());

/** What the first `read` trials have taught. */
interface Progress {
  read: number;
  main?: Evolution;
  /** The trials from here on came from another sampler. */
  drawnUpTo: number;
  /** Trials with values that the user fixed have a cloud of their own, so that they do not drag the main one away. */
  side?: { fixed: Params; evolution: Evolution };
}

/** Works out its state from the trials, each under the ranges of its own step, so nothing is stored. */
export class CmaSampler implements Sampler<CmaDecision> {
  private progress: Progress = { read: 0, drawnUpTo: 0 };
  /** The progress before each running trial, to go back to when that finishes. */
  private marks: Progress[] = [];
  private readonly visited: Visited;

  constructor(
    private readonly stage: Stage,
    private readonly options: CmaOptions,
  ) {
    this.visited = new Visited(stage);
  }

  inherit(earlier: Sampler<unknown>): void {
    if (!(earlier instanceof CmaSampler)) return;
    this.progress = earlier.progress;
    this.marks = earlier.marks;
    this.visited.inherit(earlier.visited);
  }

  suggest(trials: readonly Trial[], random: Random): Suggestion {
    return this.draw(this.evolutionAfter(trials), random).suggestion;
  }

  explain(trials: readonly Trial[], random: Random): CmaDecision {
    const evolution = this.evolutionAfter(trials);
    const { origin, since, restarts, generations, members, last, change } = evolution;
    return {
      form: 'cma',
      kind: 'cma-es',
      ...this.draw(evolution, random),
      origin,
      since,
      restarts,
      generations,
      distribution: distributionOf(evolution),
      population: populationOf(evolution),
      members: members.map(({ number }) => number),
      last: last && { ...last, from: distributionOf(last.from) },
      change: change && { ...change, from: distributionOf(change.from) },
    };
  }

  private evolutionAfter(trials: readonly Trial[]): Evolution {
    const { stage, marks } = this;
    this.visited.readUpTo(trials);
    const finished = marks.findIndex(({ read }) => trials[read].state !== 'running');
    if (finished >= 0) [this.progress] = marks.splice(finished);
    let ofTrial = this.progress.main?.frame.stage ?? stage;
    while (this.progress.read < trials.length) {
      const { read } = this.progress;
      const trial = trials[read];
      if (trial.state === 'running') marks.push(this.progress);
      if (ofTrial.index !== trial.step)
        ofTrial = trial.step === stage.index ? stage : stage.earlierStage(trial.step);
      this.progress = { ...this.reading(ofTrial, trials, trial), read: read + 1 };
    }
    const progress = within(this.progress, stage, this.options, trials);
    return stage.fixed ? sideOf(progress, stage.fixed, trials) : progress.main;
  }

  private reading(stage: Stage, trials: readonly Trial[], trial: Trial): Progress {
    const { sampler } = stage.step;
    if (sampler.kind !== 'cma-es') return this.progress;
    const progress = { ...within(this.progress, stage, sampler, trials), drawnUpTo: trial.number + 1 };
    if (trial.state === 'running') return progress;
    const fixed = trial.sampled?.fixed;
    return {
      ...progress,
      main: after(progress.main, trial, !trial.own && !fixed),
      ...(fixed && { side: { fixed, evolution: after(sideOf(progress, fixed, trials), trial, true) } }),
    };
  }

  private draw(
    evolution: Evolution,
    random: Random,
  ): Pick<CmaDecision, 'suggestion' | 'repeats' | 'atRandom'> {
    const { stage, visited } = this;
    const { frame, cloud } = evolution;
    const chances = chancesOf(evolution);
    for (let repeats = 0; repeats < MOST_REPEATS; repeats++) {
      // Where the points nearby have all been tried, the draws go ever further.
      const reach = 1 + (repeats * repeats) / 100;
      let places = drawFrom(cloud, random, reach);
      for (let left = REDRAWS; left > 0 && places.some((place) => place < 0 || place > 1); left--)
        places = drawFrom(cloud, random, reach);
      const drawn = Object.fromEntries([
        ...frame.axes.map(({ name, valueAt }, i) => [name, valueAt(places[i])]),
        ...frame.choices.map(({ name, values }, at) => [name, values[indexBy(chances[at], random)]]),
      ]);
      const suggestion = assemble(stage, (name, range) =>
        Object.hasOwn(drawn, name) ? drawn[name] : extremesOf(range)[0],
      );
      if (!visited.has(suggestion)) return { suggestion, repeats, atRandom: false };
    }
    const suggestion = randomUntried(stage, visited, random) ?? 'exhausted';
    return { suggestion, repeats: MOST_REPEATS, atRandom: true };
  }
}

function indexBy(chances: readonly number[], random: Random): number {
  let [index, left] = [0, random()];
  for (; index < chances.length - 1 && left >= chances[index]; index++) left -= chances[index];
  return index;
}

type Begun = Progress & { main: Evolution };

/** The progress with its clouds over the ranges of `stage`. */
function within(progress: Progress, stage: Stage, options: CmaOptions, trials: readonly Trial[]): Begun {
  const { main, side, read, drawnUpTo } = progress;
  if (main?.frame.stage.index === stage.index) return { ...progress, main };
  const earlier = trials.slice(0, read);
  const forgets = stage.step.history === 'step' && (main?.frame.stage.index ?? -1) < stage.origin;
  if (forgets) return { read, drawnUpTo, main: entering(stage, options, earlier) };
  return {
    ...progress,
    main: entering(stage, options, earlier, main, drawnUpTo),
    side: side && {
      ...side,
      evolution: entering(holding(stage, side.fixed), options, earlier, side.evolution),
    },
  };
}

function sideOf({ main, side, read }: Begun, fixed: Params, trials: readonly Trial[]): Evolution {
  if (side && keyOf(side.fixed) === keyOf(fixed)) return side.evolution;
  return entering(holding(main.frame.stage, fixed), main.options, trials.slice(0, read), main);
}
