import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import { counted, formatParams } from '../../../../core/format.ts';
import { isImported } from '../../../../core/study/study.ts';
import { changesAhead } from '../../../../experiment/changes-ahead.ts';
import type { Experiment } from '../../../../experiment/experiment.ts';
import { carryOver } from '../../../../formats/python/carry-over.ts';
import { setViewState } from '../../../../workspace/documents.ts';
import { Button } from '../../../controls/buttons.tsx';
import { Code } from '../../../controls/CopyField.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { useWorkspace } from '../../../state/hooks.ts';

/** The fixes that no trial has run under yet, and the code that takes them and any other change back to Optuna. */
export function CarryOverPanel({ experiment }: { experiment: Experiment }): ReactNode {
  const workspace = useWorkspace();
  const { mends, ranges, tests } = useMemo(() => changesAhead(experiment), [experiment]);
  const isShown = mends.length > 0 || (isImported(experiment) && ranges.length > 0);
  const carried = useMemo(() => (isShown ? carryOver(experiment) : undefined), [isShown, experiment]);
  const body = useRef<HTMLDivElement>(null);
  const known = useRef(mends.length);
  // The button that applied them is gone, and they may be below the screen.
  useEffect(() => {
    if (mends.length > known.current) {
      body.current?.focus({ preventScroll: true });
      body.current?.parentElement?.scrollIntoView({ block: 'start' });
    }
    known.current = mends.length;
  }, [mends.length]);
  if (!carried) return null;
  const explore = (): void =>
    setViewState(workspace, {
      view: 'explore',
      trial: undefined,
      ...(ranges.length > 0 && { parameter: ranges[0].name }),
    });
  const actions = (
    <Button className="small" onClick={explore}>
      Preview in Explore
    </Button>
  );
  return (
    <Panel title={mends.length > 0 ? `Applied fixes (${mends.length})` : 'Changed ranges'} actions={actions}>
      <div className="carry-over" ref={body} tabIndex={-1}>
        {mends.length > 0 && (
          <ul>
            {mends.map(({ change, reason, caution }) => (
              <li key={change + reason}>
                <b>{change}.</b> {reason} {caution && <span className="note">{caution}</span>}
              </li>
            ))}
          </ul>
        )}
        {tests.length > 0 && (
          <details>
            <summary>{counted(tests.length, 'test trial')} to run first</summary>
            <p className="carry-over-tests">{tests.map((test) => formatParams(test)).join('\n')}</p>
          </details>
        )}
        {carried.notes.map((note) => (
          <p key={note} className="note">
            {note}
          </p>
        ))}
        {carried.snippets.length > 0 && (
          <details open>
            <summary>For your own code</summary>
            {carried.snippets.map(({ title, instruction, code }) => (
              <div key={code} className="carry-over-step">
                <p>{instruction}</p>
                <Code label={title} text={code} />
              </div>
            ))}
          </details>
        )}
      </div>
    </Panel>
  );
}
