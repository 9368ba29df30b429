import { useCallback, useState } from 'react';
import type { Objection } from '../../workspace/documents.ts';
import { useDoc, useWorkspace } from '../state/hooks.ts';

/** Why a control's last change was refused. Any edit may have removed the cause, so it lasts until the next. */
export function useProblem(value?: unknown): [Objection, (problem: Objection) => void] {
  const workspace = useWorkspace();
  const [refused, setRefused] = useState<{
    problem: Objection;
    value: unknown;
    past: unknown;
    draft: unknown;
  }>();
  const isCurrent = useDoc(
    ({ past, viewState }) => past === refused?.past && viewState.draft === refused.draft,
  );
  if (refused && !(isCurrent && refused.value === value)) setRefused(undefined);
  const setProblem = useCallback(
    (problem: Objection): void => {
      const { past, viewState } = workspace.doc.getState();
      setRefused(problem ? { problem, value, past, draft: viewState.draft } : undefined);
    },
    [value],
  );
  return [refused?.problem, setProblem];
}
