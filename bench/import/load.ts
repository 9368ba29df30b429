// Prints what it costs to open a study here, in a process of its own so that the peak is its own.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { studyFromTables } from '../../src/cli/table-flags.ts';
import { inMemory } from '../../src/formats/bytes.ts';
import { openFile } from '../../src/formats/open.ts';
import { importStudy } from '../../src/formats/optuna/import-study.ts';
import type { StoredStudy } from '../../src/formats/optuna/stored-study.ts';

async function read(path: string): Promise<StoredStudy> {
  const opened = await openFile({ name: path, file: inMemory(readFileSync(path)) });
  if (opened.kind === 'table') return studyFromTables(opened.tables, path, { direction: 'minimize' }).study;
  if (opened.kind === 'storage') return opened.studies[0].read();
  throw new Error(`${path} is not an Optuna study`);
}

const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
const { experiment } = importStudy(await read(join(...process.argv.slice(2))));
const { user, system } = process.cpuUsage(cpuBefore);
console.log(
  JSON.stringify({
    trials: experiment.trials.length,
    seconds: (performance.now() - start) / 1000,
    cpu: (user + system) / 1e6,
    peak: process.resourceUsage().maxRSS * 1024,
  }),
);
