import type { ReactNode } from 'react';
import { withMoveUndone } from '../../../experiment/undo-move.ts';
import { tryEdit } from '../../../workspace/edit.ts';
import { useWorkspace } from '../../state/hooks.ts';

/** Why the run made step `index`, and the way back. */
export default function MoveNote({ index, reason }: { index: number; reason: string }): ReactNode {
  const workspace = useWorkspace();
  const undoMove = (): void =>
    tryEdit(workspace, (experiment) => withMoveUndone(experiment, index), {
      name: 'taking back the move',
      run: 'again',
      place: { trial: undefined },
    });
  return (
    <p className="callout move-note">
      {reason}{' '}
      <button
        type="button"
        className="link"
        title="Puts the old bounds back as limits, and searches within them from there"
        onClick={undoMove}
      >
        Undo this move
      </button>
    </p>
  );
}
