// The changes for a table of scikit-learn's, whose user has a grid or distributions and no `suggest_*` calls.

import { own } from '../../core/records.ts';
import { numericLattice } from '../../core/space/lattice.ts';
import { contains, isSinglePoint, type NumericParameter, type Value } from '../../core/space/parameter.ts';
import { SIDES } from '../../core/space/reach.ts';
import { scaleOf } from '../../core/space/scale.ts';
import { byNumber, floatValue } from '../../core/space/value.ts';
import { withFloats } from '../../core/study/floats.ts';
import { isWaiting } from '../../core/study/trial.ts';
import type { ChangesAhead, RangeChange } from '../../experiment/changes-ahead.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { Snippet } from './carry-over.ts';
import { literal } from './literals.ts';

/** More values than this, or ones that seldom recur, were drawn from a distribution. */
const MOST_LISTED = 20;
const RESPACED = 7;

function distributionOf({ type, low, high, log }: NumericParameter): string {
  if (type === 'int') return `scipy.stats.randint(${literal(low)}, ${literal(high + 1)})`;
  return log
    ? `scipy.stats.loguniform(${literal(low)}, ${literal(high)})`
    : `scipy.stats.uniform(${literal(low)}, ${literal(Number((high - low).toPrecision(12)))})`;
}

/** The values that were tried and still fit, with each new bound. A new scale or step gets new values. */
function gridOf(range: NumericParameter, before: NumericParameter, tried: number[]): Value[] {
  const { toPosition, toValue } = scaleOf(range);
  const between = (from: number, to: number, count: number): number[] =>
    Array.from({ length: count }, (_, index) => {
      const value = toValue(
        toPosition(from) + ((toPosition(to) - toPosition(from)) * (index + 1)) / (count + 1),
      );
      return numericLattice(range) ? value : Number(value.toPrecision(2));
    });
  const kept = tried.filter((value) => contains(range, value));
  const isRespaced = !range.log !== !before.log || range.step !== before.step || kept.length < 2;
  const inner = isRespaced
    ? between(range.low, range.high, RESPACED - 2)
    : [
        ...kept,
        ...SIDES.flatMap((side) =>
          contains(before, range[side]) ? [] : between(before[side], range[side], 1),
        ),
      ];
  const values = [...new Set([range.low, ...inner, range.high])].filter((value) => contains(range, value));
  return values.sort(byNumber).map((value) => (range.type === 'float' ? floatValue(value) : value));
}

function entryOf({ trials }: Experiment, { name, before, after }: RangeChange): string {
  const seen = trials.flatMap((trial) => (isWaiting(trial) ? [] : [own(trial.params, name)]));
  const numbers = seen.filter((value) => typeof value === 'number');
  const tried = [...new Set(numbers)];
  const wasListed = tried.length <= MOST_LISTED && tried.length <= numbers.length / 2;
  const values =
    after.type === 'categorical'
      ? literal(after.choices)
      : wasListed || isSinglePoint(after) || (tried.length === trials.length && tried.length <= RESPACED)
        ? literal(gridOf(after, before && before.type !== 'categorical' ? before : after, tried))
        : distributionOf(after);
  return `${literal(name)}: ${values},`;
}

export function gridSnippets(experiment: Experiment, { ranges, conditions }: ChangesAhead): Snippet[] {
  const { trials, steps } = experiment;
  // After a list of grids, a test would lack the parameters that only an earlier grid had.
  const isOneGrid = steps.filter(({ ended }) => ended === 'imported').length <= 1;
  const points = trials
    .filter((trial) => isOneGrid && isWaiting(trial))
    .map(({ params, step }) => {
      const entries = Object.entries(withFloats(params, steps, step)).map(([name, value]) => [name, [value]]);
      return `    ${literal(Object.fromEntries(entries))},`;
    });
  const snippets: Snippet[] = [
    {
      kind: 'lines',
      title: 'Changed grid',
      instruction:
        'In param_grid or param_distributions, put these in place of the entries with the same names.',
      code: ranges.map((change) => entryOf(experiment, change)).join('\n'),
    },
    {
      kind: 'conditions',
      title: 'Entries for some grids only',
      instruction:
        'Make param_grid a list with a grid for each choice, and keep these only where their comments say.',
      code: conditions
        .map(({ name, range, parents }) => {
          const where = parents.map((parent) => `${literal(parent.name)} in ${literal(parent.values)}`);
          return `${entryOf(experiment, { name, after: range })}  # with ${where.join(' and ')}`;
        })
        .join('\n'),
    },
    {
      kind: 'lines',
      title: 'A grid of the tests alone',
      instruction:
        'To run only the tests, give GridSearchCV this grid. A repeat needs folds that are shuffled anew.',
      code: points.length > 0 ? ['param_grid = [', ...new Set(points), ']'].join('\n') : '',
    },
  ];
  return snippets.filter(({ code }) => code !== '');
}
