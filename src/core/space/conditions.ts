import { InputError } from '../errors.ts';
import type { Condition } from './parameter.ts';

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
