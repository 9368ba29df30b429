import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';
import type { SamplerOptions } from '../../core/samplers/options.ts';
import { parameterNames, type Step } from '../../core/study/study.ts';
import { editStepAt, hasOutsideResults, type StepChange, stepAt } from '../../experiment/edits.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { withFormulas } from '../../experiment/objective-edits.ts';
import { withStartInRange } from '../../experiment/parameter-edits.ts';
import { restartStep } from '../../experiment/range-edits.ts';
import { stillNeeded } from '../../experiment/readiness.ts';
import type { ViewState } from '../../experiment/view-state.ts';
import { checkFormulas } from '../../objectives/formula/check.ts';
import type { Viewed } from '../../workspace/doc.ts';
import { cursorOf, type Objection, stepIndexOf, stepInView } from '../../workspace/documents.ts';
import { type Change, type EditOptions, edit, previewOf } from '../../workspace/edit.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { focusRefusedField } from '../controls/Field.tsx';
import { useDoc } from '../state/hooks.ts';
import { elementOf } from '../state/host.ts';
import { draftOf } from './objective/draft.ts';

export function useStep(): { index: number; step: Step } {
  return { index: useDoc(stepIndexOf), step: useDoc(stepInView) };
}

/** What an edit at the selected trial is called, or says, where that is not the next one. */
export function wordsAtCursor(state: Viewed): Pick<EditOptions, 'name' | 'says'> {
  const cursor = cursorOf(state);
  if (cursor === state.experiment.trials.length) return {};
  if (!hasOutsideResults(state.experiment)) return { name: `the branch at trial ${cursor}` };
  return {
    says: (after) =>
      `The study keeps its ${counted(after.trials.length, 'trial')}, and goes on in step ${stepAt(after, after.trials.length) + 1}.`,
  };
}

type CursorOptions = Omit<EditOptions, 'viewState'> & { viewState?: Partial<ViewState> };

/** Edits from the selected trial on, and then shows the next trial. */
export function editFromCursor(
  workspace: Workspace,
  change: (experiment: Experiment, cursor: number) => Experiment,
  options: CursorOptions = {},
): Objection {
  const state = workspace.doc.getState();
  return edit(workspace, (experiment) => change(experiment, cursorOf(state)), {
    ...wordsAtCursor(state),
    ...options,
    viewState: { trial: undefined, ...options.viewState },
  });
}

const ofStep =
  (change: StepChange) =>
  (experiment: Experiment, cursor: number): Experiment =>
    editStepAt(experiment, cursor, (step) => withStartInRange(change(step)));

export function editStep(workspace: Workspace, change: StepChange, options?: CursorOptions): Objection {
  return editFromCursor(workspace, ofStep(change), options);
}

export const changeStepInView = (workspace: Workspace, changed: Partial<Step>): Objection =>
  editStep(workspace, (step) => ({ ...step, ...changed }));

/** Shows what `editStep` would make, until the gesture ends. False if it would be refused. */
export function previewStep(workspace: Workspace, change: StepChange): boolean {
  const cursor = cursorOf(workspace.doc.getState());
  const preview = previewOf(workspace, (experiment) => ofStep(change)(experiment, cursor), {
    trial: undefined,
  });
  if (preview) workspace.gesture.setState({ preview });
  return preview !== undefined;
}

/** For an edit that sets trials aside, makes them up again, and shows the next. */
export const afresh = (name: string): EditOptions => ({
  name,
  run: 'again',
  viewState: { trial: undefined },
});

/** Runs the selected step again from its first trial, with these settings. */
export function rerunStep(workspace: Workspace, sampler: SamplerOptions): Objection {
  const index = stepIndexOf(workspace.doc.getState());
  const restart: Change = (experiment) => restartStep(experiment, index, (step) => ({ ...step, sampler }));
  return edit(workspace, restart, afresh(`starting step ${index + 1} again`));
}

/** Runs the plan after `change`, as the page shows it: with what has been typed, or not at all. */
export function runAsShown(
  workspace: Workspace,
  change: Change = (same) => same,
  options: CursorOptions = {},
): Objection {
  const refused = focusRefusedField(elementOf(workspace)?.querySelector('main'));
  if (refused) return `“${refused}” was not accepted; fix it, or press Esc there for the value it had`;
  const typed = draftOf(workspace.doc.getState());
  const ready: Change = (before) => {
    const fault = typed && checkFormulas({ ...typed, parameters: parameterNames(before) }).diagnostics.at(0);
    if (fault)
      throw new InputError(
        `fix the ${fault.source === 'objective' ? 'formula' : 'constraint'} first: ${fault.message}`,
      );
    const experiment = typed ? withFormulas(change(before), typed) : change(before);
    const needed = stillNeeded(experiment);
    if (needed) throw new InputError(needed);
    return experiment;
  };
  return edit(workspace, ready, {
    run: Infinity,
    ...options,
    viewState: { ...options.viewState, trial: undefined, ...(typed && { draft: undefined }) },
  });
}
