import type { Random } from '../../random.ts';
import { own } from '../../records.ts';
import type { Stage } from '../../steps/stage.ts';
import type { Trial } from '../../study/trial.ts';
import { kernelAxisOf, type Point } from '../tpe/density/axis.ts';
import type { Estimator } from '../tpe/estimator.ts';
import { modelledNames } from '../tpe/rules.ts';
import type { History } from '../tpe/split/history.ts';
import { planMoves } from './moves.ts';
import type { OldGround } from './territory.ts';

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
  ground: OldGround,
  trials: readonly Trial[],
  turns: number,
  random: Random,
): Probe | undefined {
  const turn = trials.length - stage.firstTrial;
  if (turn >= turns) return undefined;
  const axes = modelledNames(stage).map((name) => kernelAxisOf(name, stage.space[name]));
  ground.readUpTo(stage, trials, history.params);
  const territories = axes.map((axis) => ground.newTerritory(axis));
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
