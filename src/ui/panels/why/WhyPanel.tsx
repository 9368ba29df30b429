import { lazy, type ReactNode } from 'react';
import { formatParams, outcomeText } from '../../../core/format.ts';
import type { Study } from '../../../core/study/study.ts';
import type { DecisionScene } from '../../../explain/decision-scene.ts';
import type { TpeStory } from '../../../explain/parzen/story.ts';
import {
  caveatSentence,
  GP_PHASES,
  PHASES,
  plainSentence,
  SENTENCES,
} from '../../../explain/parzen/words.ts';
import { explained } from '../../controls/Explained.tsx';
import { Lazy } from '../../controls/Lazy.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { Segmented } from '../../controls/Segmented.tsx';
import { usePlace, useWorkspace } from '../../state/hooks.ts';
import { useEvaluation } from '../build-up/use-evaluation.ts';
import { useDecision } from '../decision-context.tsx';
import { ClimbStory } from './ClimbStory.tsx';
import { CandidateTable, KernelTable, PartsTable, RankTable } from './TpeTables.tsx';
import { WhatIf } from './WhatIf.tsx';
import './why.css';

interface StoryProps {
  study: Study;
  scene: DecisionScene;
}

const GpWalk = lazy(() => import('./GpWalk.tsx'));

/** TPE's picture is built up move by move, or shown whole. A Gaussian process's is always whole. */
function Moves({ scene: { gp } }: { scene: DecisionScene }): ReactNode {
  const [phase, setPhase] = usePlace('phase');
  const evaluation = useEvaluation();
  const moves = PHASES.map((value, index) => ({
    value,
    label: `${index + 1} ${gp ? GP_PHASES[value] : value}`,
  }));
  return (
    <div className="moves">
      <Segmented
        label="Part of the decision"
        value={phase ?? (gp ? 'split' : 'all')}
        options={gp ? moves : [{ value: 'all' as const, label: 'all' }, ...moves]}
        onChange={(value) => setPhase(value === 'all' ? undefined : value)}
      />
      {evaluation && (
        <button type="button" className="small" title={evaluation.hint} onClick={evaluation.run}>
          5 evaluate
        </button>
      )}
    </div>
  );
}

function TpeWalk({ study, scene, tpe }: StoryProps & { tpe: TpeStory }): ReactNode {
  const workspace = useWorkspace();
  const [phase = 'split'] = usePlace('phase');
  const { model } = tpe;
  return (
    <>
      <p className="why-text">{explained(workspace, SENTENCES[phase](study, scene, tpe))}</p>
      {phase === 'split' && scene.number > 0 && <RankTable study={study} scene={scene} tpe={tpe} />}
      {phase === 'fit' && model && <KernelTable study={study} scene={scene} model={model} />}
      {phase === 'draw' && model && model.winner !== null && <CandidateTable scene={scene} model={model} />}
      {phase === 'pick' && model && model.winner !== null && <PartsTable model={model} />}
      <WhatIf />
    </>
  );
}

function PlainStory({ scene }: StoryProps): ReactNode {
  const workspace = useWorkspace();
  return <p className="why-text">{explained(workspace, plainSentence(scene))}</p>;
}

const STORIES: Record<DecisionScene['form'], (props: StoryProps) => ReactNode> = {
  parzen: (props) => props.scene.tpe && <TpeWalk {...props} tpe={props.scene.tpe} />,
  gp: (props) => <Lazy shown>{props.scene.gp && <GpWalk {...props} gp={props.scene.gp} />}</Lazy>,
  climb: (props) => props.scene.climb && <ClimbStory {...props} climb={props.scene.climb} />,
  plain: (props) => <PlainStory {...props} />,
};

/** The selected trial's result, and a warning where the decision shown is not the one that made it. */
function Outcome({ study, scene }: StoryProps): ReactNode {
  const [previewing] = usePlace('whatIf');
  const { suggestion, number } = scene;
  const trial = study.trials.at(number);
  if (previewing && typeof suggestion !== 'string') {
    return (
      <p className="callout">
        Preview: with these settings, trial {number} would be {formatParams(suggestion, 3)}. The dotted curves
        are the real ones.
      </p>
    );
  }
  const caveat = caveatSentence(study, scene);
  if (!trial && caveat) return <p className="callout">{caveat}</p>;
  if (!trial)
    return (scene.tpe ?? scene.gp)?.startup ? (
      <p className="callout">Start-up: this trial will be drawn at random.</p>
    ) : null;
  return (
    <p className={trial.state === 'failed' ? 'callout problem' : 'callout'}>
      {formatParams(trial.params, 3)} → <strong>{outcomeText(trial)}</strong>.
      {caveat ? ` ${caveat}` : (scene.tpe ?? scene.gp)?.startup && ' Drawn at random, during start-up.'}
    </p>
  );
}

export function WhyPanel(): ReactNode {
  const { data } = useDecision();
  if (!data)
    return (
      <Panel className="why-panel" title="Why this trial?">
        <p className="note">Working it out…</p>
      </Panel>
    );
  const { experiment: study, scene } = data;
  return (
    <Panel
      className="why-panel"
      title={`Why trial ${scene.number}?`}
      actions={(scene.tpe ?? scene.gp) && <Moves scene={scene} />}
    >
      {STORIES[scene.form]({ study, scene })}
      <Outcome study={study} scene={scene} />
    </Panel>
  );
}
