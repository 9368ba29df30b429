import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';
import { clamp } from '../../core/maths.ts';
import { own } from '../../core/records.ts';
import { contains, isGuessed, type Parameter, type Space, type Value } from '../../core/space/parameter.ts';
import { parameterProblem } from '../../core/space/problems.ts';
import { asDeclared } from '../../core/study/floats.ts';
import type { Direction } from '../../core/study/trial.ts';
import { withShortPruned } from '../budgets.ts';
import type { StoredStudy } from '../optuna/stored-study.ts';
import { listedNames, quoted } from '../optuna/wording.ts';
import { having } from './columns.ts';
import { settledDirections } from './direction.ts';
import type { Role } from './layouts.ts';
import { namesBudget } from './names.ts';
import { proposeParameter } from './propose-range.ts';
import type { TableStudy } from './read-study.ts';

/** What a table does not say. */
export interface Declarations {
  directions: Direction[];
  space: Space;
}

export function proposeSpace({ observed }: TableStudy): Space {
  return Object.fromEntries([...observed].map(([name, values]) => [name, proposeParameter(values)]));
}

/** How the table was read, so that a wrong role or direction can be seen. */
function* readingNotes(read: TableStudy, { directions, space }: Declarations): Generator<string> {
  const { mapping, objectives } = read;
  const { sheet } = mapping.table;
  yield `Read as ${mapping.layout.title}${sheet === undefined ? '' : `, from the sheet ${quoted(sheet)}`}.`;
  for (const [at, settled] of settledDirections(read).entries()) {
    const reason = settled?.direction === directions[at] ? settled.reason : 'as you chose';
    yield `The result ${quoted(objectives[at].header)} is ${directions[at] === 'maximize' ? 'maximised' : 'minimised'}, ${reason}.`;
  }
  const named = (role: Role): string =>
    listedNames(
      having(mapping, role)
        .map(({ header }) => header)
        .filter(Boolean),
    );
  if (named('seconds')) yield `Durations are taken from ${named('seconds')}.`;
  if (named('attr')) yield `Kept as attributes: ${named('attr')}.`;
  if (named('ignore')) yield `Columns left out: ${named('ignore')}.`;
  const guessed = Object.keys(space).filter((name) => isGuessed(space[name]));
  if (guessed.length > 0)
    yield `The table has no ranges. Those of ${listedNames(guessed)} are guessed from the values seen.`;
}

/** Optuna's third step of 0.1 is 0.30000000000000004, which must not fall outside a range that ends at 0.3. */
function atBound(parameter: Parameter, cell: Value): Value {
  const value = asDeclared(parameter, cell);
  if (parameter.type !== 'float' || !parameter.step || typeof value !== 'number') return value;
  const inside = clamp(value, parameter.low, parameter.high);
  return Math.abs(inside - value) < parameter.step * 1e-6 ? inside : value;
}

export function declareTable(read: TableStudy, { directions, space }: Declarations): StoredStudy {
  const { study, objectives, observed } = read;
  if (directions.length !== objectives.length) {
    throw new InputError(
      `this table has ${counted(objectives.length, 'result column')}; give one direction for each`,
    );
  }
  const notes = new Set([...readingNotes(read, { directions, space }), ...study.notes]);
  for (const [name, parameter] of Object.entries(space)) {
    const problem = parameterProblem(parameter);
    if (problem) throw new InputError(`${quoted(name)}: ${problem.message}`);
    const outside = observed
      .get(name)
      ?.filter((value) => !contains(parameter, atBound(parameter, value))).length;
    if (outside)
      notes.add(
        `The range of ${quoted(name)} leaves out the value of ${counted(outside, 'trial')}. No trial was removed.`,
      );
  }
  const trials = study.trials.map((trial) => {
    const [params, ranges] = [new Map(trial.params), new Map(trial.ranges)];
    for (const [name, value] of trial.params) {
      const parameter = own(space, name);
      if (!parameter) continue;
      params.set(name, atBound(parameter, value));
      ranges.set(name, parameter);
    }
    return { ...trial, params, ranges };
  });
  const [budget] = having(read.mapping, 'budget');
  if (!budget) return { ...study, directions, trials, notes };
  const { kind, comparesBudgets: comparedBy } = read.mapping.layout;
  const budgets = {
    name: budget.name,
    isScheduled: kind === 'scikit-learn' || namesBudget(budget.name),
    comparedBy,
  };
  return { ...study, directions, trials: withShortPruned(trials, directions[0], budgets, notes), notes };
}
