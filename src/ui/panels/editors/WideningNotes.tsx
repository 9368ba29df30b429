import { type ReactNode, useMemo } from 'react';
import type { Side } from '../../../core/space/parameter.ts';
import { stoppedBounds } from '../../../core/steps/widening.ts';
import { withMoveUndone } from '../../../experiment/undo-move.ts';
import { objectiveLimits } from '../../../objectives/registry.ts';
import { tryEdit } from '../../../workspace/edit.ts';
import { Button } from '../../controls/buttons.tsx';
import { useExperiment, useRunning, useWorkspace } from '../../state/hooks.ts';
import { afresh } from '../actions.ts';

/** Why the run moved the bounds of step `index`, and the way back. */
function MoveNote({ index, reason }: { index: number; reason: string }): ReactNode {
  const workspace = useWorkspace();
  const undoMove = (): void =>
    tryEdit(workspace, (experiment) => withMoveUndone(experiment, index), afresh('taking back the move'));
  return (
    <p className="callout move-note">
      {reason}{' '}
      <Button
        className="link"
        title="Puts the old bounds back as limits, and searches within them from there"
        onClick={undoMove}
      >
        Undo this move
      </Button>
    </p>
  );
}

const limitField = (side: Side): string =>
  `under its range, in “limit ${side === 'high' ? 'above' : 'below'}”`;

/** The move that began step `index`, if one did, and the bounds that can move no further. */
export default function WideningNotes({ index, reason }: { index: number; reason?: string }): ReactNode {
  const experiment = useExperiment();
  const running = useRunning();
  // Another program made an imported step's moves, and knows why its bounds stopped.
  const isImported = experiment.steps[index]?.ended === 'imported';
  const stops = useMemo(
    () =>
      running || isImported ? [] : stoppedBounds(experiment, index, objectiveLimits(experiment), limitField),
    [experiment, index, running, isImported],
  );
  if (isImported) return reason && <p className="callout move-note">{reason}</p>;
  return (
    <>
      {reason && index > 0 && <MoveNote index={index} reason={reason} />}
      {stops.map(({ message }) => (
        <p key={message} className="callout">
          {message}
        </p>
      ))}
    </>
  );
}
