import { clamp, exp } from '../../maths.ts';
import { type Random, randomIndex } from '../../random.ts';
import { own } from '../../records.ts';
import { extremesOf, type Params, type Space, type Value } from '../../space/parameter.ts';
import type { Stage } from '../../steps/stage.ts';
import type { Trial } from '../../study/trial.ts';
import { ChoiceAxis, type KernelAxis, kernelAxisOf, type NumericAxis, type Point } from '../tpe/axis.ts';
import { modelledNames } from '../tpe/rules.ts';
import type { Estimator } from '../tpe/sampler.ts';
import type { History } from '../tpe/split.ts';

/** Candidates that lie near trial `from`, but in new territory along some parameters. */
interface Probe {
  from: number;
  /** By name, a draw of that parameter's coordinate. */
  moves: ReadonlyMap<string, () => number>;
  /** The parameters that keep `from`'s value, so that the moved ones stay active. */
  kept: ReadonlySet<string>;
}

/** Starts from the best trial that has a widened parameter. Undefined after the first `turns` trials of a step. */
export function planProbe(
  stage: Stage,
  history: History,
  earlier: EarlierRanges,
  trials: readonly Trial[],
  turns: number,
  random: Random,
): Probe | undefined {
  const turn = trials.length - stage.firstTrial;
  if (turn >= turns) return undefined;
  const axes = modelledNames(stage).map((name) => kernelAxisOf(name, stage.space[name]));
  earlier.readUpTo(stage, trials, history.params);
  const territories = axes.map((axis) => earlier.newTerritory(axis));
  const pointOf = (trial: number): Point =>
    axes.map((axis) => axis.coordinateOf(own(history.params[trial] ?? {}, axis.name)));
  const openTo = (point: Point): typeof territories =>
    territories.map((sides, axis) => (Number.isNaN(point[axis]) ? [] : sides));
  if (territories.flat().length === 0) return undefined;
  const from = history.ranked().find((trial) => openTo(pointOf(trial)).flat().length > 0);
  if (from === undefined) return undefined;

  const point = pointOf(from);
  const moves = new Map(
    [...planMoves(openTo(point), point, turn, turns, random)].map(([axis, draw]) => [axes[axis].name, draw]),
  );
  // A set's loop also visits what is added on the way, which here is the parents' parents.
  const needed = new Set(moves.keys());
  for (const name of needed)
    for (const parent of Object.keys(own(stage.space, name)?.when ?? {})) needed.add(parent);
  return { from, moves, kept: new Set([...needed].filter((name) => !moves.has(name))) };
}

/** How a probe draws one group's candidates; undefined for a group that it leaves to the usual draw. */
export function probeDraw(
  { from, moves, kept }: Probe,
  { axes, below, locations }: Estimator,
  random: Random,
): (() => Point) | undefined {
  const start = locations.pointOf(from);
  if (!start || !axes.some(({ name }) => moves.has(name) || kept.has(name))) return undefined;
  const kernel = below.trials.indexOf(from);
  return () => {
    const near = kernel < 0 ? start : below.drawFrom(kernel, random);
    return axes.map(({ name }, axis) => moves.get(name)?.() ?? (kept.has(name) ? start : near)[axis]);
  };
}

/** A part of an axis that no earlier step could reach: from an old wall out to a new one, or some new choices. */
type Territory = { wall: number; end: 0 | 1 } | { choices: number[] };

/** What one parameter has been allowed: its lowest and highest number, and the values that a choice might be. */
class Extent {
  low = Infinity;
  high = -Infinity;
  readonly values = new Set<Value>();
  /** The last step whose range was added. */
  step = -1;

  add(value: Value): void {
    this.values.add(value);
    if (typeof value !== 'number') return;
    this.low = Math.min(this.low, value);
    this.high = Math.max(this.high, value);
  }
}

