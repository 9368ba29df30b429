// Whole processes of the built command, beside whole processes of its peers.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../scripts/free-port.ts';
import { pythonWith } from '../../scripts/python-env.ts';
import { type Job, type Jobs, type Scale, secondsOf } from './job.ts';

const PARZEN = [process.execPath, 'dist/cli/parzen.js'];
const STUDY = '1,000 × 20';
const SEEDS = '10';
/** An objective that costs nothing but its processes. */
const SCRIPT = 'cksum | cut -c 1-6';

const NETWORK = {
  lr: { type: 'float', low: 1e-5, high: 1, log: true },
  decay: { type: 'float', low: 1e-8, high: 0.1, log: true },
  drop: { type: 'float', low: 0, high: 0.8, step: 0.05 },
  depth: { type: 'int', low: 2, high: 12 },
  width: { type: 'int', low: 16, high: 1024, log: true },
  opt: { type: 'categorical', choices: ['adam', 'sgd', 'rmsprop'] },
  mom: { type: 'float', low: 0, high: 1, when: { opt: ['sgd'] } },
};
const LOSS =
  '(log10(lr) + 3)**2 + abs(log10(decay) + 5) / 10 + (drop - 0.2)**2 + abs(depth - 7) / 5 + 30 / width + ((mom - 0.9)**2 if opt == "sgd" else 0.1) + noise(0.05)';
const TREES = {
  learning_rate: { type: 'float', low: 0.02, high: 0.5, log: true },
  max_depth: { type: 'int', low: 2, high: 8 },
  subsample: { type: 'float', low: 0.5, high: 1, step: 0.05 },
};

const outputOf = ([command, ...args]: string[]): string =>
  execFileSync(command, args, { encoding: 'utf8', maxBuffer: 1e9, stdio: 'pipe' });

const tool = (name: string): string => join(dirname(pythonWith('peers')), name);

type Words = (scale: Scale) => string[];
type Check = RegExp | ((output: string, scale: Scale) => boolean);

/** Whatever `words` has to make first is not timed. */
const timed =
  (words: Words, check: Check) =>
  async (scale: Scale): Promise<number> => {
    const command = words(scale);
    let output = '';
    const seconds = await secondsOf(() => {
      output = outputOf(command);
    });
    assert(check instanceof RegExp ? check.test(output) : check(output, scale), output.slice(0, 500));
    return seconds;
  };

const parzen = (words: Words, check: Check) => timed((scale) => [...PARZEN, ...words(scale)], check);

const hasTrials = (trials: number) => (output: string, scale: Scale) =>
  JSON.parse(output).trials.length === trials * scale;

/** A job of peer.py, which must see so many trials at the usual size. */
function optuna(trials: number, words: Words, name = 'Optuna'): NonNullable<Job['peer']> {
  const run = timed(
    (scale) => [tool('python'), 'bench/interfaces/command/peer.py', ...words(scale)],
    (output, scale) => Number(output) === trials * scale,
  );
  return { name, run, slow: true };
}

/** From the start of a server until it has sent the study. `addressIn` finds that in what the server prints. */
async function untilServed(
  [command, ...args]: string[],
  addressIn: (said: string) => string | undefined,
  trials: number,
): Promise<number> {
  const server = spawn(command, args);
  const ended = once(server, 'close');
  let [said, json] = ['', ''];
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (said += text));
  try {
    const seconds = await secondsOf(async () => {
      while (!json) {
        assert.equal(server.exitCode, null, said);
        await sleep(5);
        const address = addressIn(said);
        // A server may tell its address before it listens.
        const answer = address && (await fetch(address).catch(() => undefined));
        if (answer) json = await answer.text();
      }
    });
    assert.equal(JSON.parse(json).trials.length, trials);
    return seconds;
  } finally {
    server.kill();
    await ended;
  }
}

