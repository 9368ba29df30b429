import { vi } from 'vitest';
import * as input from '../../src/cli/input.ts';

/** Reads a file as the command does, but does not tell what it assumed. */
export function readExperiment(path, options = {}) {
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  return input.readExperiment(path, options);
}
