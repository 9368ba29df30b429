import { readFileSync } from 'node:fs';
import type { Space } from '../../src/core/space/parameter.ts';
import { choice, float, int } from '../../src/library/index.ts';
import { coupled, cube, type Problem, problem, sphere, sum } from './problem.ts';

/** Positions from `low` to `high` that follow no pattern, by steps of the golden ratio. */
const scattered = (size: number, low: number, high: number): number[] =>
  Array.from({ length: size }, (_, index) =>
    Number((low + (high - low) * (((index + 1) * 0.618034) % 1)).toFixed(2)),
  );

const MIXED_10 = `${sphere(Array(6).fill(0.3))} + (a/10 - 0.3)**2 + (b/10 - 0.3)**2 + (c/10 - 0.3)**2 + (0 if kind == "q" else 0.2)`;
const mixed10: Space = {
  ...cube(6, 0, 1),
  a: int(0, 10),
  b: int(0, 10),
  c: int(0, 10),
  kind: choice(['p', 'q', 'r']),
};

const NETWORK = [
  '(log10(lr) + 3.2 - 0.3*log10(batch/64))**2/2 + 0.1*log10(batch/64)**2 + 0.03*(log10(decay) + 4.5)**2',
  '0.2*log10(width/384)**2 + ((layers - 4)/8)**2 + 2*(drop - 0.15)**2 + 5*(momentum - 0.92)**2',
  '0.02*(log10(clip) - 0.3)**2 + (0 if optimiser == "adamw" else 0.05 if optimiser == "adam" else 0.3)',
  '(0 if activation == "gelu" else 0.04)',
].join(' + ');
const network: Space = {
  lr: float(1e-6, 1, { log: true }),
  batch: int(8, 1024, { log: true }),
  decay: float(1e-8, 0.1, { log: true }),
  width: int(16, 2048, { log: true }),
  layers: int(1, 12),
  drop: float(0, 0.7),
  momentum: float(0.5, 0.99),
  clip: float(0.01, 100, { log: true }),
  epsilon: float(1e-10, 1e-4, { log: true }),
  warmup: int(0, 20),
  optimiser: choice(['sgd', 'adam', 'adamw', 'rmsprop']),
  activation: choice(['relu', 'gelu', 'tanh']),
};

const MIXED_20 = [
  sum(scattered(12, -1.5, 2.5), (x, index) => `${1 + (index % 4)}*(${x}/5)**2`),
  '((a - 17)/20)**2 + ((b - 3)/8)**2 + log10(c/40)**2/9 + log10(d/0.02)**2/25 + (step - 0.75)**2',
  '(0 if first == "r" else 0.15) + (0 if second else 0.1)',
].join(' + ');
const mixed20: Space = {
  ...cube(12, -2, 3),
  a: int(0, 20),
  b: int(1, 9),
  c: int(1, 1000, { log: true }),
  d: float(1e-5, 1, { log: true }),
  step: float(0, 1, { step: 0.05 }),
  first: choice(['p', 'q', 'r', 's']),
  second: choice([true, false]),
  idle: choice(['u', 'v', 'w']),
};

/** Three of its ten optima are on a bound, where a parameter does belong. */
const WALLS = `x7 + 0.5*(1 - x8) + x9**2 + ${sum(scattered(7, 0.1, 0.9), (x) => `exp(2*${x}) - 2*${x} - 1`)}`;

export const RECORDED_GP_SAMPLER = new URL('data/many-parameters.json', import.meta.url);

/** Plain problems of 8 to 30 parameters. Each formula is one expression, so that Python can evaluate it too. */
export const MANY_PARAMETERS: Problem[] = [
  problem(
    'unequal-8',
    sum(scattered(8, -4, 4), (x, index) => `${2 ** index}*${x}**2`),
    [[70, cube(8, -5, 5)]],
  ),
  problem('mixed-10', MIXED_10, [[100, mixed10]]),
  problem('walls-10', WALLS, [[70, cube(10, 0, 1)]]),
  problem('coupled-10', coupled(scattered(10, -3, 3)), [[80, cube(10, -5, 5)]]),
  problem('network-12', NETWORK, [[80, network]]),
  problem('dip-12', `1 - exp(-(${sphere(scattered(12, 0.15, 0.85))}))`, [[80, cube(12, 0, 1)]]),
  problem('bowl-15', sphere(Array(15).fill(0.3)), [[100, cube(15, 0, 1)]]),
  problem('mixed-20', MIXED_20, [[100, mixed20]]),
  problem('six-of-30', sphere(scattered(6, 0.1, 0.9)), [[70, cube(30, 0, 1)]]),
  problem('bowl-30', sphere(scattered(30, 0.1, 0.9)), [[100, cube(30, 0, 1)]]),
];

export const HUNDRED_PARAMETERS: Problem[] = [
  problem('bowl-100', sphere(scattered(100, 0.1, 0.9)), [[60, cube(100, 0, 1)]]),
  problem('ten-of-100', sphere(scattered(10, 0.1, 0.9)), [[60, cube(100, 0, 1)]]),
];

const BOWL_5 = sphere(scattered(5, 0.1, 0.9));
/** A standard normal is above 1.07 one time in seven. */
const oneInSeven = (value: string, formula: string): string => `${value} if noise(1) > 1.07 else ${formula}`;

/** The first five return a penalty. The far-off values of the last two are true results. */
export const FAR_OFF_VALUES: Problem[] = [
  problem('1e9-bowl-5', oneInSeven('1e9', BOWL_5), [[60, cube(5, 0, 1)]]),
  problem('100-bowl-5', oneInSeven('100', BOWL_5), [[60, cube(5, 0, 1)]]),
  problem('1e9-mixed-10', oneInSeven('1e9', MIXED_10), [[80, mixed10]]),
  problem('9999-network-12', oneInSeven('9999', NETWORK), [[80, network]]),
  problem('1e6-region', `1e6 if x0 + x1 > 1.1 else ${BOWL_5}`, [[60, cube(5, 0, 1)]]),
  problem('steep-5', `exp(15*(${BOWL_5})) - 1`, [[60, cube(5, 0, 1)]]),
  problem('diverging-5', `exp(10 + 3*noise(1)) if x0 > 0.8 else ${BOWL_5}`, [[60, cube(5, 0, 1)]]),
];

/** By problem, the regrets of Optuna 5.0.0's `GPSampler` for each seed from 0. */
export const recordedGpSampler = (): Record<string, number[]> =>
  JSON.parse(readFileSync(RECORDED_GP_SAMPLER, 'utf8'));
