import { X } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { isSame } from '../../../experiment/compare.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { type Formulas, formulaTexts, withFormulas } from '../../../experiment/objective-edits.ts';
import { checkFormulas } from '../../../objectives/formula/check.ts';
import { type Constant, constantsIn, promoteConstant, textsIn } from '../../../objectives/formula/edit.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { edit, setDraft } from '../../../workspace/edit.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { ProblemText, useProblem } from '../../controls/Field.tsx';
import { lazy } from '../../controls/Lazy.tsx';
import { Actions } from '../../controls/Popover.tsx';
import { firstPlotDrawn } from '../../plot/draw.ts';
import { useDoc, useParameterNames, useViewState, useWorkspace } from '../../state/hooks.ts';
import { rangeAbout } from '../editors/conversions.ts';
import { DeclareDialog } from '../editors/DeclareDialog.tsx';
import { constantBehind, declare } from '../setup/declare.ts';
import { asDraft, withDraft } from './draft.ts';
import type { FormulaEditorProps } from './FormulaEditor.tsx';

// CodeMirror is fetched once the first plot is up, so that it does not hold the plot back.
const FormulaEditor = lazy<FormulaEditorProps>(
  () => firstPlotDrawn.then(() => import('./FormulaEditor.tsx')),
  ({ text }) => (
    <pre className="formula formula-plain" aria-busy="true">
      {text}
    </pre>
  ),
);

interface FormulaFieldProps extends FormulaEditorProps {
  onAddParameter(name: string): void;
}

/** One formula with its first fault spelled out below it. */
function FormulaField({ onAddParameter, ...editor }: FormulaFieldProps): ReactNode {
  const [first] = editor.diagnostics;
  const unknown = [...new Set(editor.diagnostics.flatMap(({ unknownName }) => unknownName ?? []))];
  return (
    <div className="stack formula-field">
      <FormulaEditor {...editor} />
      <ProblemText problem={first && `Line ${first.line}, column ${first.column}: ${first.message}`} />
      {unknown.slice(0, 4).map((name) => (
        <Button key={name} className="small" onClick={() => onAddParameter(name)}>
          Add {name} as a parameter
        </Button>
      ))}
    </div>
  );
}

const CONTEXT = 12;
const MOST_CONSTANTS = 30;

function constantLabel(formula: string, { from, to, name, value }: Constant): string {
  if (name !== undefined) return `${name} = ${value}`;
  const excerpt = formula.slice(Math.max(0, from - CONTEXT), to + CONTEXT / 2).replace(/\s+/g, ' ');
  return `${value} in “${from > CONTEXT ? '…' : ''}${excerpt}${to + CONTEXT / 2 < formula.length ? '…' : ''}”`;
}

/** Every text that a formula could meet: a name, a default, or a choice as last declared. */
function knownTexts(experiment: Experiment): unknown[] {
  const ranges = [...latestDeclarations(experiment.steps, experiment.steps.length).values()];
  const choices = ranges.flatMap((range) => (range.type === 'categorical' ? range.choices : []));
  return [...parameterNames(experiment), ...Object.values(experiment.defaults), ...choices];
}

/** A comparison with a misspelt or renamed choice is no error: it is just never true. */
function StrayTexts({ formulas }: { formulas: Formulas }): ReactNode {
  const known = useDoc(useShallow(({ experiment }) => knownTexts(experiment)));
  const stray = [...new Set(formulaTexts(formulas).flatMap(textsIn))].filter((text) => !known.includes(text));
  return (
    stray.length > 0 && (
      <p className="callout" role="status">
        The formula mentions {stray.map((text) => `“${text}”`).join(' and ')}, which no parameter has among
        its choices now.
      </p>
    )
  );
}

const withoutBlanks = ({ spec, constraints }: Formulas): Formulas => ({
  spec,
  constraints: constraints.filter((text) => text.trim() !== ''),
});

const PAUSE_MS = 600;

