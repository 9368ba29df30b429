import { plannedTrials } from '../../../core/cost/estimate.ts';
import { InputError } from '../../../core/errors.ts';
import { formatValue } from '../../../core/format.ts';
import { own } from '../../../core/records.ts';
import type { Space, Value } from '../../../core/space/parameter.ts';
import { heldValueFinder, latestDeclarations, resolveAround } from '../../../core/steps/holding.ts';
import { parameterNames, type Study } from '../../../core/study/study.ts';
import { leadingTrial } from '../../../core/study/trial.ts';
import { trialsIn } from '../../../experiment/edits.ts';
import { type StepResult, stepResults } from '../../../experiment/step-results.ts';
import { rangeWords } from './words.ts';

export interface Cell {
  role: 'tuned' | 'held' | 'absent';
  value?: string;
  /** A tuned parameter's range, or where a held one's value comes from. */
  detail?: string;
}

export interface Row {
  index: number;
  /** One for each of the study's parameter names. */
  cells: Cell[];
  /** The most trials it can take, within the budget. */
  planned: number;
  result?: StepResult;
}

const text = (value: Value | undefined): string | undefined =>
  value === undefined ? undefined : formatValue(value, 3);

/** The ranges that a step which has begun really searched. */
function searchedSpace(study: Study, index: number): Space {
  const { space } = study.steps[index];
  try {
    return resolveAround(space, heldValueFinder(study, index));
  } catch (error) {
    if (error instanceof InputError) return space;
    throw error;
  }
}

/** Read from the step's trials, so that it says what happened rather than what should have. */
function cellsAfter(study: Study, names: string[], { index, trials }: StepResult): Cell[] {
  const space = searchedSpace(study, index);
  const declared = latestDeclarations(study.steps, index);
  const leader = leadingTrial(trials, study.directions);
  return names.map((name) => {
    const parameter = own(space, name);
    if (parameter)
      return {
        role: 'tuned',
        value: text(leader && own(leader.params, name)),
        detail: rangeWords(parameter),
      };
    const holder = declared.get(name)?.when
      ? trials.find(({ params }) => Object.hasOwn(params, name))
      : trials[0];
    const value = holder && own(holder.params, name);
    if (value === undefined) return { role: 'absent' };
    const isDefault = !declared.has(name) || value === own(study.defaults, name);
    return { role: 'held', value: text(value), detail: isDefault ? 'default' : 'held' };
  });
}

function cellsBefore(study: Study, names: string[], index: number): Cell[] {
  const declared = latestDeclarations(study.steps, index);
  return names.map((name) => {
    const parameter = own(study.steps[index].space, name);
    if (parameter) return { role: 'tuned', detail: rangeWords(parameter) };
    if (declared.has(name)) return { role: 'held', detail: 'best so far' };
    const value = text(own(study.defaults, name));
    return value === undefined ? { role: 'absent' } : { role: 'held', value, detail: 'default' };
  });
}

/** The rows of steps `from` up to but not including `to`. */
export function tableRows(study: Study, from: number, to: number): Row[] {
  const names = parameterNames(study);
  const results = new Map(stepResults(study).map((result) => [result.index, result]));
  let room = study.budget?.trials ?? Infinity;
  return study.steps.slice(0, to).flatMap((step, index) => {
    const planned = step.ended ? trialsIn(study, index) : Math.min(plannedTrials(step), Math.max(room, 0));
    if (Number.isFinite(room)) room -= planned;
    if (index < from) return [];
    const result = results.get(index);
    const cells = result?.trials.length ? cellsAfter(study, names, result) : cellsBefore(study, names, index);
    return [{ index, cells, planned, result }];
  });
}
