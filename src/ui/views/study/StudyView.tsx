import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { hasAgreements } from '../../../analysis/curves.ts';
import { countsLine } from '../../../analysis/headline.ts';
import { agreementFigure } from '../../../drawing/figures/trials/agreement.ts';
import { curvesFigure } from '../../../drawing/figures/trials/curves.ts';
import { edfFigure } from '../../../drawing/figures/trials/edf.ts';
import { timelineFigure } from '../../../drawing/figures/trials/timeline.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import type { Overview } from '../../../worker/analysis.worker.ts';
import { setViewState } from '../../../workspace/documents.ts';
import { Button } from '../../controls/buttons.tsx';
import { Select } from '../../controls/choices.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { objectiveOptions } from '../../panels/ObjectivePair.tsx';
import { StudyHead } from '../../panels/StudyHead.tsx';
import Suspects from '../../panels/setup/Suspects.tsx';
import { useDoc, useExperiment, useViewState, useWorkspace } from '../../state/hooks.ts';
import type { Answer } from '../../state/use-latest.ts';
import { CompareButtons } from './CompareButtons.tsx';
import { type Filter, filtered, NO_FILTER } from './filter.ts';
import { AgainstPanel } from './panels/AgainstPanel.tsx';
import { CarryOverPanel } from './panels/CarryOverPanel.tsx';
import { FilterBar } from './panels/FilterBar.tsx';
import { FindingsPanel } from './panels/FindingsPanel.tsx';
import { HistoryPanel } from './panels/HistoryPanel.tsx';
import { ContourPanel, ParallelPanel, SlicesPanel } from './panels/ParameterPanels.tsx';
import { ImportancePanel, ParetoPanel, SetPanel } from './panels/ResultPanels.tsx';
import { TrialTable } from './panels/TrialTable.tsx';
import { VerdictPanel } from './panels/VerdictPanel.tsx';
import { useOverview, useReview } from './use-analysis.ts';
import '../../panels/view-layout.css';
import './study.css';

interface TrialPanelsProps {
  experiment: Experiment;
  overview: Answer<Overview>;
  /** As the user has it, and as the plots have it so far. */
  filter: Filter;
  applied: Filter;
  onFilter(change: Partial<Filter>): void;
}

function TrialPanels({ experiment, overview, filter, applied, onFilter }: TrialPanelsProps): ReactNode {
  const set = useMemo(() => filtered(experiment, applied), [experiment, applied]);
  const importances = overview.data?.importances[applied.objective];
  const names = useMemo(
    () => [...new Set([...(importances ?? []).map(({ parameter }) => parameter), ...set.names])],
    [importances, set.names],
  );
  const hasCurves = useMemo(
    () => experiment.trials.some((trial) => trial.intermediate?.length),
    [experiment],
  );
  return (
    <>
      <FilterBar set={set} filter={filter} onChange={onFilter} />
      <div className="study-row">
        <HistoryPanel set={set} />
        <ImportancePanel data={importances} error={overview.error} />
      </div>
      {set.columns.some(
        ({ kind, id, read }) =>
          kind === 'duration' ||
          id === 'started' ||
          (kind === 'attribute' && set.study.trials.filter((trial) => read(trial) !== undefined).length > 1),
      ) && (
        <div className="study-row">
          <AgainstPanel set={set} />
          {set.columns.some(({ id }) => id === 'started') && (
            <SetPanel set={set} name="timeline" title="Timeline" figureOf={timelineFigure} />
          )}
        </div>
      )}
      {names.length > 0 && <SlicesPanel set={set} names={names} waits={!overview.data && !overview.error} />}
      <div className="study-row">
        {experiment.directions.length > 1 && overview.data && (
          <ParetoPanel set={set} front={overview.data.front} />
        )}
        {names.length > 1 && <ContourPanel set={set} names={names} />}
        <SetPanel set={set} name="edf" title="Spread of results (EDF)" figureOf={edfFigure} />
      </div>
      {hasCurves && (
        <div className="study-row">
          <SetPanel set={set} name="curves" title="Learning curves" figureOf={curvesFigure} marksPointed />
          {hasAgreements(set.trials, experiment.directions) && (
            <SetPanel
              set={set}
              name="agreement"
              title="Do reports predict results?"
              figureOf={agreementFigure}
            />
          )}
        </div>
      )}
      {names.length > 0 && <ParallelPanel set={set} names={names} />}
      <TrialTable set={set} />
    </>
  );
}

function Dashboard(): ReactNode {
  const latest = useExperiment();
  const [chosen = NO_FILTER, setFilter] = useViewState('filter');
  const objective = chosen.objective < latest.directions.length ? chosen.objective : 0;
  const filter = useMemo(() => ({ ...chosen, objective }), [chosen, objective]);
  const [experiment, applied] = [useDeferredValue(latest), useDeferredValue(filter)];
  // They are answered in this order, and the verdict is read first.
  const review = useReview(latest);
  const overview = useOverview(latest);
  // The lower panels go through every trial, so the worker is set to work before them.
  const isWhole = useDeferredValue(true, false);
  const counts = useMemo(() => countsLine(experiment), [experiment]);
  return (
    <div className="results study" aria-busy={!isWhole || overview.stale || applied !== filter}>
      <StudyHead
        experiment={experiment}
        untitled="Untitled study"
        line={<p>{counts}</p>}
        objective={applied.objective}
        actions={
          <>
            {experiment.directions.length > 1 && (
              <Select
                label="Judge by"
                value={objective}
                options={objectiveOptions(experiment)}
                onChange={(index) => setFilter({ ...filter, objective: index })}
              />
            )}
            <CompareButtons />
          </>
        }
      />
      <VerdictPanel review={review} objective={applied.objective} />
      <FindingsPanel review={review} />
      <CarryOverPanel experiment={latest} />
      {isWhole && (
        <TrialPanels
          experiment={experiment}
          overview={overview}
          filter={filter}
          applied={applied}
          onFilter={(change) => setFilter({ ...filter, ...change })}
        />
      )}
    </div>
  );
}

export default function StudyView(): ReactNode {
  const workspace = useWorkspace();
  const empty = useDoc(({ experiment }) => experiment.trials.length === 0);
  // Answers about one study mean nothing for another, or for other objectives.
  const identity = useDoc(({ opening, experiment }) => `${opening} ${experiment.directions}`);
  if (!empty) return <Dashboard key={identity} />;
  return (
    <Panel title="No trials yet" className="empty-view">
      <p>
        Run the experiment, or open a study or a table of trials, to see what the trials say about the search
        space.
      </p>
      <Suspects />
      <Button className="primary" onClick={() => setViewState(workspace, { view: 'explore' })}>
        Go to Explore
      </Button>
    </Panel>
  );
}
