import { lru } from 'tiny-lru';

export type Recent<T> = (key: string, make: () => T) => T;

/** A look-up that makes what it lacks, and forgets all but the `most` keys used last. */
export function recent<T>(most: number): Recent<T> {
  const kept = lru<T>(most);
  return (key, make) => {
    const value = kept.get(key) ?? make();
    kept.set(key, value);
    return value;
  };
}
