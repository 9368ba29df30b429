import type { ReactNode } from 'react';
import { formatParams, outcomeText, trialName } from '../../../core/format.ts';
import type { DecisionScene } from '../../../explain/forms.ts';
import { caveatSentence } from '../../../explain/words.ts';
import { Panel } from '../../controls/Panel.tsx';
import { useDoc, useViewState } from '../../state/hooks.ts';
import { Moves } from '../build-up/BuildUp.tsx';
import { useDecision } from '../decision-context.tsx';
import { type FormProps, panelsOf } from '../forms/form-panels.tsx';
import './why.css';

/** The selected trial's result, and a warning where the decision shown is not the one that made it. */
function Outcome({ study, scene }: FormProps<DecisionScene>): ReactNode {
  const [previewing] = useViewState('whatIf');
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
    return scene.startup ? <p className="callout">Start-up: this trial will be drawn at random.</p> : null;
  return (
    <p className={trial.state === 'failed' ? 'callout problem' : 'callout'}>
      {formatParams(trial.params, 3)} → <strong>{outcomeText(trial)}</strong>.
      {caveat ? ` ${caveat}` : scene.startup && ' Drawn at random, during start-up.'}
    </p>
  );
}

export function WhyPanel(): ReactNode {
  const { data } = useDecision();
  // In Explore the moves are under the plot that they build.
  const hasMoves = useDoc(({ viewState }) => viewState.view !== 'explore');
  if (!data)
    return (
      <Panel className="why-panel" title="Why this trial?">
        <p className="note">Working it out…</p>
      </Panel>
    );
  const { experiment: study, scene } = data;
  const { Story, moves } = panelsOf(scene);
  return (
    <Panel
      className="why-panel"
      title={`Why ${trialName(study.trials.at(scene.number) ?? scene)}?`}
      actions={moves && hasMoves && <Moves moves={moves} />}
    >
      <div className="stack why-story">
        <Story study={study} scene={scene} />
        <Outcome study={study} scene={scene} />
      </div>
    </Panel>
  );
}
