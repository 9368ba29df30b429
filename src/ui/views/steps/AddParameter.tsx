import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { own } from '../../../core/records.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { hasOutsideResults, type StepChange, stepReached } from '../../../experiment/edits.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { changeStep, withDefaultsFor } from '../../../experiment/plan-edits.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { type Change, edit } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { ProblemText, useProblem } from '../../controls/Field.tsx';
import { Menu } from '../../controls/Menu.tsx';
import { rangeAbout } from '../../panels/editors/conversions.ts';
import { type Declaration, DeclareDialog } from '../../panels/editors/DeclareDialog.tsx';
import { knownRange, namesOnOffer, tuning } from '../../panels/setup/declare.ts';
import { useExperiment, useWorkspace } from '../../state/hooks.ts';

/** Where the change has gone into a later step, to keep results from outside, the form follows it there. */
export function editPlannedStep(
  workspace: Workspace,
  index: number,
  change: StepChange,
  prepare: Change = (same) => same,
): Objection {
  const before = workspace.doc.getState().experiment;
  const next = stepReached(before) + 1;
  const hasMoved = ({ steps }: Experiment): boolean =>
    steps.length > before.steps.length ||
    steps[next]?.space !== before.steps[next]?.space ||
    steps[next]?.sampler !== before.steps[next]?.sampler;
  return edit(workspace, (plan) => changeStep(prepare(plan), index, change), {
    name: `changing step ${index + 1}`,
    viewState: (after) =>
      index < next && hasOutsideResults(before) && hasMoved(after) ? { step: next } : {},
  });
}

export function AddParameter({ index }: { index: number }): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const [asking, setAsking] = useState<{ name?: string }>();
  const [problem, setProblem] = useProblem();
  const tune = ({ name, parameter, soFar }: Declaration): Objection =>
    editPlannedStep(workspace, index, tuning({ [name]: parameter }), (plan) =>
      withDefaultsFor(plan, [name], soFar === undefined ? {} : { [name]: soFar }),
    );
  const choose = (name: string): void => {
    const parameter = knownRange(experiment, index, name);
    if (parameter) setProblem(tune({ name, parameter }));
    else setAsking({ name });
  };
  const taken = Object.keys(experiment.steps[index].space);
  const offered = [...parameterNames(experiment), ...namesOnOffer(experiment)]
    .filter((name) => !taken.includes(name))
    .map((name) => ({ label: name, run: () => choose(name) }));
  const trigger = (
    <Button className="small">
      <Plus size={14} /> Tune a parameter
    </Button>
  );
  const usual = asking?.name === undefined ? undefined : own(experiment.defaults, asking.name);
  return (
    <>
      <Menu trigger={trigger} items={[...offered, { label: 'A new parameter…', run: () => setAsking({}) }]} />
      <ProblemText problem={problem} />
      {asking && (
        <DeclareDialog
          title={`Tune ${asking.name ?? 'a new parameter'}`}
          name={asking.name}
          fixed={asking.name !== undefined}
          range={usual === undefined ? undefined : rangeAbout(usual)}
          taken={taken}
          asksSoFar={asking.name === undefined && !experiment.objective && experiment.trials.length > 0}
          onDeclare={tune}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
