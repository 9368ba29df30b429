import { type ReactNode, useCallback } from 'react';
import { useStore } from 'zustand';
import { counted } from '../../../../core/format.ts';
import { taskText } from '../../../../objectives/xgboost/own/setup.ts';
import { dataKey, type OwnData } from '../../../../objectives/xgboost/own/spec.ts';
import { askForData, keptTable, tableFor } from '../../../../workspace/training-data.ts';
import { Button } from '../../../controls/buttons.tsx';
import { useWorkspace } from '../../../state/hooks.ts';
import { useLatest } from '../../../state/use-latest.ts';

export function DataFacts({ facts, remarks }: Record<'facts' | 'remarks', string[]>): ReactNode {
  return (
    <>
      <p className="data-text">{facts.join(' ')}</p>
      {remarks.length > 0 && (
        <ul className="callout data-remarks data-text" aria-label="Left out or assumed">
          {remarks.map((remark) => (
            <li key={remark}>{remark}</li>
          ))}
        </ul>
      )}
    </>
  );
}

/** How the experiment uses the user's data. Without the file, only what the experiment records can be said. */
export function OwnDataSummary({ data }: { data: OwnData }): ReactNode {
  const workspace = useWorkspace();
  const given = useStore(workspace.data, ({ tables }) => tables[dataKey(data)]);
  const ask = useCallback(async () => {
    const table = given ?? (await keptTable(workspace, data));
    return {
      table,
      preview:
        table && (await workspace.workers.trainingData.call((api) => api.preview(table, undefined, data))),
    };
  }, [data, given]);
  const { data: found, stale } = useLatest(ask);
  if (stale)
    return (
      <p aria-busy="true" className="data-text">
        {taskText(data)}
      </p>
    );
  const outcome = found?.preview?.outcome;
  const table = found?.table;
  return (
    <>
      {outcome && 'facts' in outcome ? (
        <DataFacts {...outcome} />
      ) : (
        <p className="data-text">{taskText(data)}</p>
      )}
      {!table && (
        <p className="callout data-text">
          {data.file} ({counted(data.rows, 'row')}) is not in this browser. It is needed only to run more
          trials.
        </p>
      )}
      <div className="row">
        <Button
          className="small"
          onClick={() =>
            table
              ? askForData(workspace, { purpose: 'this experiment', table })
              : void tableFor(workspace, data)
          }
        >
          {table ? 'Change the target or columns' : 'Choose the file'}
        </Button>
      </div>
    </>
  );
}
