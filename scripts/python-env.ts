import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';

const inProject = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** `notebook` has the newest Optuna, and `optuna3` the oldest that the package allows. Only benchmarks use `peers`. */
type Environment = 'optuna5' | 'optuna4' | 'optuna3' | 'notebook' | 'tables' | 'checks' | 'peers';

/** The Python of an environment with the packages pinned in `test/python/requirements/`, made on first use. */
export function pythonWith(name: Environment): string {
  const requirements = inProject(`test/python/requirements/${name}.txt`);
  const folder = inProject(`.venvs/${name}`);
  const python = `${folder}/${process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python'}`;
  const stamp = `${folder}/installed.txt`;
  const pinned = readFileSync(requirements, 'utf8');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== pinned) {
    execFileSync(process.env.PYTHON ?? 'python3', ['-m', 'venv', '--clear', folder], { stdio: 'inherit' });
    execFileSync(python, ['-m', 'pip', 'install', '--quiet', '-r', requirements], { stdio: 'inherit' });
    writeFileSync(stamp, pinned);
  }
  return python;
}

/** Where Python finds the adaptor's sources, and the adaptor finds the built command as `parzen`. */
export function adaptorEnvironment(): NodeJS.ProcessEnv {
  const folder = inProject('.venvs/bin');
  mkdirSync(folder, { recursive: true });
  const draft = `${folder}/parzen.${process.pid}`;
  writeFileSync(draft, `#!/bin/sh\nexec "${process.execPath}" "${inProject('dist/cli/parzen.js')}" "$@"\n`, {
    mode: 0o755,
  });
  renameSync(draft, `${folder}/parzen`);
  const PATH = [folder, process.env.PATH].join(delimiter);
  return { ...process.env, PATH, PYTHONPATH: inProject('python/src'), OPENBLAS_NUM_THREADS: '1' };
}
