import { type FC, type ReactNode, useEffect, useState } from 'react';
import { createStore, useStore } from 'zustand';

const Unseen = (): ReactNode => <span aria-busy="true" hidden />;

export const Loading = (): ReactNode => (
  <p className="note" aria-busy="true">
    Loading…
  </p>
);

/**
 * A component that is fetched on first use. Until it has come, `Waiting` stands in and marks the page as busy.
 * React's own `lazy` would keep that up for 300 ms, however soon the code came.
 */
export function lazy<Props extends object>(
  load: () => Promise<{ default: FC<Props> }>,
  Waiting: FC<NoInfer<Props>> = Unseen,
): (props: Props) => ReactNode {
  const store = createStore<{ Loaded?: FC<Props>; error?: unknown }>(() => ({}));
  let isAsked = false;
  return function Lazy(props) {
    if (!isAsked) {
      load().then(
        (module) => store.setState({ Loaded: module.default }),
        (error: unknown) => store.setState({ error }),
      );
    }
    isAsked = true;
    const { Loaded = Waiting, error } = useStore(store);
    if (error) throw error;
    return <Loaded {...props} />;
  };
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
