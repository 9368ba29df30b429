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
      z.lte(most, { message: `the limit is ${formatCount(most)}`, abort: true }),
      z.refine(Number.isInteger, 'must be a whole number'),
    );
}

export const positiveSchema = z.number().check(z.gt(0, 'must be above 0'));

export function isPlainObject(input: unknown): input is Record<string, unknown> {
  return typeof input === 'object' && input !== null && !Array.isArray(input);
}

/** Stops at the first bad item: zod overflows the stack on 100,000 issues. */
function parseEach<T extends z.ZodMiniType>(
  item: T,
  entries: Iterable<[string | number, unknown]>,
  { issues }: z.core.ParsePayload,
): z.output<T>[] {
  const items: z.output<T>[] = [];
  for (const [key, input] of entries) {
    const result = item.safeParse(input, WORDING);
    if (!result.success) {
      for (const issue of result.error.issues)
        issues.push({ ...issue, input: undefined, path: [key, ...issue.path] });
      break;
    }
    items.push(result.data);
  }
  return items;
}

/** Checks the length before any item. With `ifEmpty`, an empty list is refused in those words. */
export function list<T extends z.ZodMiniType>(item: T, most: number, noun: string, ifEmpty?: string) {
  const items = z.pipe(
    z.custom<z.input<T>[]>(
      (input) => !Array.isArray(input) || input.length <= most,
      `the limit is ${formatCount(most)} ${noun}`,
    ),
    z.array(z.custom<z.input<T>>()).check(z.minLength(ifEmpty ? 1 : 0, ifEmpty)),
  );
  return z.pipe(
    items,
    z.transform((inputs, payload) => parseEach(item, inputs.entries(), payload)),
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
    z.transform((record, payload): Record<string, z.output<T>> => {
      const entries = Object.entries(record);
      return Object.fromEntries(
        parseEach(item, entries, payload).map((parsed, index) => [entries[index][0], parsed]),
      );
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

export const valueSchema = z.pipe(
  z.custom<ValueData>(),
  z.transform((data, payload): Value => {
    const value = valueFrom(data);
    return value === undefined ? rejected(payload, NOT_A_VALUE) : value;
  }),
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
