import type { Settings } from '../samplers/definition.ts';
import type { PlanProblem } from '../steps/plan-problems.ts';
import type { Direction, Trial } from '../study/trial.ts';

/** Is given each of one trial's reports in turn, and says whether the trial should stop there. */
export type ShouldPrune = (step: number, value: number) => boolean;

/** One comparison of a trial with earlier ones. Values are as the objective reported them. */
export interface Check {
  /** The step of the report that was judged. */
  step: number;
  value: number;
  /** The worst value that would have passed. Without one, any number would. */
  cut?: number;
  /** How many earlier trials it was compared with. */
  peers: number;
  /** Where the pruner has rungs: the rung's step, the trial's rank there from 1, and how many ranks go on. */
  rung?: { step: number; rank: number; kept: number };
  stops: boolean;
}

/** The rungs that one trial has to climb: at steps `first`, `first` × `factor`, and so on. */
export interface Ladder {
  first: number;
  factor: number;
  /** Where trials are dealt into brackets: its own, from 0, and how many there are. */
  bracket?: { index: number; count: number };
}

/** Serves one step, and the steps that widening makes of it. */
export interface Pruner {
  /** Reads a finished trial, whatever its state. Trials come in order of number. */
  add(trial: Trial): void;
  /**
   * Judges trial `number` against the trials up to `newest`, which have all been added. Later ones may be added
   * while it runs, and must not count, or the timing of workers would change which trials stop.
   */
  follow(number: number, newest: number, onCheck?: (check: Check) => void): ShouldPrune;
  /** The rungs that `follow` would hold the trial to. */
  ladderOf?(number: number, newest: number): Ladder | undefined;
}

/** What a pruner needs of a `Stage`. */
export interface PrunerStage {
  seed: number;
  directions: readonly Direction[];
  step: { workers: number };
}

/** All that the rest of the program knows of a kind of pruner. */
export interface PrunerDefinition<Options> {
  /** As menus and a step's summary have it. */
  name: string;
  /** Which trials it stops, in a sentence. */
  blurb: string;
  defaults: Options;
  settings: Settings<Options>;
  create(stage: PrunerStage, options: Options): Pruner;
  /** The class in `optuna.pruners` that the Python export uses, and its keyword arguments. */
  inOptuna(options: Options): { use: string; keywords: Record<string, number> };
  /** About how long it takes to judge one report, by the number of earlier trials. */
  seconds(options: Options, trials: number): number;
  /** Faults in how its settings fit together. Paths start at the pruner. */
  problems?(options: Options): Iterable<PlanProblem>;
}
