// The built page with a usual study, ten times that, and the largest that a run may make, through one visit: its waits, tasks and memory.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { chromium } from '@playwright/test';
import { pageUsage, tasksDuring } from '../e2e/strain.ts';
import { findChromium } from '../scripts/find-browser.ts';
import { pythonWith } from '../scripts/python-env.ts';
import { formatCount } from '../src/core/format.ts';
import { type Size, visitOf } from './large-page/visit.ts';
import { median } from './samplers/timing.ts';
import { printHead, printRow } from './table.ts';

const folder = mkdtempSync(join(tmpdir(), 'parzen-'));
const SIZES: Size[] = [
  { trials: 1000, parameters: 20 },
  { trials: 10_000, parameters: 20 },
  { trials: 10_000, parameters: 20, file: join(folder, 'sqlite') },
  { trials: 50_000, parameters: 20 },
  { trials: 7000, parameters: 200 },
];

const server = spawn(process.execPath, ['dist/cli/parzen.js', '--port', '0']);
try {
  const origin = String((await once(server.stdout, 'data'))[0]).trim();
  execFileSync(pythonWith('optuna5'), ['bench/import/write_study.py', folder, '10000']);
  for (const size of SIZES) {
    const browser = await chromium.launch({ executablePath: findChromium() });
    try {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' });
      page.setDefaultTimeout(60_000);
      const { trials, parameters, epochs, file } = size;
      console.log();
      printHead(
        `${formatCount(trials)} × ${parameters}${epochs ? ` × ${formatCount(epochs)} epochs` : ''}${file ? `, from ${basename(file)}` : ''}`,
        'Wait (median)',
        'Slowest',
        'Longest task',
        'Peak memory so far',
      );
      let peak = 0;
      for (const [name, work, rounds = 1] of visitOf(page, origin, size)) {
        const waits = [];
        const [task] = await tasksDuring(page, async () => {
          for (let round = 0; round < rounds; round++) {
            const began = performance.now();
            await work(round);
            waits.push((performance.now() - began) / 1000);
          }
        });
        // Chromium resets the system's count now and then.
        peak = Math.max(peak, (await pageUsage(browser)).megabytes);
        const seconds = [median(waits), Math.max(...waits)].map((wait) => `${wait.toFixed(2)} s`);
        printRow(name, ...seconds, `${task.toFixed(0)} ms`, `${peak.toFixed(0)} MB`);
      }
    } finally {
      await browser.close();
    }
  }
} finally {
  server.kill();
  rmSync(folder, { recursive: true });
}
