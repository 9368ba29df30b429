import { parameterNames } from '../../core/study/study.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import type { FormulaSpec } from '../../objectives/formula/definition.ts';
import { formulaOf } from '../../objectives/formula/definition.ts';
import { formulaToPython } from '../../objectives/formula/python.ts';
import { indented, literal } from './literals.ts';

const SIGNATURE = 'def objective(trial, params):';

function printed(experiment: Experiment, spec: FormulaSpec): ReturnType<typeof formulaToPython> {
  return formulaToPython(
    { spec, constraints: experiment.constraints, parameters: parameterNames(experiment) },
    {
      read: (name) => `params[${literal(name)}]`,
      taken: ['trial', 'params', 'values', 'optuna', 'set_constraints'],
    },
  );
}

function constraintLines({ lines, values }: { lines: string[]; values: string[] }): string[] {
  return [...lines, ...(values.length > 0 ? [`set_constraints(trial, [${values.join(', ')}])`] : [])];
}

function formulaLines(experiment: Experiment, spec: FormulaSpec): string[] {
  const { objective, constraints } = printed(experiment, spec);
  const compute = [...objective.lines, `values = [${objective.values.join(', ')}]`];
  const report =
    objective.values.length === 1
      ? ['trial.report(values[0], epoch)', 'if trial.should_prune():', '    raise optuna.TrialPruned()']
      : ['# Optuna cannot prune with several objectives.'];
  const body = spec.epochs
    ? [`for epoch in range(1, ${spec.epochs + 1}):`, ...indented([...compute, ...report])]
    : compute;
  return [
    '# A trial whose formula raises one of these fails, and the study goes on.',
    'FAILURES = (ArithmeticError, KeyError, TypeError, ValueError)',
    '',
    '',
    SIGNATURE,
    ...indented([...body, ...constraintLines(constraints), 'return values']),
  ];
}

function placeholderLines(experiment: Experiment): string[] {
  const { objective, directions, constraints, trials } = experiment;
  const measured = trials.find((trial) => trial.constraints)?.constraints?.length ?? 0;
  const constraintPart =
    constraints.length > 0
      ? constraintLines(printed(experiment, { formula: directions.map(() => '0').join(', ') }).constraints)
      : measured > 0
        ? [
            `# The trials so far have ${measured} constraint(s), each met when at most 0: set_constraints(trial, [value, ...])`,
          ]
        : [];
  return [
    '# List the exceptions that should fail one trial and let the study go on.',
    'FAILURES = ()',
    '',
    '',
    SIGNATURE,
    ...indented([
      ...constraintPart,
      `# YOUR OBJECTIVE GOES HERE: train with \`params\` and return ${directions.length === 1 ? 'the value' : `${directions.length} values`}.`,
      ...(trials.some(({ state }) => state === 'pruned')
        ? ['# For the pruner, call trial.report(value, step) and trial.should_prune() as before.']
        : []),
      ...(objective ? [`# The trials so far came from ${literal(objective)}.`] : []),
      'raise NotImplementedError("write your objective in objective()")',
    ]),
  ];
}

/** The formula, or a marked place for the user's own code. */
export function objectiveLines(experiment: Experiment): string[] {
  const formula = formulaOf(experiment);
  return formula ? formulaLines(experiment, formula) : placeholderLines(experiment);
}
