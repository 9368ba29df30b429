import { type ReactNode, useMemo, useState } from 'react';
import { type BestResult, bestResult, whyNoResult } from '../../analysis/headline.ts';
import { trialName } from '../../core/format.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { setViewState } from '../../workspace/documents.ts';
import { Button } from '../controls/buttons.tsx';
import { useWorkspace } from '../state/hooks.ts';
import './study-head.css';

const FIRST_PARAMETERS = 12;

function Best({ best: { trial, label, value, others, params } }: { best: BestResult }): ReactNode {
  const workspace = useWorkspace();
  const [all, setAll] = useState(false);
  const shown = all ? params : params.slice(0, FIRST_PARAMETERS);
  return (
    <section className="best-result" aria-label="Best result">
      <div>
        <p className="eyebrow">
          {label}:{' '}
          <Button
            className="link"
            title="See in Explore why it was suggested"
            onClick={() => setViewState(workspace, { view: 'explore', trial: trial.number })}
          >
            {trialName(trial)}
          </Button>
        </p>
        <p className="result">{value}</p>
        {others.length > 0 && <p className="note">with {others.map((pair) => pair.join(' ')).join(', ')}</p>}
      </div>
      <dl>
        {shown.map(([name, text]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
      {params.length > shown.length && (
        <Button className="small quiet" onClick={() => setAll(true)}>
          {params.length - shown.length} more
        </Button>
      )}
    </section>
  );
}

interface StudyHeadProps {
  experiment: Experiment;
  /** For a study without a title. */
  untitled: string;
  /** Under the title. */
  line: ReactNode;
  objective?: number;
  actions?: ReactNode;
}

/** A study's name, and its best result with the parameters that gave it. */
export function StudyHead({ experiment, untitled, line, objective, actions }: StudyHeadProps): ReactNode {
  const { title, trials } = experiment;
  const best = useMemo(() => bestResult(experiment, objective), [experiment, objective]);
  return (
    <div className="study-head">
      <div className="study-title">
        <h2 className="headline">{title || untitled}</h2>
        {line}
      </div>
      {actions && <div className="row">{actions}</div>}
      {best && <Best best={best} />}
      {!best && trials.length > 0 && (
        <section className="best-result" aria-label="Best result">
          <p className="result">No result yet</p>
          <p className="no-result">{whyNoResult(trials)}</p>
        </section>
      )}
    </div>
  );
}
