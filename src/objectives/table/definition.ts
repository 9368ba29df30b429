import * as z from 'zod/mini';
import { formatValue, listed } from '../../core/format.ts';
import { mean } from '../../core/maths.ts';
import { randomIndex } from '../../core/random.ts';
import { own } from '../../core/records.ts';
import { extremesOf, type Value } from '../../core/space/parameter.ts';
import type { Objective } from '../../core/steps/objective.ts';
import { parameterNames } from '../../core/study/study.ts';
import { constraintProblems, withConstraints } from '../constraints.ts';
import type { ObjectiveDefinition, ObjectiveProblem, Problem } from '../definition.ts';
import { landscape } from '../formula/objective.ts';
import { LEVELS, levelOf, WHOLE_TABLE } from './catalogue.ts';

export interface TableSpec {
  table: 'protein_structure';
}

export const isTable = ({ objective }: Pick<Problem, 'objective'>): boolean =>
  objective !== undefined && 'table' in objective;

const NAMES = Object.keys(LEVELS);

function valueProblem(name: string, value: Value): string | undefined {
  const whole = own(WHOLE_TABLE, name);
  if (!whole) return `the table has no parameter "${name}"; remove it or use one of ${NAMES.join(', ')}`;
  if (levelOf(name, value) >= 0) return undefined;
  const levels = listed(LEVELS[name]);
  const allowed =
    whole.type === 'categorical'
      ? `its choices are ${levels}`
      : `give a level from 0 to ${whole.high}, which stand for ${levels}`;
  return `the table has no ${name} of ${formatValue(value)}; ${allowed}`;
}

function* tableProblems(problem: Problem): Generator<ObjectiveProblem> {
  const { directions, defaults, steps } = problem;
  if (directions.join() !== 'minimize')
    yield { path: ['directions'], message: 'the table holds one loss, to be made small; use ["minimize"]' };
  for (const [name, value] of Object.entries(defaults)) {
    const message = valueProblem(name, value);
    if (message) yield { path: ['defaults', name], message };
  }
  for (const [index, { space }] of steps.entries()) {
    for (const [name, range] of Object.entries(space)) {
      const isBetween = range.type === 'float' && !Number.isInteger(range.step);
      const message =
        extremesOf(range)
          .map((value) => valueProblem(name, value))
          .find(Boolean) ??
        (isBetween && `the table has nothing between the levels of ${name}; make its range an int`);
      if (message) yield { path: ['steps', index, 'space', name], message };
    }
  }
  const missing = NAMES.filter((name) => !parameterNames(problem).includes(name));
  if (missing.length > 0)
    yield {
      path: ['defaults'],
      message: `the table needs ${listed(missing, 9)}; tune each, or give it a default`,
    };
}

let cells: typeof import('./cells.ts') | undefined;

async function fetchCells(): Promise<void> {
  cells ??= await import('./cells.ts');
}

const evaluate: Objective['evaluate'] = (params, { random }) => {
  const repeats = cells?.repeatsAt(params);
  if (!repeats) throw new Error('the table has no such network');
  return { values: [repeats[randomIndex(random, repeats.length)]] };
};

/** Results of real training, looked up: HPOLib (Klein and Hutter 2019). */
export const table: ObjectiveDefinition<TableSpec> = {
  schema: z.strictObject({ table: z.literal('protein_structure') }),
  name: 'Trained networks',
  first: { table: 'protein_structure' },
  firstPlan: {
    defaults: {
      activation_fn_1: 'relu',
      activation_fn_2: 'relu',
      dropout_1: 0,
      dropout_2: 1,
      lr_schedule: 'cosine',
    },
    steps: [
      {
        trials: 25,
        sampler: { kind: 'frontier' },
        space: {
          n_units_1: { type: 'int', low: 0, high: 2 },
          n_units_2: { type: 'int', low: 0, high: 2 },
          init_lr: { type: 'int', low: 2, high: 4 },
          batch_size: { type: 'int', low: 0, high: 3 },
        },
      },
    ],
  },
  directions: ['minimize'],
  usage: '"table"',
  replays: true,
  quick: true,
  effort: () => ({ seconds: 5e-6, reports: 0 }),
  problems: (_, problem) => [...tableProblems(problem), ...constraintProblems(problem)],
  limits(_, name) {
    const whole = own(WHOLE_TABLE, name);
    return whole?.type === 'int' ? [whole.low, whole.high] : undefined;
  },
  async load(_, problem) {
    await fetchCells();
    return withConstraints({ needs: NAMES, evaluate }, problem);
  },
  fetchLandscape: fetchCells,
  landscape(_, problem) {
    const constrained = landscape({ formula: '0' }, problem.constraints, parameterNames(problem));
    return (params) => {
      const repeats = cells?.repeatsAt(params);
      return repeats && { values: [mean(repeats)], constraints: constrained(params)?.constraints ?? [] };
    };
  },
};
