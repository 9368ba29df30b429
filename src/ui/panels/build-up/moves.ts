import type { ParzenOptions } from '../../../core/samplers/options.ts';
import { goodCount } from '../../../core/samplers/tpe/settings.ts';
import { isSame } from '../../../experiment/compare.ts';
import { editStepAt, trialsLeft, withRoomFor } from '../../../experiment/edits.ts';
import { isPassing } from '../../../workspace/doc.ts';
import { cursorOf, selectTrial, setViewState, stepInView } from '../../../workspace/documents.ts';
import { type Change, showObjection } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { runAsShown, wordsAtCursor } from '../actions.ts';

/** `tried` with `count` good trials of `ranked`: by the step's `own` γ if that gives it, or else by the shortest. */
export function withGoodCount(
  tried: ParzenOptions,
  own: ParzenOptions,
  count: number,
  ranked: number,
): ParzenOptions {
  const maxBelow = Math.max(own.maxBelow, count);
  if (goodCount(own, ranked) === count) return { ...tried, gamma: own.gamma, maxBelow };
  for (let scale = 10; ; scale *= 10) {
    const gamma = Math.floor((count * scale) / ranked) / scale;
    if (goodCount({ gamma, maxBelow }, ranked) === count) return { ...tried, gamma, maxBelow };
  }
}

/** Previews the selected decision with these settings, or ends the preview if they are the step's own. */
export function tryOut(workspace: Workspace, tried: ParzenOptions): void {
  const { sampler } = stepInView(workspace.doc.getState());
  const isOwn = isSame({ kernelWidth: 1, ...tried }, { kernelWidth: 1, ...sampler });
  setViewState(workspace, { whatIf: isOwn ? undefined : tried });
}

export function evaluate(workspace: Workspace): void {
  const state = workspace.doc.getState();
  const [cursor, { whatIf }] = [cursorOf(state), state.viewState];
  if (workspace.run.getState().run) return;
  if (!whatIf && cursor < state.experiment.trials.length) {
    selectTrial(workspace, cursor + 1);
    setViewState(workspace, { phase: 'split' });
    return;
  }
  const withTurn: Change = (before) => {
    // The star on show is the preview's, so its settings are the ones to run with.
    const plan = whatIf ? editStepAt(before, cursor, (step) => ({ ...step, sampler: whatIf })) : before;
    return trialsLeft(plan) > 0 ? plan : withRoomFor(plan, 1);
  };
  const objection = runAsShown(workspace, withTurn, {
    ...wordsAtCursor(state),
    run: 'next',
    viewState: { phase: 'split' },
  });
  showObjection(workspace, objection, 'Nothing was run');
}

/** The fifth move: the picked trial gets its result, and the next decision begins. Undefined where nothing can run. */
export function useEvaluation(): { run(): void; hint: string } | undefined {
  const workspace = useWorkspace();
  const hint = useDoc((state) => {
    const { experiment, viewState } = state;
    if (!viewState.whatIf && cursorOf(state) < experiment.trials.length)
      return 'Shows this trial’s result, and begins the next decision';
    if (!experiment.objective || isPassing(viewState)) return undefined;
    return `${viewState.whatIf ? 'Applies the what-if, runs' : 'Runs'} this trial, and begins the next decision`;
  });
  return hint ? { run: () => evaluate(workspace), hint } : undefined;
}
