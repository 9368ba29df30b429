import { Play, Scale } from 'lucide-react';
import type { ReactNode } from 'react';
import { own } from '../../../core/records.ts';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { resultsLeft } from '../../../experiment/edits.ts';
import { changeBudget, changeDefault } from '../../../experiment/plan-edits.ts';
import { edit } from '../../../workspace/edit.ts';
import { Button } from '../../controls/buttons.tsx';
import { ProblemText, useProblem } from '../../controls/Field.tsx';
import { InTurns } from '../../controls/Lazy.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { NumberField, ValueField } from '../../controls/TextField.tsx';
import { runAsShown } from '../../panels/actions.ts';
import ByHand from '../../panels/by-hand/ByHand.tsx';
import ResultsPanel from '../../panels/by-hand/ResultsPanel.tsx';
import { MapPanel } from '../../panels/map/MapPanel.tsx';
import { ModelResultsSlot, ObjectivePanel } from '../../panels/objective/ObjectivePanel.tsx';
import { OwnTrialButton } from '../../panels/setup/RunControls.tsx';
import { useDoc, useExperiment, useRunning, useViewState, useWorkspace } from '../../state/hooks.ts';
import { Comparison, type ComparisonState, useComparison } from './Comparison.tsx';
import { PlanTable } from './PlanTable.tsx';
import { StepList } from './StepList.tsx';
import { planSentence } from './words.ts';
import './steps.css';

/** The plan's size and the way to run it, above `children`. */
function RunBar({ comparison, children }: { comparison: ComparisonState; children: ReactNode }): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const running = useRunning();
  const [embed] = useViewState('embed');
  const [problem, setProblem] = useProblem();
  const byHand = !experiment.objective && !embed;
  const buttons = experiment.objective && (
    <>
      <Button disabled={comparison.race !== undefined} onClick={comparison.start}>
        <Scale size={14} /> Compare with joint tuning
      </Button>
      <Button
        className="primary"
        disabled={running || resultsLeft(experiment) === 0}
        onClick={() => setProblem(runAsShown(workspace))}
      >
        <Play size={14} fill="currentColor" />{' '}
        {experiment.trials.length === 0 ? 'Run the plan' : 'Run the rest'}
      </Button>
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

function BudgetFields(): ReactNode {
  const workspace = useWorkspace();
  const budget = useDoc(({ experiment }) => experiment.budget);
  const limit = (key: 'trials' | 'seconds') => ({
    placeholder: 'no limit',
    value: budget?.[key],
    onChange: (value: number) => edit(workspace, (plan) => changeBudget(plan, { [key]: value })),
    onClear: () => edit(workspace, (plan) => changeBudget(plan, { [key]: undefined })),
  });
  return (
    <div className="fields">
      <NumberField label="Trials in all" {...limit('trials')} />
      <NumberField label="Seconds in all" {...limit('seconds')} />
    </div>
  );
}

function DefaultsTable(): ReactNode {
  const workspace = useWorkspace();
  const steps = useDoc(({ experiment }) => experiment.steps);
  const defaults = useDoc(({ experiment }) => experiment.defaults);
  const ranges = latestDeclarations(steps, steps.length);
  return (
    <>
      <p className="note">A parameter has this value until a step tunes it.</p>
      <div className="defaults">
        <InTurns>
          {parameterNames({ steps, defaults }).map((name) => (
            <ValueField
              key={name}
              label={name}
              fullLabel={`${name} default`}
              placeholder="none"
              parameter={ranges.get(name)}
              value={own(defaults, name)}
              onChange={(value) => edit(workspace, (plan) => changeDefault(plan, name, value))}
            />
          ))}
        </InTurns>
      </div>
    </>
  );
}

function Plan(): ReactNode {
  const count = useDoc(({ experiment }) => experiment.steps.length);
  const [chosen = 0, choose] = useViewState('step');
  const [embed] = useViewState('embed');
  const hasResults = useDoc(({ experiment }) => !experiment.objective && experiment.trials.length > 0);
  const open = chosen === null ? undefined : Math.min(chosen, count - 1);
  const comparison = useComparison();
  return (
    <div className={embed ? 'stack steps-embedded' : 'steps-view'}>
      <div className="steps-results stack">
        <RunBar comparison={comparison}>
          <PlanTable open={open} onOpen={choose} />
        </RunBar>
        <ModelResultsSlot />
        {hasResults && !embed && <ResultsPanel />}
        <Comparison {...comparison} />
      </div>
      {!embed && (
        <div className="steps-plan stack">
          <StepList open={open} onOpen={choose} />
          <Panel title="Budget over all steps">
            <BudgetFields />
          </Panel>
          <Panel title="Default values">
            <DefaultsTable />
          </Panel>
        </div>
      )}
      <div className="steps-map">
        <MapPanel />
      </div>
      {!embed && (
        <div className="steps-objective">
          <ObjectivePanel />
        </div>
      )}
    </div>
  );
}

export default function StepsView(): ReactNode {
  return <Plan key={useDoc((state) => state.opening)} />;
}
