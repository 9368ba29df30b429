import type { Settings } from '../samplers/definition.ts';
import type { Stage } from '../steps/stage.ts';
import type { Trial } from '../study/trial.ts';

/** Is given each of one trial's reports in turn, and says whether the trial should stop there. */
export type ShouldPrune = (step: number, value: number) => boolean;

/** Serves one step, and the steps that widening makes of it. */
export interface Pruner {
  /** Reads a finished trial, whatever its state. Trials come in order of number. */
  add(trial: Trial): void;
  /**
   * Judges trial `number` against the trials up to `newest`, which have all been added. Later ones may be added
   * while it runs, and must not count, or the timing of workers would change which trials stop.
   */
  follow(number: number, newest: number): ShouldPrune;
}

/** All that the rest of the program knows of a kind of pruner. */
export interface PrunerDefinition<Options> {
  /** As menus and a step's summary have it. */
  name: string;
  /** Which trials it stops, in a sentence. */
  blurb: string;
  defaults: Options;
  settings: Settings<Options>;
  create(stage: Stage, options: Options): Pruner;
  /** The class in `optuna.pruners` that the Python export uses, and its keyword arguments. */
  inOptuna(options: Options): { use: string; keywords: Record<string, number> };
  /** About how long it takes to judge one report, by the number of earlier trials. */
  seconds(options: Options, trials: number): number;
}
