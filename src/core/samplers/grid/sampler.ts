import { clamp, firstFailing } from '../../maths.ts';
import { own } from '../../records.ts';
import { latticeOf, listLattice, numericLattice } from '../../space/lattice.ts';
import { contains, type Parameter, type Space, type Value } from '../../space/parameter.ts';
import { scaleOf } from '../../space/scale.ts';
import { resolveAround } from '../../steps/holding.ts';
import type { Stage } from '../../steps/stage.ts';
import type { Trial } from '../../study/trial.ts';
import type { PlainDecision, Sampler, Suggestion } from '../definition.ts';
import { everyPoint, latticesOf, type Points, Visited } from '../points.ts';

function gridLattice(parameter: Parameter, points: number): Points {
  if (parameter.type === 'categorical') return listLattice(parameter.choices);
  const discrete = latticeOf(parameter);
  if (discrete) return discrete;
  const { low, high } = parameter;
  const { a, b, toValue } = scaleOf(parameter);
  const at = (index: number): number => {
    if (index === 0 || index === points - 1) return index === 0 ? low : high;
    const exact = toValue(a + ((b - a) * index) / (points - 1));
    // The way through log and exp turns 0.001 into 0.0010000000000000002.
    const tidy = Number(exact.toPrecision(13));
    return Math.abs(tidy - exact) < (high - low) * 1e-9 ? clamp(tidy, low, high) : exact;
  };
  return { size: points, at };
}

/** The points of a continuous `around` as if no bound cut it, less those past a bound. */
function centredLattice(stage: Stage, name: string, points: number): Points | undefined {
  const [declared, centre] = [stage.step.space[name], stage.centreOf(name)];
  if (declared.type === 'categorical' || !declared.around || latticeOf(declared)) return undefined;
  const unbounded = { ...declared, low: -Infinity, high: Infinity };
  const whole = gridLattice(resolveAround({ whole: unbounded }, () => centre).whole, points);
  const range = stage.space[name];
  if (range.type === 'categorical') return undefined;
  const countWhile = (holds: (value: number) => boolean): number =>
    firstFailing(whole.size, (index) => holds(Number(whole.at(index))));
  const first = countWhile((value) => value < range.low);
  const end = countWhile((value) => value <= range.high);
  return end > first ? { size: end - first, at: (index) => whole.at(first + index) } : undefined;
}

/** How many combinations a grid has. A parameter with several parents is counted as if it had only one. */
function gridSize(space: Space, points: number): number {
  const entries = Object.entries(space);
  const parentOf = ({ when }: Parameter): string | undefined =>
    Object.keys(when ?? {})
      .sort()
      .find((parent) => Object.hasOwn(space, parent));
  const parents = entries.map(([, parameter]) => parentOf(parameter));
  const sizeWithChildren = ([name, parameter]: [string, Parameter]): number => {
    const lattice = gridLattice(parameter, points);
    const children = parents.includes(name) ? entries.filter((_, child) => parents[child] === name) : [];
    const sizes = children.map(sizeWithChildren);
    const listed = children.map(([, child]) => own(child.when ?? {}, name) ?? []);
    const activating = [...new Set(listed.flat())].filter((value) => contains(parameter, value));
    const combinations = activating.map((value) =>
      product(sizes.filter((_, child) => listed[child].includes(value))),
    );
    return combinations.reduce((sum, count) => sum + count - 1, lattice.size);
  };
  return product(entries.filter((_, at) => parents[at] === undefined).map(sizeWithChildren));
}

const product = (factors: number[]): number => factors.reduce((result, factor) => result * factor, 1);

export function gridSampler(stage: Stage, points: number, centred = false): Sampler<PlainDecision<'grid'>> {
  const visited = new Visited(stage);
  const combinations = everyPoint(
    stage,
    latticesOf(
      stage,
      (parameter, name) => (centred && centredLattice(stage, name, points)) || gridLattice(parameter, points),
    ),
  );
  let next = combinations.next();
  const suggest = (trials: readonly Trial[]): Suggestion => {
    visited.readUpTo(trials);
    while (!next.done && visited.has(next.value)) next = combinations.next();
    return next.done ? 'exhausted' : next.value;
  };
  return {
    suggest,
    explain(trials) {
      const suggestion = suggest(trials);
      const reason =
        suggestion === 'exhausted'
          ? 'Every combination has been tried.'
          : 'This is the first combination that the history lacks.';
      return { form: 'plain', kind: 'grid', suggestion, reason };
    },
  };
}

/** `around` is widest when the best value is in the middle, where neither bound cuts it. */
function middleOf(parameter: Parameter | undefined): Value | undefined {
  if (!parameter || parameter.type === 'categorical') return undefined;
  const middle = parameter.low / 2 + parameter.high / 2;
  const lattice = numericLattice(parameter);
  return lattice ? lattice.at(lattice.nearest(middle)) : middle;
}

/** The grid's size before `around` can be worked out. */
export function mostPoints(space: Space, points: number): number {
  return gridSize(
    resolveAround(space, (name) => middleOf(own(space, name))),
    points,
  );
}
