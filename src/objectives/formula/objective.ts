import { messageOf } from '../../core/errors.ts';
import type { Objective } from '../../core/steps/objective.ts';
import type { Landscape } from '../definition.ts';
import { compileFormula, type Frame } from './compile.ts';
import type { FormulaSpec } from './definition.ts';
import { meaningOf, type Program, parseProgram } from './program.ts';
import { freeNamesIn } from './syntax.ts';

/** The function reads the names that the objective left in the frame. */
function compileConstraints({ constraints, scope }: Program): (frame: Frame) => number[] {
  const compiled = constraints.map((formula, index) => {
    const evaluate = compileFormula(formula, scope);
    const assigns = formula.assignments.length > 0;
    return (frame: Frame): number => {
      try {
        // One constraint's own names must not reach the next.
        return evaluate(assigns ? { ...frame, locals: new Map(frame.locals) } : frame)[0];
      } catch (error) {
        throw new Error(`constraint ${index + 1}: ${messageOf(error)}`);
      }
    };
  });
  return (frame) => compiled.map((evaluate) => evaluate(frame));
}

function needsOf({ objective, constraints, scope }: Program): string[] {
  const read = [objective, ...constraints]
    .flatMap(freeNamesIn)
    .filter((node) => meaningOf(node, scope) === 'parameter');
  return [...new Set(read.map(({ name }) => name))];
}

/** Throws an `InputError` for a formula that cannot be read. */
export function formulaObjective(spec: FormulaSpec, constraints: string[], parameters: string[]): Objective {
  const program = parseProgram({ spec, constraints, parameters });
  const valuesAt = compileFormula(program.objective, program.scope);
  const constraintsAt = compileConstraints(program);
  return {
    needs: needsOf(program),
    evaluate(params, context) {
      const frame: Frame = { params, locals: new Map(), epoch: 0, random: context.random };
      let values: number[];
      do {
        frame.epoch++;
        values = valuesAt(frame);
        if (spec.epochs !== undefined && context.report(frame.epoch, values[0])) return 'pruned';
      } while (frame.epoch < (spec.epochs ?? 1));
      // NaN fails the trial, and a failed trial has no constraints.
      if (constraints.length === 0 || values.some(Number.isNaN)) return { values };
      return { values, constraints: constraintsAt(frame) };
    },
  };
}

/** The formula without noise and at its last epoch, for maps. Undefined where a trial would fail. */
export function landscape(spec: FormulaSpec, constraints: string[], parameters: string[]): Landscape {
  const program = parseProgram({ spec, constraints, parameters });
  const valuesAt = compileFormula(program.objective, program.scope);
  const constraintsAt = compileConstraints(program);
  return (params) => {
    const frame: Frame = { params, locals: new Map(), epoch: spec.epochs ?? 1 };
    try {
      const point = { values: valuesAt(frame), constraints: constraintsAt(frame) };
      return point.values.some(Number.isNaN) || point.constraints.some(Number.isNaN) ? undefined : point;
    } catch {
      return undefined;
    }
  };
}
