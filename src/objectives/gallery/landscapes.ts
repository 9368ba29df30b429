import { choice, float, formula, group, int, logFloat } from './problem.ts';

const square = { x: float(-5, 5), y: float(-5, 5) };

export const LANDSCAPES = group('Landscapes', [
  {
    id: 'bowl',
    title: 'A simple bowl',
    blurb: 'After ten random trials, watch the density of the good ones close in on the middle.',
    plan: { seed: 0, objective: formula('x**2 + y**2'), steps: [{ trials: 50, space: square }] },
    optimum: { params: { x: 0, y: 0 }, value: 0 },
    map: ['x', 'y'],
  },
  {
    id: 'ridge',
    title: 'A diagonal ridge',
    blurb: 'A good x depends on y, which the map of l shows and neither curve on its own can.',
    plan: {
      seed: 0,
      objective: formula('across = x - y', 'along = x + y - 3', '4 * across**2 + 0.2 * along**2'),
      steps: [{ trials: 80, space: square }],
    },
    optimum: { params: { x: 1.5, y: 1.5 }, value: 0 },
    map: ['x', 'y'],
  },
  {
    id: 'cma-valley',
    title: 'A cloud in a valley',
    blurb: 'CMA-ES stretches its cloud along the valley, and follows the wall when you widen x.',
    plan: {
      seed: 26,
      objective: formula('8 * (y - 0.7 * x - 0.5)**2 + 0.2 * (x - 11)**2'),
      defaults: { x: 1.5, y: 5 },
      steps: [{ trials: 60, space: { x: float(0, 8), y: float(0, 10) }, sampler: { kind: 'cma-es' } }],
    },
    optimum: { params: { x: 11, y: 8.2 }, value: 0 },
    map: ['x', 'y'],
  },
  {
    id: 'basins',
    title: 'Three basins',
    blurb: 'The deepest basin is the narrowest, so change the seed and see where the search settles.',
    plan: {
      seed: 0,
      objective: formula(
        'wide = 2 + 0.4 * ((x + 2.5)**2 + (y + 2)**2)',
        'middle = 1 + 0.8 * ((x + 2)**2 + (y - 3)**2)',
        'deep = 1.5 * ((x - 3)**2 + (y - 1)**2)',
        'min(wide, middle, deep)',
      ),
      steps: [{ trials: 80, space: square }],
    },
    optimum: { params: { x: 3, y: 1 }, value: 0 },
    map: ['x', 'y'],
  },
  {
    id: 'rosenbrock',
    title: "Rosenbrock's valley",
    blurb: 'Finding the curved valley is easy, and following it to its lowest point is not.',
    plan: {
      seed: 0,
      objective: formula('(1 - x)**2 + 100 * (y - x**2)**2'),
      steps: [{ trials: 100, space: { x: float(-2, 2), y: float(-1, 3) } }],
    },
    optimum: { params: { x: 1, y: 1 }, value: 0 },
    map: ['x', 'y'],
  },
  {
    id: 'noisy',
    title: 'A noisy bowl',
    blurb: 'The best trial scores below the true optimum because it was lucky, not because it was good.',
    plan: {
      seed: 0,
      objective: formula('(x - 1)**2 + (y + 2)**2 + noise(2)'),
      steps: [{ trials: 80, space: square }],
    },
    optimum: { params: { x: 1, y: -2 }, value: 0 },
    map: ['x', 'y'],
  },
  {
    id: 'mixed',
    title: 'Mixed types',
    blurb: 'A log range, whole numbers, a stepped range and a choice each get their own kind of density.',
    plan: {
      seed: 0,
      objective: formula(
        'penalty = 0 if activation == "gelu" else 0.3 if activation == "relu" else 0.8',
        'shape = 0.1 * (layers - 5)**2 + 4 * (dropout - 0.2)**2',
        '0.5 * (log10(lr) + 3)**2 + shape + penalty',
      ),
      steps: [
        {
          trials: 80,
          space: {
            lr: logFloat(0.00001, 0.1),
            layers: int(1, 8),
            dropout: { ...float(0, 0.6), step: 0.1 },
            activation: choice('relu', 'gelu', 'tanh'),
          },
        },
      ],
    },
    optimum: { params: { lr: 0.001, layers: 5, dropout: 0.2, activation: 'gelu' }, value: 0 },
    map: ['lr', 'layers'],
  },
]);
