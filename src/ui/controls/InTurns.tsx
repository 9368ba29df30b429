import { type ReactNode, useEffect, useState } from 'react';

const AT_ONCE = 30;
/** Long enough for the browser to lay out what has come. */
const PAUSE_MS = 20;

/** Shows its first children, and more of them frame by frame, so that a long list never blocks the page. */
export function InTurns({ children }: { children: ReactNode[] }): ReactNode {
  const [count, setCount] = useState(AT_ONCE);
  const isWhole = count >= children.length;
  useEffect(() => {
    if (isWhole) return;
    const timer = setTimeout(() => setCount(count + AT_ONCE), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [count, isWhole]);
  return (
    <>
      {children.slice(0, count)}
      {!isWhole && <template aria-busy />}
    </>
  );
}
