import { type ReactNode, Suspense, useEffect, useState } from 'react';

/** Holds what is fetched on first use. The page counts as busy until that has come; `shown` says so in words. */
export function Lazy({ shown = false, children }: { shown?: boolean; children: ReactNode }): ReactNode {
  const waiting = (
    <p className="note" aria-busy="true" hidden={!shown}>
      Loading…
    </p>
  );
  return <Suspense fallback={waiting}>{children}</Suspense>;
}

/** Long enough for the browser to lay out what has come. */
const PAUSE_MS = 20;

/** Shows its first children, and more of them frame by frame, so that a long list never blocks the page. */
export function InTurns({ children, atOnce = 30 }: { children: ReactNode[]; atOnce?: number }): ReactNode {
  const [turns, setTurns] = useState(1);
  const count = turns * atOnce;
  const isWhole = count >= children.length;
  useEffect(() => {
    if (isWhole) return;
    const timer = setTimeout(() => setTurns(turns + 1), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [turns, isWhole]);
  return (
    <>
      {children.slice(0, count)}
      {!isWhole && <template aria-busy />}
    </>
  );
}
