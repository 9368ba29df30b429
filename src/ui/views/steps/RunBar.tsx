import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { resultsLeft } from '../../../experiment/edits.ts';
import { ProblemText } from '../../controls/Field.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { useProblem } from '../../controls/use-problem.ts';
import { runAsShown } from '../../panels/actions.ts';
import { ByHand } from '../../panels/by-hand/ByHand.tsx';
import { OwnTrialButton } from '../../panels/by-hand/OwnTrialButton.tsx';
import { useDoc, useRun, useWorkspace } from '../../state/hooks.ts';
import { planSentence } from './words.ts';

/** The plan's size and the way to run it, above `children`. */
export function RunBar({ actions, children }: { actions: ReactNode; children: ReactNode }): ReactNode {
  const workspace = useWorkspace();
  const experiment = useDoc((state) => state.experiment);
  const running = useRun(({ run }) => run !== undefined);
  const embed = useDoc(({ viewState }) => viewState.embed);
  const [problem, setProblem] = useProblem();
  const byHand = !experiment.objective && !embed;
  const buttons = experiment.objective && (
    <>
      {actions}
      <button
        type="button"
        className="primary"
        disabled={running || resultsLeft(experiment) === 0}
        onClick={() => setProblem(runAsShown(workspace))}
      >
        <Play size={14} fill="currentColor" />{' '}
        {experiment.trials.length === 0 ? 'Run the plan' : 'Run the rest'}
      </button>
    </>
  );
  return (
    <Panel
      title={experiment.title || 'The plan'}
      actions={
        !embed && (
          <>
            <OwnTrialButton />
            {buttons}
          </>
        )
      }
    >
      <p className="plan-sentence">{planSentence(experiment)}</p>
      <ProblemText problem={problem && `Nothing was run: ${problem}.`} />
      {byHand && <ByHand />}
      {children}
      {byHand && (
        <p className="note">
          A script can give the results too. Export the experiment, then:{' '}
          <code>parzen run plan.json --exec "python train.py" --out study.json</code>
        </p>
      )}
    </Panel>
  );
}
