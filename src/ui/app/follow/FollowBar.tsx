import { type ReactNode, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { counted, formatCount, shellWord } from '../../../core/format.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { followedTrials } from '../../../experiment/follow.ts';
import { beginComparing, includeServed } from '../../../workspace/comparing.ts';
import { awaitStudy } from '../../../workspace/follow.ts';
import { askForStudies, type FollowStatus, keepFollowing, NO_TOKEN } from '../../../workspace/following.ts';
import { Button } from '../../controls/buttons.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { useDoc, useExperiment, useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';
import { StudyList } from '../open/StudyList.tsx';
import { MoveRanges } from './MoveRanges.tsx';
import './follow.css';

function StudyChooser({ onClose }: { onClose(): void }): ReactNode {
  const workspace = useWorkspace();
  const { source = 'the storage', study } = useStore(workspace.following);
  const { data: studies, error, stale } = useLatest(askForStudies);
  const choose = (name: string): void => {
    onClose();
    if (name !== study) awaitStudy(workspace, name);
  };
  const compare = (names: string[]): void => {
    onClose();
    beginComparing(workspace);
    void includeServed(workspace, names);
  };
  return (
    <Dialog title={`Follow a study in ${source}`} onClose={onClose}>
      <ProblemText problem={error} />
      {stale && <progress aria-label="Reading the list of studies" aria-busy="true" />}
      {studies?.length === 0 && <p>It has no study yet.</p>}
      {studies && (
        <StudyList
          studies={studies}
          mayGrow
          onChoose={(index) => choose(studies[index].name)}
          onCompare={(indices) => compare(indices.map((index) => studies[index].name))}
        />
      )}
    </Dialog>
  );
}

function tally(trials: readonly Trial[]): string {
  const running = trials.reduce((count, { state }) => count + Number(state === 'running'), 0);
  return counted(trials.length, 'trial') + (running > 0 ? `, ${formatCount(running)} running` : '');
}

function describe(
  { source, study, problem, heldBy }: FollowStatus,
  trials: readonly Trial[],
  isComparing: boolean,
): [string, string] {
  if (heldBy) return ['Paused', 'New trials cannot join your changes. Undo them, or follow in a fresh copy.'];
  if (problem) return [trials.length > 0 ? 'Not up to date' : 'Waiting', problem];
  if (source === undefined) return ['Reading', 'the study…'];
  if (study === undefined && isComparing) return ['Following', `the studies of ${source} that are compared`];
  if (study === undefined) return ['Waiting', `There are several studies in ${source}.`];
  return ['Following', `“${study}” in ${source}: ${tally(trials)}`];
}

/** Follows the open document's study for as long as it is shown, and says how that is going. */
export default function FollowBar(): ReactNode {
  const workspace = useWorkspace();
  const status = useStore(workspace.following);
  // The user's own trials are no part of the followed study.
  const trials = followedTrials(useExperiment());
  const chosen = useDoc(({ follows }) => follows?.chosen);
  const base = useDoc(({ follows }) => follows?.base);
  const [asked, setAsked] = useState<boolean>();
  const [wasTold, setWasTold] = useState(false);
  useEffect(() => keepFollowing(workspace), []);
  const isComparing = useDoc(({ viewState }) => viewState.view === 'compare');
  const [state, detail] = describe(status, trials, isComparing);
  const { copy } = status;
  const isUndecided = state === 'Waiting' && !status.problem;
  return (
    <section className="follow-bar" aria-label="Following" aria-busy={state === 'Reading'}>
      <p data-live={state === 'Following'}>
        <strong role="status">{state}</strong> <span>{detail}</span>
      </p>
      {workspace.kernel && base && !status.heldBy && <MoveRanges kernel={workspace.kernel} study={base} />}
      {status.heldBy && (
        <Button className="small" onClick={() => awaitStudy(workspace, chosen)}>
          Follow in a fresh copy
        </Button>
      )}
      {copy !== undefined &&
        (status.mayChoose ? (
          <Button className="small" onClick={() => awaitStudy(workspace, copy)}>
            Follow its copy, “{copy}”
          </Button>
        ) : (
          <p>
            The study continues in a copy. To follow that, start the command again with{' '}
            <code>--study {shellWord(copy)}</code>.
          </p>
        ))}
      {status.mayChoose && (
        <Button className="small" onClick={() => setAsked(true)}>
          Choose a study
        </Button>
      )}
      {(asked ?? isUndecided) && <StudyChooser onClose={() => setAsked(false)} />}
      {status.problem === NO_TOKEN.problem && trials.length === 0 && !wasTold && (
        <Dialog title="The study is private" onClose={() => setWasTold(true)}>
          <p>{status.problem}</p>
        </Dialog>
      )}
    </section>
  );
}
