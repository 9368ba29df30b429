import { Play } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { plainRole } from '../../../analysis/roles.ts';
import { own } from '../../../core/records.ts';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { historyFigure } from '../../../drawing/figures/trials/history.ts';
import { MOST_DOTS } from '../../../drawing/figures/trials/scatter.ts';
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
import { StudyHead } from '../../panels/StudyHead.tsx';
import { OwnTrialButton } from '../../panels/setup/RunControls.tsx';
import { Plot, usePalette } from '../../plot/Plot.tsx';
import { useDoc, useExperiment, useRunning, useViewState, useWorkspace } from '../../state/hooks.ts';
import { Comparison, type ComparisonState, useComparison } from './Comparison.tsx';
import { PlanTable } from './PlanTable.tsx';
import { StepList } from './StepList.tsx';
import { planSentence } from './words.ts';
import '../../panels/view-layout.css';
import './steps.css';

/** The plan, its result so far, and the way to run it. */
function Head({ comparison }: { comparison: ComparisonState }): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const running = useRunning();
  const [embed] = useViewState('embed');
  const [problem, setProblem] = useProblem();
  const isDone = resultsLeft(experiment) === 0;
  const buttons = experiment.objective && (
    <>
      <Button disabled={comparison.race !== undefined} onClick={comparison.start}>
        Compare with joint tuning
      </Button>
      <Button
        className={isDone ? undefined : 'primary'}
        disabled={running || isDone}
        onClick={() => setProblem(runAsShown(workspace))}
      >
        <Play size={14} fill="currentColor" />{' '}
        {experiment.trials.length === 0 ? 'Run the plan' : 'Run the rest'}
      </Button>
    </>
  );
  return (
    <div className="stack">
      <StudyHead
        experiment={experiment}
        untitled="The plan"
        line={<p className="plan-sentence">{planSentence(experiment)}</p>}
        actions={
          !embed && (
            <>
              <OwnTrialButton />
              {buttons}
            </>
          )
        }
      />
      <ProblemText problem={problem && `Nothing was run: ${problem}.`} />
    </div>
  );
}

function Progress(): ReactNode {
  const study = useDeferredValue(useExperiment());
  const palette = usePalette();
  const figure = useMemo(
    () =>
      historyFigure({ study, trials: study.trials, roleOf: plainRole }, palette, {
        mostDots: MOST_DOTS.side,
      }),
    [study, palette],
  );
  return (
    <Panel title="Best so far, step by step">
      <Plot name="steps-progress" figure={figure} />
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
  const byHand = useDoc(({ experiment }) => !experiment.objective) && !embed;
  const begun = useDoc(({ experiment }) => experiment.trials.length > 0);
  const hasResult = useDoc(({ experiment }) => experiment.trials.some(({ values }) => values));
  const open = chosen === null ? undefined : Math.min(chosen, count - 1);
  const comparison = useComparison();
  return (
    <div className="with-settings steps-view">
      <div className="results">
        <Head comparison={comparison} />
        {byHand && <ByHand />}
        <Comparison {...comparison} />
        <div className="stack">
          <PlanTable open={open} onOpen={choose} />
        </div>
        <div className="steps-pictures">
          {hasResult && <Progress />}
          <MapPanel />
        </div>
        <ModelResultsSlot />
        {byHand && begun && <ResultsPanel />}
        {byHand && (
          <p className="note">
            A script can give the results too. Export the experiment, then:{' '}
            <code>parzen run plan.json --exec "python train.py" --out study.json</code>
          </p>
        )}
      </div>
      {!embed && (
        <div className="settings-column">
          <StepList open={open} onOpen={choose} />
          <Panel title="Budget over all steps">
            <BudgetFields />
          </Panel>
          <Panel title="Default values">
            <DefaultsTable />
          </Panel>
          <ObjectivePanel />
        </div>
      )}
    </div>
  );
}

export default function StepsView(): ReactNode {
  return <Plan key={useDoc((state) => state.opening)} />;
}
