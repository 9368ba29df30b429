import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { adaptorEnvironment, pythonWith } from '../../scripts/python-env.ts';
import { experimentFromJson } from '../../src/experiment/file.ts';
import { invoke } from './invoke.ts';

/** Runs Python with the pinned Optuna; rejects with its standard error if it fails. */
export const python = (environment, ...args) =>
  promisify(execFile)(pythonWith(environment), args, { maxBuffer: 1e9 });

/** Runs a script of test/python, which can import our package. */
export const withPackage = (environment, script, ...args) =>
  promisify(execFile)(pythonWith(environment), [`test/python/${script}`, ...args], {
    env: adaptorEnvironment(),
    maxBuffer: 1e9,
  });

/** Runs a file of Python's own tests, or only the named classes of it. */
export async function expectPasses(environment, script, ...classes) {
  const { stderr } = await withPackage(environment, script, ...classes);
  expect(stderr).toMatch(/Ran [1-9]\d* tests?.*\s+OK\n$/);
}

/** The study that `parzen convert` reads from a storage or a table. */
export async function opened(...args) {
  const { status, stdout, stderr } = await invoke('convert', ...args, '--to', 'json');
  expect(status, stderr).toBe(0);
  return experimentFromJson(stdout);
}
