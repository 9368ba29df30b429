import { useEffect, useState } from 'react';

const AT_ONCE = 30;

/** The first items, and more of them after each frame, so that a long list of editors never blocks the page. */
export function useInTurns<T>(items: readonly T[]): { shown: readonly T[]; isWhole: boolean } {
  const [count, setCount] = useState(AT_ONCE);
  const isWhole = count >= items.length;
  useEffect(() => {
    if (isWhole) return;
    const timer = setTimeout(() => setCount(count + AT_ONCE), 20);
    return () => clearTimeout(timer);
  }, [count, isWhole]);
  return { shown: isWhole ? items : items.slice(0, count), isWhole };
}
