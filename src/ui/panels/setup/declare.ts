import { own } from '../../../core/records.ts';
import type { Parameter, Params, Space } from '../../../core/space/parameter.ts';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import { parameterNames, type Step } from '../../../core/study/study.ts';
import { editStepAt, hasOutsideResults } from '../../../experiment/edits.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import {
  type Formulas,
  formulasOf,
  formulaTexts,
  sameFormulas,
  withFormulas,
} from '../../../experiment/objective-edits.ts';
import {
  renamedIn,
  withConstants,
  withKeyRenamed,
  withParameters,
  withRenamed,
  withStartInRange,
} from '../../../experiment/parameter-edits.ts';
import { withDefaultsFor } from '../../../experiment/plan-edits.ts';
import { madeDiscrete, withRange } from '../../../experiment/range-edits.ts';
import { checkFormulas } from '../../../objectives/formula/check.ts';
import { constantsIn, promoteConstant, replacedConstant } from '../../../objectives/formula/edit.ts';
import { WHOLE_TABLE } from '../../../objectives/table/catalogue.ts';
import { isTable } from '../../../objectives/table/definition.ts';
import { MODEL_PARAMETERS, modelName, offeredFor } from '../../../objectives/xgboost/catalogue.ts';
import { taskOf } from '../../../objectives/xgboost/datasets.ts';
import { xgboostOf } from '../../../objectives/xgboost/definition.ts';
import { type Objection, stepInView } from '../../../workspace/documents.ts';
import { type Change, type EditOptions, edit } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { editFromCursor } from '../actions.ts';
import { asDraft, draftOf } from '../objective/draft.ts';

/** The range that it had last before step `index` or has later, or else the model's usual one. */
export function knownRange(experiment: Experiment, index: number, name: string): Parameter | undefined {
  const { steps } = experiment;
  const declared =
    latestDeclarations(steps, index).get(name) ?? steps.map(({ space }) => own(space, name)).find(Boolean);
  const rule = xgboostOf(experiment) && own(MODEL_PARAMETERS, modelName(name));
  const trained = isTable(experiment) ? own(WHOLE_TABLE, name) : undefined;
  return declared ?? trained ?? (rule && { type: rule.type, ...rule.usual });
}

/** The names that the objective offers to tune, and the plan does not have yet. */
export function namesOnOffer(experiment: Experiment): string[] {
  const taken = parameterNames(experiment).map(modelName);
  const model = xgboostOf(experiment);
  return model ? offeredFor(taskOf(model.dataset)).filter((name) => !taken.includes(name)) : [];
}

/** The constant that `name` stands in for in `typed`, if that is all that changed. */
export function constantBehind(workspace: Workspace, typed: Formulas, name: string): number | undefined {
  const before = formulasOf(workspace.doc.getState().experiment) ?? typed;
  const values = formulaTexts(before).flatMap(
    (text, index) => replacedConstant(text, formulaTexts(typed)[index] ?? '', name) ?? [],
  );
  return values.find((value) => sameFormulas(before, typed, { [name]: value }));
}

/** A name that the formula assigns (`k = 4`) is that constant, which now gives way to the parameter. */
function promoted({ spec, constraints }: Formulas, name: string): Formulas {
  const constant = constantsIn(spec.formula).find((found) => found.name === name);
  return {
    constraints,
    spec: constant ? { ...spec, formula: promoteConstant(spec.formula, constant, name) } : spec,
  };
}

export const tuning =
  (space: Space) =>
  (step: Step): Step =>
    withStartInRange(
      Object.entries(space).reduce((next, [name, range]) => withRange(next, name, range), step),
    );

interface Declaring extends Pick<EditOptions, 'warning'> {
  /** The formulas to take with it; by default those in the editor. */
  typed?: Formulas;
  /** The values that the trials so far were run with. */
  soFar?: Params;
}

/**
 * Tunes these parameters. The trials stay, and a new step takes them up, unless a formula's study gets a
 * parameter that stands for no constant: then every step tunes it, in a new study.
 */
export function declare(
  workspace: Workspace,
  space: Space,
  { typed, soFar = {}, warning }: Declaring = {},
): Objection {
  const state = workspace.doc.getState();
  const known = parameterNames(state.experiment);
  const fresh = Object.keys(space).filter((name) => !known.includes(name));
  const shown = typed ?? draftOf(state) ?? formulasOf(state.experiment);
  const formulas = shown && fresh.reduce(promoted, shown);
  const viewState = { parameter: Object.keys(space)[0] };
  const inNewStep = (prepare: Change, more = {}): Objection =>
    editFromCursor(
      workspace,
      (experiment, cursor) => editStepAt(prepare(experiment), cursor, tuning(space)),
      { warning, viewState: { ...viewState, ...more } },
    );

  const constant = formulas && fresh.length === 1 ? constantBehind(workspace, formulas, fresh[0]) : undefined;
  if (formulas && constant !== undefined) {
    const { spec: objective, constraints } = formulas;
    const withConstant = (experiment: Experiment): Experiment =>
      withConstants({ ...experiment, objective, constraints }, { [fresh[0]]: constant });
    return inNewStep(withConstant, { draft: undefined });
  }
  if (!formulas || fresh.length === 0 || hasOutsideResults(state.experiment))
    return inNewStep((experiment) => withDefaultsFor(experiment, fresh, soFar));

  // With other faults left, the formulas stay a draft, and nothing runs on the old ones.
  const isSound = checkFormulas({ ...formulas, parameters: [...known, ...fresh] }).diagnostics.length === 0;
  const tune = (step: Step): Step => {
    const tuned = { ...step, space: { ...step.space, ...space } };
    // The step in view refuses a range that it cannot search, where the user can see why.
    return step === stepInView(state) ? tuned : madeDiscrete(tuned);
  };
  const declared: Change = (experiment) => withParameters(experiment, tune);
  if (!isSound) return edit(workspace, declared, { warning, viewState });
  return edit(workspace, (experiment) => withFormulas(declared(experiment), formulas), {
    warning,
    run: 'again',
    viewState: { ...viewState, draft: undefined },
  });
}

/** Renames a parameter in the experiment, and wherever the view state names it. */
export function rename(workspace: Workspace, from: string, to: string): Objection {
  if (from === to) return undefined;
  const state = workspace.doc.getState();
  const typed = draftOf(state);
  const suggestions = state.viewState.suggestions?.map(({ id, params }) => ({
    id,
    params: withKeyRenamed(params, from, to),
  }));
  return edit(workspace, (experiment) => withRenamed(experiment, from, to), {
    name: `renaming ${from}`,
    run: 'again',
    viewState: {
      suggestions,
      ...(typed && { draft: asDraft(renamedIn(typed, from, to)) }),
      ...(state.viewState.parameter === from && { parameter: to }),
    },
  });
}