function beyondWalls(axis: NumericAxis, { low, high }: Extent): Territory[] {
  const wallAt = (value: number, outwards: number): number => {
    const cell = axis.cellAround(axis.coordinateOf(value));
    return clamp(cell.middle + (outwards * cell.width) / 2, 0, 1);
  };
  const territories: Territory[] = [];
  if (axis.parameter.low < low) territories.push({ wall: wallAt(low, -1), end: 0 });
  if (axis.parameter.high > high) territories.push({ wall: wallAt(high, 1), end: 1 });
  return territories;
}

/** The ends and choices that were allowed in the earlier steps whose trials are usable now. */
export class EarlierRanges {
  private readonly extents = new Map<string, Extent>();
  private read = 0;

  readUpTo(stage: Stage, trials: readonly Trial[], usable: readonly (Params | undefined)[]): void {
    for (; this.read < stage.firstTrial; this.read++) {
      const { step } = trials[this.read];
      let space: Space | undefined;
      for (const [name, value] of Object.entries(usable[this.read] ?? {})) {
        const extent = this.extents.get(name) ?? new Extent();
        this.extents.set(name, extent);
        // A held or default value is all the range that its step had.
        extent.add(value);
        if (extent.step === step) continue;
        extent.step = step;
        space ??= stage.earlierSpace(step);
        const earlier = own(space, name);
        if (earlier) for (const end of extremesOf(earlier)) extent.add(end);
      }
    }
  }

  /** Empty if the axis has not grown, or has no history to have grown from. */
  newTerritory(axis: KernelAxis): Territory[] {
    const extent = this.extents.get(axis.name);
    if (!extent) return [];
    if (!(axis instanceof ChoiceAxis)) return beyondWalls(axis, extent);
    const choices = axis.parameter.choices.flatMap((choice, index) =>
      extent.values.has(choice) ? [] : [index],
    );
    return choices.length > 0 ? [{ choices }] : [];
  }
}

/** A trial this share of the old range from a wall is 1/e as likely to be sent across as one that touches it. */
const WALL_REACH = 0.2;

/** Draws a coordinate in new territory, for each axis that a probe moves. */
type Moves = Map<number, () => number>;

/** From 1 when `coordinate` is at or past the territory's wall, down towards 0 when it is far from it. */
function crossingChance(territory: Territory, coordinate: number, siblings: Territory[]): number {
  if ('choices' in territory) return 0.5;
  const newShare = siblings.reduce(
    (sum, other) => sum + ('wall' in other ? Math.abs(other.end - other.wall) : 0),
    0,
  );
  const distance = (territory.wall - coordinate) * (territory.end === 1 ? 1 : -1);
  return exp(-Math.min(Math.max(distance, 0) / Math.max(1 - newShare, 1e-9), 1) / WALL_REACH);
}

function drawIndex(weights: number[], random: Random): number {
  let left = random() * weights.reduce((sum, weight) => sum + weight, 0);
  let index = 0;
  while (index < weights.length - 1 && left >= weights[index]) left -= weights[index++];
  return index;
}

/**
 * Plans probe `turn` of `turns` from the point `from`. An axis moves with a chance that grows as the point nears
 * its wall, and at least one does. The probes take the new territory in equal bands, the nearest first.
 */
function planMoves(
  territories: Territory[][],
  from: readonly number[],
  turn: number,
  turns: number,
  random: Random,
): Moves {
  const grown = [...territories.keys()].filter((axis) => territories[axis].length > 0);
  const bySide = territories.map((sides, axis) =>
    sides.map((side) => crossingChance(side, from[axis], sides)),
  );
  const chances = grown.map((axis) => bySide[axis].reduce((sum, value) => sum + value));
  const moved = grown.filter((_, index) => random() < chances[index]);
  if (moved.length === 0) moved.push(grown[drawIndex(chances, random)]);

  const drawIn = (territory: Territory): number =>
    'choices' in territory
      ? territory.choices[randomIndex(random, territory.choices.length)]
      : territory.wall + ((territory.end - territory.wall) * (turn + random())) / turns;
  return new Map(
    moved.map((axis) => {
      const territory = territories[axis][drawIndex(bySide[axis], random)];
      return [axis, () => drawIn(territory)];
    }),
  );
}
