import { shareOf } from '../../src/analysis/statistics.ts';
import { type Random, seededRandom, standardNormal } from '../../src/core/random.ts';
import type { NumericParameter, Parameter, Params, Side } from '../../src/core/space/parameter.ts';
import type { Study } from '../../src/core/study/study.ts';
import type { Problem } from './problem.ts';

/** A loss from each relevant parameter's offset from its optimum, in shares of its range. */
export type Shape = (offsets: number[]) => number;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const bowl: Shape = (offsets) => sum(offsets.map((d) => d * d));

/** The thresholds of the findings were chosen on these. */
export const TUNING_SHAPES: Record<string, Shape> = {
  bowl,
  cone: (offsets) => Math.sqrt(bowl(offsets)),
  absolute: (offsets) => sum(offsets.map(Math.abs)),
  skewed: (offsets) => sum(offsets.map((d) => Math.exp(2 * d) - 2 * d - 1)),
  coupled: (offsets) => bowl(offsets) + 0.5 * sum(offsets.slice(1).map((d, i) => (d - offsets[i]) ** 2)),
  saturating: (offsets) => 1 - Math.exp(-bowl(offsets)),
};

/** No threshold was chosen on these. */
export const UNSEEN_SHAPES: Record<string, Shape> = {
  quartic: (offsets) => sum(offsets.map((d) => d ** 4 + 0.2 * d * d)),
  product: (offsets) => offsets.reduce((total, d) => total * (1 + 2 * d * d), 1),
  rippled: (offsets) => sum(offsets.map((d) => d * d + 0.02 * (1 - Math.cos(25 * d)))),
  largest: (offsets) => Math.max(...offsets.map(Math.abs)) + 0.2 * bowl(offsets),
  logarithmic: (offsets) => sum(offsets.map((d) => Math.log(1 + 10 * d * d))),
  terraced: (offsets) => Math.round(20 * bowl(offsets)) / 20,
};

const RANGES: NumericParameter[] = [
  { type: 'float', low: 0, high: 1 },
  { type: 'float', low: -5, high: 10 },
  { type: 'float', low: 1e-5, high: 0.1, log: true },
  { type: 'int', low: 2, high: 12 },
  { type: 'int', low: 16, high: 512, log: true },
  { type: 'float', low: 0.5, high: 3, step: 0.1 },
];

export const pick = <T>(random: Random, items: readonly T[]): T => items[Math.floor(random() * items.length)];

/** A problem whose parameter `x0` is the subject, with others around it that are well set or irrelevant. */
export interface Landscape extends Problem {
  relevant: string[];
  irrelevant: string[];
  side: Side;
  /** The loss without its noise. */
  exact(params: Params): number;
  /** The study to judge, where that is not simply a run of the problem. */
  study?(): Promise<Study>;
  /** Known once `study` has run: what as many trials again gain, as a share of the gain so far. */
  laterGain?: number;
}

interface Twist {
  /** Where x0 is best: 20% to 80% of its range past a bound, or within the middle half. */
  optimum: 'outside' | 'inside';
  range?: NumericParameter;
  noise?: number;
  /** x0's offset from its optimum, where it is not simply the distance along the range. */
  offset?(value: number, optimum: number): number;
}

/** 2 to 10 parameters of mixed types, up to half of them irrelevant; 30 to 300 trials; noise in two of three. */
export function landscape(shape: Shape, key: string, twist: Twist): Landscape {
  const random = seededRandom(key);
  const count = 2 + Math.floor(random() * 9);
  const names = Array.from({ length: count }, (_, i) => `x${i}`);
  const relevant = names.slice(0, count - Math.floor(random() * (count / 2 + 0.5)));
  const ranges = names.map((_, i) => (i === 0 && twist.range) || pick(random, RANGES));
  const side = pick(random, ['low', 'high'] as const);
  const optima = names.map(() => 0.25 + 0.5 * random());
  if (twist.optimum === 'outside') optima[0] = 0.5 + (side === 'high' ? 1 : -1) * (0.7 + 0.6 * random());
  const offsetsOf = (params: Params): number[] =>
    relevant.map((name, i) => {
      const value = Number(params[name]);
      return i === 0 && twist.offset ? twist.offset(value, optima[0]) : shareOf(ranges[i], value) - optima[i];
    });
  // Noise is a share of what a typical well-set problem of this shape varies by.
  const typical = shape(relevant.map(() => 0.3)) - shape(relevant.map(() => 0));
  const drawn = pick(random, [0, 0.1, 0.3]);
  const noise = ((twist.noise ?? drawn) * typical) / Math.sqrt(relevant.length);
  const direction = pick(random, ['minimize', 'maximize'] as const);
  return {
    space: Object.fromEntries(names.map((name, i): [string, Parameter] => [name, ranges[i]])),
    trials: pick(random, [30, 50, 100, 300]),
    sampler: pick(random, ['tpe', 'tpe', 'random'] as const),
    seed: Math.floor(random() * 1e9),
    direction,
    evaluate: (params, draw) => ({
      values: [
        (direction === 'maximize' ? -1 : 1) * (shape(offsetsOf(params)) + noise * standardNormal(draw)),
      ],
    }),
    exact: (params) => shape(offsetsOf(params)),
    relevant,
    irrelevant: names.slice(relevant.length),
    side,
  };
}