/** Typed formulas that have no faults replace the study's after a pause, unless that is refused. */
function useApplying(sound: Formulas | undefined): { pending: boolean; problem: Objection } {
  const workspace = useWorkspace();
  const [problem, setProblem] = useProblem();
  const pending = sound !== undefined && !problem;
  useEffect(() => {
    if (!pending) return;
    const options = { run: 'again', viewState: { draft: undefined } } as const;
    const apply = (): void =>
      setProblem(edit(workspace, (experiment) => withFormulas(experiment, sound), options));
    const timer = setTimeout(apply, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [pending, sound, setProblem]);
  return { pending, problem };
}

interface AddProps {
  name?: string;
  /** The number that the parameter stands in for. */
  value?: number;
  isConstant?: boolean;
  /** The formulas once the parameter has its name. */
  reading(name: string): Formulas;
  onClose(): void;
}

function AddToFormula({ name, value, isConstant, reading, onClose }: AddProps): ReactNode {
  const workspace = useWorkspace();
  return (
    <DeclareDialog
      title={isConstant ? `Turn ${value} into a parameter` : `Add ${name} as a parameter`}
      name={name}
      fixed={!isConstant}
      range={value === undefined ? undefined : rangeAbout(value)}
      taken={useParameterNames()}
      onDeclare={({ name, parameter }) => declare(workspace, { [name]: parameter }, { typed: reading(name) })}
      onClose={onClose}
    >
      {value !== undefined && (
        <p className="note">The trials so far are kept: they ran with this parameter at {value}.</p>
      )}
    </DeclareDialog>
  );
}

/** The objective and its constraints. */
export function FormulaForm({ saved }: { saved: Formulas }): ReactNode {
  const workspace = useWorkspace();
  const [draft] = useViewState('draft');
  const parameters = useParameterNames();
  const formulas = useMemo(() => (draft ? withDraft(saved, draft) : saved), [draft, saved]);
  const { spec, constraints } = formulas;
  const diagnostics = useMemo(
    () => (draft || formulas.spec.formula ? checkFormulas({ ...formulas, parameters }).diagnostics : []),
    [draft, formulas, parameters],
  );
  const { pending, problem } = useApplying(draft && diagnostics.length === 0 ? formulas : undefined);
  const change = (changed: Formulas): void =>
    setDraft(workspace, isSame(changed, saved) ? undefined : asDraft(changed));
  const [adding, setAdding] = useState<{ name: string; value?: number }>();
  const shared = (source: 'objective' | number) => ({
    parameters,
    // A constraint that has just been added is not wrong for being empty.
    diagnostics: diagnostics.filter(
      (diagnostic) =>
        diagnostic.source === source && (source === 'objective' || constraints[source].trim() !== ''),
    ),
    onAddParameter: (name: string) => setAdding({ name, value: constantBehind(workspace, formulas, name) }),
  });

  return (
    <div className="stack" aria-busy={pending}>
      <FormulaField
        label="Objective formula"
        placeholder="such as (x - 2)**2"
        text={spec.formula}
        {...shared('objective')}
        onChange={(formula) => change({ constraints, spec: { ...spec, formula } })}
      />
      {[...constraints.entries()].map(([index, text]) => (
        <div key={index} className="constraint">
          <FormulaField
            label={`Constraint ${index + 1}`}
            placeholder="such as x + y - 2"
            text={text}
            {...shared(index)}
            onChange={(changed) => change({ spec, constraints: constraints.with(index, changed) })}
          />
          <span className="note">≤ 0</span>
          <IconButton
            icon={X}
            label={`Remove constraint ${index + 1}`}
            onClick={() => change({ spec, constraints: constraints.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <ProblemText problem={problem} />
      {diagnostics.length === 0 && <StrayTexts formulas={formulas} />}
      {draft && !pending && saved.spec.formula !== '' && !isSame(withoutBlanks(formulas), saved) && (
        <p className="note">
          The plots still show the formula before this.{' '}
          <Button className="link" onClick={() => setDraft(workspace, undefined)}>
            Go back to it
          </Button>
        </p>
      )}
      {adding && <AddToFormula {...adding} reading={() => formulas} onClose={() => setAdding(undefined)} />}
    </div>
  );
}

/** What can be done to the formulas besides typing in them. */
export function FormulaActions({ saved }: { saved: Formulas }): ReactNode {
  const workspace = useWorkspace();
  const [draft] = useViewState('draft');
  const { spec, constraints } = draft ? withDraft(saved, draft) : saved;
  const [constant, setConstant] = useState<Constant>();
  const items = [
    {
      label: 'Add a constraint',
      run: () => setDraft(workspace, asDraft({ spec, constraints: [...constraints, ''] })),
    },
    ...constantsIn(spec.formula)
      .slice(0, MOST_CONSTANTS)
      .map((one) => ({
        label: `Tune ${constantLabel(spec.formula, one)}`,
        run: () => setConstant(one),
      })),
  ];
  return (
    <>
      <Actions items={items} />
      {constant && (
        <AddToFormula
          {...constant}
          isConstant
          reading={(name) => ({
            constraints,
            spec: { ...spec, formula: promoteConstant(spec.formula, constant, name) },
          })}
          onClose={() => setConstant(undefined)}
        />
      )}
    </>
  );
}
