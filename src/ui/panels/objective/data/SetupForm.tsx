import { FRESH_VIEW_STATE } from '../../../../experiment/view-state.ts';
import { type ReactNode, useCallback, useState } from 'react';
import { isSame } from '../../../../experiment/compare.ts';
import { planFor, withDataset } from '../../../../experiment/model-plans.ts';
import { withoutExampleTitle } from '../../../../experiment/objective-edits.ts';
import { ownDataOf } from '../../../../objectives/xgboost/definition.ts';
import type { Choices } from '../../../../objectives/xgboost/own/setup.ts';
import type { OwnData } from '../../../../objectives/xgboost/own/spec.ts';
import type { DataTable } from '../../../../objectives/xgboost/own/table.ts';
import type { TaskChoice } from '../../../../objectives/xgboost/own/target.ts';
import { Checkbox } from '../../../controls/Checkbox.tsx';
import { ProblemText } from '../../../controls/Field.tsx';
import { asOptions, Select } from '../../../controls/Select.tsx';
import { newDoc, touched } from '../../../../workspace/doc.ts';
import { edit } from '../../../../workspace/edit.ts';
import { type Objection, open } from '../../../../workspace/documents.ts';
import { useLatest } from '../../../state/use-latest.ts';
import { DataFacts } from './DataFacts.tsx';
import { useDoc } from '../../../state/hooks.ts';
import { keepTable } from '../../../../workspace/training-data.ts';
import type { Workspace } from '../../../../workspace/workspace.ts';
import { useWorkspace } from '../../../state/hooks.ts';

const TASK_LABELS: Record<TaskChoice, string> = {
  regression: 'An amount (regression)',
  classification: 'Classes',
};

function apply(workspace: Workspace, data: OwnData, isNew: boolean): Objection {
  if (isNew) open(workspace, touched(newDoc(planFor(data), { ...FRESH_VIEW_STATE, view: 'steps' })));
  else if (!isSame(data, ownDataOf(workspace.doc.getState().experiment)))
    return edit(workspace, (experiment) => withDataset(withoutExampleTitle(experiment), data), { viewState: { trial: undefined } });
  return undefined;
}

interface SetupProps {
  table: DataTable;
  /** Whether it opens a new experiment, or changes the one that is open. */
  isNew: boolean;
  onDone(): void;
}

export function SetupForm({ table, isNew, onDone }: SetupProps): ReactNode {
  const workspace = useWorkspace();
  const [chosen, choose] = useState<Choices>();
  const [refusal, setRefusal] = useState<Objection>();
  const current = useDoc(({ experiment }) => ownDataOf(experiment));
  const ask = useCallback(
    () => workspace.workers.trainingData.call((api) => api.preview(table, chosen, current)),
    [table, chosen, current],
  );
  const { data: preview, error, stale } = useLatest(ask);
  if (!preview) return error ? <ProblemText problem={error} /> : <progress aria-label="Reading the file" aria-busy="true" />;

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
        <button
          type="button"
          className="primary"
          disabled={stale || error !== undefined || 'problem' in outcome}
          onClick={() => 'data' in outcome && confirm(outcome.data)}
        >
          Use this data
        </button>
      </div>
    </div>
  );
}
