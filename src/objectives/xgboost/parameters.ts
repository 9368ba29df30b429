import { InputError } from '../../core/errors.ts';
import { formatCount, toJson } from '../../core/format.ts';
import { sortedNames } from '../../core/records.ts';
import { extremesOf, type Parameter, type Params, type Value } from '../../core/space/parameter.ts';
import { numberOf } from '../../core/space/value.ts';
import type { PlanProblem } from '../../core/steps/plan-problems.ts';
import type { Study } from '../../core/study/study.ts';
import { MODEL_PARAMETERS, modelName, offeredFor, ruleOf, unhonoured } from './catalogue.ts';
import type { Task } from './datasets.ts';

function notOffered(name: string, task: Task): string | undefined {
  const ignored = unhonoured(name, task);
  return ignored && `"${name}" is not offered here, since ${ignored.reason}; remove it`;
}

function valueProblem(name: string, value: Value, task: Task): string | undefined {
  const number = numberOf(value);
  const ignored = unhonoured(name, task);
  if (ignored) return ignored.harmless.includes(number ?? value) ? undefined : notOffered(name, task);
  const rule = ruleOf(name);
  if (!rule) {
    return `XGBoost has no parameter "${name}" here; remove it or use one of ${offeredFor(task).join(', ')}`;
  }
  const { type, low, high } = rule;
  const inRange = number !== undefined && number >= low && number <= high;
  if (inRange && (type === 'float' || Number.isInteger(number))) return undefined;
  const kind = type === 'int' ? 'a whole number' : 'a number';
  return `"${name}" cannot be ${toJson(value)}; it must be ${kind} from ${low} to ${formatCount(high)}`;
}

function rangeProblem(name: string, parameter: Parameter, task: Task): string | undefined {
  const values = extremesOf(parameter);
  const problem = values.map((value) => valueProblem(name, value, task)).find(Boolean);
  if (problem || parameter.type !== 'float' || Number.isInteger(parameter.step)) return problem;
  return ruleOf(name)?.type === 'int' ? `"${name}" is a whole number; make its range an int` : undefined;
}

/** The first reason why XGBoost cannot run this plan. */
export function modelProblem({ steps, defaults, directions }: Study, task: Task): PlanProblem | undefined {
  if (directions.length !== 1 || directions[0] !== 'minimize') {
    return {
      path: ['directions'],
      message: 'the model’s score is one error, to be made small; use ["minimize"]',
    };
  }
  const declarations = [
    ...Object.entries(defaults).map(([name, value]) => ({
      name,
      path: ['defaults'],
      problem: valueProblem(name, value, task),
    })),
    ...steps.flatMap(({ space, ended, hold }, index) =>
      Object.entries(space).map(([name, parameter]) => ({
        name,
        path: ['steps', index, 'space'],
        // A step that has ended is history: later ones hold the parameter, and training ignores it.
        // A study that 0.1.0 began is known by its `hold`, and must be able to finish that release's presets.
        problem: unhonoured(name, task)
          ? !ended && hold !== 'in-range' && notOffered(name, task)
          : rangeProblem(name, parameter, task),
      })),
    ),
  ];
  const spellings = new Map<string, string>();
  for (const { name, path, problem } of declarations) {
    if (problem) return { path, message: problem };
    const other = spellings.get(modelName(name)) ?? name;
    if (other !== name)
      return { path, message: `"${name}" and "${other}" are the same parameter; keep one of the names` };
    spellings.set(modelName(name), name);
  }
  return undefined;
}

/** Every model parameter's value in a trial, by XGBoost's names. */
export function modelValues(params: Params, task: Task): Record<string, number> {
  const values = new Map(Object.entries(MODEL_PARAMETERS).map(([name, rule]) => [name, rule.otherwise]));
  if (Object.hasOwn(params, 'num_leaves')) values.set('max_depth', 0);
  for (const name of sortedNames(params).filter((one) => !unhonoured(one, task))) {
    const problem = valueProblem(name, params[name], task);
    if (problem) throw new InputError(problem);
    values.set(modelName(name), Number(numberOf(params[name])));
  }
  return Object.fromEntries(values);
}

/** Whether max_leaves could stop a tree before its depth or its rows do. */
export function hasLeafLimit({ max_leaves, max_depth }: Record<string, number>, rows: number): boolean {
  return max_leaves > 0 && max_leaves < Math.min(rows, 1 << Math.min(max_depth || 30, 30));
}
