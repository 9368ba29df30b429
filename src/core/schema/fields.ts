import * as z from 'zod/mini';
import { formatCount } from '../format.ts';
import { LIMITS } from '../limits.ts';
import type { Value } from '../space/parameter.ts';
import { type ValueData, valueFrom, withFloatsAsWritten } from '../space/value.ts';
import { WORDING } from './refusal.ts';

export function count(least: number, most: number): z.ZodMiniNumber<number> {
  return z
    .number()
    .check(
      z.gte(least, { message: `must be at least ${least}`, abort: true }),
      z.lte(most, { error: () => `the limit is ${formatCount(most)}`, abort: true }),
      z.refine(Number.isInteger, 'must be a whole number'),
    );
}

export const positiveSchema = z.number().check(z.gt(0, 'must be above 0'));

export function isPlainObject(input: unknown): input is Record<string, unknown> {
  return typeof input === 'object' && input !== null && !Array.isArray(input);
}

/** A study has millions of values, and a call of zod for each is most of the time that reading it takes. */
interface Shortcut<Output> {
  /** What the schema would give. Undefined leaves the input to the schema, which words any fault. */
  shortcut?(input: unknown): Output | undefined;
}

type ItemSchema<T extends z.ZodMiniType> = T & Shortcut<z.output<T>>;

export function withShortcut<T extends z.ZodMiniType>(
  schema: T,
  shortcut: (input: unknown) => z.output<T> | undefined,
): T {
  return Object.assign(schema, { shortcut });
}

/** Parses the members of `copy` in place. Stops at the first bad one: zod overflows the stack on 100,000 issues. */
function parseEach<T extends z.ZodMiniType, Key extends string | number>(
  item: ItemSchema<T>,
  copy: Record<Key, unknown>,
  keys: Iterable<Key>,
  { issues }: z.core.ParsePayload,
): void {
  for (const key of keys) {
    const read = item.shortcut?.(copy[key]);
    if (read !== undefined) {
      copy[key] = read;
      continue;
    }
    const result = item.safeParse(copy[key], WORDING);
    copy[key] = result.data;
    if (result.success) continue;
    for (const issue of result.error.issues)
      issues.push({ ...issue, input: undefined, path: [key, ...issue.path] });
    return;
  }
}

/** Checks the length before any item. With `ifEmpty`, an empty list is refused in those words. */
export function list<T extends z.ZodMiniType>(item: T, most: number, noun: string, ifEmpty?: string) {
  const items = z.pipe(
    z.custom<z.input<T>[]>((input) => !Array.isArray(input) || input.length <= most, {
      error: () => `the limit is ${formatCount(most)} ${noun}`,
    }),
    z.array(z.any()).check(z.minLength(ifEmpty ? 1 : 0, ifEmpty)),
  );
  return z.pipe(
    items,
    z.transform((inputs, payload) => {
      const copy: unknown[] = [...inputs];
      parseEach(item, copy, copy.keys(), payload);
      return copy as z.output<T>[];
    }),
  );
}

/** An entry per parameter. `z.record` would drop a key named `__proto__`. */
export function byName<T extends z.ZodMiniType>(item: T) {
  return z.pipe(
    z
      .custom<Record<string, z.input<T>>>(isPlainObject, 'must be an object with an entry for each parameter')
      .check(
        z.refine(
          (record) => Object.keys(record).length <= LIMITS.parameters,
          `the limit is ${LIMITS.parameters} parameters`,
        ),
      ),
    z.transform((record, payload) => {
      // A key named `__proto__` is the copy's own, and so is set like any other.
      const copy: Record<string, unknown> = { ...record };
      parseEach(item, copy, Object.keys(copy), payload);
      return copy as Record<string, z.output<T>>;
    }),
  );
}

/** Ends a transform with a fault. */
export function rejected({ issues, value }: z.core.ParsePayload, message: string): never {
  issues.push({ code: 'custom', message, input: value });
  return z.NEVER;
}

const NOT_A_VALUE =
  'expected a string, a finite number, true, false, null, a list of these, or a tuple as {"tuple": […]}';

export const valueSchema = withShortcut(
  z.pipe(
    z.custom<ValueData>(),
    z.transform((data, payload): Value => {
      const value = valueFrom(data);
      return value === undefined ? rejected(payload, NOT_A_VALUE) : value;
    }),
  ),
  valueFrom,
);

/** For a list or object that has values among its members, where `1.0` is not `1`. */
export function keepingFloats<Output, Input>(
  schema: z.ZodMiniType<Output, Input>,
): z.ZodMiniType<Output, Input> {
  return z.pipe(z.transform(withFloatsAsWritten), schema as z.ZodMiniType<Output>) as z.ZodMiniType<
    Output,
    Input
  >;
}

export const choicesSchema = keepingFloats(list(valueSchema, LIMITS.choices, 'choices'));

export const paramsSchema = keepingFloats(byName(valueSchema));

/** A sampler or a pruner may be given by its name alone. */
export const withKind = (input: unknown): unknown => (typeof input === 'string' ? { kind: input } : input);
