import { type ReactNode, useCallback } from 'react';
import { setViewState } from '../../../workspace/documents.ts';
import { Panel } from '../../controls/Panel.tsx';
import ResultsPanel from '../../panels/by-hand/ResultsPanel.tsx';
import { MapPanel } from '../../panels/map/MapPanel.tsx';
import { ModelResultsSlot } from '../../panels/objective/ModelResultsSlot.tsx';
import { ObjectivePanel } from '../../panels/objective/ObjectivePanel.tsx';
import { useDoc, useViewState, useWorkspace } from '../../state/hooks.ts';
import { CompareButton, Comparison, useComparison } from './Comparison.tsx';
import { BudgetFields, DefaultsTable } from './PlanSettings.tsx';
import { PlanTable } from './PlanTable.tsx';
import { RunBar } from './RunBar.tsx';
import { StepList } from './StepList.tsx';
import './steps.css';

function Plan(): ReactNode {
  const workspace = useWorkspace();
  const count = useDoc(({ experiment }) => experiment.steps.length);
  const [chosen = 0] = useViewState('step');
  const choose = useCallback((index?: number) => setViewState(workspace, { step: index ?? null }), []);
  const [embed] = useViewState('embed');
  const hasResults = useDoc(({ experiment }) => !experiment.objective && experiment.trials.length > 0);
  const open = chosen === null ? undefined : Math.min(chosen, count - 1);
  const comparison = useComparison();
  return (
    <div className={embed ? 'stack steps-embedded' : 'steps-view'}>
      <div className="steps-results stack">
        <RunBar actions={<CompareButton comparison={comparison} />}>
          <PlanTable open={open} onOpen={choose} />
        </RunBar>
        <ModelResultsSlot />
        {hasResults && !embed && <ResultsPanel />}
        <Comparison comparison={comparison} />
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

export function StepsView(): ReactNode {
  return <Plan key={useDoc((state) => state.opening)} />;
}
