import './model.css';
import type { ReactNode } from 'react';
import { Refusal } from '../../../core/schema/refusal.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { withDataset } from '../../../experiment/model-plans.ts';
import { restarted } from '../../../experiment/own-trials.ts';
import { LIGHTGBM_NAMES, MODEL_PARAMETERS, offeredFor } from '../../../objectives/xgboost/catalogue.ts';
import {
  DATASET_NAMES,
  DATASETS,
  type DatasetName,
  TASKS,
  taskOf,
} from '../../../objectives/xgboost/datasets.ts';
import { type ModelSpec, xgboostOf } from '../../../objectives/xgboost/definition.ts';
import { modelProblem } from '../../../objectives/xgboost/parameters.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { edit } from '../../../workspace/edit.ts';
import { askForData } from '../../../workspace/training-data.ts';
import { type Option, Select } from '../../controls/choices.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { NumberField } from '../../controls/TextField.tsx';
import { useExperiment, useWorkspace } from '../../state/hooks.ts';
import { OwnDataSummary } from './own-data/OwnDataSummary.tsx';

const DATASET_OPTIONS = DATASET_NAMES.map((value) => ({
  value,
  label: `${DATASETS[value].title} (${TASKS[DATASETS[value].task].name})`,
}));

const COUNTS = [
  ['folds', 'Folds', 'The rows are split into this many parts, and each is predicted from the others'],
  ['rounds', 'Most trees', 'Boosting rounds (num_boost_round)'],
  ['earlyStopping', 'Patience', 'Stop after this many rounds without a better score (early_stopping_rounds)'],
] as const;

function NameMapping({ names }: { names: string[] }): ReactNode {
  const rows = Object.entries(LIGHTGBM_NAMES).filter(([name]) => names.includes(name));
  if (rows.length === 0) return null;
  return (
    <details open>
      <summary>How LightGBM’s names map to XGBoost’s</summary>
      <ul className="bare-list name-mapping">
        {rows.map(([name, { counterpart, note }]) => (
          <li key={name}>
            <code>{name}</code> → <code>{counterpart}</code>
            {note && <p className="note">{note}</p>}
          </li>
        ))}
      </ul>
    </details>
  );
}

function Credit({ dataset }: { dataset: DatasetName }): ReactNode {
  const { credit, doi } = DATASETS[dataset];
  return (
    <>
      Data: {credit},{' '}
      <a href={`https://doi.org/${doi}`} target="_blank" rel="noreferrer">
        doi:{doi}
      </a>
      ,{' '}
      <a href="https://creativecommons.org/licenses/by/4.0/" target="_blank" rel="noreferrer">
        CC BY 4.0
      </a>
      .
    </>
  );
}

function DatasetSelect({ dataset }: Pick<ModelSpec, 'dataset'>): ReactNode {
  const workspace = useWorkspace();
  const isOwn = typeof dataset !== 'string';
  const options: Option<DatasetName | 'own' | 'another'>[] = [
    ...(isOwn ? [{ value: 'own', label: dataset.file } as const] : []),
    ...DATASET_OPTIONS,
    { value: 'another', label: isOwn ? 'Another file…' : 'Your own CSV…' },
  ];
  const choose = (chosen: (typeof options)[number]['value']): Objection => {
    if (chosen === 'another') askForData(workspace, { purpose: 'this experiment' });
    else if (chosen !== 'own') return edit(workspace, (experiment) => withDataset(experiment, chosen));
    return undefined;
  };
  return <Select label="Data set" value={isOwn ? 'own' : dataset} options={options} onChange={choose} />;
}

/** The settings of the XGBoost objective, for inside a panel. */
export default function ModelPanel(): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const model = xgboostOf(experiment);
  if (!model) return null;
  const change = (settings: Partial<ModelSpec>): Objection =>
    edit(workspace, (study) => restarted({ ...study, objective: { xgboost: { ...model, ...settings } } }));
  const { dataset } = model;
  const task = taskOf(dataset);
  const problem = modelProblem(experiment, task);
  return (
    <div className="stack">
      <DatasetSelect dataset={dataset} />
      {typeof dataset === 'string' ? (
        <p className="note">
          {DATASETS[dataset].summary} A trial’s value is the cross-validated {TASKS[task].metric}; lower is
          better.
        </p>
      ) : (
        <OwnDataSummary data={dataset} />
      )}
      <div className="fields">
        {COUNTS.map(([key, label, hint]) => (
          <NumberField
            key={key}
            label={label}
            hint={hint}
            value={model[key]}
            onChange={(value) => change({ [key]: value })}
          />
        ))}
      </div>
      <ProblemText problem={problem && new Refusal(problem).message} />
      <NameMapping names={parameterNames(experiment)} />
      <p className="note">
        Real XGBoost, as of February 2018 (ml-xgboost 1.1.2), runs in this page as WebAssembly.{' '}
        {typeof dataset === 'string' && <Credit dataset={dataset} />}
      </p>
      <details>
        <summary>Its parameters, and their values when not set</summary>
        <p className="note">
          {offeredFor(task)
            .map((name) => `${name} = ${MODEL_PARAMETERS[name].otherwise}`)
            .join(', ')}
          . For depth, leaves and delta step, 0 means no limit.
        </p>
      </details>
    </div>
  );
}
