import { choice, float, int, type Space } from '../../../src/library/declare.ts';

export const CONTINUOUS: Space = {
  lr: float(1e-5, 1, { log: true }),
  l1: float(1e-8, 10, { log: true }),
  l2: float(1e-8, 10, { log: true }),
  epsilon: float(1e-9, 1e-3, { log: true }),
  dropout: float(0, 0.6),
  momentum: float(0.5, 0.999),
  subsample: float(0.4, 1),
  smoothing: float(0, 0.3),
  clip: float(0.1, 10),
  warmup: float(0, 0.2),
};

export const STEPPED: Space = {
  depth: int(2, 12),
  layers: int(1, 4),
  leaves: int(8, 512, { log: true }),
  rounds: int(50, 2000),
  batch: int(16, 512, { step: 16 }),
  buffer: int(1000, 1_000_000),
  dropout: float(0, 0.6, { step: 0.05 }),
  subsample: float(0.4, 1, { step: 0.1 }),
  momentum: float(0.5, 0.999, { step: 0.001 }),
  clip: float(0.1, 10, { step: 0.1 }),
};

export const MIXED: Space = {
  lr: CONTINUOUS.lr,
  l2: CONTINUOUS.l2,
  warmup: CONTINUOUS.warmup,
  depth: STEPPED.depth,
  leaves: STEPPED.leaves,
  batch: STEPPED.batch,
  dropout: STEPPED.dropout,
  activation: choice(['relu', 'gelu', 'tanh', 'silu', 'elu']),
  optimiser: choice(['sgd', 'adam', 'rmsprop']),
  momentum: CONTINUOUS.momentum,
};

export const CONDITIONAL: Space = {
  ...MIXED,
  momentum: float(0.5, 0.999, { when: { optimiser: ['sgd', 'rmsprop'] } }),
  batch: int(16, 512, { step: 16, when: { activation: ['relu', 'gelu', 'silu'] } }),
};

export const CHOICES: Space = {
  activation: MIXED.activation,
  optimiser: MIXED.optimiser,
  batch: choice([8, 16, 32, 64, 128, 256]),
  lr: choice([1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2]),
  dropout: choice([0.05, 0.1, 0.2, 0.3, 0.5]),
};
