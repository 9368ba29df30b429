// Every range of a decision in little: enough to see a whole space at a glance.

import { valuesToDraw } from '../analysis/axis.ts';
import { shareOf } from '../analysis/statistics.ts';
import { mapValues, own } from '../core/records.ts';
import { contains, type Parameter, type Value } from '../core/space/parameter.ts';
import { numberOf } from '../core/space/value.ts';
import type { Explanation } from '../core/steps/explain.ts';
import { bestTrial, type Direction } from '../core/study/trial.ts';
import { isDrawnAsBars } from './field.ts';
import { curvesOf } from './parzen/curves.ts';

export interface RangeSketch {
  /** Where each height stands, from 0 at the lower bound to 1 at the upper. */
  places: number[];
  bars: boolean;
  /** TPE's own l and g with the other parameters averaged out, or else how many trials lie at each place. */
  heights: Partial<Record<'below' | 'above' | 'tried', number[]>>;
  /** The place of the best trial so far. */
  best?: number;
}

const POINTS = 61;
const BINS = 24;

function sketchOf(explanation: Explanation, name: string, parameter: Parameter, best?: Value): RangeSketch {
  const { decision, seen } = explanation;
  const curves =
    decision.form === 'parzen'
      ? curvesOf({ ...explanation, decision }, name, { kind: 'marginal', through: {}, points: POINTS })
      : undefined;
  const bars = isDrawnAsBars(parameter);
  const values = curves?.values ?? valuesToDraw(parameter, bars ? POINTS : BINS);
  const placeOf = (value: Value | undefined): number | undefined => {
    if (value === undefined || !contains(parameter, value)) return undefined;
    if (bars || parameter.type === 'categorical') return (values.indexOf(value) + 0.5) / values.length;
    return shareOf(parameter, numberOf(value) ?? 0);
  };
  const middles = values.map((_, index) => (index + 0.5) / values.length);
  if (curves) {
    const places = values.map((value, index) => placeOf(value) ?? middles[index]);
    return { places, bars, heights: { above: curves.above, below: curves.below }, best: placeOf(best) };
  }
  const tried = values.map(() => 0);
  for (const { params } of seen) {
    const place = placeOf(own(params, name));
    if (place !== undefined) tried[Math.min(Math.floor(place * tried.length), tried.length - 1)]++;
  }
  return { places: middles, bars: true, heights: { tried }, best: placeOf(best) };
}

export function rangeSketches(
  explanation: Explanation,
  directions: Direction[],
): Record<string, RangeSketch> {
  const best = bestTrial(explanation.seen, directions)?.params ?? {};
  return mapValues(explanation.stage.space, (parameter, name) =>
    sketchOf(explanation, name, parameter, own(best, name)),
  );
}
