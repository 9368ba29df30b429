import { Play } from 'lucide-react';
import { lazy, type ReactNode, useState } from 'react';
import { counted, formatCount } from '../../../core/format.ts';
import { LIMITS } from '../../../core/limits.ts';
import { isOverBudget, openSteps } from '../../../core/steps/schedule.ts';
import { parameterNames } from '../../../core/study/study.ts';
import {
  resultsLeft,
  trialsIn,
  USUAL_TRIALS,
  unfinishedTrials,
  withRoomFor,
} from '../../../experiment/edits.ts';
import type { Objection } from '../../../workspace/documents.ts';
import type { Change } from '../../../workspace/edit.ts';
import { Button } from '../../controls/buttons.tsx';
import { ProblemText, useProblem } from '../../controls/Field.tsx';
import { Lazy } from '../../controls/Lazy.tsx';
import { NumberField } from '../../controls/TextField.tsx';
import { useDoc, useExperiment, useRunning, useWorkspace } from '../../state/hooks.ts';
import { runAsShown } from '../actions.ts';
import './setup.css';

const ByHand = lazy(() => import('../by-hand/ByHand.tsx'));

export function RunControls(): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const running = useRunning();
  const [chosen, setChosen] = useState<number>();
  const [problem, setProblem] = useProblem();
  if (!experiment.objective)
    return (
      <Lazy>
        <ByHand />
      </Lazy>
    );

  const last = experiment.steps.length - 1;
  const [left, unfinished] = [resultsLeft(experiment), unfinishedTrials(experiment)];
  const count = chosen ?? (left > 0 && left < Infinity && !running ? left : USUAL_TRIALS);
  const hasPlanAhead = openSteps(experiment).some((index) => index < last);
  const choose = (value: number): Objection => {
    if (!Number.isInteger(value) || value < 1) return 'give a whole number of trials, at least 1';
    if (experiment.trials.length + value > LIMITS.trials) return 'the limit for a study is 100,000 trials';
    setChosen(value);
    setProblem(undefined);
    return undefined;
  };
  const withRoom: Change = (plan) =>
    hasPlanAhead ? plan : withRoomFor(plan, Math.max(0, count - unfinished));
  const exhausted = experiment.steps[last].ended === 'exhausted';
  const spent = isOverBudget(experiment) && unfinished === 0;
  const first = last === 0 ? `Run ${counted(count, 'trial')}` : `Run step ${last + 1}`;
  const label = trialsIn(experiment, last) === 0 ? first : `Run ${formatCount(count)} more`;
  return (
    <>
      <div className="fields inline run-controls">
        {!hasPlanAhead && <NumberField label="Trials" value={count} onChange={choose} />}
        <Button
          className="primary"
          disabled={running || exhausted || spent}
          onClick={() => setProblem(runAsShown(workspace, withRoom))}
        >
          <Play size={14} fill="currentColor" /> {hasPlanAhead ? 'Run the rest of the plan' : label}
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
      <Lazy>{asking && <OwnTrialDialog onClose={() => setAsking(false)} />}</Lazy>
    </>
  );
}
