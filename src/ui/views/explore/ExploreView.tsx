import { lazy, type ReactNode } from 'react';
import { own } from '../../../core/records.ts';
import { isClimb } from '../../../core/samplers/hill-climb/definition.ts';
import { isParzen } from '../../../core/samplers/options.ts';
import { sameRange } from '../../../core/space/parameter.ts';
import { parameterNames, type Step } from '../../../core/study/study.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { isUnwritten } from '../../../objectives/formula/definition.ts';
import { stepIndexOf, stepInView } from '../../../workspace/documents.ts';
import { Lazy } from '../../controls/Lazy.tsx';
import { DecisionProvider } from '../../panels/decision-context.tsx';
import { MapPanel } from '../../panels/map/MapPanel.tsx';
import { VersusPanel } from '../../panels/map/VersusPanel.tsx';
import { ModelResultsSlot, ObjectivePanel } from '../../panels/objective/ObjectivePanel.tsx';
import { ParameterPanel } from '../../panels/parameter/ParameterPanel.tsx';
import { Player } from '../../panels/player/Player.tsx';
import { BestPanel } from '../../panels/progress/BestPanel.tsx';
import { CurvesPanel, FormDetailPanel, ParetoPanel } from '../../panels/progress/DetailPanels.tsx';
import { RangesPanel } from '../../panels/setup/RangesPanel.tsx';
import { SamplerPanel } from '../../panels/setup/SamplerPanel.tsx';
import { WhyPanel } from '../../panels/why/WhyPanel.tsx';
import { useDoc, useViewState } from '../../state/hooks.ts';
import { GettingStarted } from './GettingStarted.tsx';
import './explore.css';

const ComparePanel = lazy(() => import('../../panels/map/ComparePanel.tsx'));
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

// It reads only yes-or-no answers from the store, so that a drag does not render every panel on every frame.
export function ExploreView(): ReactNode {
  const [embed] = useViewState('embed');
  const climbing = useDoc((state) => isClimb(stepInView(state).sampler));
  const comparing = useDoc((state) => isWorthComparing(state.experiment, stepIndexOf(state)));
  // A climb is best watched on the map, and TPE along one parameter; that one gets the larger place.
  const plots = [<ParameterPanel key="parameter" />, <MapPanel key="map" />];
  const opening = useDoc((state) => state.opening);
  const hasParameters = useDoc(({ experiment }) => parameterNames(experiment).length > 0);
  const hasObjective = useDoc(({ experiment }) => !isUnwritten(experiment));
  const hasResults = useDoc(({ experiment }) => !experiment.objective && experiment.trials.length > 0);
  const isBlank = useDoc(
    ({ experiment }) =>
      experiment.trials.length === 0 && experiment.steps.length === 1 && !(hasParameters && hasObjective),
  );
  const isUnrun = useDoc(({ experiment, keeping }) => experiment.trials.length === 0 && keeping === 'own');
  const classes = ['explore', embed && 'explore-embedded', (isBlank || isUnrun) && 'explore-unrun'];
  const setup = !embed && (
    <div key={opening} className="explore-setup">
      <SamplerPanel />
      <ObjectivePanel />
      <RangesPanel />
    </div>
  );
  return (
    <DecisionProvider>
      <div className={classes.filter(Boolean).join(' ')}>
        {isBlank ? <GettingStarted hasParameters={hasParameters} hasObjective={hasObjective} /> : <Player />}
        {!isBlank && <div className="explore-plots">{climbing ? plots.toReversed() : plots}</div>}
        {setup}
        {!isBlank && (
          <div className="explore-details">
            <Lazy>{hasResults && !embed && <ResultsPanel key={opening} />}</Lazy>
            <ModelResultsSlot />
            <div className="explore-pair">
              <WhyPanel />
              <BestPanel />
            </div>
            <ParetoPanel />
            <CurvesPanel />
            <FormDetailPanel />
            <Lazy>{comparing && <ComparePanel />}</Lazy>
            {!climbing && !embed && <VersusPanel />}
          </div>
        )}
      </div>
    </DecisionProvider>
  );
}
