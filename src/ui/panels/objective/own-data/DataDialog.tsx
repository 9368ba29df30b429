import { FolderOpen } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../../core/errors.ts';
import { counted } from '../../../../core/format.ts';
import { isSame } from '../../../../experiment/compare.ts';
import { planFor, withDataset } from '../../../../experiment/model-plans.ts';
import { withoutExampleTitle } from '../../../../experiment/objective-edits.ts';
import { FRESH_VIEW_STATE } from '../../../../experiment/view-state.ts';
import { ownDataOf } from '../../../../objectives/xgboost/definition.ts';
import type { Choices } from '../../../../objectives/xgboost/own/setup.ts';
import type { OwnData } from '../../../../objectives/xgboost/own/spec.ts';
import {
  DATA_LIMIT_TEXT,
  type DataTable,
  requireWithinLimits,
} from '../../../../objectives/xgboost/own/table.ts';
import type { TaskChoice } from '../../../../objectives/xgboost/own/target.ts';
import { newDoc, touched } from '../../../../workspace/doc.ts';
import { type Objection, open } from '../../../../workspace/documents.ts';
import { edit } from '../../../../workspace/edit.ts';
import { askForData, type DataRequest, keepTable } from '../../../../workspace/training-data.ts';
import type { Workspace } from '../../../../workspace/workspace.ts';
import { Button } from '../../../controls/buttons.tsx';
import { asOptions, Checkbox, Select } from '../../../controls/choices.tsx';
import { Dialog } from '../../../controls/Dialog.tsx';
import { FileInput, ProblemText } from '../../../controls/Field.tsx';
import { useDoc, useWorkspace } from '../../../state/hooks.ts';
import { useLatest } from '../../../state/use-latest.ts';
import { DataFacts } from './OwnDataSummary.tsx';
import '../model.css';

const TASK_LABELS: Record<TaskChoice, string> = {
  regression: 'An amount (regression)',
  classification: 'Classes',
};

function apply(workspace: Workspace, data: OwnData, isNew: boolean): Objection {
  if (isNew) open(workspace, touched(newDoc(planFor(data), { ...FRESH_VIEW_STATE, view: 'steps' })));
  else if (!isSame(data, ownDataOf(workspace.doc.getState().experiment)))
    return edit(workspace, (experiment) => withDataset(withoutExampleTitle(experiment), data), {
      viewState: { trial: undefined },
    });
  return undefined;
}

interface SetupProps {
  table: DataTable;
  /** Whether it opens a new experiment, or changes the one that is open. */
  isNew: boolean;
  onDone(): void;
}

function SetupForm({ table, isNew, onDone }: SetupProps): ReactNode {
  const workspace = useWorkspace();
  const [chosen, choose] = useState<Choices>();
  const [refusal, setRefusal] = useState<Objection>();
  const current = useDoc(({ experiment }) => ownDataOf(experiment));
  const ask = useCallback(
    () => workspace.workers.trainingData.call((api) => api.preview(table, chosen, current)),
    [table, chosen, current],
  );
  const { data: preview, error, stale } = useLatest(ask);
  if (!preview)
    return error ? (
      <ProblemText problem={error} />
    ) : (
      <progress aria-label="Reading the file" aria-busy="true" />
    );

  const { tasks, features, outcome } = preview;
  const choices = chosen ?? preview.choices;
  const isUsed = (name: string, advised: boolean): boolean => choices.use?.get(name) ?? advised;
  const confirm = (data: OwnData): void => {
    const problem = apply(workspace, data, isNew);
    setRefusal(problem);
    if (problem) return;
    void keepTable(workspace, data, table);
    onDone();
  };
  return (
    <div className="stack" aria-busy={stale}>
      <div className="fields">
        <Select
          label="Column to predict"
          value={choices.target}
          options={asOptions(table.columns.map(({ name }) => name))}
          onChange={(target) => choose({ target, use: choices.use })}
        />
        <Select
          label="Predict it as"
          disabled={tasks.length === 1}
          value={choices.task ?? tasks[0]}
          options={tasks.map((value) => ({ value, label: TASK_LABELS[value] }))}
          onChange={(task) => choose({ ...choices, task })}
        />
      </div>
      {'problem' in outcome ? (
        <ProblemText problem={`This cannot be tuned: ${outcome.problem}.`} />
      ) : (
        <DataFacts {...outcome} />
      )}
      <details>
        <summary>
          Columns to learn from: {features.filter((one) => one.isUsed).length} of {features.length}
        </summary>
        <p className="note">Leave out any that will not be known when you predict.</p>
        <div className="data-columns">
          {features.map(({ name, kind, isUsed: advised }) => (
            <Checkbox
              key={name}
              label={kind === 'number' ? name : `${name} (${kind})`}
              checked={isUsed(name, advised)}
              onChange={(used) => choose({ ...choices, use: new Map(choices.use).set(name, used) })}
            />
          ))}
        </div>
      </details>
      <ProblemText problem={refusal ?? error} />
      <div className="row">
        <Button
          className="primary"
          disabled={stale || error !== undefined || 'problem' in outcome}
          onClick={() => 'data' in outcome && confirm(outcome.data)}
        >
          Use this data
        </Button>
      </div>
    </div>
  );
}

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
function useRequestedTable(request: DataRequest): { table?: DataTable; problem?: string } {
  const workspace = useWorkspace();
  const [done, setDone] = useState<{ file: File; table?: DataTable; problem?: string }>();
  useEffect(() => {
    const { file } = request;
    if (!file) return;
    let isWanted = true;
    read(workspace, file, request).then(
      (table) =>
        isWanted &&
        (request.purpose === 'same file' ? close(workspace, request, table) : setDone({ file, table })),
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
  const { table, problem } = useRequestedTable(request);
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
        <Button className={table ? undefined : 'primary'} onClick={() => picker.current?.click()}>
          <FolderOpen size={16} /> {table ? 'Another file' : 'Choose a file'}
        </Button>
        <span className="note data-text">{table?.file ?? 'or drop it here'}</span>
      </div>
      <FileInput ref={picker} onFiles={([file]) => askForData(workspace, { ...request, file })} />
      {isReading && <progress aria-label="Reading the file" aria-busy="true" />}
      <ProblemText problem={problem} />
      {table && (
        <SetupForm
          table={table}
          isNew={request.purpose === 'new experiment'}
          onDone={() => close(workspace, request)}
        />
      )}
      <p className="note">
        {STAYS_HERE} {!table && !expected && `The limit is ${DATA_LIMIT_TEXT}.`}
      </p>
    </Dialog>
  );
}
