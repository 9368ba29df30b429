import { FolderOpen } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../../core/errors.ts';
import { counted } from '../../../../core/format.ts';
import {
  DATA_LIMIT_TEXT,
  type DataTable,
  requireWithinLimits,
} from '../../../../objectives/xgboost/own/table.ts';
import { Dialog } from '../../../controls/Dialog.tsx';
import { ProblemText } from '../../../controls/Field.tsx';
import { askForData, type DataRequest } from '../../../../workspace/training-data.ts';
import { SetupForm } from './SetupForm.tsx';
import { keepTable } from '../../../../workspace/training-data.ts';
import type { Workspace } from '../../../../workspace/workspace.ts';
import { useWorkspace } from '../../../state/hooks.ts';
import '../model.css';

const STAYS_HERE = 'The data is kept in this browser. It is never uploaded, and never put in a link.';

function close(workspace: Workspace, request: DataRequest, table?: DataTable): void {
  askForData(workspace, undefined);
  if (request.purpose === 'same file') request.answer(table);
}

async function read(workspace: Workspace, file: File, request: DataRequest): Promise<DataTable> {
  requireWithinLimits({ bytes: file.size });
  const expected = request.purpose === 'same file' ? request.data : undefined;
  const table = await workspace.workers.trainingData.call((api) => api.read(file, expected));
  if (expected) await keepTable(workspace, expected, table);
  return table;
}

/** Reads the request's file. A request for the same file as before is answered by that alone. */
function useReading(request: DataRequest): { table?: DataTable; problem?: string } {
  const workspace = useWorkspace();
  const [done, setDone] = useState<{ file: File; table?: DataTable; problem?: string }>();
  useEffect(() => {
    const { file } = request;
    if (!file) return;
    let isWanted = true;
    read(workspace, file, request).then(
      (table) => isWanted && (request.purpose === 'same file' ? close(workspace, request, table) : setDone({ file, table })),
      (error) => isWanted && setDone({ file, problem: `${file.name} cannot be used: ${messageOf(error)}.` }),
    );
    return () => {
      isWanted = false;
    };
  }, [request]);
  if (request.file) return done?.file === request.file ? done : {};
  return request.purpose === 'this experiment' ? { table: request.table } : {};
}

export default function DataDialog({ request }: { request: DataRequest }): ReactNode {
  const workspace = useWorkspace();
  const picker = useRef<HTMLInputElement>(null);
  const { table, problem } = useReading(request);
  const expected = request.purpose === 'same file' ? request.data : undefined;
  const isReading = request.file !== undefined && !table && !problem;
  return (
    <Dialog
      title={expected ? 'Training needs the data' : 'Tune XGBoost on your own data'}
      onClose={() => close(workspace, request)}
    >
      {!table && (
        <p className="data-text">
          {expected
            ? `This experiment trains on ${expected.file} (${counted(expected.rows, 'row')}), which is not in this browser. Choose the same file to run more.`
            : 'Choose a CSV or xlsx file with a header row, a row for each example, and a column to predict. Text and empty cells are fine.'}
        </p>
      )}
      <div className="row">
        <button type="button" className={table ? undefined : 'primary'} onClick={() => picker.current?.click()}>
          <FolderOpen size={16} /> {table ? 'Another file' : 'Choose a file'}
        </button>
        <span className="note data-text">{table?.file ?? 'or drop it here'}</span>
      </div>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.length) askForData(workspace, { ...request, file: target.files[0] });
          // Or choosing the same file again, once mended, would not count as a change.
          target.value = '';
        }}
      />
      {isReading && <progress aria-label="Reading the file" aria-busy="true" />}
      <ProblemText problem={problem} />
      {table && (
        <SetupForm table={table} isNew={request.purpose === 'new experiment'} onDone={() => close(workspace, request)} />
      )}
      <p className="note">
        {STAYS_HERE} {!table && !expected && `The limit is ${DATA_LIMIT_TEXT}.`}
      </p>
    </Dialog>
  );
}
