import type { Race } from '../../../analysis/race/race.ts';
import type { Runs } from '../../../analysis/race/summary.ts';
import { finalText } from '../../../analysis/race/verdict.ts';
import { signOf } from '../../../core/study/trial.ts';
import { knownOptimum } from '../../../objectives/gallery/gallery.ts';
import { type Scale, valueScale } from '../../plot/scale.ts';

/** A smaller regret is rounding error. */
const NO_REGRET = 1e-12;

/** What both figures are drawn from. With an `optimum` they show regret. */
export interface RaceData {
  race: Race;
  runs: Runs;
  optimum?: number;
}

interface RaceScale extends Scale {
  /** Where a value, or its regret, is drawn. */
  of(value: number): number;
  /** A value, or its regret, in words. */
  text(value: number): string;
  isOptimal(value: number): boolean;
}

/** The optimum, unless a run has beaten it, as noise lets it: regret would then mislead. */
export function optimumFor({ lanes, direction }: Race, runs: Runs): number | undefined {
  const optimum = knownOptimum(lanes[0].experiment)?.value;
  if (optimum === undefined) return undefined;
  const beaten = runs.flat().some(({ best }) => best !== null && signOf(direction) * (optimum - best) > 1e-9);
  return beaten ? undefined : optimum;
}

/** Small regrets all get an exponent, so that 1.4e-4 and 9e-5 compare at a glance. */
function brief(value: number): string {
  return value > 0 && value < 1e-3 ? Number(value.toPrecision(3)).toExponential() : finalText(value);
}

/** Spans `values`, or their regrets on a log scale. */
export function raceScale({ race: { direction }, optimum }: RaceData, values: readonly number[]): RaceScale {
  const measure = (value: number): number => {
    if (optimum === undefined) return value;
    const regret = signOf(direction) * (value - optimum);
    return regret < NO_REGRET ? 0 : regret;
  };
  const scale = valueScale(
    values.map(measure),
    optimum === undefined
      ? {
          title: `best value (${direction === 'minimize' ? 'lower' : 'higher'} is better)`,
          direction,
          room: 6,
        }
      : { title: 'regret (lower is better)', direction: 'minimize', log: true, room: 6 },
  );
  return {
    ...scale,
    of: (value) => scale.place(measure(value)) ?? Number.NaN,
    text: (value) => brief(measure(value)),
    isOptimal: (value) => optimum !== undefined && measure(value) === 0,
  };
}
