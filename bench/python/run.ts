import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { adaptorEnvironment, pythonWith } from '../../scripts/python-env.ts';

/** What one of this folder's scripts prints, with the adaptor and the built command at hand. */
export function runPython<T>(
  optuna: 'optuna4' | 'optuna5' | 'peers',
  script: string,
  args: (string | number)[],
): T {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const options = { encoding: 'utf8', env: adaptorEnvironment() } as const;
  return JSON.parse(execFileSync(pythonWith(optuna), [path, ...args.map(String)], options));
}
