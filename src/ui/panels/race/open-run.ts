import type { Race } from '../../../analysis/race/race.ts';
import { experimentOfRun } from '../../../analysis/race/run.ts';
import { newDoc } from '../../../workspace/doc.ts';
import { open, returnTo } from '../../../workspace/documents.ts';
import { notify } from '../../../workspace/notices.ts';
import { startRun } from '../../../workspace/run.ts';
import type { Workspace } from '../../../workspace/workspace.ts';

/** Replays one run in Explore. */
export function openRun(workspace: Workspace, race: Race, lane: number, seed: number): void {
  const { id: parent, viewState } = workspace.doc.getState();
  const { embed, parameter } = viewState;
  const run = experimentOfRun(race, lane, seed);
  const label = `${race.lanes[lane].name}, seed ${seed}`;
  const title = run.title ? `${run.title}: ${label}` : label;
  open(workspace, newDoc({ ...run, title }, { view: 'explore', embed, parameter }, { parent }));
  void startRun(workspace);
  notify(workspace, `This is the run of ${label}.`, {
    // An embedded page has no tabs, so there the way back must stay.
    tone: embed ? 'warning' : 'info',
    action: { label: 'Back to the race', run: () => returnTo(workspace, parent) },
  });
}
