import { formatNumber } from '../src/core/format.ts';
import { runPython } from './python/run.ts';
import { printHead, printRow } from './table.ts';

interface Timing {
  seconds: number[];
  findings: number;
  bytes: number;
}

console.log(
  'pp.check(study) on 1,000 trials × 10 parameters in memory, with its plots. The target is under 2 s.\n',
);
printHead('First call', 'Second call', 'Findings', 'Displayed');
const { seconds, findings, bytes } = runPython<Timing>('optuna5', 'check.py', [10, 1000]);
const times = seconds.map((each) => `${formatNumber(each, 2)} s`);
printRow(...times, String(findings), `${Math.round(bytes / 1000)} kB`);
