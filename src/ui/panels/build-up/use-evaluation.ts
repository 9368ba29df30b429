import { trialsLeft, withRoomFor } from '../../../experiment/edits.ts';
import { isPassing } from '../../../workspace/doc.ts';
import { cursorOf, selectTrial, setPlace } from '../../../workspace/documents.ts';
import { notify } from '../../../workspace/notices.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { editStep, runAsShown } from '../actions.ts';

function evaluate(workspace: Workspace): void {
  const state = workspace.doc.getState();
  const [cursor, { whatIf }] = [cursorOf(state), state.place];
  if (workspace.run.getState().run) return;
  if (!whatIf && cursor < state.experiment.trials.length) selectTrial(workspace, cursor + 1);
  else {
    // The star on show is the preview's, so its settings are the ones to run with.
    const problem =
      (whatIf && editStep(workspace, (step) => ({ ...step, sampler: whatIf }))) ??
      runAsShown(
        workspace,
        (plan) => (trialsLeft(plan) > 0 ? plan : withRoomFor(plan, 1)),
        workspace.doc.getState().experiment.trials.length + 1,
      );
    if (problem) {
      notify(workspace, `Nothing was run: ${problem}.`, { id: 'edit', tone: 'warning' });
      return;
    }
  }
  setPlace(workspace, { phase: 'split' });
}

/** The fifth move: the picked trial gets its result, and the next decision begins. Undefined where nothing can run. */
export function useEvaluation(): { run(): void; hint: string } | undefined {
  const workspace = useWorkspace();
  const hint = useDoc((state) => {
    const { experiment, place } = state;
    if (!place.whatIf && cursorOf(state) < experiment.trials.length)
      return 'Shows this trial’s result, and begins the next decision';
    if (!experiment.objective || isPassing(place)) return undefined;
    return `${place.whatIf ? 'Applies the what-if, runs' : 'Runs'} this trial, and begins the next decision`;
  });
  return hint ? { run: () => evaluate(workspace), hint } : undefined;
}
