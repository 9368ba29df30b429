import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { own } from '../../../core/records.ts';
import { isParzen, traitsOf } from '../../../core/samplers/options.ts';
import { sameRange } from '../../../core/space/parameter.ts';
import { parameterNames, type Step } from '../../../core/study/study.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { isUnwritten } from '../../../objectives/formula/definition.ts';
import { stepIndexOf, stepInView } from '../../../workspace/documents.ts';
import { IconButton } from '../../controls/buttons.tsx';
import { lazy } from '../../controls/Lazy.tsx';
import { DecisionProvider, useAwaitingReplay } from '../../panels/decision-context.tsx';
import { MapPanel } from '../../panels/map/MapPanel.tsx';
import { VersusPanel } from '../../panels/map/VersusPanel.tsx';
import { ModelResultsSlot, ObjectivePanel } from '../../panels/objective/ObjectivePanel.tsx';
import { ParameterPanel } from '../../panels/parameter/ParameterPanel.tsx';
import { useHasCurves } from '../../panels/parameter/Stage.tsx';
import { Player } from '../../panels/player/Player.tsx';
import { BestPanel } from '../../panels/progress/BestPanel.tsx';
import { CurvesPanel, FormDetailPanel, ParetoPanel } from '../../panels/progress/DetailPanels.tsx';
import { RangesPanel } from '../../panels/setup/RangesPanel.tsx';
import { SamplerPanel } from '../../panels/setup/SamplerPanel.tsx';
import { WhyPanel } from '../../panels/why/WhyPanel.tsx';
import { useDoc, useViewState } from '../../state/hooks.ts';
import { useLayout } from '../../state/use-layout.ts';
import { GettingStarted } from './GettingStarted.tsx';
import './explore.css';

const ComparePanel = lazy(() => import('../../panels/map/ComparePanel.tsx'));
const PruningPanel = lazy(() => import('../../panels/pruning/PruningPanel.tsx'));
const ResultsPanel = lazy(() => import('../../panels/by-hand/ResultsPanel.tsx'));

/** Whether the step in view is a TPE with a range that an earlier step had otherwise. */
function isWorthComparing(experiment: Experiment, index: number): boolean {
  const { space, sampler } = experiment.steps[index];
  const differs = (earlier: Step): boolean =>
    Object.entries(space).some(
      ([name, parameter]) => !sameRange(own(earlier.space, name) ?? parameter, parameter),
    );
  return (
    isParzen(sampler) &&
    parameterNames(experiment).length > 1 &&
    experiment.steps.slice(0, index).some(differs)
  );
}

function Welcome(): ReactNode {
  const [shown, show] = useViewState('welcome');
  return (
    shown && (
      <section className="welcome" aria-label="Welcome">
        <p>
          <strong>See how a hyperparameter search picks each trial.</strong> Drag a wall{' '}
          <span aria-hidden="true">↔</span> to move a bound, then Run.
        </p>
        <IconButton icon={X} label="Hide this line" onClick={() => show(undefined)} />
      </section>
    )
  );
}

// It reads only yes-or-no answers from the store, so that a drag does not render every panel on every frame.
export function ExploreView(): ReactNode {
  const [embed] = useViewState('embed');
  const layout = useLayout();
  const opening = useDoc((state) => state.opening);
  const building = useDoc(({ viewState }) => viewState.phase !== undefined);
  const travels = useDoc((state) => traitsOf(stepInView(state).sampler).travels);
  const comparing = useDoc((state) => isWorthComparing(state.experiment, stepIndexOf(state)));
  const hasMap = useDoc(({ experiment }) => parameterNames(experiment).length > 1);
  const hasParameters = useDoc(({ experiment }) => parameterNames(experiment).length > 0);
  const hasObjective = useDoc(({ experiment }) => !isUnwritten(experiment));
  const hasResults = useDoc(({ experiment }) => !experiment.objective && experiment.trials.length > 0);
  const isBlank = useDoc(
    ({ experiment }) =>
      experiment.trials.length === 0 && experiment.steps.length === 1 && !(hasParameters && hasObjective),
  );
  const isUnrun = useDoc(({ experiment, keeping }) => experiment.trials.length === 0 && keeping === 'own');
  const [asksPruner] = useViewState('pruning');
  const isStarting = useAwaitingReplay();
  const pruning = (useHasCurves() || isStarting) && asksPruner;

  // A climb or a cloud is best watched on the map, and a model along one parameter.
  const [main, second] =
    travels && hasMap
      ? [<MapPanel key="map" main />, <ParameterPanel key="parameter" side />]
      : [<ParameterPanel key="parameter" />, hasMap && <MapPanel key="map" />];
  // The story of a decision stands beside its plot while it is built up.
  const hasSide = layout === 'wide' || (embed && layout === 'medium');
  const side = building ? 'why' : hasSide && second ? 'second' : undefined;
  return (
    <DecisionProvider>
      <div
        className="explore"
        data-side={isBlank ? undefined : side}
        data-embedded={embed}
        data-unrun={isBlank || isUnrun || undefined}
      >
        {!embed && <Welcome />}
        <div className="explore-stage">
          {isBlank ? (
            <GettingStarted hasParameters={hasParameters} hasObjective={hasObjective} />
          ) : pruning ? (
            <PruningPanel />
          ) : (
            main
          )}
        </div>
        {!embed && (
          <div key={opening} className="explore-setup">
            <div className="explore-problem">
              <ObjectivePanel>
                <RangesPanel />
              </ObjectivePanel>
            </div>
            <SamplerPanel />
          </div>
        )}
        {!isBlank && (
          <>
            <BestPanel plotted={layout === 'wide' && !building} />
            {side && <div className="explore-side">{side === 'why' ? <WhyPanel /> : second}</div>}
            <Player />
          </>
        )}
      </div>
      {!isBlank && !embed && (
        <div className="explore-details">
          {hasResults && <ResultsPanel key={opening} />}
          <ModelResultsSlot />
          {side !== 'why' && <WhyPanel />}
          {side !== 'second' && second && <div className="explore-second">{second}</div>}
          <ParetoPanel />
          {!pruning && <CurvesPanel />}
          <FormDetailPanel />
          {comparing && <ComparePanel />}
          {!travels && <VersusPanel />}
        </div>
      )}
    </DecisionProvider>
  );
}
