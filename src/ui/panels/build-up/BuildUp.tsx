import { X } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { parseExperiment } from '../../../experiment/schema.ts';
import type { DecisionScene } from '../../../explain/forms.ts';
import { PHASES } from '../../../explain/scene.ts';
import { newDoc, type Viewed } from '../../../workspace/doc.ts';
import { open, setViewState } from '../../../workspace/documents.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { Checkbox, Segmented } from '../../controls/choices.tsx';
import { useDoc, useViewState, useWorkspace } from '../../state/hooks.ts';
import type { FormPanels } from '../forms/form-panels.tsx';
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

interface MovesProps {
  moves: FormPanels<DecisionScene>['moves'];
  /** They follow the question that they answer. A story of one part is opened by the question itself. */
  asks?: boolean;
}

/** The decision one move at a time, and a fifth move that runs its trial. They sit out the frames of a gesture. */
export const Moves = memo(function Moves({ moves, asks }: MovesProps): ReactNode {
  const [phase, setPhase] = useViewState('phase');
  const [whatIf] = useViewState('whatIf');
  const evaluation = useEvaluation();
  const options = PHASES.map((value, index) => {
    const name = moves?.labels?.[value] ?? value;
    return { value, label: `${index + 1} ${name[0].toUpperCase()}${name.slice(1)}` };
  });
  if (!moves)
    return (
      <Button
        className="quiet"
        aria-pressed={phase !== undefined}
        onClick={() => setPhase(phase ? undefined : 'pick')}
      >
        Why this trial?
      </Button>
    );
  return (
    <div className="moves">
      {asks && (
        <span className="moves-question">
          Why<span> this trial</span>?
        </span>
      )}
      <Segmented
        label="Part of the decision"
        value={phase ?? ('all' as const)}
        options={options}
        onChange={(value) => setPhase(value === 'all' ? undefined : value)}
      />
      {evaluation && (phase || whatIf || !asks) && (
        <Button className="evaluate" title={evaluation.hint} onClick={evaluation.run}>
          5 Evaluate
        </Button>
      )}
      {phase && <IconButton icon={X} label="Show all" onClick={() => setPhase(undefined)} />}
    </div>
  );
});

/** Trials placed by hand, and trials spaced by rank. */
export const TrialTools = memo(function TrialTools({ ranks }: { ranks: boolean }): ReactNode {
  const workspace = useWorkspace();
  const [byRank = false, setByRank] = useViewState('byRank');
  const [placing = false] = useViewState('placing');
  const offersPlacing = useDoc(canPlace);
  if (!useDoc(({ viewState }) => viewState.view === 'explore')) return null;
  return (
    <>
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
        <Button onClick={() => startEmpty(workspace)}>Start with no trials</Button>
      )}
      {ranks && <Checkbox label="By rank" checked={byRank} onChange={(on) => setByRank(on || undefined)} />}
    </>
  );
});
