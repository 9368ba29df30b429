import { exactText } from '../format.ts';
import { LIMITS } from '../limits.ts';
import type { CategoricalParameter, NumericParameter, Parameter } from './parameter.ts';

export interface ParameterProblem {
  field: 'low' | 'high' | 'step' | 'around' | 'limits' | 'choices';
  message: string;
}

/** What is wrong with a declaration and how to fix it. The file schema, the editor and the library share it. */
export function parameterProblem(parameter: Parameter): ParameterProblem | undefined {
  return parameter.type === 'categorical' ? choicesProblem(parameter) : rangeProblem(parameter);
}

const problem = (field: ParameterProblem['field'], message: string): ParameterProblem => ({ field, message });

function choicesProblem({ choices }: CategoricalParameter): ParameterProblem | undefined {
  if (choices.length === 0) return problem('choices', 'there are no choices; add at least one');
  if (choices.length > LIMITS.choices) return problem('choices', 'the limit is 1,000 choices; remove some');
  const repeated = choices.findIndex((choice, index) => choices.indexOf(choice) < index);
  if (repeated >= 0) return problem('choices', `${exactText(choices[repeated])} is listed twice; remove one`);
  return undefined;
}

function rangeProblem(parameter: NumericParameter): ParameterProblem | undefined {
  const { type, low, high, log, step, around } = parameter;
  for (const field of ['low', 'high', 'step'] as const) {
    const value = field === 'step' ? (step ?? 1) : parameter[field];
    if (!Number.isFinite(value)) return problem(field, `${field} must be a finite number`);
    if (type === 'int' && !Number.isSafeInteger(value)) {
      return problem(
        field,
        `an int range needs a whole number below 9e15 as ${field}; round ${value} or use a float`,
      );
    }
  }
  if (low > high) return problem('low', `low (${low}) is above high (${high}); lower it or raise high`);
  if (!Number.isFinite(high - low))
    return problem('high', 'the range is too wide to compute with; narrow it');
  if (log && low <= 0) return problem('low', 'a log range needs low > 0; raise low or use a linear scale');
  if (step !== undefined) {
    if (step <= 0) return problem('step', 'step must be above 0');
    if (log && (type === 'float' || step !== 1)) {
      return problem('step', 'a log range cannot have a step; remove the step or use a linear scale');
    }
    if ((high - low) / step > Number.MAX_SAFE_INTEGER) {
      return problem('step', 'the step is too fine for this range; enlarge or remove it');
    }
  }
  if (around !== undefined) {
    if (!(around > 0)) return problem('around', 'around must be above 0');
    if (log) return problem('around', 'around does not work on a log range; give low and high instead');
  }
  return limitsProblem(parameter);
}

function limitsProblem({ low, high, limits = [null, null] }: NumericParameter): ParameterProblem | undefined {
  const [min, max] = [limits[0] ?? -Infinity, limits[1] ?? Infinity];
  if (min > max) return problem('limits', `the lower limit (${min}) is above the upper (${max}); swap them`);
  if (low < min)
    return problem('limits', `low (${low}) is below its limit (${min}); raise it or lower the limit`);
  if (high > max)
    return problem('limits', `high (${high}) is above its limit (${max}); lower it or raise the limit`);
  return undefined;
}
