// Any string is a valid parameter name, so `record[name]` could reach `__proto__` or `constructor`.

export function own<T>(record: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

export function mapValues<R extends object, U>(
  record: R,
  change: (value: R[keyof R], name: string) => U,
): Record<keyof R, U> {
  return Object.fromEntries(
    Object.entries(record).map(([name, value]) => [name, change(value, name)]),
  ) as Record<keyof R, U>;
}

export function without<T>(record: Readonly<Record<string, T>>, name: string): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => key !== name));
}

/** In code-unit order, so neither the order of keys nor the locale changes a result. */
export function sortedNames(record: Readonly<Record<string, unknown>>): string[] {
  return Object.keys(record).sort();
}

/** Works out `answer` once for each object, which must never change, and for no longer than that lives. */
export function perObject<Key extends object, T>(answer: (key: Key) => T): (key: Key) => T {
  const answers = new WeakMap<Key, T>();
  return (key) => {
    const known = answers.get(key) ?? answer(key);
    answers.set(key, known);
    return known;
  };
}

/** The items by their keys, both in order of first appearance. `Map.groupBy` is too new for some engines. */
export function groupedBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}
