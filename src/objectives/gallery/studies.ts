import { choice, float, formula, group, logFloat, type PlanStep } from './problem.ts';

export const STUDIES = group('Real studies', [
  {
    id: 'constrained',
    title: 'A constraint',
    blurb: 'The bottom of the bowl is out of bounds, so the good trials gather along the line x + y = 2.',
    plan: {
      seed: 0,
      objective: formula('(x - 2)**2 + (y - 2)**2'),
      constraints: ['x + y - 2'],
      steps: [{ trials: 80, space: { x: float(-4, 4), y: float(-4, 4) } }],
    },
    optimum: { params: { x: 1, y: 1 }, value: 2 },
    map: ['x', 'y'],
  },
  {
    id: 'failing',
    title: 'Trials that fail',
    blurb:
      'Every trial with a negative x fails, and TPE learns to keep away unless you tell it to ignore failures.',
    plan: {
      seed: 0,
      objective: formula('log(x)**2 + (y - 1)**2'),
      steps: [{ trials: 60, space: { x: float(-4, 4), y: float(-2, 4) } }],
    },
    optimum: { params: { x: 1, y: 1 }, value: 0 },
    map: ['x', 'y'],
  },
  {
    id: 'parallel',
    title: 'Eight workers',
    blurb:
      'Each trial is chosen while seven others are still running, and those count as bad so the workers spread out.',
    plan: {
      seed: 0,
      objective: formula('(x + 1)**2 + (y - 2)**2'),
      steps: [{ trials: 64, workers: 8, space: { x: float(-5, 5), y: float(-5, 5) } }],
    },
    optimum: { params: { x: -1, y: 2 }, value: 0 },
    map: ['x', 'y'],
  },
  {
    id: 'pruning',
    title: 'Pruning',
    blurb:
      'A trial whose learning curve falls behind the median is stopped early, which saves the rest of its epochs.',
    plan: {
      seed: 0,
      objective: {
        ...formula(
          'final = 0.2 + 0.15 * (log10(lr) + 2)**2 + 2 * (dropout - 0.3)**2',
          'final + 2 / epoch + noise(0.01)',
        ),
        epochs: 20,
      },
      steps: [
        {
          trials: 50,
          space: { lr: logFloat(0.0001, 1), dropout: float(0, 0.8) },
          pruner: { kind: 'median', warmupSteps: 3 },
        },
      ],
    },
    optimum: { params: { lr: 0.01, dropout: 0.3 }, value: 0.3 },
    map: ['lr', 'dropout'],
  },
  {
    id: 'slow-starters',
    title: 'Slow starters',
    blurb:
      'The best learning rates start slowly, so an early rung stops them. Drag it, and see who would survive.',
    plan: {
      seed: 0,
      objective: {
        ...formula(
          'final = 0.1 + 0.15 * (log10(lr) + 2)**2 + (dropout - 0.3)**2',
          'left = (1 - epoch / 30)**(120 * sqrt(lr))',
          'final + left + noise(0.003)',
        ),
        epochs: 30,
      },
      steps: [
        {
          trials: 50,
          space: { lr: logFloat(0.001, 1), dropout: float(0, 0.8) },
          pruner: { kind: 'halving', minResource: 6, reductionFactor: 2 },
        },
      ],
    },
    optimum: { params: { lr: 0.01, dropout: 0.3 }, value: 0.1 },
    map: ['lr', 'dropout'],
  },
  {
    id: 'pareto',
    title: 'Two objectives',
    blurb: 'No point is best at both, so the good trials spread along the line between the two optima.',
    plan: {
      seed: 0,
      objective: formula('error = (x - 2)**2 + (y - 2)**2', 'cost = (x + 1)**2 + (y + 1)**2', 'error, cost'),
      directions: ['minimize', 'minimize'],
      steps: [{ trials: 100, space: { x: float(-4, 4), y: float(-4, 4) } }],
    },
    optimum: { params: { x: 2, y: 2 }, value: 0 },
    map: ['x', 'y'],
  },
  {
    id: 'conditional',
    title: 'Conditional parameters',
    blurb: 'Momentum exists only for sgd and beta2 only for adam, so each is modelled from its own trials.',
    plan: {
      seed: 0,
      objective: formula(
        'own = 2 * (momentum - 0.9)**2 if optimizer == "sgd" else 0.2 + 20 * (beta2 - 0.99)**2',
        'own + 0.3 * (log10(lr) + 2)**2',
      ),
      steps: [
        {
          trials: 80,
          space: {
            lr: logFloat(0.0001, 1),
            optimizer: choice('sgd', 'adam'),
            momentum: { ...float(0, 1), when: { optimizer: ['sgd'] } },
            beta2: { ...float(0.8, 0.999), when: { optimizer: ['adam'] } },
          },
        },
      ],
    },
    optimum: { params: { lr: 0.01, optimizer: 'sgd', momentum: 0.9 }, value: 0 },
    map: ['lr', 'momentum'],
  },
]);

function oneAtATime(names: string[], trials: number): PlanStep[] {
  return names.map((name) => ({
    name,
    trials,
    space: { [name]: float(-5, 5) },
    sampler: { kind: 'tpe', startupTrials: 5 },
  }));
}

export const STEPWISE = group('Stepwise tuning', [
  {
    id: 'stepwise-wins',
    title: 'One at a time wins',
    blurb: 'These six parameters do not interact, so tuning each in turn beats tuning them together.',
    plan: {
      seed: 0,
      objective: formula(
        'first = (x1 - 3)**2 + (x2 + 2)**2 + (x3 - 1)**2',
        'second = (x4 + 4)**2 + (x5 - 2)**2 + (x6 + 3)**2',
        'first + second',
      ),
      defaults: { x1: 0, x2: 0, x3: 0, x4: 0, x5: 0, x6: 0 },
      steps: oneAtATime(['x1', 'x2', 'x3', 'x4', 'x5', 'x6'], 25),
    },
    optimum: { params: { x1: 3, x2: -2, x3: 1, x4: -4, x5: 2, x6: -3 }, value: 0 },
    map: ['x1', 'x2'],
  },
  {
    id: 'stepwise-stalls',
    title: 'One at a time stalls',
    blurb: 'The valley runs diagonally, so moving x or y alone climbs its side and the steps barely advance.',
    plan: {
      seed: 0,
      objective: formula('10 * (x - y)**2 + 0.25 * (x + y - 6)**2'),
      defaults: { x: -4, y: -4 },
      steps: oneAtATime(['x', 'y', 'x', 'y'], 20),
    },
    optimum: { params: { x: 3, y: 3 }, value: 0 },
    map: ['x', 'y'],
  },
]);
