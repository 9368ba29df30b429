import type { Race } from '../../analysis/race/race.ts';
import { spreadAt } from '../../analysis/race/spread.ts';
import type { Runs } from '../../analysis/race/summary.ts';
import { bestTrial, type Direction, signOf, type Trial } from '../../core/study/trial.ts';
import type { Fact, FactName, Facts } from './facts.ts';
import type { Hunt } from './hunt.ts';

type Name = FactName<
  'screen' | 'variants' | 'hunt' | 'guess' | 'race' | 'reveal' | 'reruns' | 'held-out' | 'findings'
>;
type Entry = [Name | `${Name}:${string}`, Fact | undefined];

/** Leaves out those that do not apply. */
export function known(entries: Entry[]): Facts {
  return new Map(entries.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));
}

export function huntFacts({ yours, rivals = [] }: Hunt, directions: Direction[]): Facts {
  const best = (trials: Trial[]): number | undefined => bestTrial(trials, directions)?.values?.[0];
  return known([
    ['clicks', yours.length],
    ['yours', best(yours)],
    ...rivals.flatMap(({ name, trials, beaten }): Entry[] => [
      [`found:${name}`, best(trials)],
      [`beaten:${name}`, beaten],
    ]),
  ]);
}

/** Of a finished race. A lane wins a seed by beating every other lane on it. */
export function raceFacts({ lanes, direction, checkpoints }: Race, runs: Runs): Facts {
  const losses = runs.map((own) =>
    own.map(({ best }) => (best === null ? Infinity : signOf(direction) * best)),
  );
  const wins = (lane: number): number =>
    losses[lane].filter((loss, seed) => losses.every((other, at) => at === lane || loss < other[seed]))
      .length;
  return known([
    ['seeds', runs[0].length],
    ...lanes.flatMap(({ name }, lane): Entry[] => [
      [`wins:${name}`, wins(lane)],
      [`median:${name}`, spreadAt(runs[lane], checkpoints.length - 1, direction).median],
    ]),
  ]);
}
