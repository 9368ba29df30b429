import { type ReactNode, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { roughTime } from '../../../core/cost/allowance.ts';
import { counted, formatCount } from '../../../core/format.ts';
import { type Replay, stopReplay } from '../../../workspace/open-link.ts';
import { Button } from '../../controls/buttons.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { useWorkspace } from '../../state/hooks.ts';

/** Most links open sooner than this, and a dialog would only flash. */
const SHOW_AFTER_MS = 500;

type ReplayProps = Replay & { stop(): void };

function SlowReplay({ done, total, stop }: ReplayProps): ReactNode {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setSlow, SHOW_AFTER_MS, true);
    return () => clearTimeout(timer);
  }, []);
  if (!slow) return null;
  return (
    <Dialog title="Opening the link" onClose={stop}>
      <p>{total ? `Replayed ${formatCount(done)} of ${counted(total, 'trial')}` : 'Reading it…'}</p>
      <progress
        aria-label="Progress of the replay"
        max={total || undefined}
        value={total ? done : undefined}
      />
      <div className="row">
        <Button className="primary" data-autofocus onClick={stop}>
          Stop
        </Button>
        <p className="note">Stopping keeps the trials so far.</p>
      </div>
    </Dialog>
  );
}

function Question({
  total = 0,
  question,
  stop,
}: ReplayProps & Required<Pick<Replay, 'question'>>): ReactNode {
  const { seconds, caution, refusal, agree } = question;
  return (
    <Dialog title={refusal ? 'This link is too large' : 'Replay this link?'} onClose={stop}>
      {refusal ? (
        <ProblemText problem={`${refusal}.`} />
      ) : (
        <p>
          Its {counted(total, 'trial')} must be computed here, which takes about {roughTime(seconds)}.{' '}
          {caution} You can stop at any time.
        </p>
      )}
      <div className="row">
        {!refusal && (
          <Button className="primary" data-autofocus onClick={agree}>
            Replay
          </Button>
        )}
        <Button onClick={stop}>Open the plan alone</Button>
      </div>
    </Dialog>
  );
}

export function ReplayProgress(): ReactNode {
  const workspace = useWorkspace();
  const replay = useStore(workspace.replay, (state) => state.replay);
  const stop = (): void => stopReplay(workspace);
  if (replay?.question) return <Question {...replay} question={replay.question} stop={stop} />;
  return (
    replay && (
      <div aria-busy="true">
        <SlowReplay {...replay} stop={stop} />
      </div>
    )
  );
}
