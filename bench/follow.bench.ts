import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { pythonWith } from '../scripts/python-env.ts';
import { ServedStorage } from '../src/cli/follow/served-storage.ts';
import { sourceOf } from '../src/cli/storages/source.ts';
import { parseDelta } from '../src/experiment/delta.ts';
import type { Experiment } from '../src/experiment/experiment.ts';
import { grewInto, withFollowed } from '../src/experiment/follow.ts';
import { UPDATES, type Update } from '../src/formats/following.ts';
import { printHead, printRow } from './table.ts';

const TRIALS = 10_000;
const MARKS = [1, 500, 1000];
const TARGET = 20;

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

function heldMegabytes(): number {
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  return Math.round((heapUsed + external) / 1e6);
}

async function cpuMs(work: () => Promise<void>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Both ends in one process: the command's reading and answer, and the page's checks and joining. */
async function measure(path: string, add: (number: number) => Promise<unknown>): Promise<string[]> {
  const source = sourceOf(path);
  if (!source) throw new Error(`${path} is not a storage`);
  let served: ServedStorage | undefined;
  let base: Experiment | undefined;
  let since = '';
  const catchUp = async (count: number): Promise<void> => {
    served ??= await ServedStorage.start(source, {});
    const reply = await served.reply(`/${UPDATES}`, new URLSearchParams({ since }));
    const { delta, revision = '' }: Update = JSON.parse(reply?.json ?? '');
    const after = delta && parseDelta(base?.trials ?? [], delta);
    const joined = base && after ? grewInto(base, after) && withFollowed(base, base, after) : after;
    if (!joined || joined.trials.length !== count) throw new Error(`trial ${count - 1} did not arrive`);
    [base, since] = [after, revision];
  };
  const opening = await cpuMs(() => catchUp(TRIALS));
  const costs: number[] = [];
  const memory: number[] = [];
  for (let update = 1; update <= Math.max(...MARKS); update++) {
    await add(TRIALS + update - 1);
    costs.push(await cpuMs(() => catchUp(TRIALS + update)));
    if (MARKS.includes(update)) memory.push(heldMegabytes());
  }
  served?.close();
  const mean = costs.reduce((sum, cost) => sum + cost) / costs.length;
  return [
    `${(opening / 1000).toFixed(1)} s`,
    `${mean.toFixed(0)} ms`,
    `1/${Math.floor(opening / mean)}`,
    `${Math.max(...costs).toFixed(0)} ms`,
    `${costs.filter((cost) => cost > opening / TARGET).length}`,
    `${memory.join(', ')} MB`,
  ];
}

const folder = mkdtempSync(join(tmpdir(), 'parzen-'));
const writer = spawn(pythonWith('optuna5'), ['bench/import/write_study.py', folder, `${TRIALS}`, '--grow'], {
  stdio: ['pipe', 'pipe', 'inherit'],
});
try {
  const answers = createInterface(writer.stdout)[Symbol.asyncIterator]();
  await answers.next();
  console.log('Following 10,000 trials of 20 parameters, one new trial at a time. Times are CPU time.\n');
  printHead(
    'Form',
    'Opening',
    'Mean update',
    'Share',
    'Slowest',
    `Over 1/${TARGET}`,
    `Memory after ${MARKS.join(', ')}`,
  );
  for (const form of ['sqlite', 'journal']) {
    const add = (number: number): Promise<unknown> => {
      writer.stdin.write(`${form} ${number}\n`);
      return answers.next();
    };
    printRow(form, ...(await measure(join(folder, form), add)));
  }
} finally {
  writer.kill();
  rmSync(folder, { recursive: true });
}
