import './model.css';
import { type ReactNode, useCallback } from 'react';
import { useStore } from 'zustand';
import { bestTrial, type Trial } from '../../../core/study/trial.ts';
import { TASKS, type Task, taskOf } from '../../../objectives/xgboost/datasets.ts';
import { ownDataOf, xgboostOf } from '../../../objectives/xgboost/definition.ts';
import { heldOutOf, heldOutSentence, heldOutTable } from '../../../objectives/xgboost/own/held-out.ts';
import { dataKey } from '../../../objectives/xgboost/own/spec.ts';
import { modelProblem } from '../../../objectives/xgboost/parameters.ts';
import { modelAsPython } from '../../../objectives/xgboost/python.ts';
import { startRun } from '../../../workspace/run.ts';
import { askForData, keptTable } from '../../../workspace/training-data.ts';
import { Button } from '../../controls/buttons.tsx';
import { Code } from '../../controls/CopyField.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { useExperiment, useRunning, useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';

function HeldOut({ best, task }: { best: Trial; task: Task }): ReactNode {
  const workspace = useWorkspace();
  const running = useRunning();
  const scores = heldOutOf(best);
  if (!scores) {
    return (
      <div className="row">
        <p className="note">When the plan ends, the best trial meets an untuned model on held-out rows.</p>
        <Button className="small" disabled={running} onClick={() => void startRun(workspace, 'review')}>
          Compare them now
        </Button>
      </div>
    );
  }
  const [heading, ...rows] = heldOutTable(best, scores);
  return (
    <>
      <table className="held-out">
        <caption className="note">The {TASKS[task].metric}; lower is better</caption>
        <thead>
          <tr>
            {heading.map((text) => (
              <th key={text} scope="col">
                {text}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([model, inFolds, heldOut]) => (
            <tr key={model}>
              <th scope="row">{model}</th>
              <td>{inFolds}</td>
              <td>
                <b>{heldOut}</b>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p>{heldOutSentence(scores)}</p>
    </>
  );
}

/** What tuning a model has come to: its worth on rows that no trial saw, and its parameters to take away. */
export default function ModelResults(): ReactNode {
  const experiment = useExperiment();
  const workspace = useWorkspace();
  const [model, data] = [xgboostOf(experiment), ownDataOf(experiment)];
  const given = useStore(workspace.data, ({ tables }) => data && tables[dataKey(data)]);
  const ask = useCallback(async () => given ?? (data && keptTable(workspace, data)), [data, given]);
  const kept = useLatest(ask);
  const table = given ?? (kept.stale ? undefined : kept.data);
  const best = bestTrial(experiment.trials, experiment.directions);
  if (!model || !best || modelProblem(experiment, taskOf(model.dataset))) return null;
  const python = modelAsPython(model, experiment.seed, best, table);
  return (
    <Panel title="The tuned model" className="model-results">
      {data && <HeldOut best={best} task={taskOf(model.dataset)} />}
      <p className="note">The best parameters, as Python for today’s XGBoost:</p>
      <Code label={`Python for trial ${best.number}`} text={python} />
      {data && !kept.stale && !(table?.layout ?? data.layout) && (
        <Button
          className="small"
          onClick={() => askForData(workspace, { purpose: 'same file', data, answer: () => undefined })}
        >
          Add the code that reads {data.file}
        </Button>
      )}
    </Panel>
  );
}
