import { Play } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { createStore } from 'zustand';
import { counted, formatCount } from '../../../core/format.ts';
import { LIMITS } from '../../../core/limits.ts';
import { perObject } from '../../../core/records.ts';
import { isOverBudget, openSteps } from '../../../core/steps/schedule.ts';
import { isImported, parameterNames } from '../../../core/study/study.ts';
import {
  resultsLeft,
  trialsIn,
  USUAL_TRIALS,
  unfinishedTrials,
  withRoomFor,
} from '../../../experiment/edits.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { isFollowing } from '../../../workspace/doc.ts';
import type { Objection } from '../../../workspace/documents.ts';
import type { Change } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { ProblemText, useProblem } from '../../controls/Field.tsx';
import { lazy } from '../../controls/Lazy.tsx';
import { NumberField } from '../../controls/TextField.tsx';
import { hookFor, useDoc, useExperiment, useRunning, useWorkspace } from '../../state/hooks.ts';
import { runAsShown } from '../actions.ts';
import './setup.css';

const ByHand = lazy(() => import('../by-hand/ByHand.tsx'));

const choiceOf = perObject((_: Workspace) => createStore<{ count?: number }>(() => ({})));
const useChoice = hookFor(choiceOf);

function useRoom(): number | undefined {
  const running = useRunning();
  const left = useDoc(({ experiment }) => resultsLeft(experiment));
  return running || left === Infinity ? undefined : left;
}

/** How many trials Run adds: what the user chose, or else what the plan still has room for. */
function useTrialCount(): number {
  const room = useRoom();
  return useChoice(({ count }) => count) ?? (room || USUAL_TRIALS);
}

/** Once the plan has run, the count stays as it is shown. A moved bound would otherwise bring its step's own. */
export function useSteadyTrialCount(): void {
  const choice = choiceOf(useWorkspace());
  const isSpent = useRoom() === 0;
  useEffect(() => {
    if (isSpent) choice.setState(({ count = USUAL_TRIALS }) => ({ count }));
  }, [isSpent, choice]);
  useEffect(() => () => choice.setState({ count: undefined }), [choice]);
}

const hasPlanAheadIn = (experiment: Experiment): boolean =>
  openSteps(experiment).some((index) => index < experiment.steps.length - 1);

export function TrialCount(): ReactNode {
  const workspace = useWorkspace();
  const count = useTrialCount();
  const isFree = useDoc(({ experiment }) => experiment.objective && !hasPlanAheadIn(experiment));
  const choose = (value: number): Objection => {
    const { experiment } = workspace.doc.getState();
    if (!Number.isInteger(value) || value < 1) return 'give a whole number of trials, at least 1';
    if (experiment.trials.length + value > LIMITS.trials) return 'the limit for a study is 100,000 trials';
    choiceOf(workspace).setState({ count: value });
    return undefined;
  };
  return isFree && <NumberField label="Trials to run" value={count} onChange={choose} />;
}

export function RunControls(): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const running = useRunning();
  const isFollowed = useDoc(isFollowing);
  const count = useTrialCount();
  const [problem, setProblem] = useProblem(count);
  if (workspace.kernel && isFollowed && !experiment.objective)
    return <p className="note">The trials run in your notebook.</p>;
  if (!experiment.objective) {
    // An imported study usually goes on in its own code, and its ranges need the room.
    return isImported(experiment) ? (
      <details>
        <summary>Go on by hand</summary>
        <ByHand />
      </details>
    ) : (
      <ByHand />
    );
  }

  const last = experiment.steps.length - 1;
  const unfinished = unfinishedTrials(experiment);
  const hasPlanAhead = hasPlanAheadIn(experiment);
  const withRoom: Change = (plan) =>
    hasPlanAhead ? plan : withRoomFor(plan, Math.max(0, count - unfinished));
  const exhausted = experiment.steps[last].ended === 'exhausted';
  const spent = isOverBudget(experiment) && unfinished === 0;
  const isUnrun = trialsIn(experiment, last) === 0;
  const isNewStep = isUnrun && last > 0;
  const first = isNewStep ? `Run step ${last + 1}` : `Run ${counted(count, 'trial')}`;
  const label = isUnrun ? first : `Run ${formatCount(count)} more`;
  return (
    <>
      <div className="run-controls">
        <Button
          className="primary"
          disabled={running || exhausted || spent}
          onClick={() => setProblem(runAsShown(workspace, withRoom))}
        >
          <Play size={14} fill="currentColor" /> {hasPlanAhead ? 'Run the rest of the plan' : label}
          {!hasPlanAhead && isNewStep && (
            <span className="run-count" aria-hidden="true">
              {counted(count, 'trial')}
            </span>
          )}
        </Button>
      </div>
      <ProblemText problem={problem && `Nothing was run: ${problem}.`} />
      {exhausted && <p className="note">Every point has been tried. Widen a range to go on.</p>}
      {spent && <p className="note">The budget is spent. Raise it in Steps to go on.</p>}
    </>
  );
}

const OwnTrialDialog = lazy(() => import('../by-hand/OwnTrialDialog.tsx'));

export function OwnTrialButton({ className }: { className?: string }): ReactNode {
  const [asking, setAsking] = useState(false);
  const isBlank = useDoc(({ experiment }) => parameterNames(experiment).length === 0);
  const running = useRunning();
  return (
    <>
      <Button className={className} disabled={isBlank || running} onClick={() => setAsking(true)}>
        Add your own trial…
      </Button>
      {asking && <OwnTrialDialog onClose={() => setAsking(false)} />}
    </>
  );
}
