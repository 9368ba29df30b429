import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createStudy, float } from '../../src/library/index.ts';
import { parzen } from '../support/cli.ts';
import { databaseOf, floats, scattered, times } from '../support/optuna.ts';
import { serving } from '../support/server.ts';
import { gitUrl, projectWith, runIn, tarball } from './install.ts';

const TSC = resolve('node_modules/.bin/tsc');

const XGBOOST_PLAN = {
  version: 1,
  objective: { xgboost: { dataset: 'concrete' } },
  steps: [{ trials: 2, space: { max_depth: { type: 'int', low: 2, high: 4 } } }],
};

const USERS_CODE = `
import { choice, createStudy, float, type Trial } from 'parzen-playground';

const study = createStudy({ seed: 1 });
const { params } = study.ask({ x: float(-5, 5), optimiser: choice(['adam', 'sgd']) });
export const optimiser: 'adam' | 'sgd' = params.optimiser;
export const best: Trial | undefined = study.best;
// @ts-expect-error If the types had decayed to any, this would pass.
export const wrong: string = params.x;
`;

describe.each([
  ['npm pack', tarball],
  ['a git URL', gitUrl],
])('installed from %s', (_name, source) => {
  let folder: string;
  let project: string;
  const command = () => join(project, 'node_modules/.bin/parzen');
  const installed = (path = '') => join(project, 'node_modules/parzen-playground', path);
  const write = (name, content) => {
    writeFileSync(join(project, name), content);
    return join(project, name);
  };

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'parzen-'));
    project = projectWith(source(folder), folder);
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test('it brings no other package, and no sources', () => {
    const packages = readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'));
    expect(packages).toEqual(['parzen-playground']);
    const contents = readdirSync(installed());
    expect(contents).toEqual(expect.arrayContaining(['LICENSE', 'THIRD-PARTY-NOTICES.md', 'dist']));
    expect(contents).not.toContain('src');
  });

  test('parzen serves the playground, with every file that it stores for offline use', async () => {
    const { url } = await serving(command(), '--port', '0');
    expect(await (await fetch(url)).text()).toContain('<title>Parzen Playground</title>');
    const serviceWorker = await (await fetch(new URL('sw.js', url))).text();
    const { files } = JSON.parse(serviceWorker.match(/\{.*\}/)[0]);
    expect(files.join()).toContain('workbench.worker');
    for (const file of files) {
      expect((await fetch(new URL(file, url), { method: 'HEAD' })).status, file).toBe(200);
    }
  });

  test.each([
    ['a formula', readFileSync('examples/reg-alpha.json')],
    ['XGBoost', JSON.stringify(XGBOOST_PLAN)],
  ])('parzen run on %s gives the trials that the checkout gives', (_objective, plan) => {
    const file = write('plan.json', plan);
    const { trials } = JSON.parse(runIn(project, command(), 'run', file, '--json'));
    expect(new Set(trials.map(({ state }) => state))).toEqual(new Set(['complete']));
    expect(trials).toEqual(JSON.parse(parzen('run', file, '--json').stdout).trials);
  });

  test('parzen reads an Optuna database', async () => {
    const study = times(12, (n) => ({ params: { x: [scattered(n), floats(0, 1)] }, value: n }));
    const file = write('study.db', await databaseOf({ study }));
    const { trials } = JSON.parse(runIn(project, command(), 'convert', file, '--to', 'json'));
    expect(trials.map(({ params }) => params.x)).toEqual(times(12, (n) => scattered(n)));
  });

  test('the library suggests what its sources suggest', async () => {
    const script = `import { createStudy, float } from 'parzen-playground';
      const study = createStudy({ seed: 1 });
      await study.optimize({ x: float(-5, 5) }, ({ x }) => x * x, { trials: 30 });
      console.log(JSON.stringify(study.trials.map(({ params }) => params.x)));`;
    const study = createStudy({ seed: 1 });
    await study.optimize({ x: float(-5, 5) }, ({ x }) => x * x, { trials: 30 });
    const suggested = JSON.parse(runIn(project, process.execPath, write('tune.js', script)));
    expect(suggested).toHaveLength(30);
    expect(suggested).toEqual(study.trials.map(({ params }) => params.x));
  });

  test.each([
    ['node16', 'node16'],
    ['bundler', 'esnext'],
  ])('the library has its types under %s resolution', (moduleResolution, module) => {
    const compilerOptions = {
      module,
      moduleResolution,
      strict: true,
      noEmit: true,
      lib: ['es2022'],
      types: [],
    };
    write('tsconfig.json', JSON.stringify({ compilerOptions, files: [write('typed.ts', USERS_CODE)] }));
    expect(runIn(project, TSC, '--project', '.')).toBe('');
  });

  test('each bundle credits what is in it, and the library has neither React nor Plotly', () => {
    const credited = (part) => {
      const text = readFileSync(installed(`dist/${part}/licences.txt`), 'utf8');
      return [...text.matchAll(/^(\S+) \d+\.\d+\.\d+ \(/gm)].map(([, name]) => name);
    };
    const site = ['react', 'plotly.js', 'sql.js', 'ml-xgboost', '@codemirror/view', 'seedrandom'];
    expect(credited('site')).toEqual(expect.arrayContaining(site));
    expect(credited('cli')).toEqual(expect.arrayContaining(['commander', 'sql.js', 'ml-xgboost']));
    expect(credited('library').filter((name) => !name.startsWith('@stdlib/'))).toEqual([
      'crc-32',
      'seedrandom',
      'zod',
    ]);
  });

  test.each([
    ['Neither the name of rabit', ['cli', 'site']],
    ['Emscripten authors', ['cli', 'site']],
    ['Rich Felker', ['cli', 'site']],
    ['TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION', ['cli', 'library', 'site']],
    ['OTHER DEALINGS IN THE FONT SOFTWARE', ['cli', 'site']],
  ])('the notice with "%s" goes with %j', (words, parts) => {
    const hasIt = (part) => readFileSync(installed(`dist/${part}/licences.txt`), 'utf8').includes(words);
    expect(['cli', 'library', 'site'].filter(hasIt)).toEqual(parts);
  });
});
