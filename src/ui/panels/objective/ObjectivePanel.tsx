import { Ellipsis } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Direction } from '../../../core/study/trial.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { adviceOn, formulasOf, withFormulas, withObjective } from '../../../experiment/objective-edits.ts';
import { restarted } from '../../../experiment/own-trials.ts';
import { parseExperiment } from '../../../experiment/schema.ts';
import { kindOf, OBJECTIVE_KINDS, OBJECTIVES, type ObjectiveKind } from '../../../objectives/registry.ts';
import { xgboostOf } from '../../../objectives/xgboost/definition.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { type Change, edit } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { type Option, Select } from '../../controls/choices.tsx';
import { lazy } from '../../controls/Lazy.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { IconPopover } from '../../controls/Popover.tsx';
import { NumberField, TextField } from '../../controls/TextField.tsx';
import { useBegun, useDoc, useWorkspace } from '../../state/hooks.ts';
import { asDraft } from './draft.ts';
import { FormulaActions, FormulaForm } from './FormulaForm.tsx';
import './objective.css';

type Source = ObjectiveKind | 'by-hand';

const DIRECTIONS: Option<Direction>[] = [
  { value: 'minimize', label: 'minimise' },
  { value: 'maximize', label: 'maximise' },
];

const SOURCES: Option<Source>[] = [
  ...OBJECTIVE_KINDS.map((value) => ({ value, label: OBJECTIVES[value].name })),
  { value: 'by-hand', label: 'Results by hand' },
];

const useFormulas = () => useDoc(useShallow(({ experiment }) => formulasOf(experiment)));

const FORMS: Record<Source, ComponentType> = {
  formula: function Formula(): ReactNode {
    const saved = useFormulas();
    return saved && <FormulaForm saved={saved} />;
  },
  xgboost: lazy(() => import('./ModelPanel.tsx')),
  table: lazy(() => import('./TablePanel.tsx')),
  'by-hand': () => (
    <p className="note">The values come from outside: from you, a command or an imported study.</p>
  ),
};

/** A formula that gives way stays in the editor, for when the user comes back to it. */
function chooseSource(workspace: Workspace, source: Source): Objection {
  const { experiment: before, viewState } = workspace.doc.getState();
  const formulas = formulasOf(before);
  const draft = viewState.draft ?? (formulas?.spec.formula ? asDraft(formulas) : undefined);
  const change = (experiment: Experiment): Experiment => {
    if (source === 'by-hand') return withObjective(experiment, undefined);
    const { first, firstPlan, directions = experiment.directions } = OBJECTIVES[source];
    const chosen = { ...withObjective(experiment, first), directions, names: undefined };
    return firstPlan ? parseExperiment({ ...chosen, ...firstPlan }) : chosen;
  };
  const replaces = source !== 'by-hand' && OBJECTIVES[source].firstPlan !== undefined;
  return edit(workspace, change, { replaces, viewState: { draft, trial: undefined } });
}

/** A new study. Results that were typed or imported do not depend on these, so they stay. */
function restartWith(workspace: Workspace, change: Partial<Experiment>): Objection {
  const restart: Change = (experiment) =>
    experiment.objective ? restarted({ ...experiment, ...change }) : { ...experiment, ...change };
  return edit(workspace, restart, { run: 'again' });
}

function Epochs(): ReactNode {
  const workspace = useWorkspace();
  const formulas = useFormulas();
  if (!formulas) return null;
  const setEpochs = (epochs?: number): Objection => {
    const changed = { ...formulas, spec: { ...formulas.spec, epochs } };
    return edit(workspace, (experiment) => withFormulas(experiment, changed), { run: 'again' });
  };
  return (
    <NumberField
      label="Epochs"
      hint="The formula can then use “epoch”, which runs from 1 to this, and a pruner can end a trial early"
      placeholder="none"
      value={formulas.spec.epochs}
      onChange={setEpochs}
      onClear={setEpochs}
    />
  );
}

/** Its children come before a model's or a table's own long description. */
export function ObjectivePanel({ children }: { children?: ReactNode }): ReactNode {
  const workspace = useWorkspace();
  const { title, seed, directions, names, objective, advice } = useDoc(
    useShallow(({ experiment, viewState }) => {
      const { title, seed, directions, names, objective } = experiment;
      // The line of welcome gives the same advice.
      return {
        title,
        seed,
        directions,
        names,
        objective,
        advice: !viewState.welcome && adviceOn(experiment),
      };
    }),
  );
  const begun = useBegun();
  const kind = objective && kindOf(objective);
  const source = kind ?? 'by-hand';
  const Form = FORMS[source];
  const directionLabel = (index: number): string => {
    if (names) return `Direction of ${names[index]}`;
    return directions.length > 1 ? `Direction ${index + 1}` : 'Direction';
  };
  const formulas = useFormulas();
  const sourceChoice = (
    <Select
      label="Kind of objective"
      hideLabel={!begun}
      value={source}
      options={SOURCES}
      onChange={(source) => chooseSource(workspace, source)}
    />
  );
  const directionChoices = [...directions.entries()].map(([index, direction]) => (
    <Select
      key={index}
      label={directionLabel(index)}
      hideLabel={!begun && directions.length === 1 && !names}
      disabled={kind && OBJECTIVES[kind].directions !== undefined}
      value={direction}
      options={DIRECTIONS}
      onChange={(chosen) => restartWith(workspace, { directions: directions.with(index, chosen) })}
    />
  ));
  const aim = directions.map((direction, index) =>
    `${direction === 'minimize' ? 'minimise' : 'maximise'} ${names?.[index] ?? (formulas ? '' : 'the result')}`.trim(),
  );
  const formIsLast = children && begun && kind && !formulas;
  return (
    <>
      <Panel
        title={<span title={title}>{title ?? 'Objective'}</span>}
        className="objective-panel"
        actions={
          <IconPopover icon={Ellipsis} label="Objective settings">
            <TextField
              label="Title"
              placeholder="Give it a title"
              value={title ?? ''}
              onChange={(text) =>
                edit(workspace, (experiment) => ({ ...experiment, title: text.trim() || undefined }))
              }
            />
            {begun && sourceChoice}
            <div className="fields objective-settings">
              {begun && directionChoices}
              <NumberField
                label="Seed"
                value={seed}
                onChange={(chosen) => restartWith(workspace, { seed: chosen })}
              />
              <Epochs />
            </div>
            {formulas && <FormulaActions saved={formulas} />}
          </IconPopover>
        }
      >
        {advice && <p className="note advice">{advice}</p>}
        {begun ? (
          <p className="note aim">{aim.join(', ')}</p>
        ) : (
          <div className="fields">
            {directionChoices}
            {sourceChoice}
          </div>
        )}
        {!formIsLast && (kind || !begun) && <Form />}
      </Panel>
      {children}
      {formIsLast && (
        <Panel title={OBJECTIVES[kind].name}>
          <Form />
        </Panel>
      )}
    </>
  );
}

const ModelResults = lazy(() => import('./ModelResults.tsx'));

export function ModelResultsSlot(): ReactNode {
  const isShown = useDoc(
    ({ experiment, viewState }) => xgboostOf(experiment) && experiment.trials.length > 0 && !viewState.lesson,
  );
  return isShown && <ModelResults />;
}
