import { memo, type ReactNode, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import { formatValue } from '../../../core/format.ts';
import type { Value } from '../../../core/space/parameter.ts';
import { withoutParameter } from '../../../experiment/parameter-edits.ts';
import { holdAt, startOverAt } from '../../../experiment/range-edits.ts';
import { type Objection, stepIndexOf, stepInView } from '../../../workspace/documents.ts';
import { edit, tryEdit } from '../../../workspace/edit.ts';
import { Button } from '../../controls/buttons.tsx';
import { ProblemText, useProblem } from '../../controls/Field.tsx';
import { InTurns } from '../../controls/Lazy.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { useDoc, useParameterNames, useWorkspace } from '../../state/hooks.ts';
import { afresh, editFromCursor, useStep } from '../actions.ts';
import { useDecision } from '../decision-context.tsx';
import { rangeAbout } from '../editors/conversions.ts';
import { DeclareDialog, RenameDialog } from '../editors/DeclareDialog.tsx';
import { ParameterEditor, parentsIn } from '../editors/ParameterEditor.tsx';
import { AddParameters } from './AddParameters.tsx';
import { declare, knownRange, rename } from './declare.ts';

function Held({ name, value }: { name: string; value: Value }): ReactNode {
  const workspace = useWorkspace();
  const [problem, setProblem] = useProblem();
  const [asking, setAsking] = useState(false);
  const tune = (): void => {
    const state = workspace.doc.getState();
    const range = knownRange(state.experiment, stepIndexOf(state), name);
    if (range) setProblem(declare(workspace, { [name]: range }));
    else setAsking(true);
  };
  return (
    <div className="row">
      <strong className="parameter-name" title={name}>
        {name}
      </strong>
      <span className="note held-value">held at {formatValue(value)}</span>
      <Button className="small" aria-label={`Tune ${name}`} onClick={tune}>
        Tune
      </Button>
      <ProblemText problem={problem} />
      {asking && (
        <DeclareDialog
          title={`Tune ${name}`}
          name={name}
          fixed
          range={rangeAbout(value)}
          onDeclare={({ parameter }) => declare(workspace, { [name]: parameter })}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}

function HeldParameters(): ReactNode {
  const { step } = useStep();
  const names = useParameterNames();
  const held = useDecision().data?.scene.held ?? {};
  const rows = Object.entries(held).filter(
    ([name]) => names.includes(name) && !Object.hasOwn(step.space, name),
  );
  return (
    rows.length > 0 && (
      <div className="parameter">
        {rows.map(([name, value]) => (
          <Held key={name} name={name} value={value} />
        ))}
      </div>
    )
  );
}

// It reads only its own range and the choices, which a drag of another wall leaves as the same objects.
const Row = memo(function Row({ name }: { name: string }): ReactNode {
  const workspace = useWorkspace();
  const parameter = useDoc((state) => stepInView(state).space[name]);
  const parents = useDoc(useShallow((state) => parentsIn(state.experiment, stepIndexOf(state))));
  const widens = useDoc((state) => stepInView(state).widen);
  const [renaming, setRenaming] = useState(false);
  const remove = (): Objection =>
    edit(workspace, (experiment) => withoutParameter(experiment, name), {
      name: `removing ${name}`,
      run: 'again',
      replaces: true,
    });
  const actions = [
    {
      label: 'Hold at the best value so far',
      run: () => editFromCursor(workspace, (experiment, cursor) => holdAt(experiment, cursor, name)),
    },
    { label: 'Rename…', run: () => void setRenaming(true) },
    { label: 'Remove', run: remove },
  ];
  return (
    <ParameterEditor
      name={name}
      parameter={parameter}
      parents={parents}
      widens={widens}
      actions={actions}
      onChange={(changed) => declare(workspace, { [name]: changed })}
    >
      {renaming && (
        <RenameDialog
          name={name}
          onName={(to) => rename(workspace, name, to)}
          onClose={() => setRenaming(false)}
        />
      )}
    </ParameterEditor>
  );
});

export function RangesPanel(): ReactNode {
  const workspace = useWorkspace();
  const index = useDoc(stepIndexOf);
  const names = useDoc(useShallow((state) => Object.keys(stepInView(state).space)));
  const stepCount = useDoc(({ experiment }) => experiment.steps.length);
  const begun = useDoc(({ experiment }) => experiment.trials.length > 0);
  const startOver = (): void =>
    tryEdit(workspace, (experiment) => startOverAt(experiment, index), afresh('starting over'));
  return (
    <Panel
      className="ranges-panel"
      title={<>Ranges {stepCount > 1 && <span className="note">step {index + 1}</span>}</>}
      actions={<AddParameters />}
    >
      <InTurns>
        {names.map((name) => (
          <Row key={name} name={name} />
        ))}
      </InTurns>
      {names.length === 0 && (
        <p className="note">Nothing is tuned yet. Add a parameter, or paste your Optuna code.</p>
      )}
      <HeldParameters />
      {begun && (
        <Button className="small quiet start-over" onClick={startOver}>
          Start over with these ranges
        </Button>
      )}
    </Panel>
  );
}
