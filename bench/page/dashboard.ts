import { execFileSync, spawn } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../scripts/free-port.ts';
import { pythonWith } from '../../scripts/python-env.ts';
import { press, shown } from './actions.ts';
import type { Visit } from './visits.ts';

// The dashboard compares only studies of one storage, and Optuna's own `copy_study` would take minutes.
const ADD_RIVAL = `
import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as both:
    both.execute("ATTACH ? AS rival", sys.argv[2:])
    both.execute("INSERT INTO studies VALUES (2, 'rival')")
    both.execute("INSERT INTO study_directions SELECT NULL, direction, 2, objective FROM rival.study_directions")
    for table in ("trials", "trial_values", "trial_params", "trial_intermediate_values"):
        moved = {"trial_id": "trial_id + 1000000", "study_id": "2"}
        columns = both.execute(f"PRAGMA table_info({table})").fetchall()
        cells = ", ".join(moved.get(name, "NULL" if is_key else name) for _, name, *_, is_key in columns)
        both.execute(f"INSERT INTO main.{table} SELECT {cells} FROM rival.{table}")
`;

/** The same jobs in optuna-dashboard. As with ours, the server has started and the page has loaded before any is timed. */
export const dashboard: Visit = async ({ page, inputs, scale, time }) => {
  const python = pythonWith('peers');
  const file = join(inputs.folder, 'dashboard');
  copyFileSync(inputs.study(scale, 'sqlite'), file);
  execFileSync(python, ['-c', ADD_RIVAL, file, inputs.study(scale, 'sqlite', 1)]);
  const port = await freePort();
  const flags = ['--host', '127.0.0.1', '--port', String(port), '--quiet'];
  const command = [join(dirname(python), 'optuna-dashboard'), `sqlite:///${file}`, ...flags];
  const server = spawn(python, command, { stdio: 'ignore' });
  const address = `http://127.0.0.1:${port}/dashboard`;
  const studyList = async (): Promise<void> => {
    await page.goto(address);
    await shown(page, 'a', 'rival');
  };
  try {
    while (!(await fetch(address).catch(() => undefined))) {
      if (server.exitCode !== null) throw new Error('optuna-dashboard did not start.');
      await sleep(100);
    }
    await studyList();
    await time('Open SQLite', async () => {
      await press(page, '', 'a[href$="/studies/1"]');
      await shown(page, '#plot-history .point');
    });
    // Its Analytics page has one slice, where Study has twelve.
    await time('Slices', async () => {
      await press(page, '', 'a[href$="/analytics"]');
      await shown(page, '#plot-slice .point');
    });
    await studyList();
    await time('Compare two files', async () => {
      await page.evaluate(
        `history.pushState({}, '', '/dashboard/compare-studies?ids=1,2'); dispatchEvent(new PopStateEvent('popstate'))`,
      );
      await shown(page, '#plot-history .legendtext', 'rival');
      await shown(page, '#plot-history .legendtext', 'large');
    });
  } finally {
    server.kill();
  }
};
