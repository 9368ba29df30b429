import { InputError } from '../core/errors.ts';
import type * as stored from '../core/space/parameter.ts';

/** An array is one value, such as a network's layers, and is matched by its content. */
export type Value = stored.Value | readonly Value[];

export type Params = Record<string, Value>;

/** The parameter exists only when each named parent has one of the listed values. */
type Condition = Record<string, Value[]>;

interface NumericParameter extends Omit<stored.NumericParameter, 'when'> {
  when?: Condition;
}

interface CategoricalParameter extends Omit<stored.CategoricalParameter, 'when' | 'choices'> {
  choices: Value[];
  when?: Condition;
}

export type Parameter = NumericParameter | CategoricalParameter;

export type Space = Record<string, Parameter>;

type RangeOptions = Pick<NumericParameter, 'log' | 'step' | 'around' | 'limits' | 'when'>;

/** A real number from `low` to `high`, both included. */
export function float(low: number, high: number): NumericParameter;
export function float<O extends RangeOptions>(low: number, high: number, options: O): NumericParameter & O;
export function float(low: number, high: number, options?: RangeOptions): NumericParameter {
  return { type: 'float', low, high, ...options };
}

/** A whole number from `low` to `high`, both included. */
export function int(low: number, high: number): NumericParameter;
export function int<O extends RangeOptions>(low: number, high: number, options: O): NumericParameter & O;
export function int(low: number, high: number, options?: RangeOptions): NumericParameter {
  return { type: 'int', low, high, ...options };
}

interface Choices<T extends Value> extends CategoricalParameter {
  choices: T[];
}

/** One of `choices`, matched by value and type. */
export function choice<const T extends Value>(choices: readonly T[]): Choices<T>;
export function choice<const T extends Value>(
  choices: readonly T[],
  options: { when: Condition },
): Choices<T> & { when: Condition };
export function choice(choices: readonly Value[], options?: { when: Condition }): CategoricalParameter {
  // Spreading a string would turn choice('adam') into four choices.
  if (!Array.isArray(choices)) throw new InputError("choice takes one list, as in choice(['adam', 'sgd'])");
  return { type: 'categorical', choices: [...choices], ...options };
}

type ValueOf<P extends Parameter> = P extends { choices: (infer T)[] } ? T : number;

type Widened<T> = T extends number ? number : T extends string ? string : T extends boolean ? boolean : T;

/** What a trial of space `S` receives. A parameter with `when` may be absent; `Held` is the study's defaults. */
export type ParamsOf<S extends Space, Held = unknown> = {
  [K in keyof S]: ValueOf<S[K]> | (S[K] extends { when: Condition } ? undefined : never);
} & { [K in Exclude<keyof Held, keyof S>]: Widened<Held[K]> };
