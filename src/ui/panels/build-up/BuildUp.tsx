import { memo, type ReactNode } from 'react';
import { parseExperiment } from '../../../experiment/schema.ts';
import { PHASES } from '../../../explain/scene.ts';
import { newDoc, type Viewed } from '../../../workspace/doc.ts';
import { open, setViewState } from '../../../workspace/documents.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { Checkbox } from '../../controls/choices.tsx';
import { useDoc, useViewState, useWorkspace } from '../../state/hooks.ts';
import { useEvaluation } from './moves.ts';
import './build-up.css';

/** One parameter, so that the curves hold nothing but what the learner has placed. */
function startEmpty(workspace: Workspace): void {
  const experiment = parseExperiment({
    version: 1,
    title: 'Place your own trials',
    objective: { formula: 'sin(3 * x) + 0.3 * (x - 3)**2' },
    steps: [
      {
        space: { x: { type: 'float', low: 0, high: 5 } },
        sampler: { kind: 'tpe', gamma: 0.25, startupTrials: 3 },
        trials: 20,
      },
    ],
  });
  open(workspace, newDoc(experiment, { view: 'explore', placing: true, phase: 'fit' }));
}

export const canPlace = ({ experiment, viewState }: Viewed): boolean =>
  experiment.objective !== undefined && !viewState.embed;

function NextMove(): ReactNode {
  const [phase, setPhase] = useViewState('phase');
  const evaluation = useEvaluation();
  const next = PHASES.at(phase ? PHASES.indexOf(phase) + 1 : 0);
  return (
    <>
      <Button
        className={phase ? 'small primary' : 'small'}
        disabled={!next && !evaluation}
        title={next ? undefined : evaluation?.hint}
        onClick={next ? () => setPhase(next) : evaluation?.run}
      >
        {phase ? `Then ${next ?? 'evaluate'} →` : 'Build it up'}
      </Button>
      {phase && (
        <Button className="small quiet" onClick={() => setPhase(undefined)}>
          Show all
        </Button>
      )}
    </>
  );
}

/** Under the main plot: the decision one move at a time, and trials placed by hand. */
export const BuildUp = memo(function BuildUp({ ranks }: { ranks: boolean }): ReactNode {
  const workspace = useWorkspace();
  const [byRank = false, setByRank] = useViewState('byRank');
  const [placing = false] = useViewState('placing');
  const offersPlacing = useDoc(canPlace);
  if (!useDoc(({ viewState }) => viewState.view === 'explore')) return null;
  return (
    <>
      <NextMove />
      {offersPlacing && (
        <Checkbox
          label="Place trials"
          checked={placing}
          onChange={(on) =>
            setViewState(workspace, on ? { placing: true, trial: undefined } : { placing: undefined })
          }
        />
      )}
      {offersPlacing && placing && (
        <Button className="small quiet" onClick={() => startEmpty(workspace)}>
          Start with no trials
        </Button>
      )}
      {ranks && <Checkbox label="By rank" checked={byRank} onChange={(on) => setByRank(on || undefined)} />}
    </>
  );
});
