import { pythonWith } from '../../scripts/python-env.ts';

/** Vitest calls this before any test, as files that run side by side must not make the same environment at once. */
export function setup(): void {
  for (const name of ['optuna5', 'optuna4', 'optuna3', 'notebook'] as const) pythonWith(name);
}
