import { memo, type ReactNode, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import { formatValue } from '../../../core/format.ts';
import { own } from '../../../core/records.ts';
import type { Value } from '../../../core/space/parameter.ts';
import { withoutParameter } from '../../../experiment/parameter-edits.ts';
import { holdAt } from '../../../experiment/range-edits.ts';
import { type Objection, stepIndexOf, stepInView } from '../../../workspace/documents.ts';
import { edit } from '../../../workspace/edit.ts';
import { Button } from '../../controls/buttons.tsx';
import { ProblemText, useProblem } from '../../controls/Field.tsx';
import { InTurns, lazy } from '../../controls/Lazy.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { firstPlotDrawn } from '../../plot/draw.ts';
import {
  useBegun,
  useDoc,
  useParameterNames,
  useRunning,
  useViewState,
  useWorkspace,
} from '../../state/hooks.ts';
import { editFromCursor, useStep } from '../actions.ts';
import { useDecision } from '../decision-context.tsx';
import { rangeAbout } from '../editors/conversions.ts';
import { DeclareDialog, RenameDialog } from '../editors/DeclareDialog.tsx';
import { ParameterEditor, parentsIn } from '../editors/ParameterEditor.tsx';
import { usePressedWalls } from '../parameter/use-pressed-walls.ts';
import { AddParameters } from './AddParameters.tsx';
import { declare, knownRange, rename } from './declare.ts';
import { RangeCard, RangePicture, useRangeSketches } from './RangeCard.tsx';

const Suspects = lazy<{ folded: boolean }>(() => firstPlotDrawn.then(() => import('./Suspects.tsx')));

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
    <div className="row held">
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
const Row = memo(function Row({ name, picture }: { name: string; picture?: ReactNode }): ReactNode {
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
      picture={picture}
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

/** More than this, and each range is a single line. */
const FEW_RANGES = 4;

/** Each range as a small picture. That of the main plot also has its bounds to type. */
function RangeCards({ names }: { names: string[] }): ReactNode {
  const space = useDoc((state) => stepInView(state).space);
  const scene = useDecision().data?.scene;
  const [chosen = scene?.axis.name, choose] = useViewState('parameter');
  const selected = names.find((name) => name === chosen) ?? names.find((name) => name === scene?.axis.name);
  const { data: sketches = {}, stale } = useRangeSketches();
  const pressed = usePressedWalls();
  return (
    <>
      <InTurns>
        {names.map((name) => {
          const look = {
            name,
            parameter: own(scene?.space ?? {}, name) ?? space[name],
            sketch: own(sketches, name),
            before: own(scene?.before ?? {}, name),
            pressed: pressed?.find(({ parameter }) => parameter === name)?.side,
          };
          return name === selected ? (
            <Row key={name} name={name} picture={<RangePicture {...look} />} />
          ) : (
            <RangeCard key={name} {...look} onChoose={() => choose(name)} />
          );
        })}
      </InTurns>
      {stale && <template aria-busy />}
    </>
  );
}

export function RangesPanel(): ReactNode {
  const index = useDoc(stepIndexOf);
  const names = useDoc(useShallow((state) => Object.keys(stepInView(state).space)));
  const stepCount = useDoc(({ experiment }) => experiment.steps.length);
  // Until something has run there is nothing to picture, and all the fields are wanted.
  const begun = useBegun();
  const running = useRunning();
  // A lesson makes its mistakes on purpose, and with every step begun there is nothing left to warn of.
  const isAhead = useDoc(
    ({ experiment: { steps, trials }, viewState }) =>
      viewState.view !== 'lessons' && trials.at(-1)?.step !== steps.length - 1,
  );
  return (
    <Panel
      className={begun && names.length > FEW_RANGES ? 'ranges-panel many-ranges' : 'ranges-panel'}
      title={<>Ranges {stepCount > 1 && <span className="note">step {index + 1}</span>}</>}
      actions={<AddParameters />}
    >
      {isAhead && !running && <Suspects folded />}
      {begun ? (
        <RangeCards names={names} />
      ) : (
        <InTurns>
          {names.map((name) => (
            <Row key={name} name={name} />
          ))}
        </InTurns>
      )}
      {names.length === 0 && (
        <p className="note">Nothing is tuned yet. Add a parameter, or paste your Optuna code.</p>
      )}
      <HeldParameters />
    </Panel>
  );
}
