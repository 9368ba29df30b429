import { type ReactNode, useEffect, useState } from 'react';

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
