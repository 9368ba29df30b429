// Every feature through every interface, as one table. Arguments choose rows: `-- interfaces page link`.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pythonWith } from '../scripts/python-env.ts';
import { formatNumber } from '../src/core/format.ts';
import { type Inputs, type Job, type Jobs, SCALES } from './interfaces/job.ts';
import { printHead, printRow } from './table.ts';

const INTERFACES = ['page', 'command', 'library', 'python', 'notebook'];
const words = process.argv.slice(2);
const chosen = INTERFACES.filter((name) => words.includes(name));
const features = words.filter((word) => !INTERFACES.includes(word));

const folder = mkdtempSync(join(tmpdir(), 'parzen-'));
const inputs: Inputs = {
  folder,
  study(scale, form, seed = 0) {
    const home = join(folder, `study-${scale}-${seed}`);
    if (!existsSync(home)) {
      mkdirSync(home);
      const args = ['bench/import/write_study.py', home, String(1000 * scale), `--seed=${seed}`];
      execFileSync(pythonWith('optuna5'), args);
    }
    return join(home, form);
  },
};

const time = (seconds: number): string => `${formatNumber(seconds, 2)} s`;

async function cellsOf({ ours, peer }: Job): Promise<string[]> {
  const waits: number[] = [];
  const ratios: string[] = [];
  for (const scale of SCALES) {
    const seconds = await ours(scale);
    waits.push(seconds);
    const other = peer && !(peer.slow && scale > 1) ? await peer.run(scale) : undefined;
    ratios.push(other === undefined ? '' : `${time(other)} (${formatNumber(other / seconds, 2)}×)`);
  }
  return [...waits.map(time), peer?.name ?? '', ...ratios];
}

printHead('Interface', 'Feature', 'Usual size', 'Time', 'At 10×', 'Peer', 'Its time', 'At 10×');
try {
  for (const name of chosen.length > 0 ? chosen : INTERFACES) {
    const { jobs }: { jobs: Jobs } = await import(`./interfaces/${name}.ts`);
    for await (const job of jobs(inputs)) {
      if (features.every((word) => job.feature.toLowerCase().includes(word.toLowerCase())))
        printRow(name, job.feature, job.size, ...(await cellsOf(job)));
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
