import { type ReactNode, useCallback, useMemo } from 'react';
import type { Review } from '../../../../analysis/findings/findings.ts';
import { type HoldoutCheck, numericAttributes } from '../../../../analysis/holdout.ts';
import { QUESTION, verdictOf } from '../../../../analysis/verdict.ts';
import { holdoutFigure } from '../../../../drawing/figures/trials/holdout.ts';
import type { Experiment } from '../../../../experiment/experiment.ts';
import { tryEdit } from '../../../../workspace/edit.ts';
import { Button } from '../../../controls/buttons.tsx';
import { CopyField } from '../../../controls/CopyField.tsx';
import { asOptions, Select } from '../../../controls/choices.tsx';
import { useDoc, useViewState, useWorkspace } from '../../../state/hooks.ts';
import type { Answer } from '../../../state/use-latest.ts';
import { type Draw, LazyPlot } from './LazyPlot.tsx';

const MOST_OFFERED = 3;

function HoldoutPlot({ study, check }: { study: Experiment; check: HoldoutCheck }): ReactNode {
  const draw = useCallback<Draw>((palette) => holdoutFigure(study, check, palette), [study, check]);
  return <LazyPlot name="holdout" height="13rem" draw={draw} />;
}

/** The likely attributes are one click away, and every other that holds numbers is in the list. */
function HoldoutChoice({ study, likely }: { study: Experiment; likely: string[] }): ReactNode {
  const workspace = useWorkspace();
  const holdout = useDoc(({ experiment }) => experiment.holdout);
  const names = useMemo(() => numericAttributes(study).map(({ title }) => title), [study]);
  if (holdout === undefined && (names.length === 0 || study.objective)) return null;
  const choose = (name: string): void =>
    tryEdit(workspace, (experiment) => ({ ...experiment, holdout: name || undefined }));
  const options = asOptions([...new Set([...likely, ...names, ...(holdout === undefined ? [] : [holdout])])]);
  return (
    <div className="row study-question">
      {likely.slice(0, MOST_OFFERED).map((name) => (
        <Button key={name} className="small" onClick={() => choose(name)}>
          Check against {name}
        </Button>
      ))}
      <Select
        label="Held-out score"
        value={holdout ?? ''}
        options={[{ value: '', label: 'none' }, ...options]}
        onChange={choose}
      />
    </div>
  );
}

export function VerdictPanel({
  review,
  objective,
}: {
  review: Answer<Review>;
  objective: number;
}): ReactNode {
  const { data, stale } = review;
  const [baseline] = useViewState('baseline');
  const verdict = useMemo(() => data && verdictOf(data, baseline), [data, baseline]);
  const winner = verdict?.winners.at(objective);
  // Without a result, the head of the view has said why.
  if (!data || !verdict?.hasResult) return null;
  const { answer, sentences, holdout } = verdict;
  return (
    <section className="study-verdict" aria-label={QUESTION} aria-busy={stale}>
      <div className="stack">
        <div>
          <p className="eyebrow">{QUESTION}</p>
          <h2>{answer}</h2>
        </div>
        <p>{sentences.join(' ')}</p>
        {winner && (
          <div>
            <CopyField label={winner.label} text={winner.params} isMain={false} />
          </div>
        )}
      </div>
      {(holdout || data.gains.holdout) && (
        <div className="stack">
          {data.gains.holdout && <HoldoutPlot study={data.study} check={data.gains.holdout} />}
          {holdout && <p className="note">{holdout.text}</p>}
          {holdout?.code && (
            <div>
              <CopyField label="Line for a held-out score" text={holdout.code} isMain={false} />
            </div>
          )}
          <HoldoutChoice study={data.study} likely={holdout?.likely ?? []} />
        </div>
      )}
    </section>
  );
}
