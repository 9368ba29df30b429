import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { scratchFolder } from '../support/cli.ts';
import { gitUrl, runIn, shellEnvironment } from './install.ts';

/** A new environment, on a machine whose PATH has only git and a shell. */
function freshEnvironment() {
  const folder = scratchFolder();
  runIn(folder, process.env.PYTHON ?? 'python3', '-m', 'venv', 'venv');
  const PATH = join(folder, 'bin');
  mkdirSync(PATH);
  for (const name of ['git', 'sh']) symlinkSync(which.sync(name), join(PATH, name));
  // A project round the environment must not decide how Node.js reads the command.
  writeFileSync(join(folder, 'package.json'), '{"type": "commonjs"}');
  const { PYTHONPATH: _sources, BROWSER: _browser, ...inherited } = shellEnvironment;
  const options = { cwd: folder, env: { ...inherited, PATH, TMPDIR: folder }, encoding: 'utf8' } as const;
  const python = (...args) =>
    execFileSync(join(folder, 'venv/bin/python'), args, { ...options, stdio: 'pipe' });
  const install = (...args) => python('-m', 'pip', 'install', '--quiet', '--no-compile', ...args);
  return { folder, options, python, install, parzen: join(folder, 'venv/bin/parzen') };
}

function expectReadmeExample({ folder, python }) {
  const [, example] = /```python\n(.*?)```/s.exec(readFileSync('README.md', 'utf8'));
  const printed = python('-c', `${example}\nprint(study.study_name, len(study.trials))`);
  expect(printed).toContain('trial.suggest_float("x", 0, 2)  # was 0, 1');
  expect(printed).toMatch(/-fixed-\w{6} 4\d\n$/);
  const shown = readdirSync(folder).find((name) => name.startsWith('parzen-'));
  expect(readFileSync(join(folder, shown, 'study.html'), 'utf8').length).toBeGreaterThan(1e6);
}

test("a wheel, made from the sdist, runs the README's example and upgrades no Optuna", async () => {
  const environment = freshEnvironment();
  const { folder, options, python, install, parzen } = environment;
  // Other tests may leave bytecode there meanwhile.
  const sources = () =>
    readdirSync('python', { recursive: true }).filter((path) => !path.includes('__pycache__'));
  const before = sources();
  install('build', 'optuna==3.6.2');
  python('-m', 'build', '--outdir', 'built', resolve('python'));
  expect(sources()).toEqual(before);
  install(`built/${readdirSync(join(folder, 'built')).find((name) => name.endsWith('.whl'))}`);
  expect(python('-c', 'import optuna; print(optuna.__version__)')).toBe('3.6.2\n');
  expectReadmeExample(environment);

  expect(spawnSync(parzen, ['check', 'absent.db'], options)).toMatchObject({ status: 2, stdout: '' });
  const server = spawn(parzen, ['--port', '0'], options);
  try {
    const [address] = await once(server.stdout, 'data');
    expect(await (await fetch(String(address).trim())).text()).toContain('<title>Parzen Playground');
  } finally {
    server.kill('SIGTERM');
  }
  expect(await once(server, 'exit')).toEqual([null, 'SIGTERM']);
});

test("a git URL runs the README's example, and a sampler whose trials the command explains", () => {
  const environment = freshEnvironment();
  const { folder, options, python, install, parzen } = environment;
  install(`${gitUrl(folder)}#subdirectory=python`);
  expectReadmeExample(environment);

  python(
    '-c',
    `import optuna, parzen_playground as pp
study = optuna.create_study(storage="sqlite:///study.db", sampler=pp.Sampler("frontier"))
study.optimize(lambda trial: trial.suggest_float("x", -10, 10) ** 2, n_trials=15)`,
  );
  const json = (...args) => JSON.parse(spawnSync(parzen, args, options).stdout);
  const { trials } = json('convert', 'study.db', '--to', 'json');
  expect(json('explain', 'study.db', '--trial', '14', '--json').suggestion).toEqual(trials[14].params);
});
