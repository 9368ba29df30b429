import { type ComponentType, type ReactNode, useCallback, useEffect, useLayoutEffect, useState } from 'react';
import { enlarged } from '../../../drawing/plot/enlarged.ts';
import { isSame } from '../../../experiment/compare.ts';
import { isCheap } from '../../../experiment/cost.ts';
import { trialsLeft } from '../../../experiment/edits.ts';
import type { Facts } from '../../../lessons/facts/facts.ts';
import { hasFixedCut, hasFixedWalls, isComparison, panelsOf, type Stage } from '../../../lessons/lesson.ts';
import type { PanelName } from '../../../lessons/schema.ts';
import { setViewState } from '../../../workspace/documents.ts';
import { startRun } from '../../../workspace/run.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { DecisionProvider } from '../../panels/decision-context.tsx';
import ComparePanel from '../../panels/map/ComparePanel.tsx';
import { MapPanel } from '../../panels/map/MapPanel.tsx';
import { ObjectivePanel } from '../../panels/objective/ObjectivePanel.tsx';
import { ParameterPanel } from '../../panels/parameter/ParameterPanel.tsx';
import { Player } from '../../panels/player/Player.tsx';
import { BestPanel } from '../../panels/progress/BestPanel.tsx';
import PruningPanel from '../../panels/pruning/PruningPanel.tsx';
import { RangesPanel } from '../../panels/setup/RangesPanel.tsx';
import { SamplerPanel } from '../../panels/setup/SamplerPanel.tsx';
import { WhyPanel } from '../../panels/why/WhyPanel.tsx';
import { FigureLook } from '../../plot/Plot.tsx';
import { useViewState, useWorkspace } from '../../state/hooks.ts';
import { Comparison } from './games/Comparison.tsx';
import { GuessPanel } from './games/GuessPanel.tsx';
import { HuntPanel } from './games/HuntPanel.tsx';
import { FindingsGame, picturePanel } from './games/PicturePanel.tsx';
import { RacePanel } from './games/RacePanel.tsx';
import { Guide } from './guide/Guide.tsx';
import { useNotes } from './notes.ts';
import {
  type GameProps,
  type LessonProps,
  type StageProps,
  useProgress,
  useWorkerWhileShown,
} from './use-progress.ts';

const History = picturePanel('best', 'Every result, and the best so far');
const Rungs = picturePanel('rungs', 'Where the trials stopped');

const PANELS: Record<PanelName, ComponentType<GameProps>> = {
  player: () => <Player />,
  // A main map has the walls itself.
  densities: ({ stage, main }) => (
    <ParameterPanel side={!main && (hasFixedWalls(stage) || stage.panels[0] === 'map')} />
  ),
  map: ({ main }) => <MapPanel main={main} />,
  why: () => <WhyPanel />,
  best: (props) => (props.main ? <History {...props} /> : <BestPanel />),
  compare: ComparePanel,
  objective: () => <ObjectivePanel />,
  ranges: RangesPanel,
  search: SamplerPanel,
  hunt: HuntPanel,
  guess: GuessPanel,
  race: RacePanel,
  versus: picturePanel('versus', 'The same trials under two models'),
  kernels: picturePanel('kernels', 'One bump for each trial'),
  'last-step': picturePanel('last-step', 'The trials of the last step'),
  curves: picturePanel('curves', 'Learning curves'),
  rungs: (props) => (props.main ? <PruningPanel /> : <Rungs {...props} />),
  tree: picturePanel('tree', 'Which parameters a trial has'),
  improvement: picturePanel('improvement', 'How far each trial beats the cut'),
  expected: picturePanel('expected', 'Expected improvement'),
  reruns: picturePanel('reruns', 'The best trial, run again'),
  rows: picturePanel('rows', 'How the data is split'),
  'held-out': picturePanel('held-out', 'Every model, scored twice'),
  findings: FindingsGame,
};

/** Without a player there is no way back from another trial, so a click on one selects nothing. */
function useFixedTrial({ view, panels }: Stage): void {
  const workspace = useWorkspace();
  const [trial] = useViewState('trial');
  useLayoutEffect(() => {
    if (trial !== undefined && trial !== view.trial && !panels.includes('player'))
      setViewState(workspace, { trial: view.trial });
  }, [trial, view, panels]);
}

/** A reload, or Back, may have cut the stage's own run short. */
function finishRun(workspace: Workspace, { experiment: own, variants }: Stage): void {
  const { experiment } = workspace.doc.getState();
  const plans = [own, ...variants.map((variant) => variant.experiment)];
  const left = trialsLeft(experiment);
  const isAsPlanned = plans.some(({ steps }) => isSame(steps, experiment.steps));
  if (isAsPlanned && left > 0 && isCheap(experiment, left) && !workspace.run.getState().run)
    void startRun(workspace);
}

export function StageView({ lesson, stage, position }: StageProps & LessonProps): ReactNode {
  const workspace = useWorkspace();
  const [reported, setReported] = useState<Facts>(new Map());
  const report = useCallback((facts: Facts) => setReported((before) => new Map([...before, ...facts])), []);
  const progress = useProgress({ stage, position }, reported);
  const { revealed = false, raced, tallies = {} } = useNotes(position);
  const presenting = position.mode === 'present';
  const tried = [...new Set([0, position.variant ?? 0, ...Object.keys(tallies).map(Number)])].sort();
  const compares = isComparison(stage) && tried.length > 1;
  const panels = panelsOf(stage, revealed).filter((name) => name !== 'race' || raced);
  const [first, ...others] = panels.filter((name) => name !== 'player' && !(compares && name !== 'race'));
  const shown = (name: PanelName, main = false): ReactNode => {
    const Shown = PANELS[name];
    return <Shown key={name} stage={stage} position={position} report={report} main={main} />;
  };
  useFixedTrial(stage);
  useEffect(() => finishRun(workspace, stage), [stage]);
  useWorkerWhileShown();
  return (
    <DecisionProvider>
      <div className={presenting ? 'lesson presenting' : 'lesson'} aria-busy={progress.busy}>
        <Guide lesson={lesson} stage={stage} position={position} progress={progress} />
        <FigureLook value={presenting ? enlarged : undefined}>
          <div
            className="lesson-panels"
            data-fixed-walls={hasFixedWalls(stage)}
            data-fixed-cut={hasFixedCut(stage)}
          >
            {compares && <Comparison stage={stage} position={position} variants={tried} />}
            {first && (
              <div className="lesson-pictures">
                {shown(first, true)}
                {others.length > 0 && (
                  <div className="lesson-beside">{others.map((name) => shown(name))}</div>
                )}
              </div>
            )}
            {panels.includes('player') && shown('player')}
          </div>
        </FigureLook>
      </div>
    </DecisionProvider>
  );
}
