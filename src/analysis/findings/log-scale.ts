import { formatNumber } from '../../core/format.ts';
import { mean, quantile } from '../../core/maths.ts';
import type { NumericParameter } from '../../core/space/parameter.ts';
import { extent, shareOf, standardised } from '../statistics.ts';
import { numbersOf, sortedNumbers } from './comparable-trials.ts';
import { bestWith, clarityOf, type Effect } from './effects/effect-model.ts';
import { regressionOn } from './effects/regression.ts';
import type { Finding } from './finding.ts';
import { intervalText, rangeFix } from './proposals.ts';
import type { TunedParameter } from './tuned-parameters.ts';

const LEAST_RATIO = 100;
/** As shares of the linear range: where the best trials must lie, and where that alone is reason enough. */
const CORNER = 0.3;
const SLIVER = 0.05;

interface Parabola {
  error: number;
  /** Whether it rises again towards the lowest value tried. */
  turns: boolean;
}

/** A parabola through the effect, with the parameter placed along its axis by `position`. */
function parabolaOf({ partials }: Effect, position: (value: number) => number): Parabola {
  const line = standardised(Float64Array.from(partials, ([value]) => position(Number(value))));
  const regress = regressionOn([{ family: 'trend', columns: [line, line.map((x) => x * x)] }]);
  const {
    errors,
    weights: [slope, bend],
  } = regress(standardised(Float64Array.from(partials, ([, result]) => result)));
  return { error: mean(errors.map(Math.abs)), turns: bend > 0 && -slope / (2 * bend) > extent(line)[0] };
}

/** The range spans decades, the best trials are at its low end, and the effect is simpler in logs. */
export function logScale(
  { name, parameter, comparable, models: [model] }: TunedParameter<NumericParameter>,
  isPressedLow: boolean,
): Finding | undefined {
  const effect = model?.effects.get(name);
  const { type, low, high, log, step = 1 } = parameter;
  const stepped = type === 'float' ? parameter.step !== undefined : step !== 1;
  if (!effect || log || stepped || low < 0 || high < LEAST_RATIO * low || clarityOf(effect) < 2.2)
    return undefined;
  const best = bestWith(model.ranked, name);
  const values = sortedNumbers(best, name);
  const typical = quantile(values, 0.5);
  const share = shareOf(parameter, typical);
  // A log range cannot start at 0, so it starts a decade below the best trials.
  const least = values.find((value) => value > 0) ?? high / 1000;
  const floor = low || (type === 'int' ? 1 : Number(`1e${Math.floor(Math.log10(least)) - 1}`));
  if (!(share <= (low > 0 ? CORNER : SLIVER)) || high < LEAST_RATIO * floor) return undefined;

  const inLogs = parabolaOf(effect, (value) => Math.log(Math.max(value, floor)));
  const simpler = inLogs.error < 0.9 * parabolaOf(effect, (value) => value).error;
  if (
    !(low > 0 ? simpler || ((share <= SLIVER || isPressedLow) && typical > 3 * low) : simpler && inLogs.turns)
  )
    return undefined;
  const label = floor === low ? 'Use a log scale' : `Use a log scale from ${formatNumber(floor)}`;
  return {
    kind: 'log-scale',
    parameter: name,
    step: comparable.stage.index,
    message: `The best values of ${name} are near ${formatNumber(typical, 2)}, at the bottom of a linear range of ${intervalText([low, high])}, which a log scale would search better.`,
    evidence: { trials: numbersOf(best), region: [values[0], values[values.length - 1]] },
    mend: rangeFix(label, parameter, { ...parameter, low: floor, log: true }),
  };
}
