import { type ReactNode, useEffect, useMemo } from 'react';
import { defaultSetup } from '../../../analysis/race/entrants.ts';
import { raceOf } from '../../../analysis/race/race.ts';
import { withoutTrials } from '../../../core/study/study.ts';
import { isSame } from '../../../experiment/compare.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import type { RaceSetup } from '../../../experiment/race-setup.ts';
import { stillNeeded } from '../../../experiment/readiness.ts';
import { setViewState } from '../../../workspace/documents.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { EmbeddedRace } from '../../panels/race/EmbeddedRace.tsx';
import { tryRace } from '../../panels/race/session.ts';
import { useExperiment, useViewState, useWorkspace } from '../../state/hooks.ts';
import { SetupPanel } from './SetupPanel.tsx';

function forgetSuggestedSetup(workspace: Workspace): void {
  const { experiment, viewState } = workspace.doc.getState();
  if (isSame(viewState.race, defaultSetup(experiment))) setViewState(workspace, { race: undefined });
}

/**
 * Suggested entrants go into the view state, so that a link spells them out. They leave it with the view, so that the
 * next visit's suit the steps as they are then.
 */
function useSetup(experiment: Experiment): RaceSetup {
  const workspace = useWorkspace();
  const [stored] = useViewState('race');
  const setup = useMemo(() => stored ?? defaultSetup(experiment), [stored, experiment]);
  useEffect(() => {
    if (!stored) setViewState(workspace, { race: setup });
  }, [stored, setup]);
  useEffect(() => () => forgetSuggestedSetup(workspace), []);
  return setup;
}

function ToExplore({ children }: { children: ReactNode }): ReactNode {
  const workspace = useWorkspace();
  return (
    <Button className="primary" onClick={() => setViewState(workspace, { view: 'explore' })}>
      {children}
    </Button>
  );
}

function RaceWithSetup({ experiment }: { experiment: Experiment }): ReactNode {
  const [embed] = useViewState('embed');
  const setup = useSetup(experiment);
  const tried = useMemo(
    () => stillNeeded(withoutTrials(experiment)) ?? tryRace(() => raceOf(experiment, setup)),
    [experiment, setup],
  );
  const [race, problem] = typeof tried === 'string' ? [undefined, tried] : [tried];
  return (
    <div className="with-settings race-view">
      {race ? (
        <EmbeddedRace race={race} advises={!embed} />
      ) : (
        <Panel title="This race cannot start" className="empty-view">
          <ProblemText problem={problem} />
          <ToExplore>Edit the experiment in Explore</ToExplore>
        </Panel>
      )}
      {!embed && (
        <div className="settings-column">
          <SetupPanel setup={setup} race={race} />
        </div>
      )}
    </div>
  );
}

export default function RaceView(): ReactNode {
  const experiment = useExperiment();
  if (experiment.objective) return <RaceWithSetup experiment={experiment} />;
  return (
    <Panel title="This study cannot race" className="empty-view">
      <p>
        A race runs new trials on many seeds, so it needs an objective to score them. This study has none: its
        values were imported or typed in, and they say nothing about the points that another sampler would
        try.
      </p>
      <p>To compare samplers on its search space, write a formula that behaves like your model.</p>
      <ToExplore>Write an objective in Explore</ToExplore>
    </Panel>
  );
}