export const jobs: Jobs = function* ({ folder, study }) {
  const inFolder = (name: string): string => join(folder, `command-${name}`);
  const made = (name: string, text: () => string): string => {
    if (!existsSync(inFolder(name))) writeFileSync(inFolder(name), text());
    return inFolder(name);
  };
  const plan = (name: string, trials: number, objective?: object, space: object = NETWORK): string =>
    made(`${name}-${trials}.json`, () =>
      JSON.stringify({ version: 1, objective, steps: [{ trials, space }] }),
    );
  const formula = (trials: number): string => plan('formula', trials, { formula: LOSS });
  const finished = (trials: number): string =>
    made(`run-${trials}.json`, () => outputOf([...PARZEN, 'run', formula(trials), '--json']));
  const link = (trials: number): string =>
    made(`link-${trials}.txt`, () => outputOf([...PARZEN, 'convert', finished(trials), '--to', 'link']));
  const sqlite = (scale: Scale): string => study(scale, 'sqlite');
  const convert = (form: string, check: Check) =>
    parzen((scale) => ['convert', sqlite(scale), '--to', form], check);
  const repeated = (command: () => string[]) => (scale: Scale) => {
    const words = command();
    return secondsOf(() => Array.from({ length: scale }, () => assert.match(outputOf(words), /\d\.\d/)));
  };

  yield {
    feature: 'Start',
    size: '1 time',
    ours: repeated(() => [...PARZEN, '--version']),
    peer: { name: 'Optuna', run: repeated(() => [tool('optuna'), '--version']), slow: true },
  };
  yield {
    feature: 'Run a formula',
    size: '1,000 × 7',
    ours: parzen((scale) => ['run', formula(1000 * scale), '--json'], hasTrials(1000)),
    peer: optuna(1000, (scale) => ['formula', `${1000 * scale}`], 'Rustuna'),
  };
  yield {
    feature: 'Run a script, saving each trial',
    size: '100 × 7',
    ours: parzen(
      (scale) => [
        'run',
        plan('script', 100 * scale),
        '--exec',
        SCRIPT,
        '--out',
        inFolder(`${scale}.json`),
        '--json',
      ],
      hasTrials(100),
    ),
    peer: optuna(100, (scale) => ['script', `${100 * scale}`, SCRIPT, inFolder(`${scale}.journal`)]),
  };
  yield {
    feature: 'Run XGBoost',
    size: '15 × 3',
    ours: parzen(
      (scale) => [
        'run',
        plan('trees', 15 * scale, { xgboost: { dataset: 'breast-cancer' } }, TREES),
        '--json',
      ],
      hasTrials(15),
    ),
    peer: optuna(15, (scale) => ['boosting', `${15 * scale}`], 'Optuna, XGBoost'),
  };
  yield {
    feature: 'Race two samplers',
    size: `100 × 7, ${SEEDS} seeds`,
    ours: parzen(
      (scale) => ['race', formula(100 * scale), '--samplers', 'tpe,random', '--seeds', SEEDS],
      /Verdict: /,
    ),
    peer: optuna(100, (scale) => ['race', `${100 * scale}`, SEEDS]),
  };
  yield {
    feature: 'Race two pruners',
    size: `100 × 7, ${SEEDS} seeds`,
    ours: parzen((scale) => {
      const curves = plan('curves', 100 * scale, { formula: `${LOSS} + 1 / epoch`, epochs: 10 });
      return ['race', curves, '--samplers', 'random', '--pruners', 'median,halving', '--seeds', SEEDS];
    }, /Verdict: /),
  };
  for (const [form, name] of [
    ['sqlite', 'SQLite'],
    ['journal', 'a journal'],
    ['csv', 'a CSV'],
  ] as const) {
    const flags = form === 'csv' ? ['--direction', 'minimize'] : [];
    yield {
      feature: `Check ${name}`,
      size: STUDY,
      ours: parzen((scale) => ['check', study(scale, form), ...flags], /Did tuning help\?.*size_0/s),
      peer:
        form === 'csv'
          ? undefined
          : { ...optuna(1000, (scale) => ['check', study(scale, form)]), slow: false },
    };
  }
  const report = inFolder('report.html');
  yield {
    feature: 'Check, with a report',
    size: STUDY,
    ours: parzen(
      (scale) => ['check', sqlite(scale), '--report', report],
      () => readFileSync(report, 'utf8').includes('<svg'),
    ),
    peer: optuna(1000, (scale) => ['report', sqlite(scale), inFolder('plots.html')]),
  };
  const rivals: Words = (scale) => ['compare', sqlite(scale), study(scale, 'sqlite', 1)];
  yield {
    feature: 'Compare two studies',
    size: STUDY,
    ours: parzen(rivals, /The ranges are the same/),
    peer: optuna(1000, rivals),
  };
  yield {
    feature: 'Explain the next trial',
    size: STUDY,
    ours: parzen(
      (scale) => ['explain', sqlite(scale), '--trial', `${1000 * scale}`, '--json'],
      (output) => JSON.parse(output).startup === false,
    ),
  };
  yield {
    feature: 'Convert to JSON',
    size: STUDY,
    ours: convert('json', hasTrials(1000)),
    peer: {
      name: 'Optuna',
      run: timed(
        (scale) => [
          tool('optuna'),
          'trials',
          '--storage',
          `sqlite:///${sqlite(scale)}`,
          '--study-name',
          'large',
          '-f',
          'json',
        ],
        (output, scale) => JSON.parse(output).length === 1000 * scale,
      ),
      slow: true,
    },
  };
  yield {
    feature: 'Convert to CSV',
    size: STUDY,
    ours: convert('csv', (output, scale) => output.trim().split('\n').length === 1000 * scale + 1),
    peer: optuna(1000, (scale) => ['csv', sqlite(scale)]),
  };
  yield { feature: 'Convert to Python', size: STUDY, ours: convert('python', /import optuna.*share_0/s) };
  yield { feature: 'Convert to HTML', size: STUDY, ours: convert('html', /<\/html>/) };
  yield {
    feature: 'Make a link that carries its trials',
    size: STUDY,
    ours: convert('link', /#v1\.[\w-]{9999}/),
  };
  yield {
    feature: 'Make a link that replays its trials',
    size: '1,000 × 7',
    ours: parzen((scale) => ['convert', finished(1000 * scale), '--to', 'link'], /#v1\.[\w-]{1,1999}$/m),
  };
  yield {
    feature: 'Open a link that replays its trials',
    size: '1,000 × 7',
    ours: parzen((scale) => ['convert', link(1000 * scale), '--to', 'json'], hasTrials(1000)),
  };
  yield {
    feature: 'Serve a study',
    size: STUDY,
    ours: (scale) =>
      untilServed(
        [...PARZEN, sqlite(scale), '--port', '0'],
        (said) => /http\S+#served/.exec(said)?.[0].replace('/?', '/experiment.json?'),
        1000 * scale,
      ),
    peer: {
      name: 'optuna-dashboard',
      async run(scale) {
        const port = await freePort();
        const command = [tool('optuna-dashboard'), `sqlite:///${sqlite(scale)}`, '--port', `${port}`];
        const address = `http://127.0.0.1:${port}/api/studies/1`;
        return untilServed(
          command,
          (said) => (said.includes('Listening') ? address : undefined),
          1000 * scale,
        );
      },
      slow: true,
    },
  };
};
