import { InputError } from '../errors.ts';
import { own } from '../records.ts';
import { isSameList } from '../sorted.ts';

/** A whole float, a list or a tuple is a tagged string, which `value.ts` makes and reads. */
export type Value = string | number | boolean | null;

/** A value for each parameter. Read it with `own`: any string is a valid name. */
export type Params = Record<string, Value>;

/** The parameter exists only when each named parent has one of the listed values. */
export type Condition = Record<string, Value[]>;

export type Side = 'low' | 'high';

/** Null leaves that side open. */
export type Limits = readonly [min: number | null, max: number | null];

interface Declaration {
  when?: Condition;
  /** Imported: the range differed from trial to trial, and this one covers them all. */
  moving?: boolean;
  /** Imported: the objective asks for these parameters first, and its `moving` range may follow their values. */
  after?: string[];
  /** It has no effect. While it has only one value, every earlier trial counts as if it had that value. */
  idle?: boolean;
}

export interface NumericParameter extends Declaration {
  type: 'float' | 'int';
  low: number;
  high: number;
  /** What the user typed, where `high` is that lowered onto the step's grid. */
  typedHigh?: number;
  log?: boolean;
  step?: number;
  /** Search only this far to either side of the best value so far. */
  around?: number;
  /** Neither widening nor a fix takes a bound past these. */
  limits?: Limits;
  /** Imported from a table, which has no ranges: this one was guessed from the values seen. */
  guessed?: boolean;
}

export interface CategoricalParameter extends Declaration {
  type: 'categorical';
  choices: Value[];
}

export type Parameter = NumericParameter | CategoricalParameter;

export type Space = Record<string, Parameter>;

/** Whether the value lies within the range (on its grid or not), or among the choices by value and type. */
export function contains(parameter: Parameter, value: Value | undefined): boolean {
  if (value === undefined) return false;
  if (parameter.type === 'categorical') return parameter.choices.includes(value);
  return typeof value === 'number' && value >= parameter.low && value <= parameter.high;
}

/** A range's two bounds, or all of the choices. */
export function extremesOf(parameter: Parameter): Value[] {
  return parameter.type === 'categorical' ? parameter.choices : [parameter.low, parameter.high];
}

export function isGuessed(parameter: Parameter | undefined): boolean {
  return parameter?.type !== 'categorical' && parameter?.guessed === true;
}

/** The same range, now that the user has stated or chosen it. */
export function withoutGuess(parameter: Parameter): Parameter {
  if (parameter.type === 'categorical') return parameter;
  const { guessed: _guessed, ...stated } = parameter;
  return stated;
}

/** `params` may be the entries so far of a trial that is being put together. */
export function isActive(when: Condition | undefined, params: Params | [string, Value][]): boolean {
  if (when === undefined) return true;
  return Object.entries(when).every(([parent, values]) => {
    const value = Array.isArray(params) ? params.find(([name]) => name === parent)?.[1] : own(params, parent);
    return value !== undefined && values.includes(value);
  });
}

export function isSinglePoint(parameter: Parameter): boolean {
  return parameter.type === 'categorical' ? parameter.choices.length === 1 : parameter.low === parameter.high;
}

/** The one value of a parameter that is held as `idle`. */
export function idleValueOf(parameter: Parameter): Value | undefined {
  return parameter.idle && isSinglePoint(parameter) ? extremesOf(parameter)[0] : undefined;
}

/** The distance between neighbouring values; undefined for a continuous range. */
export function spacingOf(parameter: NumericParameter): number | undefined {
  return parameter.step ?? (parameter.type === 'int' ? 1 : undefined);
}

/** Whether two declarations allow the same values on the same scale. */
export function sameRange(a: Parameter, b: Parameter): boolean {
  if (a.type === 'categorical' || b.type === 'categorical')
    return a.type === b.type && isSameList(extremesOf(a), extremesOf(b));
  return (
    a.type === b.type &&
    a.low === b.low &&
    a.high === b.high &&
    !a.log === !b.log &&
    spacingOf(a) === spacingOf(b)
  );
}

/** Whether `parameter` allows something outside `earlier`. */
export function reachesBeyond(parameter: Parameter, earlier: Parameter): boolean {
  return extremesOf(parameter).some((value) => !contains(earlier, value));
}

/** Names in order, but each after the parents in its condition, and after the names in `after`. Refuses a cycle. */
export function parentsFirst(
  conditions: ReadonlyMap<string, Condition | undefined>,
  after: (name: string) => string[] | undefined = () => undefined,
): string[] {
  const ordered = new Set<string>();
  const visit = (name: string, path: string[]): void => {
    if (ordered.has(name) || !conditions.has(name)) return;
    if (path.includes(name)) {
      throw new InputError(`the conditions form a cycle (${[...path, name].join(' → ')}); remove one "when"`);
    }
    const parents = [...Object.keys(conditions.get(name) ?? {}).sort(), ...(after(name) ?? [])];
    for (const parent of parents) visit(parent, [...path, name]);
    ordered.add(name);
  };
  const names = [...conditions.keys()].sort();
  for (const name of names) if (conditions.get(name) === undefined && !after(name)) ordered.add(name);
  for (const name of names) visit(name, []);
  return [...ordered];
}

export const isRange = (parameter?: Parameter): parameter is NumericParameter =>
  parameter !== undefined && parameter.type !== 'categorical';
