import { useEffect, useMemo } from 'react';
import { isSame } from '../../../experiment/compare.ts';
import { type Formulas, formulasOf, withFormulas } from '../../../experiment/objective-edits.ts';
import type { ViewState } from '../../../experiment/view-state.ts';
import { checkFormulas, type Diagnostic } from '../../../objectives/formula/check.ts';
import type { FormulaSpec } from '../../../objectives/formula/definition.ts';
import type { Doc } from '../../../workspace/doc.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { edit, setDraft } from '../../../workspace/edit.ts';
import { useProblem } from '../../controls/Field.tsx';
import { useParameterNames, useViewState, useWorkspace } from '../../state/hooks.ts';

const PAUSE_MS = 600;

export const asDraft = ({ spec, constraints }: Formulas): ViewState['draft'] => ({
  formula: spec.formula,
  constraints,
});

/** The formulas in the editor, if they are not the experiment's. */
export function draftOf({ experiment, viewState: { draft } }: Doc): Formulas | undefined {
  const saved = formulasOf(experiment);
  return (
    saved && draft && { spec: { ...saved.spec, formula: draft.formula }, constraints: draft.constraints }
  );
}

interface FormulaDraft {
  formulas: Formulas;
  parameters: string[];
  diagnostics: Diagnostic[];
  problem: Objection;
  /** `pending`: it is sound, and about to be applied. `faulty`: the study still has the formulas before it. */
  draft?: 'pending' | 'faulty';
  change(formulas: Formulas): void;
}

/** What the user has typed. It replaces the study's formulas after a pause, but only once it has no faults. */
export function useFormulaDraft(spec: FormulaSpec, constraints: string[]): FormulaDraft {
  const workspace = useWorkspace();
  const [draft] = useViewState('draft');
  const parameters = useParameterNames();
  const [problem, setProblem] = useProblem();
  const formulas = useMemo(
    (): Formulas =>
      draft
        ? { spec: { ...spec, formula: draft.formula }, constraints: draft.constraints }
        : { spec, constraints },
    [draft, spec, constraints],
  );
  const diagnostics = useMemo(
    () => (draft || formulas.spec.formula ? checkFormulas({ ...formulas, parameters }).diagnostics : []),
    [draft, formulas, parameters],
  );
  const pending = draft !== undefined && !problem && diagnostics.length === 0;

  useEffect(() => {
    if (!pending) return;
    const apply = (): void =>
      setProblem(
        edit(workspace, (experiment) => withFormulas(experiment, formulas), {
          run: 'again',
          viewState: { draft: undefined },
        }),
      );
    const timer = setTimeout(apply, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [pending, formulas, setProblem]);

  return {
    formulas,
    parameters,
    diagnostics,
    problem,
    draft: draft && (pending ? 'pending' : 'faulty'),
    change: (changed) =>
      setDraft(workspace, isSame(changed, { spec, constraints }) ? undefined : asDraft(changed)),
  };
}
