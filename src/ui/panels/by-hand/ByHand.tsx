import { type MouseEvent, type ReactNode, useCallback, useMemo, useRef, useState } from 'react';
import { exactText, formatValue } from '../../../core/format.ts';
import type { Space } from '../../../core/space/parameter.ts';
import type { Outcome } from '../../../core/steps/objective.ts';
import { isOverBudget } from '../../../core/steps/schedule.ts';
import type { Tried } from '../../../experiment/by-hand.ts';
import { stepAt, trialsLeft, withRoomFor } from '../../../experiment/edits.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { stillNeeded } from '../../../experiment/readiness.ts';
import { awaitedTrial, dropSuggestion, record, suggest } from '../../../workspace/by-hand.ts';
import { tryEdit } from '../../../workspace/edit.ts';
import { inPageWords } from '../../../workspace/page-words.ts';
import { Button } from '../../controls/buttons.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { type Read, TypedForm, useTyped } from '../../controls/TypedForm.tsx';
import { useDoc, useExperiment, useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';
import { FAILED, ResultFields, readOutcome } from './ResultFields.tsx';
import './by-hand.css';

const MORE_TRIALS = 10;

/** A second press this soon was meant for the same trial, not for the one that has just appeared. */
const SAME_PRESS_MS = 700;

function ResultForm({ experiment }: { experiment: Experiment }): ReactNode {
  const workspace = useWorkspace();
  const typed = useTyped();
  const [sending, setSending] = useState(false);
  const failedAt = useRef(-Infinity);
  const send = async (outcomeIn: (read: Read) => Outcome): Promise<void> => {
    if (sending) return;
    setSending(true);
    await typed.submit((read) => record(workspace, outcomeIn(read)), typed.type);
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
      <Button onClick={fail}>It failed</Button>
    </TypedForm>
  );
}

function Suggestion({ trial, space }: { trial: Tried & { number: number }; space: Space }): ReactNode {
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
      <Button onClick={() => tryEdit(workspace, (study) => withRoomFor(study, MORE_TRIALS))}>
        Suggest {MORE_TRIALS} more trials
      </Button>
    </>
  );
}

/** In place of Run when there is no objective: the page suggests a trial, and the user types in its result. */
export default function ByHand(): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const viewState = useDoc((state) => state.viewState);
  const trial = useMemo(() => awaitedTrial({ experiment, viewState }), [experiment, viewState]);
  const shown = viewState.suggestions?.at(0)?.id;
  const { data, error, stale } = useLatest(
    // biome-ignore lint/correctness/useExhaustiveDependencies: dropping a suggestion asks for another.
    useCallback(
      async () => ({ asked: experiment, ...(await suggest(workspace)) }),
      [workspace, experiment, shown],
    ),
  );
  const needed = stillNeeded(experiment);
  if (needed && !trial) return <p className="note">No suggestion: {needed}.</p>;
  const next = stale ? undefined : data?.next;
  const { space } = experiment.steps[next?.step ?? stepAt(experiment, experiment.trials.length)];
  const isOutdated = shown && (error || data?.outdated === shown);
  return (
    <section className="stack manual-entry" aria-label="Results by hand" aria-busy={stale}>
      {trial && (
        <>
          <Suggestion trial={trial} space={space} />
          <ResultForm experiment={experiment} />
        </>
      )}
      {isOutdated && (
        <p className="note">
          The study has changed since this was suggested, and the plots show what would be chosen now. If you
          have not tried it, you can{' '}
          <Button className="link" onClick={() => dropSuggestion(workspace)}>
            drop this suggestion
          </Button>
          .{next?.own && ` Your trial ${next.number} comes next.`}
        </p>
      )}
      <ProblemText problem={error && inPageWords(error)} />
      {!trial && !error && data && !data.next && <NothingLeft experiment={data.asked} />}
    </section>
  );
}
