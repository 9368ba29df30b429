import type * as z from 'zod/mini';
import { InputError } from '../errors.ts';
import type { PlanProblem } from '../steps/plan-problems.ts';

function pathText(path: PlanProblem['path']): string {
  const part = (key: string | number): string =>
    typeof key === 'string' && /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return path.map(part).join('').replace(/^\./, '');
}

/** Refused data. An editor shows `problem.message` at the field, where the path goes without saying. */
export class Refusal extends InputError {
  constructor(readonly problem: PlanProblem) {
    super(problem.path.length > 0 ? `${pathText(problem.path)}: ${problem.message}` : problem.message);
  }
}

export function refuse(problem: PlanProblem): never {
  throw new Refusal(problem);
}

const oneOf = (values: readonly unknown[]): string =>
  `must be ${values.map((value) => JSON.stringify(value)).join(' or ')}`;

const KINDS: Record<string, string> = {
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  boolean: 'true or false',
};

function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type': {
      const kind = KINDS[issue.expected] ?? `a ${issue.expected}`;
      if (issue.input === undefined) return `this is missing; add it as ${kind}`;
      return typeof issue.input === 'string' ? `must be ${kind}, not text in quotes` : `must be ${kind}`;
    }
    case 'too_small':
      return `too short; it needs at least ${issue.minimum} items`;
    case 'too_big':
      return `too long; it takes at most ${issue.maximum} items`;
    case 'invalid_value':
      return oneOf(issue.values);
    case 'invalid_union':
      return Array.isArray(issue.options) ? oneOf(issue.options) : undefined;
    case 'unrecognized_keys': {
      const known = issue.inst && 'shape' in issue.inst ? Object.keys(issue.inst.shape ?? {}) : [];
      return `unknown key; remove it or use one of ${known.join(', ')}`;
    }
    default:
      return undefined;
  }
}

/** zod/mini brings no messages of its own. */
export const WORDING = { error: plainMessage };

/** Parses, or throws a `Refusal` with the path and the fix of the first fault. `at` begins that path. */
export function parseWith<T extends z.ZodMiniType>(
  schema: T,
  input: unknown,
  ...at: PlanProblem['path']
): z.output<T> {
  const result = schema.safeParse(input, WORDING);
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt key also makes the right one go missing; the misspelling is the cause.
  const issue =
    issues[0].path[0] === 'version'
      ? issues[0]
      : (issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]);
  const path = [...at, ...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  return refuse({
    path: path.map((key) => (typeof key === 'number' ? key : String(key))),
    message: issue.message,
  });
}
