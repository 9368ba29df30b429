// Plans that between them reach every sampler and every function of the formula language.

const float = (low, high, more = {}) => ({ type: 'float', low, high, ...more });

const mixedSpace = (high) => ({
  x: float(0, high),
  lr: float(1e-5, 0.1, { log: true }),
  depth: { type: 'int', low: 1, high: 64, log: true },
  drop: float(0, 0.5, { step: 0.05 }),
  kind: { type: 'categorical', choices: ['sgd', 'adam', null] },
  momentum: float(0, 1, { when: { kind: ['sgd'] } }),
});

const MIXED = `extra = momentum if kind == "sgd" else 0.3
(x - 1.4)**2 + (log10(lr) + 3)**2 + sqrt(depth) / 9 + 0.01 / (depth - 5) + drop + extra`;

const widened = (sampler) => ({
  objective: { formula: MIXED },
  steps: [1, 2].map((high) => ({ trials: 25, sampler, space: mixedSpace(high) })),
});

const lattice = { x: float(-2, 2, { step: 0.1 }), y: { type: 'int', low: -5, high: 5 } };
const plane = { x: float(-2, 2), y: float(0.01, 30, { log: true }) };

/** Each is a constraint of its own, because a sum would round a difference in the last bit away. */
export const CALLS = [
  ...['abs', 'floor', 'ceil', 'int', 'float', 'round', 'exp', 'sin', 'cos', 'tan', 'tanh', 'atan'].map(
    (name) => `${name}(x * y)`,
  ),
  ...['sqrt', 'log', 'log2', 'log10', 'log1p', 'noise'].map((name) => `${name}(y)`),
  ...['min', 'max', 'hypot', 'pow'].map((name) => `${name}(y, x)`),
  ...['round(y, 3)', 'log(y, 3)', 'y ** x', 'y // x', 'y % x', 'pi * e * x'],
];

const PLANS = {
  tpe: widened({ kind: 'tpe' }),
  optuna: widened({ kind: 'optuna' }),
  'optuna-4': widened({ kind: 'optuna', multivariate: false, bandwidth: 'scott' }),
  frontier: widened({ kind: 'frontier' }),
  gp: widened({ kind: 'gp' }),
  'cma-es': widened({ kind: 'cma-es' }),
  stepwise: {
    objective: { formula: 'sin(3 * x) + (y - x)**2 / 10' },
    defaults: { y: 1 },
    steps: [
      { sampler: { kind: 'grid', points: 7 }, space: { x: float(0.01, 2, { log: true }) } },
      { sampler: { kind: 'grid' }, space: { y: float(-5, 5, { around: 0.7 }) } },
      { trials: 30, sampler: { kind: 'hill-climb' }, workers: 2, space: lattice },
    ],
  },
  'two-objectives': {
    objective: { formula: 'x**2 + log(y), cos(x) - y / 30' },
    directions: ['minimize', 'maximize'],
    constraints: ['x - 1.5'],
    steps: [{ trials: 40, space: plane }],
  },
  pruned: {
    objective: { formula: 'inf if x > 1.8 else x**2 + y * exp(-epoch / 3) + noise(0.1)', epochs: 5 },
    steps: [{ trials: 40, workers: 3, pruner: { kind: 'median' }, space: plane }],
  },
  rungs: {
    objective: { formula: 'x**2 + y * exp(-epoch / 3) + noise(0.1)', epochs: 9 },
    steps: ['halving', 'hyperband'].map((kind) => ({
      trials: 25,
      workers: 2,
      pruner: { kind },
      space: plane,
    })),
  },
  functions: {
    objective: { formula: 'x' },
    constraints: CALLS,
    steps: [{ trials: 100, sampler: { kind: 'random' }, space: plane }],
  },
};

export const PORTABLE_PLANS = Object.entries(PLANS).map(([title, plan]) => ({
  version: 1,
  title,
  seed: 7,
  ...plan,
}));
