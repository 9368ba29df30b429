import { type MouseEvent, type ReactNode, useCallback, useRef, useState } from 'react';
import { exactText, formatValue } from '../../../core/format.ts';
import type { Outcome } from '../../../core/steps/evaluate.ts';
import { hasTrialsToRun, isOverBudget } from '../../../core/steps/schedule.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { isSameSearch, withLabelsOf } from '../../../experiment/compare.ts';
import { trialsLeft, withRoomFor } from '../../../experiment/edits.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { withTrial } from '../../../experiment/own-trials.ts';
import { stillNeeded } from '../../../experiment/readiness.ts';
import { isFollowing } from '../../../workspace/doc.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { edit } from '../../../workspace/edit.ts';
import { inPageWords } from '../../../workspace/page-words.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { ProblemText } from '../../controls/Field.tsx';
import { type Read, TypedForm, useTyped } from '../../controls/TypedForm.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';
import { FAILED, ResultFields, readOutcome } from './ResultFields.tsx';
import './by-hand.css';

const MORE_TRIALS = 10;

async function record(workspace: Workspace, experiment: Experiment, outcome: Outcome): Promise<Objection> {
  try {
    const { steps, finished } = await workspace.workers.byHand.about(experiment, (api) =>
      api.takeTurn(outcome),
    );
    if (!finished || !isSameSearch(workspace.doc.getState().experiment, experiment))
      return 'the plan has just changed; check the suggestion and record again';
    return edit(workspace, (now) => withLabelsOf(withTrial({ ...now, steps }, finished), now), {
      place: { trial: undefined },
    });
  } catch (error) {
    return inPageWords(error);
  }
}

/** A second press this soon was meant for the same trial, not for the one that has just appeared. */
const SAME_PRESS_MS = 700;

function ResultForm({ experiment, stale }: { experiment: Experiment; stale: boolean }): ReactNode {
  const workspace = useWorkspace();
  const typed = useTyped();
  const [sending, setSending] = useState(false);
  const failedAt = useRef(-Infinity);
  const send = async (outcomeIn: (read: Read) => Outcome): Promise<void> => {
    if (sending || stale) return;
    setSending(true);
    if (await typed.submit((read) => record(workspace, experiment, outcomeIn(read)))) typed.type();
    setSending(false);
  };
  const fail = ({ timeStamp }: MouseEvent): void => {
    if (timeStamp - failedAt.current > SAME_PRESS_MS) void send(() => FAILED);
    failedAt.current = timeStamp;
  };
  return (
    <TypedForm
      typed={typed}
      className="fields"
      busy={sending}
      onSubmit={() => send((read) => readOutcome(experiment, read))}
    >
      <ResultFields experiment={experiment} />
      <button type="submit" className="primary">
        Record
      </button>
      <button type="button" onClick={fail}>
        It failed
      </button>
    </TypedForm>
  );
}

function Suggestion({ trial, experiment }: { trial: Trial; experiment: Experiment }): ReactNode {
  const { space } = experiment.steps[trial.step];
  return (
    <div aria-live="polite">
      <h3>
        {trial.own ? `Your trial ${trial.number} waits for its result` : `Try this for trial ${trial.number}`}
      </h3>
      <dl className="suggestion">
        {Object.entries(trial.params).map(([name, value]) => (
          <div key={name}>
            <dt>
              {name} {!trial.own && !Object.hasOwn(space, name) && <span className="note">held</span>}
            </dt>
            <dd title={exactText(value)}>{formatValue(value, 6)}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

function NothingLeft({ experiment }: { experiment: Experiment }): ReactNode {
  const workspace = useWorkspace();
  if (isOverBudget(experiment))
    return <p className="note">The budget is spent. Raise it in Steps to go on.</p>;
  if (trialsLeft(experiment) > 0 || experiment.steps.at(-1)?.ended === 'exhausted') {
    return <p className="note">Every point has been tried. Widen a range or add a step to go on.</p>;
  }
  return (
    <>
      <p className="note">
        This study has no objective, so its results come from you. The page can suggest further trials, and
        you type in how each went.
      </p>
      <button type="button" onClick={() => edit(workspace, (study) => withRoomFor(study, MORE_TRIALS))}>
        Suggest {MORE_TRIALS} more trials
      </button>
    </>
  );
}

/** In place of Run when there is no objective: the page suggests a trial, and the user types in its result. */
export function ByHand(): ReactNode {
  const workspace = useWorkspace();
  const experiment = useDoc((state) => state.experiment);
  const isFollowed = useDoc(isFollowing);
  const { data, error, stale } = useLatest(
    useCallback(async () => {
      // An imported study is mostly only looked at, and may be large.
      const turn = hasTrialsToRun(experiment)
        ? await workspace.workers.byHand.about(experiment, (api) => api.takeTurn())
        : undefined;
      return { asked: experiment, next: turn?.next };
    }, [experiment]),
  );
  const needed = stillNeeded(experiment);
  if (needed) return <p className="note">No suggestion: {needed}.</p>;
  if (error) return <ProblemText problem={inPageWords(error)} />;
  return (
    <section className="stack manual-entry" aria-label="Results by hand" aria-busy={stale}>
      {data?.next ? (
        <>
          <Suggestion trial={data.next} experiment={data.asked} />
          {isFollowed && <p className="note">It changes whenever the followed study gets a trial.</p>}
          <ResultForm experiment={data.asked} stale={stale} />
        </>
      ) : (
        data && <NothingLeft experiment={data.asked} />
      )}
    </section>
  );
}
