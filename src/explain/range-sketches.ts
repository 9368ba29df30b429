// Every range of a decision in little: enough to see a whole space at a glance.

import { valuesToDraw } from '../analysis/axis.ts';
import { shareOf } from '../analysis/statistics.ts';
import { mapValues, own } from '../core/records.ts';
import { contains, type Parameter, type Value } from '../core/space/parameter.ts';
import { numberOf } from '../core/space/value.ts';
import type { Study } from '../core/study/study.ts';
import { bestTrial, type Trial } from '../core/study/trial.ts';
import { explainSelected, type SceneCache } from './decision-scene.ts';
import { isDrawnAsBars } from './field.ts';
import { type Curves, curvesOf } from './parzen/curves.ts';
import type { DecisionFacts, SelectedDecision } from './scene.ts';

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

function sketchOf(
  name: string,
  parameter: Parameter,
  seen: Trial[],
  best?: Value,
  curves?: Curves,
): RangeSketch {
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

/** Only TPE's decision is made again, since no other is drawn here. */
export function rangeSketches(
  study: Study,
  { form, space, ...selected }: SelectedDecision & Pick<DecisionFacts, 'form' | 'space'>,
  cache?: SceneCache,
): Record<string, RangeSketch> {
  const seen = study.trials.slice(0, selected.cursor);
  const best = bestTrial(seen, study.directions)?.params ?? {};
  const explanation = form === 'parzen' ? explainSelected(study, selected, cache) : undefined;
  const curvesFor = (name: string): Curves | undefined =>
    explanation?.decision.form === 'parzen'
      ? curvesOf({ ...explanation, decision: explanation.decision }, name, {
          kind: 'marginal',
          through: {},
          points: POINTS,
        })
      : undefined;
  return mapValues(space, (parameter, name) =>
    sketchOf(name, parameter, seen, own(best, name), curvesFor(name)),
  );
}
