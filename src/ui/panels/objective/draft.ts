import { type Formulas, formulasOf } from '../../../experiment/objective-edits.ts';
import type { ViewState } from '../../../experiment/view-state.ts';
import type { Doc } from '../../../workspace/doc.ts';

export const asDraft = ({ spec, constraints }: Formulas): ViewState['draft'] => ({
  formula: spec.formula,
  constraints,
});

export const withDraft = ({ spec }: Formulas, draft: NonNullable<ViewState['draft']>): Formulas => ({
  spec: { ...spec, formula: draft.formula },
  constraints: draft.constraints,
});

/** The formulas in the editor, if they are not the experiment's. */
export function draftOf({ experiment, viewState: { draft } }: Doc): Formulas | undefined {
  const saved = formulasOf(experiment);
  return saved && draft && withDraft(saved, draft);
}
