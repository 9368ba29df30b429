import type { Value } from '../core/space/parameter.ts';
import { withoutTrials } from '../core/study/study.ts';
import { checkFormulas } from '../objectives/formula/check.ts';
import { type FormulaSpec, formulaOf } from '../objectives/formula/definition.ts';
import { sameMeaning } from '../objectives/formula/edit.ts';
import { GALLERY } from '../objectives/gallery/gallery.ts';
import type { ObjectiveSpec } from '../objectives/registry.ts';
import { isSame } from './compare.ts';
import type { Experiment } from './experiment.ts';
import { BY_HAND_EXAMPLE, MODEL_EXAMPLES, TABLE_EXAMPLE } from './model-examples.ts';
import { withOwnTrialsOf } from './own-trials.ts';

export interface Formulas {
  spec: FormulaSpec;
  constraints: string[];
}

export function formulasOf(experiment: Experiment): Formulas | undefined {
  const spec = formulaOf(experiment);
  return spec && { spec, constraints: experiment.constraints };
}

/** The objective, then each constraint. */
export function formulaTexts({ spec, constraints }: Formulas): string[] {
  return [spec.formula, ...constraints];
}

/** Whether `after`, with new parameters at `values`, computes what `before` does. */
export function sameFormulas(before: Formulas, after: Formulas, values: Record<string, Value> = {}): boolean {
  const [old, changed] = [formulaTexts(before), formulaTexts(after)];
  return (
    before.spec.epochs === after.spec.epochs &&
    old.length === changed.length &&
    old.every((text, index) => sameMeaning(text, changed[index], values))
  );
}

/** An example's advice, for as long as the experiment is that example's problem. */
export function adviceOn({ title, objective, constraints, directions }: Experiment): string | undefined {
  return GALLERY.find(
    ({ plan }) =>
      plan.title === title &&
      isSame(plan.objective, objective) &&
      isSame(plan.constraints ?? [], constraints) &&
      isSame(plan.directions ?? ['minimize'], directions),
  )?.blurb;
}

export function withoutExampleTitle(experiment: Experiment): Experiment {
  const isExample = [...GALLERY, ...MODEL_EXAMPLES, TABLE_EXAMPLE, BY_HAND_EXAMPLE].some(
    ({ title }) => title === experiment.title,
  );
  return isExample ? { ...experiment, title: undefined } : experiment;
}

/** One study has one objective, so another starts a new study. It is no longer an example, either. */
export function withObjective(
  experiment: Experiment,
  objective: ObjectiveSpec | undefined,
  constraints: string[] = [],
): Experiment {
  return withoutTrials({ ...withoutExampleTitle(experiment), objective, constraints });
}

/** The trials stay if only layout or comments changed. */
export function withFormulas(experiment: Experiment, formulas: Formulas): Experiment {
  const { spec, constraints } = formulas;
  const before = formulasOf(experiment);
  if (before && sameFormulas(before, formulas)) return { ...experiment, objective: spec, constraints };
  const { objectives } = checkFormulas({ ...formulas, parameters: [] });
  const directions = Array.from(
    { length: objectives || 1 },
    (_, index) => experiment.directions.at(index) ?? 'minimize',
  );
  const { names, ...changed } = withOwnTrialsOf(experiment, withObjective(experiment, spec, constraints), 0);
  return { ...changed, directions, ...(names?.length === directions.length && { names }) };
}
