import { mapValues } from '../../core/records.ts';
import type { Parameter, Params, Space } from '../../core/space/parameter.ts';
import { numberOf } from '../../core/space/value.ts';

/**
 * What was tried for each parameter. A number is given as the index of its level, so that a range of them can be
 * widened and climbed. Cells are stored in this order, with the last parameter changing fastest.
 */
export const LEVELS: Record<string, number[] | string[]> = {
  activation_fn_1: ['relu', 'tanh'],
  activation_fn_2: ['relu', 'tanh'],
  batch_size: [8, 16, 32, 64],
  dropout_1: [0, 0.3, 0.6],
  dropout_2: [0, 0.3, 0.6],
  init_lr: [0.0005, 0.001, 0.005, 0.01, 0.05, 0.1],
  lr_schedule: ['cosine', 'const'],
  n_units_1: [16, 32, 64, 128, 256, 512],
  n_units_2: [16, 32, 64, 128, 256, 512],
};

/** How many times each cell was trained. */
export const REPEATS = 4;

export const WHOLE_TABLE: Space = mapValues(
  LEVELS,
  (levels): Parameter =>
    typeof levels[0] === 'string'
      ? { type: 'categorical', choices: levels }
      : { type: 'int', low: 0, high: levels.length - 1 },
);

/** Undefined if a parameter is missing, or has a value that was never trained. */
export function cellOf(params: Params): number | undefined {
  let cell = 0;
  for (const [name, levels] of Object.entries(LEVELS)) {
    const level = levelOf(name, params[name]);
    if (level < 0) return undefined;
    cell = cell * levels.length + level;
  }
  return cell;
}

/** −1 for a value that the parameter does not take. */
export function levelOf(name: string, value: unknown): number {
  return LEVELS[name].findIndex((level, index) =>
    typeof level === 'string' ? value === level : numberOf(value) === index,
  );
}
